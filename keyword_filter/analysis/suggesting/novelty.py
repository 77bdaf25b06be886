"""How new a keyword is to a list, by the messages that it shares with the listed ones."""

import numpy as np
from numpy.typing import NDArray

from keyword_filter.analysis.suggesting.presence import Presence
from keyword_filter.basics.arrays import Mask

# The overlap of two keywords is the messages with both, as a share of the messages with either.
# A keyword's novelty is 1 / (1 + CROWDING × Σ overlap⁴), over the listed keywords.
CROWDING = 3.0
# Above this, the keyword is a near-duplicate, and has no novelty at all.
MOST_OVERLAP = 0.9

_BITS = 64


class Novelty:
    """Keeps the training messages of each listed keyword, as one bit for each message."""

    def __init__(self, is_training_sample: Mask) -> None:
        self._is_training_sample = is_training_sample
        self._integers_per_keyword = (len(is_training_sample) + _BITS - 1) // _BITS
        self._listed_bits = np.empty((0, self._integers_per_keyword), np.uint64)
        self._listed_sizes = np.empty(0, np.intp)

    @property
    def listed_count(self) -> int:
        return len(self._listed_sizes)

    def add(self, presence: Presence, keyword: int) -> None:
        """Put a keyword on the list."""
        bits = self._bits_of(presence, keyword)
        self._listed_bits = np.vstack([self._listed_bits, bits])
        self._listed_sizes = np.append(self._listed_sizes, int(np.bitwise_count(bits).sum()))

    def of(self, presence: Presence, keyword: int) -> float:
        """From 1, if no listed keyword is in any of its messages, down to 0."""
        bits = self._bits_of(presence, keyword)
        with_both = np.bitwise_count(self._listed_bits & bits).sum(axis=1)
        with_either = self._listed_sizes + np.bitwise_count(bits).sum() - with_both
        overlaps = with_both / with_either
        if overlaps.max(initial=0) > MOST_OVERLAP:
            return 0.0
        return float(1 / (1 + CROWDING * (overlaps**4).sum()))

    def _bits_of(self, presence: Presence, keyword: int) -> NDArray[np.uint64]:
        contains = np.zeros(self._integers_per_keyword * _BITS, bool)
        for messages in presence.ham_and_spam(keyword):
            contains[messages] = self._is_training_sample[messages]
        return np.packbits(contains).view(np.uint64)
