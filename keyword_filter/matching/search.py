"""Searches prepared text for a group of patterns that share an alphabet."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from keyword_filter.arrays import Ints
from keyword_filter.matching.alphabet import DIGITS_AS_ZERO, Alphabet
from keyword_filter.matching.characters import WORD, CharacterTable
from keyword_filter.matching.engines import Automaton, Hits, Needle, WordTable
from keyword_filter.matching.folder import Folder, Prepared
from keyword_filter.matching.folding import fold
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern

_DIGIT = re.compile("[0-9]")
# The word table costs more to set going than the automaton, and less for each hit.
_TABLE_LEAST_WORDS = 100
_TABLE_LEAST_CHARACTERS = 1000
_DIGIT_CODES = CharacterTable(lambda digit: ord(fold(digit)), np.uint8)


class Search:
    r"""`patterns` are by keyword number. With `shapes`, each of them holds a `\d`."""

    def __init__(self, patterns: dict[int, Pattern], folder: Folder, shapes: bool) -> None:
        self._alphabet = Alphabet(list(patterns.values()), folder, shapes)
        self._literal_digits: dict[int, list[tuple[int, str]]] = {}
        self._overlap_lengths = np.zeros(max(patterns) + 1, np.intp)
        self._words: list[Needle] = []
        self._others: list[Needle] = []
        for (keyword, pattern), needles in zip(
            patterns.items(), self._alphabet.needles(), strict=True
        ):
            text, open_start, open_end = pattern
            in_one_word = folder.words and WORD.fullmatch(text.replace(ANY_DIGIT, "0"))
            is_word = in_one_word and not (open_start or open_end or shapes)
            group = self._words if is_word else self._others
            group.extend((keyword, needle) for needle in needles)
            if shapes and (digits := [(at.start(), at[0]) for at in _DIGIT.finditer(text)]):
                self._literal_digits[keyword] = digits
            if (not in_one_word or (open_start and open_end)) and _has_border(text, shapes):
                self._overlap_lengths[keyword] = len(text)
        self._may_overlap = self._overlap_lengths.any()

    @cached_property
    def _automaton_alone(self) -> Sequence[Automaton]:
        return [Automaton(self._words + self._others)]

    @cached_property
    def _with_table(self) -> Sequence[WordTable | Automaton]:
        if self._others and len(self._words) < _TABLE_LEAST_WORDS:
            return self._automaton_alone
        table = WordTable(self._words)
        rest = table.left_over + self._others
        return [table, Automaton(rest)] if rest else [table]

    def find(self, prepared: Prepared) -> Iterator[Hits]:
        encoded = self._alphabet.encode(prepared)
        is_long = len(encoded) >= _TABLE_LEAST_CHARACTERS
        for engine in self._with_table if is_long else self._automaton_alone:
            earlier = None
            for hits in engine.find(encoded, prepared):
                if self._literal_digits:
                    hits = self._with_right_digits(*hits, prepared.codes)
                if self._may_overlap:
                    earlier = hits = self._following(earlier, hits)
                yield hits

    def _with_right_digits(self, keywords: Ints, starts: Ints, codes: Ints) -> Hits:
        r"""Check the literal digits of shapes such as `09\d{9}`."""
        right = np.ones(len(keywords), bool)
        for keyword in self._literal_digits.keys() & keywords.tolist():
            hits = (keywords == keyword).nonzero()[0]
            for offset, digit in self._literal_digits[keyword]:
                right[hits] &= _DIGIT_CODES[codes[starts[hits] + offset]] == ord(digit)
        return keywords[right], starts[right]

    def _following(self, earlier: Hits | None, hits: Hits) -> Hits:
        """The hits that overlap neither each other nor those kept from the window before."""
        if earlier is None:
            return self._without_overlaps(*hits)
        keywords, starts = self._without_overlaps(*np.concatenate([earlier, hits], axis=1))
        return keywords[len(earlier[0]) :], starts[len(earlier[0]) :]

    def _without_overlaps(self, keywords: Ints, starts: Ints) -> Hits:
        """Drop each hit that begins inside the last kept hit of the same keyword."""
        suspects = self._overlap_lengths.take(keywords).nonzero()[0]
        if len(suspects) < 2:
            return keywords, starts
        suspects = suspects[keywords[suspects].argsort(kind="stable")]
        suspected = keywords[suspects]
        # On one scale, with each keyword far from the next.
        places = suspected << 40 | starts[suspects]
        ends = places + self._overlap_lengths[suspected]
        clashes = (places[1:] < ends[:-1]).nonzero()[0] + 1
        dropped = bytearray(len(suspects))
        # Through memoryviews, as numpy's scalars are slow and lists of ints are large.
        place_of, end_of, kept_end = places.data, ends.data, 0
        for hit in clashes.data:
            if not dropped[hit - 1]:
                kept_end = end_of[hit - 1]
            dropped[hit] = place_of[hit] < kept_end
        kept = np.ones(len(keywords), bool)
        kept[suspects] = ~np.frombuffer(dropped, bool)
        return keywords[kept], starts[kept]


def _has_border(text: str, shapes: bool) -> bool:
    """Whether the text ends as it starts, so that two hits could overlap."""
    text = text.translate(DIGITS_AS_ZERO) if shapes else text
    return text[0] in text[1:] and any(text.startswith(text[at:]) for at in range(1, len(text)))
