"""Finds a group of patterns in normalized text.

The `Alphabet` numbers the text, an engine finds the patterns' numbers in it, and then the
matches that are no real hits are dropped.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from keyword_filter.basics.arrays import CodePoints, Ints
from keyword_filter.matching.engine.alphabet import DIGITS_AS_ZERO, Alphabet
from keyword_filter.matching.engine.automaton import Automaton
from keyword_filter.matching.engine.needles import Matches, Needle
from keyword_filter.matching.engine.word_table import WordTable
from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Pattern
from keyword_filter.matching.text.bulk_normalizing import Normalizer
from keyword_filter.matching.text.characters import WORD, CharacterTable
from keyword_filter.matching.text.normalizing import normalize
from keyword_filter.matching.text.prepared_text import PreparedText

# The word table costs more to set going than the automaton, and less for each hit. So it pays
# only on a long text, and only if it takes many words off the automaton, or all of them.
_LEAST_CHARACTERS_FOR_TABLE = 1000
_LEAST_WORDS_FOR_TABLE = 100

_DIGIT = re.compile("[0-9]")
_PLAIN_DIGITS = CharacterTable(lambda digit: ord(normalize(digit)), np.uint8)
# No text is this long, so positions that differ by this much are never near each other.
_FAR_APART = 2**40


class Search:
    r"""Finds `patterns`, which are given by the numbers of their keywords.

    With `digits_alike`, the engines take any digit for any other, which patterns with `\d` need.
    Digits that such a pattern spells out, as in `09\d{9}`, are checked afterwards.
    """

    def __init__(
        self, patterns: Mapping[int, Pattern], normalizer: Normalizer, digits_alike: bool
    ) -> None:
        self._alphabet = Alphabet(list(patterns.values()), normalizer, digits_alike)
        self._whole_words: list[Needle] = []
        self._other_needles: list[Needle] = []
        # By keyword, the offset and the value of each digit that its pattern spells out.
        self._spelled_digits: dict[int, list[tuple[int, str]]] = {}
        # By keyword, its length if two of its hits could overlap, and otherwise 0.
        self._overlap_lengths = np.zeros(max(patterns) + 1, np.intp)

        numbered = self._alphabet.number_patterns()
        for (keyword, pattern), variants in zip(patterns.items(), numbered, strict=True):
            is_one_word = normalizer.by_word and _is_one_word(pattern)
            needles = [Needle(keyword, variant) for variant in variants]
            if is_one_word and not pattern.has_wildcard and not digits_alike:
                self._whole_words += needles
            else:
                self._other_needles += needles
            if digits_alike:
                self._note_spelled_digits(keyword, pattern)
            if _may_overlap_itself(pattern, is_one_word, digits_alike):
                self._overlap_lengths[keyword] = len(pattern.text)
        self._may_overlap = bool(self._overlap_lengths.any())

    def find(self, text: PreparedText) -> Iterator[Matches]:
        """The hits, in a group for each engine that was used."""
        for matches in self._run_engines(text):
            if self._spelled_digits:
                matches = self._with_right_digits(matches, text.codes)
            if self._may_overlap:
                matches = _without_overlaps(matches, self._overlap_lengths)
            yield matches

    def _run_engines(self, text: PreparedText) -> Iterator[Matches]:
        numbered = self._alphabet.number_text(text)
        suits_table = len(self._whole_words) >= _LEAST_WORDS_FOR_TABLE or not self._other_needles
        if suits_table and len(numbered) >= _LEAST_CHARACTERS_FOR_TABLE:
            yield self._word_table.find(numbered, text.words)
            if self._automaton_beside_table:
                yield self._automaton_beside_table.find(numbered)
        else:
            yield self._automaton_alone.find(numbered)

    @cached_property
    def _automaton_alone(self) -> Automaton:
        return Automaton(self._whole_words + self._other_needles)

    @cached_property
    def _word_table(self) -> WordTable:
        return WordTable(self._whole_words)

    @cached_property
    def _automaton_beside_table(self) -> Automaton | None:
        needles = self._word_table.left_over + self._other_needles
        return Automaton(needles) if needles else None

    def _note_spelled_digits(self, keyword: int, pattern: Pattern) -> None:
        digits = [(digit.start(), digit[0]) for digit in _DIGIT.finditer(pattern.text)]
        if digits:
            self._spelled_digits[keyword] = digits

    def _with_right_digits(self, matches: Matches, codes: CodePoints) -> Matches:
        is_right = np.ones(len(matches.starts), bool)
        for keyword in self._spelled_digits.keys() & matches.keyword_numbers.tolist():
            own = (matches.keyword_numbers == keyword).nonzero()[0]
            for offset, digit in self._spelled_digits[keyword]:
                in_text = _PLAIN_DIGITS.look_up(codes[matches.starts[own] + offset])
                is_right[own] &= in_text == ord(digit)
        return matches.keeping(is_right)


def _is_one_word(pattern: Pattern) -> bool:
    return bool(WORD.fullmatch(pattern.text.replace(ANY_DIGIT, "0")))


def _may_overlap_itself(pattern: Pattern, is_one_word: bool, digits_alike: bool) -> bool:
    """Whether two hits could overlap, as those of `ha ha` do in `ha ha ha`."""
    is_tied_to_word_edge = not (pattern.open_start and pattern.open_end)
    if is_one_word and is_tied_to_word_edge:
        return False
    # Hits can overlap only if the text ends as it starts.
    text = pattern.text.translate(DIGITS_AS_ZERO) if digits_alike else pattern.text
    if text[0] not in text[1:]:
        return False
    return any(text.startswith(text[offset:]) for offset in range(1, len(text)))


def _without_overlaps(matches: Matches, overlap_lengths: Ints) -> Matches:
    """Drop each match that starts inside the last kept match of the same keyword."""
    suspects = overlap_lengths.take(matches.keyword_numbers).nonzero()[0]
    if len(suspects) < 2:
        return matches

    # All suspects go on one line, keyword after keyword, so that one pass serves them all.
    suspects = suspects[matches.keyword_numbers[suspects].argsort(kind="stable")]
    keywords = matches.keyword_numbers[suspects]
    starts = keywords * _FAR_APART + matches.starts[suspects]
    ends = starts + overlap_lengths[keywords]

    is_kept = np.ones(len(matches.starts), bool)
    is_kept[suspects] = _keep_from_the_left(starts, ends)
    return matches.keeping(is_kept)


def _keep_from_the_left(starts: Ints, ends: Ints) -> Ints:
    """For stretches in order, 1 if it starts after the last kept one has ended, and 0 if not."""
    is_kept = np.ones(len(starts), np.intp)
    # Only a stretch that overlaps the one before it needs a look.
    overlapping = (starts[1:] < ends[:-1]).nonzero()[0] + 1
    # The loop goes through memoryviews, because numpy is slow to give out single numbers.
    start_of = starts.data
    end_of = ends.data
    kept = is_kept.data
    last_kept_end = 0
    for index in overlapping.data:
        if kept[index - 1]:
            last_kept_end = end_of[index - 1]
        kept[index] = start_of[index] >= last_kept_end
    return is_kept
