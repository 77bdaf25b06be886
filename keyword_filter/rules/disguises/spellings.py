"""Whether a stretch of text is an entry in disguise, such as `b.0.n.u.s` for `bonus`.

The check is careful, because a false block is worse than a miss. It is also slow, so
`disguise_search.py` first finds the few places that are worth checking.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

import regex

from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Pattern
from keyword_filter.matching.named_keywords import is_styled
from keyword_filter.matching.text.characters import WORD, Translation
from keyword_filter.matching.text.look_alikes import rough_look_alike
from keyword_filter.matching.text.normalizing import normalize, without_styling
from keyword_filter.rules.disguises.prose import Spelling, is_disguise, stands_out

# For each letter, the digits and signs that may be written in its place.
SUBSTITUTES = {
    "a": "4@",
    "b": "8",
    "e": "3",
    "g": "9",
    "i": "1!|",
    "l": "1|",
    "o": "0",
    "s": "5$",
    "t": "7",
}

# Shorter entries are too easily spelled by accident.
_LEAST_LETTERS = 5
# A number that is shorter than a telephone's is too easily a price or a time, once it is split.
_LEAST_DIGITS = 7
# Unicode's names tell the base of an accented or hooked letter, and of a flag letter.
_LETTER_IN_NAME = re.compile(r"(?:LATIN \w+|REGIONAL INDICATOR SYMBOL) LETTER (.)(?: WITH .*)?")

# In bare text, this stands for an invisible character or a loose mark. The expressions below
# write it as \0.
_UNSEEN = "\0"
# Up to five spaces or symbols may stand between two letters. A phrase needs something between its
# words. A match keeps every gap that it has met, under the name of its kind.
_GAP = r"\0*+(?:[^\w\n\0]\0*+){0,5}"
_BETWEEN_LETTERS = rf"(?P<added_gap>{_GAP})"
_BETWEEN_WORDS = rf"(?=[^\w\n])(?P<word_gap>{_GAP})"
# Each matches one visible character with the marks on it. (?r) searches backwards.
_NEXT_VISIBLE = regex.compile(r"[^\0]\0*")
_PREVIOUS_VISIBLE = regex.compile(r"(?r)[^\0]\0*")


def can_be_disguised(pattern: Pattern) -> bool:
    """Whether an entry is distinctive enough to be looked for behind a disguise."""
    if pattern.is_named or ANY_DIGIT in pattern.text:
        return False
    letters = [character for character in pattern.text if character.isalnum()]
    if all(map(str.isdecimal, letters)):
        return len(letters) >= _LEAST_DIGITS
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
        spelling = _spelling_of(match, text)
        if _has_word_edges(pattern, spelling, match, text) and is_disguise(pattern.text, spelling):
            places.append(match.span())
    return places


def _spelling_of(match: regex.Match[str], text: str) -> Spelling:
    """Cut a match in bare text into its pieces and its gaps, as they are in the real text."""
    added_gaps = _visible_gaps(match, "added_gap")
    word_gaps = _visible_gaps(match, "word_gap")
    pieces = []
    piece_start = match.start()
    for gap_start, gap_end in sorted(added_gaps + word_gaps):
        pieces.append(text[piece_start:gap_start])
        piece_start = gap_end
    pieces.append(text[piece_start : match.end()])
    return Spelling(
        text[match.start() : match.end()],
        pieces,
        added_gaps=[normalize(text[start:end]) for start, end in added_gaps],
        word_gaps=[normalize(text[start:end]) for start, end in word_gaps],
    )


def _visible_gaps(match: regex.Match[str], kind: str) -> list[tuple[int, int]]:
    spans = match.spans(kind) if kind in match.re.groupindex else []
    return [(start, end) for start, end in spans if match.string[start:end].strip(_UNSEEN)]


def _has_word_edges(
    pattern: Pattern, spelling: Spelling, match: regex.Match[str], text: str
) -> bool:
    """Whether a reader sees the hit start and end. A wildcard excuses an edge of one piece."""
    is_one_piece = not spelling.added_gaps
    for position, is_open in ((match.start(), pattern.open_start), (match.end(), pattern.open_end)):
        if is_open and is_one_piece:
            continue
        neighbours = _neighbours_in_word(text, match.string, position)
        if neighbours and not _look_changes(*neighbours, stands_out(pattern.text, spelling)):
            return False
    return True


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
    if unicodedata.normalize("NFKC", character) != character:
        # Normalizing has changed its look: the Greek ϲ becomes a σ, which is like no c.
        as_written = rough_look_alike(character, "[A-Za-z]")
        if as_written.isascii():
            return as_written.lower()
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
    expression = ""
    gap = ""
    for character, run in groupby(pattern.text):
        if character == " ":
            gap = _BETWEEN_WORDS if expression else ""
        elif bare(character) != _UNSEEN:
            expression += gap + _spellings_of_run(character, len(list(run)))
            gap = _BETWEEN_LETTERS
    return regex.compile(expression + r"\0*+")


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


def _neighbours_in_word(text: str, bare_text: str, position: int) -> tuple[str, str] | None:
    """The characters on either side of a position, with their marks, if they are in one word."""
    before = _PREVIOUS_VISIBLE.search(bare_text, 0, position)
    after = _NEXT_VISIBLE.match(bare_text, position)
    if not before or not after:
        return None
    if not WORD.fullmatch(bare_text[before.start()] + bare_text[position]):
        return None
    return text[before.start() : position], text[position : after.end()]


def _look_changes(left: str, right: str, hit_stands_out: bool) -> bool:
    """Inside a run of letters, a reader still sees an edge where their style changes.

    Beside a hit that stands out, a change of case will do: `playL.U.C.K.Y`.
    """
    if any(map(is_styled, left)) != any(map(is_styled, right)):
        return True
    return hit_stands_out and _case_of(left) != _case_of(right)


def _case_of(character: str) -> str:
    plain = without_styling(character)
    if plain.isdecimal():
        return "digit"
    return "capital" if plain.isupper() else "small"
