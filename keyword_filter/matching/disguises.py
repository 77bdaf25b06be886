"""Whether a stretch of text is an entry in disguise, such as `b.0.n.u.s` for `bonus`.

The check is careful, because a false block is worse than a miss. It is also slow, so
`disguise_search.py` first finds the few places that are worth checking.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

import regex

from keyword_filter.matching.characters import WORD, Translation
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern
from keyword_filter.matching.look_alikes import LATIN, rough_look_alike
from keyword_filter.matching.named import is_styled
from keyword_filter.matching.normalizing import normalize

# For each letter, the digits and signs that may be written in its place. A sign that is added
# here no longer counts as a gap between letters, as the dot does in `b.o.n.u.s`.
SUBSTITUTES = {
    "a": "4@",
    "b": "8",
    "e": "3",
    "g": "9",
    "i": "1!",
    "l": "1",
    "o": "0",
    "s": "5$",
    "t": "7",
}
# A disguise may split a word into several pieces, each a run of letters and substitutes.
_ALL_SUBSTITUTES = regex.escape("".join(SUBSTITUTES.values()))
PIECE = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}\p{{Regional_Indicator}}{_ALL_SUBSTITUTES}]+")

# Shorter entries are too easily spelled by accident.
_LEAST_LETTERS = 5
_LETTER = regex.compile(r"[\p{L}\p{Regional_Indicator}]")
# Unicode's names tell the base of an accented or hooked letter, and of a flag letter.
_LETTER_IN_NAME = re.compile(r"(?:LATIN \w+|REGIONAL INDICATOR SYMBOL) LETTER (.)(?: WITH .*)?")

# In bare text, this stands for an invisible character or a loose mark. The expressions below
# write it as \0.
_UNSEEN = "\0"
# Up to five spaces or symbols may stand between two letters.
_BETWEEN_LETTERS = r"\0*+(?:[^\w\n\0]\0*+){0,5}"
# A phrase needs something between its words, and does not run on into the next sentence.
_BETWEEN_WORDS = r"(?=[^\w\n])(?![.,;:!?]+ )"
# Each matches one visible character with the marks on it. (?r) searches backwards.
_NEXT_VISIBLE = regex.compile(r"[^\0]\0*")
_PREVIOUS_VISIBLE = regex.compile(r"(?r)[^\0]\0*")


def can_be_disguised(pattern: Pattern) -> bool:
    """Whether an entry is distinctive enough to be looked for behind a disguise."""
    if pattern.is_named or ANY_DIGIT in pattern.text:
        return False
    letters = [character for character in pattern.text if character.isalnum()]
    # A Chinese, Japanese or Korean character says about as much as two letters.
    wide_letters = [letter for letter in letters if unicodedata.east_asian_width(letter) == "W"]
    return len(letters) + len(wide_letters) >= _LEAST_LETTERS


def bare(text: str) -> str:
    """The text with each character replaced by the plain small letter that it passes for.

    The length stays the same, so a position in the bare text is also one in the original.
    """
    return text.translate(_BARE_FORMS)


def find_disguises(pattern: Pattern, text: str) -> list[tuple[int, int]]:
    """The start and end of each place where the text holds the entry in disguise."""
    places = []
    bare_text = bare(text)
    for match in _spellings_of(pattern).finditer(bare_text):
        start, end = match.span()
        written = normalize(text[start:end])
        # `bo-nu-s` has two more than `bonus`, and `easycash` one fewer than `easy cash`.
        extra_pieces = len(PIECE.findall(written)) - len(PIECE.findall(pattern.text))
        # A wildcard lets a hit lie inside a longer word, but only if the hit is in one piece.
        may_start_inside = pattern.open_start and extra_pieces == 0
        may_end_inside = pattern.open_end and extra_pieces == 0
        starts_well = may_start_inside or _is_word_edge(text, bare_text, start, extra_pieces)
        ends_well = may_end_inside or _is_word_edge(text, bare_text, end, extra_pieces)
        if starts_well and ends_well and _is_convincing(pattern.text, written, extra_pieces):
            places.append((start, end))
    return places


def _bare_form(character: str) -> str:
    normalized = normalize(character)[:1]
    if not normalized or regex.match(r"\p{Inherited}", normalized):
        return _UNSEEN
    if normalized == "_":
        return "-"  # An underscore splits letters as any other symbol does.
    if normalized.isascii():
        return normalized
    if named := _LETTER_IN_NAME.fullmatch(unicodedata.name(normalized, "")):
        return named[1].lower()
    if normalized.isalpha():
        # The capital is tried first, so that both cases of a letter get the same form.
        # The Cyrillic З and б pass for the digits 3 and 6.
        as_capital = rough_look_alike(normalized.upper(), "[A-Z3]")
        as_small = rough_look_alike(normalized, "[A-Za-z6]")
        for reading in (as_capital, as_small):
            if reading.isascii():
                return reading[0].lower()
    return normalized


_BARE_FORMS = Translation(_bare_form)


@lru_cache(maxsize=4096)
def _spellings_of(pattern: Pattern) -> regex.Pattern[str]:
    """An expression that matches every way to spell an entry in bare text."""
    parts: list[str] = []
    for character, run in groupby(pattern.text):
        if character == " " and parts:
            parts[-1] += _BETWEEN_WORDS
        elif bare(character) not in (_UNSEEN, " "):
            parts.append(_spellings_of_run(character, len(list(run))))
    return regex.compile(_BETWEEN_LETTERS.join(parts) + r"\0*+")


def _spellings_of_run(character: str, times: int) -> str:
    """An expression for a character that the entry has so many times in a row."""
    bare_form = bare(character)
    if not character.isalpha():
        return _BETWEEN_LETTERS.join([f"[{regex.escape(bare_form)}]"] * times)

    forms = regex.escape(bare_form + SUBSTITUTES.get(bare_form, ""))
    exact = _BETWEEN_LETTERS.join([f"[{forms}]"] * times)
    # A doubled letter makes another word, as in `looser`, so stretching starts at three.
    least_stretched = max(times + 1, 3)
    at_start_of_run = rf"(?<![{forms}]\0*)"
    stretched = rf"{at_start_of_run}(?:[{forms}]\0*+){{{least_stretched},}}+"
    return f"(?:{stretched}|{exact})"


def _is_word_edge(text: str, bare_text: str, position: int, extra_pieces: int) -> bool:
    """Whether a reader sees a word start or end here."""
    before = _PREVIOUS_VISIBLE.search(bare_text, 0, position)
    after = _NEXT_VISIBLE.match(bare_text, position)
    if not before or not after:
        return True
    neighbours = bare_text[before.start()] + bare_text[position]
    if not WORD.fullmatch(neighbours):
        return True

    # Inside a run of letters, a reader still sees an edge where their look changes.
    left = text[before.start() : position]
    right = text[position : after.end()]
    if extra_pieces > 1 and left.islower() and right.isupper():
        return True  # As in `playL.U.C.K.Y`.
    return any(map(is_styled, left)) != any(map(is_styled, right))


def _is_convincing(entry: str, written: str, extra_pieces: int) -> bool:
    """Whether text that spells an entry is a disguise, and not a number or ordinary words."""
    letters_needed = min(len(_LETTER.findall(entry)), 2)
    if len(_LETTER.findall(written)) < letters_needed:
        return False  # `70457` is a number, and not `toast`.
    if written.endswith("!") and not entry.endswith("!"):
        return False  # `bikin!` is an exclamation, and not `bikini`.
    if _lacks_an_accent(entry, written):
        return False
    if extra_pieces <= 0:
        return True

    # Ordinary words cannot spell an entry that has digits, and have none between their letters.
    if re.search("[0-9]", entry) or re.search(r"[a-z]\d+[a-z]", written):
        return True
    # Two pieces, or two long pieces among spaces, are likely to be words: `to get her`.
    long_pieces = [piece for piece in PIECE.findall(written) if len(piece) > 2]
    return extra_pieces > 1 and (len(long_pieces) < 2 or " " not in written)


def _lacks_an_accent(entry: str, written: str) -> bool:
    """A disguise may add accents. But `schön` means its own, and is not found in `schon`."""
    accented = [letter for letter in LATIN.any_character.findall(entry) if not letter.isascii()]
    return any(letter not in written for letter in accented)
