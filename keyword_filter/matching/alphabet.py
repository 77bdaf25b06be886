"""Turns text into small numbers that say what each character is, and where words start and end.

Patterns are encoded alike, so a plain search reports whole words only: never the `i` in `win`.
"""

import string
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyword_filter.matching.characters import CharacterTable, utf_32
from keyword_filter.matching.folder import (
    IN_WORD,
    JOINED_LEFT,
    JOINED_RIGHT,
    SEPARATOR,
    Folder,
    Prepared,
)
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern

Encoded = NDArray[np.unsignedinteger[Any]]

_IN_NO_PATTERN = 1
DIGITS_AS_ZERO = str.maketrans("123456789" + ANY_DIGIT, "0" * 10)


class Alphabet:
    r"""Numbers only the characters of its patterns, so that one byte is usually enough.

    With `shapes`, all digits and `\d` share a number.
    """

    def __init__(self, patterns: Sequence[Pattern], folder: Folder, shapes: bool) -> None:
        self._patterns = patterns
        blur = DIGITS_AS_ZERO if shapes else {}
        joined = SEPARATOR.join(pattern.text.translate(blur) for pattern in patterns)
        characters = "".join(sorted(set(joined) - {SEPARATOR}))
        # A word character has four numbers in a row: one for each way of being joined.
        sizes = 1 + 3 * (folder.describe(utf_32(characters)).traits & IN_WORD)
        *firsts, end = accumulate(sizes.tolist(), initial=_IN_NO_PATTERN + 4)
        numbers = dict(zip(characters, firsts, strict=True))
        if shapes:
            numbers |= dict.fromkeys(string.digits, numbers["0"])
        self._numbers = CharacterTable(
            lambda character: numbers.get(folder.fold(character), _IN_NO_PATTERN),
            np.min_scalar_type(end - 1),
        )
        self._encoded = self.encode(folder.describe(utf_32(joined)))

    def needles(self) -> Iterator[list[bytes]]:
        """What to search for, for each pattern in turn."""
        start = 0
        for pattern in self._patterns:
            yield _variants(pattern, self._encoded[start : start + len(pattern.text)])
            start += len(pattern.text) + 1

    def encode(self, prepared: Prepared) -> Encoded:
        encoded = self._numbers[prepared.codes]
        encoded += prepared.joins
        return encoded


def _variants(pattern: Pattern, encoded: Encoded) -> list[bytes]:
    """At a wildcard, the word may either end or go on."""
    if not (pattern.open_start or pattern.open_end):
        return [encoded.tobytes()]
    variants = []
    lefts, rights = {0, JOINED_LEFT * pattern.open_start}, {0, JOINED_RIGHT * pattern.open_end}
    for left, right in product(lefts, rights):
        variant = encoded.copy()
        variant[0] += left
        variant[-1] += right
        variants.append(variant.tobytes())
    return variants
