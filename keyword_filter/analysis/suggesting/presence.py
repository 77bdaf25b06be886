"""Which messages contain which keyword, in a form that is quick to sum over."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.basics.progress import Progress
from keyword_filter.matching.keyword_syntax import Keyword, Pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.text.joined_messages import join_in_chunks
from keyword_filter.settings import Settings

MessageNumbers = NDArray[np.int32]

# Sums run over this many groups at a time, which keeps their scratch space small.
_GROUPS_AT_ONCE = 8192
_MESSAGE_BITS = 32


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

    def of_keywords(self, keywords: Sequence[int]) -> "Presence":
        """The presence of the keywords with these numbers, which are numbered anew from 0."""
        groups = [group for keyword in keywords for group in self.ham_and_spam(keyword)]
        return Presence(np.concatenate(groups), np.cumsum([0, *map(len, groups)]))

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """Sum a value of each message over each group: a row for each class, as in the matrix."""
        sums = np.zeros(len(self.edges) - 1, values.dtype)
        for first in range(0, len(sums), _GROUPS_AT_ONCE):
            edges = self.edges[first : first + _GROUPS_AT_ONCE + 1]
            # Every number is in range, and "wrap" spares numpy the check.
            terms = values.take(self.message_numbers[edges[0] : edges[-1]], mode="wrap")
            # `reduceat` does not give zero for an empty group, so those are left out.
            filled = np.flatnonzero(edges[1:] > edges[:-1])
            sums[first + filled] = np.add.reduceat(terms, edges[filled] - edges[0])
        return sums.reshape(-1, 2).T


def find_presence(
    patterns: Sequence[Pattern],
    messages: Sequence[str],
    is_spam: Mask,
    settings: Settings,
    progress: Progress,
) -> Presence:
    if not patterns:
        return Presence(np.empty(0, np.int32), edges=np.zeros(1, np.intp))
    matcher = Matcher([Keyword(pattern.text, pattern) for pattern in patterns], settings)

    # Each entry is one number, with its group in the high bits and its message in the low ones.
    # Sorting then brings each group together.
    parts = []
    for joined in join_in_chunks(messages):
        counts = matcher.count_joined(joined)
        numbers = counts.message_numbers + joined.first_number
        groups = 2 * counts.keyword_numbers + is_spam[numbers]
        parts.append(groups << _MESSAGE_BITS | numbers)
        progress("Counting candidates", joined.first_number / len(messages))
    entries = _drain_into_one(parts)
    entries.sort()

    group_starts = np.arange(2 * len(patterns) + 1) << _MESSAGE_BITS
    low_bits = entries.astype(np.int32)
    return Presence(message_numbers=low_bits, edges=entries.searchsorted(group_starts))


def _drain_into_one(parts: list[Ints]) -> Ints:
    """Join arrays in any order. Each is freed once it is copied, so two copies never exist."""
    joined = np.empty(sum(map(len, parts)), np.intp)
    start = 0
    while parts:
        part = parts.pop()
        joined[start : start + len(part)] = part
        start += len(part)
    return joined
