"""Finds block rules behind split letters, digits for letters, stretching and added accents.

It takes two steps. Text and entries are first reduced to skeletons, with no gaps and no repeats,
and one search finds the few places where an entry may be. Each is then checked with care,
because a false block is worse than a miss.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
import regex

from keyword_filter.arrays import Mask, run_edges
from keyword_filter.matching.encoding import SEPARATOR, CharacterTable, JoinedMessages
from keyword_filter.matching.folding import LATIN, WORD, Translation, fold, rough_look_alike
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern
from keyword_filter.matching.matcher import Span
from keyword_filter.matching.named import is_styled
from keyword_filter.matching.search import Automaton

# Shorter entries are too easily made by accident. A Chinese or Korean character counts twice.
_LEAST_LETTERS = 5
_STAND_INS = dict(zip("abegilost", ["4@", "8", "3", "9", "1!", "1", "0", "5$", "7"], strict=True))
# In a skeleton, all that can stand for each other are one character.
_IN_SKELETON = {ord(sign): letter for letter, signs in _STAND_INS.items() for sign in signs}
_IN_SKELETON |= dict.fromkeys(map(ord, "l1"), "i")  # 1 stands for both i and l.
_GAP, _OTHER_LETTER = 1, 2
_SHORT_STRETCH = 100  # worth remembering

_UNSEEN = "\0"  # stands for an invisible character or a loose mark
_BETWEEN_LETTERS = r"\0*+(?:[^\w\n\0]\0*+){0,5}"
# A phrase needs something between its words, and does not run on into the next sentence.
_BETWEEN_WORDS = r"(?=[^\w\n])(?![.,;:!?]+ )"
_FIRST_SEEN, _LAST_SEEN = regex.compile(r"[^\0]\0*"), regex.compile(r"(?r)[^\0]\0*")
_LETTER_IN_NAME = re.compile(r"(?:LATIN \w+|REGIONAL INDICATOR SYMBOL) LETTER (.)(?: WITH .*)?")
_PIECE = regex.compile(r"[\p{L}\p{M}\p{N}\p{Regional_Indicator}$@!]+")
_LETTER = regex.compile(r"[\p{L}\p{Regional_Indicator}]")


def _bare_form(character: str) -> str:
    """Always one character: the plain Latin letter that this one passes for, if there is one."""
    folded = fold(character)[:1]
    if not folded or regex.match(r"\p{Inherited}", folded):
        return _UNSEEN
    if folded.isascii():
        return folded.replace("_", "-")
    if named := _LETTER_IN_NAME.fullmatch(unicodedata.name(folded, "")):
        return named[1].lower()
    if not folded.isalpha():
        return folded
    # By the capital first, so that both cases of a letter agree.
    readings = rough_look_alike(folded.upper(), "[A-Z3]"), rough_look_alike(folded, "[A-Za-z6]")
    return next((each[0].lower() for each in readings if each.isascii()), folded)


_BARE_FORMS = Translation(_bare_form)
_SKELETONS = Translation(
    lambda each: "".join(_PIECE.findall(each.translate(_BARE_FORMS).translate(_IN_SKELETON)))
)


class DisguiseSearch:
    """`patterns` are by rule number. Those that can match only plainly are passed over."""

    def __init__(self, patterns: dict[int, Pattern]) -> None:
        self._patterns = {rule: each for rule, each in patterns.items() if _is_distinctive(each)}
        skeletons = {
            rule: [letter for letter, _ in groupby(pattern.text.translate(_SKELETONS))]
            for rule, pattern in self._patterns.items()
        }
        letters = sorted({letter for skeleton in skeletons.values() for letter in skeleton})
        self._numbers = {letter: number for number, letter in enumerate(letters, _OTHER_LETTER + 1)}
        dtype = np.min_scalar_type(len(letters) + _OTHER_LETTER)
        self._table = CharacterTable(self._number_of, dtype)
        self._lengths = np.zeros(max(patterns, default=0) + 1, np.intp)
        self._lengths[list(skeletons)] = list(map(len, skeletons.values()))
        needles = [
            (rule, np.array([self._numbers[letter] for letter in skeleton], dtype).tobytes())
            for rule, skeleton in skeletons.items()
        ]
        self._automaton = Automaton(needles) if needles else None

    def find(self, batch: JoinedMessages, skipped: Mask) -> Iterator[Span]:
        """The hits in all messages but those skipped."""
        for rule, start, end in self._suspects(batch, skipped):
            check = _check_short if end - start < _SHORT_STRETCH else _check
            for first, last in check(self._patterns[rule], batch.text[start:end]):
                yield Span(start + first, start + last, rule)

    def _suspects(self, batch: JoinedMessages, skipped: Mask) -> Iterator[tuple[int, ...]]:
        """Where a skeleton is found: the rule, and a stretch with a letter to spare each side."""
        if not self._automaton:
            return
        numbers = self._table[batch.codes]
        places = (numbers != _GAP).nonzero()[0]
        letters = numbers.take(places)
        runs = run_edges(letters)
        for rules, firsts in self._automaton.find(letters.take(runs[:-1])):
            starts = places.take(runs[firsts] - 1, mode="clip") * (firsts > 0)
            after = runs[firsts + self._lengths[rules]]
            ends = np.where(after < len(places), places.take(after, mode="clip") + 1, len(numbers))
            messages = batch.ends.searchsorted(places[runs[firsts]])
            columns = np.array([rules, starts, ends])[:, ~skipped[messages]]
            yield from zip(*columns.tolist(), strict=True)

    def _number_of(self, character: str) -> int:
        letter = character.translate(_SKELETONS)
        is_gap = not letter and character != SEPARATOR
        return _GAP if is_gap else self._numbers.get(letter, _OTHER_LETTER)


def _is_distinctive(pattern: Pattern) -> bool:
    widths = [unicodedata.east_asian_width(each) for each in pattern.text if each.isalnum()]
    is_long = len(widths) + widths.count("W") >= _LEAST_LETTERS
    return is_long and not pattern.is_named and ANY_DIGIT not in pattern.text


def _check(pattern: Pattern, text: str) -> list[tuple[int, int]]:
    """Where a stretch of text holds the entry in disguise."""
    spans = []
    bare = text.translate(_BARE_FORMS)
    for match in _spellings_of(pattern).finditer(bare):
        start, end = match.span()
        written = fold(text[start:end])
        cuts = len(_PIECE.findall(written)) - len(_PIECE.findall(pattern.text))
        starts_well = _is_boundary(text, bare, start, cuts) or (pattern.open_start and not cuts)
        ends_well = _is_boundary(text, bare, end, cuts) or (pattern.open_end and not cuts)
        if starts_well and ends_well and _is_convincing(pattern.text, written, cuts):
            spans.append((start, end))
    return spans


_check_short = lru_cache(maxsize=2**14)(_check)


@lru_cache(maxsize=4096)
def _spellings_of(pattern: Pattern) -> regex.Pattern[str]:
    """An expression on bare forms, for all the ways to spell an entry."""
    parts = [""]
    for character, run in groupby(pattern.text):
        bare, count = character.translate(_BARE_FORMS), len(list(run))
        one = regex.escape(bare + (_STAND_INS.get(bare, "") if character.isalpha() else ""))
        exact = _BETWEEN_LETTERS.join([f"[{one}]"] * count)
        # A doubled letter makes another word, so stretching starts at three.
        stretched = rf"(?<![{one}]\0*)(?:[{one}]\0*+){{{max(count, 2)}}}[{one}][{one}\0]*+"
        if character == " ":
            parts[-1] += _BETWEEN_WORDS
        elif bare != _UNSEEN:
            parts.append(f"(?:{stretched}|{exact})" if character.isalpha() else exact)
    return regex.compile(_BETWEEN_LETTERS.join(parts[1:]) + r"\0*+")


def _is_boundary(text: str, bare: str, edge: int, cuts: int) -> bool:
    """Whether a reader sees a word end here: also where the style of the letters changes."""
    last, first = _LAST_SEEN.search(bare, 0, edge), _FIRST_SEEN.match(bare, edge)
    if not (last and first and WORD.fullmatch(last[0][0] + first[0][0])):
        return True
    left, right = text[last.start() : edge], text[edge : first.end()]
    if cuts > 1 and left.islower() and right.isupper():
        return True
    return any(map(is_styled, left)) != any(map(is_styled, right))


def _is_convincing(entry: str, written: str, cuts: int) -> bool:
    """Whether text that spells an entry is a disguise, and not ordinary words or a number."""
    if len(_LETTER.findall(written)) < min(len(_LETTER.findall(entry)), 2):
        return False
    if written.endswith("!") and not entry.endswith("!"):
        return False
    # Accents may be added, but an entry that has them means them.
    if any(LATIN.match(each) and not each.isascii() and each not in written for each in entry):
        return False
    if cuts <= 0 or re.search("[0-9]", entry) or re.search(r"[a-z]\d+[a-z]", written):
        return True
    long_pieces = sum(len(piece) > 2 for piece in _PIECE.findall(written))
    return cuts > 1 and (long_pieces < 2 or " " not in written)
