"""The matcher: messages in, hits out. Keywords, rules and highlighting all go through it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.arrays import Ints, Mask, run_edges
from keyword_filter.errors import error_at
from keyword_filter.matching.encoding import (
    FoldedText,
    JoinedMessages,
    in_batches,
    shared_normalizer,
)
from keyword_filter.matching.keywords import ANY_DIGIT, Keyword, compile_regex
from keyword_filter.matching.named import NAMED, WrittenWords
from keyword_filter.matching.search import Search
from keyword_filter.settings import Settings

_REGEX_SYNTAX = re.compile(r"[\\.^$*+?{}\[\]|()]")
_PATIENCE_SECONDS = 2.0
_SECONDS_PER_CHARACTER = 1e-6


class MessageHits(NamedTuple):
    """A sparse message-by-keyword matrix: three parallel arrays, ordered by message and keyword."""

    message: Ints
    keyword: Ints
    hits: Ints
    lengths: Ints  # of every message, in characters
    keyword_count: int

    @classmethod
    def stack(cls, parts: Sequence["MessageHits"]) -> "MessageHits":
        if len(parts) == 1:
            return parts[0]
        offsets = np.cumsum([0] + [len(part.lengths) for part in parts[:-1]])
        message, *others, keyword_counts = zip(*parts, strict=True)
        renumbered = [numbers + offset for numbers, offset in zip(message, offsets, strict=True)]
        return cls._make([*map(np.concatenate, [renumbered, *others]), keyword_counts[0]])

    def of_messages(self, chosen: Ints) -> "MessageHits":
        firsts = self.message.searchsorted(chosen)
        sizes = self.message.searchsorted(chosen, "right") - firsts
        kept = np.arange(sizes.sum()) + (firsts - sizes.cumsum() + sizes).repeat(sizes)
        message = np.arange(len(chosen)).repeat(sizes)
        return self._only(kept)._replace(message=message, lengths=self.lengths[chosen])

    def of_keywords(self, chosen: Mask) -> "MessageHits":
        """The same shape, with the hits of all other keywords dropped."""
        return self._only(chosen[self.keyword].nonzero()[0])

    def messages_by_keyword(self) -> list[Ints]:
        ends = np.bincount(self.keyword, minlength=self.keyword_count).cumsum()
        return np.split(self.message[self.keyword.argsort(kind="stable")], ends)[:-1]

    def to_dense(self) -> NDArray[np.int32]:
        dense = np.zeros((len(self.lengths), self.keyword_count), np.int32)
        dense[self.message, self.keyword] = self.hits
        return dense

    def _only(self, kept: Ints) -> "MessageHits":
        return MessageHits(self.message[kept], self.keyword[kept], self.hits[kept], *self[3:])


class Span(NamedTuple):
    start: int
    end: int
    keyword: int


class Matcher:
    def __init__(self, keywords: Sequence[Keyword], settings: Settings) -> None:
        self.keywords, self._settings = keywords, settings
        regex_mode, words = settings.match == "regex", settings.match == "word"
        self._normalizer = shared_normalizer(words, settings.case_sensitive or regex_mode)
        self._lengths = np.array([len(keyword.pattern.text) for keyword in keywords], np.intp)
        self._has_phrases = words and any(" " in keyword.pattern.text for keyword in keywords)

        literals, shapes, self._regexes, self._named = {}, {}, {}, {}
        for index, keyword in enumerate(keywords):
            if (pattern := keyword.pattern).is_named:
                self._named[index] = NAMED[pattern.text]
            elif regex_mode and _REGEX_SYNTAX.search(pattern.text):
                self._regexes[index] = compile_regex(pattern.text)
            elif ANY_DIGIT in pattern.text:
                shapes[index] = pattern
            else:
                literals[index] = pattern
        self._searches = [
            Search(patterns, self._normalizer, shapes=patterns is shapes)
            for patterns in (literals, shapes)
            if patterns
        ]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Matcher, (self.keywords, self._settings)

    def count(self, messages: Sequence[str]) -> MessageHits:
        return MessageHits.stack([self.count_batch(batch) for batch in in_batches(messages)])

    def count_batch(self, batch: JoinedMessages) -> MessageHits:
        # Each hit as one number, so that a sort brings equal ones together.
        bits = len(self.keywords).bit_length()
        packed = [np.empty(0, np.intp)]
        for text, keywords, starts in self._find_folded(batch):
            packed.append(text.message_at(starts) << bits | keywords if batch.several else keywords)
        for starts, _, keyword in self._find_as_given(batch):
            packed.append(batch.ends.searchsorted(starts) << bits | keyword)
        pairs = np.concatenate(packed)
        pairs.sort()
        edges = run_edges(pairs)
        pairs, hits = pairs.take(edges[:-1]), edges[1:] - edges[:-1]
        message, keywords = pairs >> bits, pairs & (1 << bits) - 1
        return MessageHits(message, keywords, hits, batch.ends - batch.starts, len(self.keywords))

    def locate(self, batch: JoinedMessages) -> Ints:
        """Three rows: the start, the end and the keyword of each hit, in the text as given."""
        found = [np.empty((3, 0), np.intp)]
        for text, keywords, starts in self._find_folded(batch):
            if len(starts):
                ends = starts + self._lengths[keywords]
                found.append(np.array([text.origin(starts), text.origin(ends), keywords]))
        for starts, ends, keyword in self._find_as_given(batch):
            found.append(np.array([starts, ends, np.full_like(starts, keyword)]))
        return np.concatenate(found, axis=1)

    def spans(self, message: str) -> list[Span]:
        return sorted(map(Span, *self.locate(JoinedMessages([message])).tolist()))

    def _find_folded(self, batch: JoinedMessages) -> Iterator[tuple[FoldedText, Ints, Ints]]:
        for search in self._searches:
            text = batch.folded(self._normalizer)
            text = text.single_spaced if self._has_phrases else text
            yield from ((text, keywords, starts) for keywords, starts in search.find(text))

    def _find_as_given(self, batch: JoinedMessages) -> Iterator[tuple[Ints, Ints, int]]:
        if self._named:
            words = WrittenWords(batch)
            yield from ((*find(words), index) for index, find in self._named.items())
        for index in self._regexes:
            starts, ends = np.fromiter(self._find_regex(index, batch), (np.intp, 2)).T
            yield starts, ends, index

    def _find_regex(self, index: int, batch: JoinedMessages) -> Iterator[tuple[int, int]]:
        pattern, keyword = self._regexes[index], self.keywords[index]
        try:
            for offset, message in zip(batch.starts.tolist(), batch.messages, strict=True):
                timeout = _PATIENCE_SECONDS + _SECONDS_PER_CHARACTER * len(message)
                for match in pattern.finditer(message, timeout=timeout):
                    yield offset + match.start(), offset + match.end()
        except (TimeoutError, MemoryError):
            problem = "backtracks without end; simplify it: look for a repeat inside a repeat"
            raise error_at(keyword.source, keyword.line, f"{keyword.written} {problem}") from None
