"""Tells a disguise from ordinary prose that happens to spell an entry.

The principle is that prose consists of plain words and numbers, with spaces and punctuation
between them. So letters that are spread over several of those, as in `to get her`, are no hit. A
disguise has to show something that prose does not.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import regex

from keyword_filter.matching.named_keywords import is_styled
from keyword_filter.matching.text.characters import WORD
from keyword_filter.matching.text.look_alikes import LATIN, scripts_in
from keyword_filter.matching.text.normalizing import normalize

# Plain words do not spell so long an entry by accident, if it takes so many of them.
_LONG_WORD_LETTERS = 10
_MANY_PIECES = 3

_LETTER = regex.compile(r"[\p{L}\p{Regional_Indicator}]")
_FLAG_LETTER = regex.compile(r"\p{Regional_Indicator}")
# These are numbers too: `$5`, `1am`, `20th` and `b12`.
_NUMBER = regex.compile(r"[\d$@!|]+\p{L}{0,2}|\p{L}\d+")
# A digit or a sign beside a letter, as in `fr3e` or `ca$h`. A `!` may simply end a word.
_SUBSTITUTE_IN_WORD = regex.compile(r"\p{L}[\d$@|]|[\d$@!|]\p{L}")
# Prose parts its words with these, whether or not a space follows.
_BREAK_IN_PROSE = regex.compile(r"[\s,，、。—–]|\.\.")
_END_OF_SENTENCE = regex.compile(r"[.!?]\p{Lu}\p{Ll}")
# A time, a price or a score is one number, and not the digits in it.
_PUNCTUATED_NUMBER = re.compile(r"\d[-.,:]\d")


class Spelling(NamedTuple):
    """How a stretch of text spells an entry. All of it is as it was written."""

    text: str
    pieces: Sequence[str]  # These are the runs of characters that stand for the entry's own.
    added_gaps: Sequence[str]  # These part letters that the entry has side by side.
    word_gaps: Sequence[str]  # These stand where the entry has a space.


def is_disguise(entry: str, spelling: Spelling) -> bool:
    text = normalize(spelling.text)
    if _is_something_else(entry, text):
        return False
    if stands_out(entry, spelling):
        return True
    if any(_is_foreign_number(entry, piece) for piece in _normalized_pieces(spelling)):
        return False  # `to 9:31` is a time, and not `togel`.
    return not _is_parted_as_prose(entry, spelling)


def is_dressed_up(text: str) -> bool:
    """Whether a text has styled letters, or a word that mixes scripts."""
    if text.isascii():
        return False
    has_mixed_word = any(len(scripts_in(word)) > 1 for word in WORD.findall(text))
    return has_mixed_word or any(map(is_styled, text))


def stands_out(entry: str, spelling: Spelling) -> bool:
    """Whether it shows what prose does not.

    That is styled letters, spaced letters, a long word in many pieces, or a sign inside a word.
    """
    if is_dressed_up(spelling.text) or _FLAG_LETTER.search(spelling.text):
        return True
    pieces = _normalized_pieces(spelling)
    lone_characters = [piece for piece in pieces if len(piece) == 1]
    if any(_is_foreign_number(entry, piece) for piece in pieces):
        # Among spaced letters, a digit may stand for one: `b 0 n u 5`.
        letters = _LETTER.findall("".join(pieces))
        return lone_characters == pieces and len(letters) > len(pieces) / 2
    if len(lone_characters) > len("".join(pieces)) / 2:
        return True
    if entry.isalpha() and len(entry) >= _LONG_WORD_LETTERS and len(pieces) >= _MANY_PIECES:
        return True
    return any(_SUBSTITUTE_IN_WORD.search(piece) and piece not in entry for piece in pieces)


def _normalized_pieces(spelling: Spelling) -> list[str]:
    return list(map(normalize, spelling.pieces))


def _is_something_else(entry: str, text: str) -> bool:
    if len(_LETTER.findall(text)) < min(len(_LETTER.findall(entry)), 2):
        return True  # `70457` is a number, and not `toast`.
    if text.endswith("!") and not entry.endswith("!"):
        return True  # `bikin!` is an exclamation, and not `bikini`.
    # A disguise may add accents. But `schön` means its own, and is not found in `schon`.
    accented = [letter for letter in LATIN.any_character.findall(entry) if not letter.isascii()]
    return any(letter not in text for letter in accented)


def _is_foreign_number(entry: str, piece: str) -> bool:
    """Whether a piece is a number that the entry does not have, so that it stands for letters."""
    return bool(_NUMBER.fullmatch(piece)) and piece not in entry


def _is_parted_as_prose(entry: str, spelling: Spelling) -> bool:
    """Whether the gaps between plain words and numbers are those that prose would have."""
    # The words of a phrase may be joined by a symbol, but do not run on into the next sentence.
    if any(_BREAK_IN_PROSE.search(gap) and not gap.isspace() for gap in spelling.word_gaps):
        return True
    if spelling.word_gaps and _END_OF_SENTENCE.search(spelling.text):
        return True
    if not spelling.added_gaps:
        return False
    if "." in entry and " ." in spelling.text:
        return False  # Prose has no space before a dot, and `shop . example` has.
    return _has_gaps_of_prose(entry, spelling)


def _has_gaps_of_prose(entry: str, spelling: Spelling) -> bool:
    """The same question, for the gaps that the text has inside the entry's words."""
    breaks = [gap for gap in spelling.added_gaps if _BREAK_IN_PROSE.search(gap)]
    if re.search(r"\d", entry):
        # `lucky 88` is how people write such a name. `bet 3.65` and `lucky, 88` are not.
        has_number = breaks and _LETTER.search(entry) and _PUNCTUATED_NUMBER.search(spelling.text)
        return bool(has_number) or any(re.search("[,.;:!?]", gap) for gap in breaks)
    # One symbol inside a word is ordinary too, as in `there's` or `pen-is`. Two are not.
    return bool(breaks) or len(spelling.added_gaps) == 1
