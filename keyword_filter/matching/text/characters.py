"""Kinds of character, and two tables that apply a function to every character of a text."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import regex
from numpy.typing import DTypeLike, NDArray

from keyword_filter.basics.arrays import CodePoints

# These scripts are written without spaces. Their letters need no word boundary around them, so
# they are matched as symbols are.
UNSPACED_CHARACTER = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3099\u309a\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
)
# A pattern that uses this must start with (?V1), which lets `--` take one set from another.
WORD_CHARACTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{UNSPACED_CHARACTER}]"
WORD = regex.compile(rf"(?V1){WORD_CHARACTER}+")
# U+2800 is the blank pattern of Braille, which Unicode counts as a symbol.
VISIBLE_CHARACTER = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}\u2800]")


def code_points(text: str) -> CodePoints:
    """The text as an array, with one number for each character."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


class Translation(dict[int, str]):
    """A table for `str.translate`. It asks `convert` about each character only once."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._convert(chr(code)))


class CharacterTable:
    """Gives each character of an array a number. It asks `number_of` about each only once.

    Asking about all of Unicode in advance would take seconds, so the table fills as characters
    turn up. Zero marks those that it has not met, so `number_of` must never return zero.
    """

    def __init__(self, number_of: Callable[[str], int], dtype: DTypeLike) -> None:
        self._number_of = number_of
        self._numbers = np.zeros(sys.maxunicode + 1, dtype)

    def look_up(self, codes: CodePoints) -> NDArray[Any]:
        # `take` is quicker with indexes of its own type, and "wrap" spares it a check.
        numbers = self._numbers.take(codes.astype(np.intp), mode="wrap")
        if np.count_nonzero(numbers) == len(numbers):
            return numbers
        new_codes = np.flatnonzero(np.bincount(codes[numbers == 0]))
        for code in new_codes.tolist():
            self._numbers[code] = self._number_of(chr(code))
        return self._numbers.take(codes)
