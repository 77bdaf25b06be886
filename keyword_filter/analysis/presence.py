"""Which messages contain which keyword, stored keyword by keyword."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyword_filter.analysis.samples import Progress, Samples
from keyword_filter.arrays import Ints
from keyword_filter.matching.matcher import Matcher, in_batches

# Sums run over this many keywords at a time, which keeps their scratch space small.
_KEYWORDS_AT_ONCE = 1024


@dataclass
class Presence:
    """Keyword k's ham messages lie between edges 2k and 2k + 1, and its spam up to 2k + 2."""

    messages: NDArray[np.int32]
    edges: Ints

    @classmethod
    def of(cls, samples: Samples, matcher: Matcher, progress: Progress) -> "Presence":
        parts, done = [], 0
        for batch in in_batches(samples.messages):
            counts = matcher.count_batch(batch)
            message = counts.message + done
            parts.append((2 * counts.keyword + samples.is_spam[message]) << 32 | message)
            done += len(batch)
            progress("Counting candidates", done / len(samples.messages))
        # Each part is freed once copied, so that two copies never exist.
        pairs, end = np.empty(sum(map(len, parts)), np.int64), 0
        while parts:
            start, end = end, end + len(parts[-1])
            pairs[start:end] = parts.pop()
        pairs.sort()
        edges = pairs.searchsorted(np.arange(2 * len(matcher.keywords) + 1) << 32)
        return cls(pairs.astype(np.int32), edges)

    def ham_and_spam(self, keyword: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        start, middle, end = self.edges[2 * keyword : 2 * keyword + 3]
        return self.messages[start:middle], self.messages[middle:end]

    def of_keywords(self, keywords: Ints) -> "Presence":
        lists = [messages for keyword in keywords for messages in self.ham_and_spam(keyword)]
        return Presence(np.concatenate(lists), np.cumsum([0, *map(len, lists)]))

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """For ham (row 0) and spam (row 1), the sum of values over each keyword's messages."""
        sums = np.zeros(len(self.edges) - 1, values.dtype)
        for first in range(0, len(sums), 2 * _KEYWORDS_AT_ONCE):
            edges = self.edges[first : first + 2 * _KEYWORDS_AT_ONCE + 1]
            filled = np.flatnonzero(edges[1:] > edges[:-1])
            spread = values.take(self.messages[edges[0] : edges[-1]], mode="wrap")
            sums[first + filled] = np.add.reduceat(spread, edges[filled] - edges[0])
        return sums.reshape(-1, 2).T
