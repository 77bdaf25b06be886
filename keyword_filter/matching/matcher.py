"""The matcher: messages in, hits out. Counting, scoring and highlighting all go through it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.arrays import Ints, Mask, run_edges
from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError, at
from keyword_filter.matching.encoding import shared_normalizer
from keyword_filter.matching.keywords import (
    ANY_DIGIT,
    Keyword,
    compile_regex,
    find_spans,
    is_literal,
)
from keyword_filter.matching.search import Search
from keyword_filter.settings import Settings


class MessageHits(NamedTuple):
    """A sparse message-by-keyword matrix: parallel arrays, ordered by message and keyword."""

    message: Ints
    keyword: Ints
    hits: Ints
    shape: tuple[int, int]

    @classmethod
    def tally(
        cls, groups: Sequence[tuple[Ints | int, Ints]], shape: tuple[int, int]
    ) -> "MessageHits":
        """Count single hits, given as groups of messages and keywords in any order."""
        bits = shape[1].bit_length()
        packed = [message << bits | keyword for message, keyword in groups]
        pairs = packed[0] if len(packed) == 1 else np.concatenate(packed)
        pairs.sort()
        edges = run_edges(pairs)
        starts = edges[:-1]
        pairs = pairs.take(starts)
        return cls(pairs >> bits, pairs & (1 << bits) - 1, edges[1:] - starts, shape)

    @classmethod
    def stack(cls, parts: Sequence["MessageHits"]) -> "MessageHits":
        if len(parts) == 1:
            return parts[0]
        offsets = np.cumsum([0] + [part.shape[0] for part in parts])
        return cls(
            np.concatenate([part.message + at for part, at in zip(parts, offsets, strict=False)]),
            np.concatenate([part.keyword for part in parts]),
            np.concatenate([part.hits for part in parts]),
            (int(offsets[-1]), parts[0].shape[1]),
        )

    def of_messages(self, chosen: Mask) -> "MessageHits":
        kept = chosen[self.message]
        renumbered = (np.cumsum(chosen) - 1)[self.message[kept]]
        shape = int(chosen.sum()), self.shape[1]
        return MessageHits(renumbered, self.keyword[kept], self.hits[kept], shape)

    def of_keywords(self, chosen: Mask) -> "MessageHits":
        """The same shape, with the hits of all other keywords dropped."""
        kept = chosen[self.keyword]
        return MessageHits(self.message[kept], self.keyword[kept], self.hits[kept], self.shape)

    def places_by_keyword(self) -> list[Ints]:
        """For each keyword, its places in the parallel arrays."""
        ends = np.bincount(self.keyword, minlength=self.shape[1]).cumsum()
        return np.split(self.keyword.argsort(kind="stable"), ends[:-1])

    def messages_by_keyword(self) -> list[Ints]:
        return [self.message[places] for places in self.places_by_keyword()]

    def to_dense(self) -> NDArray[np.int32]:
        dense = np.zeros(self.shape, np.int32)
        dense[self.message, self.keyword] = self.hits
        return dense


# Large enough to hide the cost of each numpy call, small enough to stay in the cache.
BATCH_CHARACTERS = 2**17


class Span(NamedTuple):
    start: int
    end: int
    keyword: int


class Matcher:
    def __init__(self, keywords: Sequence[Keyword], settings: Settings, source: str = "") -> None:
        self.keywords, self._settings, self._source = keywords, settings, source
        regex_mode = settings.match == "regex"
        self._folder = shared_normalizer(
            settings.match == "word", settings.case_sensitive | regex_mode
        )

        literals, shapes, self._regexes = {}, {}, {}
        for index, (_, pattern, _, _) in enumerate(keywords):
            if regex_mode and not is_literal(pattern.text):
                self._regexes[index] = compile_regex(pattern.text)
            elif ANY_DIGIT in pattern.text:
                shapes[index] = pattern
            else:
                literals[index] = pattern
        self._searches = [
            Search(patterns, self._folder, shapes=patterns is shapes)
            for patterns in (literals, shapes)
            if patterns
        ]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Matcher, (self.keywords, self._settings, self._source)

    def count(self, messages: Sequence[str]) -> MessageHits:
        return MessageHits.stack([self.count_batch(batch) for batch in in_batches(messages)])

    def count_batch(self, messages: Sequence[str]) -> MessageHits:
        prepared = self._folder.prepare(messages)
        hits = [
            (prepared.message_at(starts) if len(messages) > 1 else 0, keywords)
            for search in self._searches
            for keywords, starts in search.find(prepared)
        ]
        if self._regexes or not hits:
            found = np.fromiter(self._find_regexes(messages), (np.intp, 4))
            hits.append((found[:, 0], found[:, 3]))
        return MessageHits.tally(hits, (len(messages), len(self.keywords)))

    def spans(self, message: str) -> list[Span]:
        """Where each hit stands in the message as it was given."""
        prepared = self._folder.prepare([message])
        spans = [Span(*hit[1:]) for hit in self._find_regexes([message])]
        for search in self._searches:
            for keywords, starts in search.find(prepared):
                lengths = (len(self.keywords[index].pattern.text) for index in keywords)
                ends = starts + np.fromiter(lengths, np.intp)
                columns = prepared.origin(starts), prepared.origin(ends), keywords
                spans += map(Span, *(column.tolist() for column in columns))
        return sorted(spans)

    def _find_regexes(self, messages: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
        for index, pattern in self._regexes.items():
            try:
                for number, message in enumerate(messages):
                    for start, end in find_spans(pattern, message):
                        yield number, start, end, index
            except FilterError as error:
                raise FilterError(at(self._source, self.keywords[index].line, str(error))) from None


def in_batches(messages: Sequence[str]) -> Iterable[Sequence[str]]:
    """Consecutive slices of about BATCH_CHARACTERS each; at least one."""
    if sum(map(len, messages)) < 2 * BATCH_CHARACTERS:
        return [messages]
    lengths = np.fromiter(map(len, messages), np.intp, len(messages))
    if lengths.max(initial=0) > MAX_MESSAGE_LENGTH:
        raise FilterError(MESSAGE_TOO_LONG)
    starts = [0, *(np.diff((lengths + 1).cumsum() // BATCH_CHARACTERS).nonzero()[0] + 1).tolist()]
    return (messages[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
