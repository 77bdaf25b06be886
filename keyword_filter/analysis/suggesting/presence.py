"""Which messages contain which keyword, in a form that is quick to sum over."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import Ints, run_edges

MessageNumbers = NDArray[np.unsignedinteger[Any]]

# Sums run over about this many entries at a time, which keeps their scratch space small.
_ENTRIES_AT_ONCE = 2**17


class Presence(NamedTuple):
    """The numbers of the messages that contain each keyword, in two groups for each keyword.

    Group 2k has the ham that contains keyword k, and group 2k + 1 the spam. Group g is
    `message_numbers[edges[g]:edges[g + 1]]`.
    """

    message_numbers: MessageNumbers
    edges: Ints

    def ham_and_spam(self, keyword: int) -> tuple[MessageNumbers, MessageNumbers]:
        start, middle, end = self.edges[2 * keyword : 2 * keyword + 3]
        return self.message_numbers[start:middle], self.message_numbers[middle:end]

    def of_keywords(self, keywords: Ints) -> "Presence":
        """The presence of the keywords with these numbers, which are numbered anew from 0."""
        groups = np.column_stack([2 * keywords, 2 * keywords + 1]).ravel()
        edges = np.append(0, np.diff(self.edges)[groups].cumsum())
        starts = self.edges[2 * keywords].tolist()
        ends = self.edges[2 * keywords + 2].tolist()
        parts = [self.message_numbers[start:end] for start, end in zip(starts, ends, strict=True)]
        return Presence(np.concatenate([self.message_numbers[:0], *parts]), edges)

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """Sum a value of each message over each group: a row for each class, as in the matrix."""
        sums = np.zeros(len(self.edges) - 1, values.dtype)
        for first, end in pairwise(run_edges(self.edges[:-1] // _ENTRIES_AT_ONCE).tolist()):
            edges = self.edges[first : end + 1]
            # Every number is in range, and "wrap" spares numpy the check.
            terms = values.take(self.message_numbers[edges[0] : edges[-1]], mode="wrap")
            # `reduceat` does not give zero for an empty group, so those are left out.
            filled = np.flatnonzero(edges[1:] > edges[:-1])
            sums[first + filled] = np.add.reduceat(terms, edges[filled] - edges[0])
        return sums.reshape(-1, 2).T
