"""What a search finds: where the hits are, or how many each message has."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import Floats, Ints, Mask, indexes_in_runs


class Places(NamedTuple):
    """Stretches of a text. Stretch n is `text[starts[n]:ends[n]]`."""

    starts: Ints
    ends: Ints


class Span(NamedTuple):
    """One hit. `keyword` is the number of the keyword in its list, counted from 0."""

    start: int
    end: int
    keyword: int


class Spans(NamedTuple):
    """Many hits, with an array for each field of `Span`."""

    starts: Ints
    ends: Ints
    keyword_numbers: Ints

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Spans":
        rows = np.fromiter(spans, (np.intp, len(Span._fields)))
        return cls(*rows.T)

    @classmethod
    def concatenate(cls, parts: Sequence["Spans"]) -> "Spans":
        if not parts:
            return cls.of([])
        return cls(
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
            np.concatenate([part.keyword_numbers for part in parts]),
        )

    def keeping(self, is_kept: Mask) -> "Spans":
        return Spans(self.starts[is_kept], self.ends[is_kept], self.keyword_numbers[is_kept])

    def as_list(self) -> list[Span]:
        """Each different hit, in the order of the text."""
        spans = map(Span, self.starts.tolist(), self.ends.tolist(), self.keyword_numbers.tolist())
        return sorted(set(spans))


class HitCounts(NamedTuple):
    """How often each keyword is in each message: a sparse message-by-keyword matrix.

    The first three arrays run side by side. Entry n says that keyword `keyword_numbers[n]` is in
    message `message_numbers[n]`, `hits[n]` times. Entries are ordered by message, and then by
    keyword. A keyword that is not in a message has no entry.
    """

    message_numbers: Ints
    keyword_numbers: Ints
    hits: Ints
    message_lengths: Ints  # It has the characters of every message, with hits or without.
    keyword_count: int

    @property
    def message_count(self) -> int:
        return len(self.message_lengths)

    @classmethod
    def concatenate(cls, parts: Sequence["HitCounts"]) -> "HitCounts":
        """The messages of all the parts, one after another. Their keywords must be the same."""
        if len(parts) == 1:
            return parts[0]
        renumbered = []
        messages_before = 0
        for part in parts:
            renumbered.append(part.message_numbers + messages_before)
            messages_before += part.message_count
        return cls(
            message_numbers=np.concatenate(renumbered),
            keyword_numbers=np.concatenate([part.keyword_numbers for part in parts]),
            hits=np.concatenate([part.hits for part in parts]),
            message_lengths=np.concatenate([part.message_lengths for part in parts]),
            keyword_count=parts[0].keyword_count,
        )

    def sum_by_message(self, keyword_weights: Floats, every_hit: bool = False) -> Floats:
        """For each message, the sum of its keywords' weights: once each, or once for every hit."""
        terms = keyword_weights.take(self.keyword_numbers)
        if every_hit:
            terms *= self.hits
        sums = np.bincount(self.message_numbers, weights=terms, minlength=self.message_count)
        return sums.astype(float, copy=False)  # With no terms at all, `bincount` gives integers.

    def of_messages(self, chosen: Ints) -> "HitCounts":
        """The counts of the messages with these numbers, which are numbered anew from 0."""
        old_firsts = self.message_numbers.searchsorted(chosen, "left")
        sizes = self.message_numbers.searchsorted(chosen, "right") - old_firsts
        entries = indexes_in_runs(old_firsts, sizes)
        return HitCounts(
            message_numbers=np.arange(len(chosen)).repeat(sizes),
            keyword_numbers=self.keyword_numbers[entries],
            hits=self.hits[entries],
            message_lengths=self.message_lengths[chosen],
            keyword_count=self.keyword_count,
        )

    def of_keywords(self, is_chosen: Mask) -> "HitCounts":
        """The counts with the hits of all other keywords dropped. Nothing is numbered anew."""
        if is_chosen.all():
            return self
        entries = is_chosen[self.keyword_numbers].nonzero()[0]
        return self._replace(
            message_numbers=self.message_numbers[entries],
            keyword_numbers=self.keyword_numbers[entries],
            hits=self.hits[entries],
        )

    def messages_by_keyword(self) -> list[Ints]:
        """For each keyword, the numbers of the messages that contain it."""
        in_keyword_order = self.message_numbers[self.keyword_numbers.argsort(kind="stable")]
        ends = np.bincount(self.keyword_numbers, minlength=self.keyword_count).cumsum()
        return np.split(in_keyword_order, ends)[:-1]

    def to_dense(self) -> NDArray[np.int32]:
        dense = np.zeros((self.message_count, self.keyword_count), np.int32)
        dense[self.message_numbers, self.keyword_numbers] = self.hits
        return dense
