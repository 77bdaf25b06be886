"""Kinds of character, and a way to ask one question of a whole batch of them."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import regex
from numpy.typing import DTypeLike, NDArray

from keyword_filter.arrays import Ints

# Scripts written without spaces. Their letters need no boundary, so they match as symbols do.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3099\u309a\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
WORD_CHARACTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{UNSPACED}]"

WORD = regex.compile(rf"(?V1){WORD_CHARACTER}+")
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")


def utf_32(text: str) -> bytes:
    return text.encode("utf-32-le", "surrogatepass")


def code_points(data: bytes) -> Ints:
    return np.frombuffer(data, "<u4").astype(np.intp)


class CharacterTable:
    """A function from character to non-zero number, applied to arrays of code points.

    It is called once for each character that turns up: asking about all of Unicode in advance
    would take seconds.
    """

    def __init__(self, describe: Callable[[str], int], dtype: DTypeLike) -> None:
        self._describe = describe
        self._known = np.zeros(sys.maxunicode + 1, dtype)

    def __getitem__(self, codes: Ints) -> NDArray[Any]:
        values = self._known.take(codes, mode="wrap")
        if np.count_nonzero(values) == len(values):
            return values
        for code in np.bincount(codes[values == 0]).nonzero()[0].tolist():
            self._known[code] = self._describe(chr(code))
        return self._known.take(codes)
