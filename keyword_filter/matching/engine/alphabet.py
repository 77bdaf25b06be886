"""Turns text and patterns into small numbers, with the word boundaries built in.

A letter gets one of four numbers, by the sides on which its word goes on. So the `i` inside
`win` is not the same number as the word `i`, and a plain search for the numbers of a pattern
reports whole words only.
"""

import string
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from keyword_filter.matching.engine.needles import NumberedText
from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Pattern
from keyword_filter.matching.text.bulk_normalizing import Normalizer
from keyword_filter.matching.text.characters import CharacterTable, code_points
from keyword_filter.matching.text.prepared_text import (
    JOINED_LEFT,
    JOINED_RIGHT,
    MESSAGE_SEPARATOR,
    PreparedText,
)

DIGITS_AS_ZERO = str.maketrans(dict.fromkeys(string.digits + ANY_DIGIT, "0"))

_NUMBERS_PER_LETTER = 1 + JOINED_LEFT + JOINED_RIGHT
# All characters that are in no pattern share this number. Their joins take up the next three.
_IN_NO_PATTERN = 1


class Alphabet:
    r"""Numbers only the characters of its patterns, so that one byte each is usually enough.

    With `digits_alike`, all digits and `\d` share a number.
    """

    def __init__(
        self, patterns: Sequence[Pattern], normalizer: Normalizer, digits_alike: bool
    ) -> None:
        self._patterns = patterns
        self._normalizer = normalizer
        texts = [pattern.text for pattern in patterns]
        if digits_alike:
            texts = [text.translate(DIGITS_AS_ZERO) for text in texts]
        # ANY_DIGIT is a line feed, as the separator is. None is left in the texts by now.
        self._joined_patterns = MESSAGE_SEPARATOR.join(texts)

        characters = "".join(sorted(set(self._joined_patterns) - {MESSAGE_SEPARATOR}))
        in_word = normalizer.describe(code_points(characters)).in_word.tolist()
        self._numbers: dict[str, int] = {}
        next_number = _IN_NO_PATTERN + _NUMBERS_PER_LETTER
        for character, is_letter in zip(characters, in_word, strict=True):
            self._numbers[character] = next_number
            next_number += _NUMBERS_PER_LETTER if is_letter else 1
        if digits_alike:
            self._numbers |= dict.fromkeys(string.digits, self._numbers["0"])
        self._table = CharacterTable(self._number_of, np.min_scalar_type(next_number - 1))

    def number_text(self, text: PreparedText) -> NumberedText:
        numbered: NumberedText = self._table.look_up(text.codes)
        numbered += text.joins()
        return numbered

    def number_patterns(self) -> Iterator[list[bytes]]:
        """For each pattern in turn, all the runs of numbers that are a hit of it."""
        # They are numbered as one text, which is far quicker than one by one.
        numbered = self.number_text(self._normalizer.describe(code_points(self._joined_patterns)))
        start = 0
        for pattern in self._patterns:
            end = start + len(pattern.text)
            yield _with_open_edges(pattern, numbered[start:end])
            start = end + len(MESSAGE_SEPARATOR)

    def _number_of(self, character: str) -> int:
        return self._numbers.get(self._normalizer.normalize(character), _IN_NO_PATTERN)


def _with_open_edges(pattern: Pattern, whole_word: NumberedText) -> list[bytes]:
    """At a wildcard the word may end or go on, so `win*` has two variants, and `*win*` four."""
    if not pattern.has_wildcard:
        return [whole_word.tobytes()]
    left_joins = [0, JOINED_LEFT] if pattern.open_start else [0]
    right_joins = [0, JOINED_RIGHT] if pattern.open_end else [0]
    variants = []
    for left, right in product(left_joins, right_joins):
        variant = whole_word.copy()
        variant[0] += left
        variant[-1] += right
        variants.append(variant.tobytes())
    return variants
