"""How often each keyword occurs in each message: what the matcher hands on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.arrays import Ints, Mask, run_edges


class Counts(NamedTuple):
    """A sparse message-by-keyword matrix: parallel arrays, ordered by message and keyword."""

    message: Ints
    keyword: Ints
    hits: Ints
    shape: tuple[int, int]

    @classmethod
    def tally(cls, groups: Sequence[tuple[Ints | int, Ints]], shape: tuple[int, int]) -> "Counts":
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
    def stack(cls, parts: Sequence["Counts"]) -> "Counts":
        if len(parts) == 1:
            return parts[0]
        offsets = np.cumsum([0] + [part.shape[0] for part in parts])
        return cls(
            np.concatenate([part.message + at for part, at in zip(parts, offsets, strict=False)]),
            np.concatenate([part.keyword for part in parts]),
            np.concatenate([part.hits for part in parts]),
            (int(offsets[-1]), parts[0].shape[1]),
        )

    def of_messages(self, chosen: Mask) -> "Counts":
        kept = chosen[self.message]
        renumbered = (np.cumsum(chosen) - 1)[self.message[kept]]
        shape = int(chosen.sum()), self.shape[1]
        return Counts(renumbered, self.keyword[kept], self.hits[kept], shape)

    def of_keywords(self, chosen: Mask) -> "Counts":
        """The same shape, with the hits of all other keywords dropped."""
        kept = chosen[self.keyword]
        return Counts(self.message[kept], self.keyword[kept], self.hits[kept], self.shape)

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
