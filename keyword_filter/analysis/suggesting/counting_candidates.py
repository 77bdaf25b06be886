"""Finds which messages contain which of very many patterns, in little time and memory.

A pattern with no space in it lies within one word of a message. So the matcher looks for those in
each different word only once, which nearly halves the time.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from keyword_filter.analysis.suggesting.presence import MessageNumbers, Presence
from keyword_filter.basics.arrays import Ints, Mask, indexes_in_runs, run_edges
from keyword_filter.basics.progress import Progress
from keyword_filter.matching.keyword_syntax import Keyword, Pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.text.joined_messages import chunk_edges
from keyword_filter.settings import Settings

_MESSAGE_BITS = 32


def find_presence(
    patterns: Sequence[Pattern],
    messages: Sequence[str],
    is_spam: Mask,
    settings: Settings,
    progress: Progress,
) -> Presence:
    if not patterns:
        return Presence(np.empty(0, np.uint8), edges=np.zeros(1, np.intp))
    spans_words = np.array([" " in pattern.text or pattern.is_named for pattern in patterns])
    in_words = _WordHits(patterns, np.flatnonzero(~spans_words), messages, settings)
    phrase_numbers = np.flatnonzero(spans_words)
    phrases = _matcher_of(patterns, phrase_numbers, settings)

    number_type = np.min_scalar_type(len(messages))
    lengths = np.fromiter(map(len, messages), np.intp, len(messages))
    chunks = []
    for start, end in pairwise(chunk_edges(lengths)):
        progress("Counting candidates", start / len(messages))
        of_phrases = phrases.count(messages[start:end])
        message_numbers, pattern_numbers = in_words.find(messages[start:end])
        message_numbers = start + np.append(message_numbers, of_phrases.message_numbers)
        pattern_numbers = np.append(pattern_numbers, phrase_numbers[of_phrases.keyword_numbers])
        groups = 2 * pattern_numbers + is_spam[message_numbers]
        chunks.append(_chunk_of(groups, message_numbers, number_type))
    return _merged(chunks, 2 * len(patterns), number_type)


def _matcher_of(patterns: Sequence[Pattern], numbers: Ints, settings: Settings) -> Matcher:
    chosen = [patterns[number] for number in numbers.tolist()]
    return Matcher([Keyword(pattern.text, pattern) for pattern in chosen], settings)


class _WordHits:
    """The hits of the patterns with these numbers, in each different word of some messages."""

    def __init__(
        self,
        patterns: Sequence[Pattern],
        numbers: Ints,
        messages: Sequence[str],
        settings: Settings,
    ) -> None:
        words = list(dict.fromkeys(chain.from_iterable(map(str.split, messages))))
        self._word_numbers = {word: number for number, word in enumerate(words)}
        self._pattern_numbers = numbers
        self._counts = _matcher_of(patterns, numbers, settings).count(words)

    def find(self, messages: Sequence[str]) -> tuple[Ints, Ints]:
        """The number of the message and of the pattern, for each hit in one of its words."""
        words_by_message = [set(message.split()) for message in messages]
        words = chain.from_iterable(words_by_message)
        counts = self._counts.of_messages(np.fromiter(map(self._word_numbers.get, words), np.intp))
        message_of_word = np.arange(len(messages)).repeat(list(map(len, words_by_message)))
        message_numbers = message_of_word[counts.message_numbers]
        return message_numbers, self._pattern_numbers[counts.keyword_numbers]


class _Chunk(NamedTuple):
    """The entries of some messages, group by group, in as few bytes as will hold them."""

    message_numbers: MessageNumbers
    groups: NDArray[np.int32]
    sizes: MessageNumbers


def _chunk_of(groups: Ints, message_numbers: Ints, number_type: DTypeLike) -> _Chunk:
    # With its group in the high bits and its message in the low ones, an entry sorts by group.
    entries = groups << _MESSAGE_BITS | message_numbers
    entries.sort()
    entries = entries[run_edges(entries)[:-1]]
    sorted_groups = entries >> _MESSAGE_BITS
    runs = run_edges(sorted_groups)
    return _Chunk(
        message_numbers=entries.astype(number_type),
        groups=sorted_groups[runs[:-1]].astype(np.int32),
        sizes=np.diff(runs).astype(number_type),
    )


def _merged(chunks: Sequence[_Chunk], group_count: int, number_type: DTypeLike) -> Presence:
    group_sizes = np.zeros(group_count, np.intp)
    for chunk in chunks:
        group_sizes[chunk.groups] += chunk.sizes
    edges = np.append(0, group_sizes.cumsum())
    message_numbers = np.empty(edges[-1], number_type)
    next_places = edges[:-1].copy()
    for chunk in chunks:
        sizes = chunk.sizes.astype(np.intp)
        message_numbers[indexes_in_runs(next_places[chunk.groups], sizes)] = chunk.message_numbers
        next_places[chunk.groups] += sizes
    return Presence(message_numbers, edges)
