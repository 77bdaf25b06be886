"""All that a model needs to know of the samples."""

from typing import Any, NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Mask
from keyword_filter.matching.hits import HitCounts
from keyword_filter.scoring import weights
from keyword_filter.scoring.matrix import CountMatrix, build_matrix


class SampleSummary(NamedTuple):
    """It is as small as the keyword list, however many samples there are."""

    matrix: CountMatrix
    best_cut: float  # Above this, the heuristic does best to say spam.
    median_length: int

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "matrix": [array.tolist() for array in self.matrix]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "SampleSummary":
        matrix = CountMatrix._make(map(np.array, stored["matrix"]))
        return cls(matrix, stored["best_cut"], stored["median_length"])


def summarize(counts: HitCounts, is_spam: Mask) -> SampleSummary:
    """Sum up the hits in the samples. `is_spam` has the label of each sample."""
    matrix = build_matrix(counts, is_spam)
    heuristic = counts.sum_by_message(weights.heuristic_weights(matrix), every_hit=True)
    # A sample with no hit is never called spam, wherever the cut is.
    has_hit = counts.sum_by_message(np.ones(counts.keyword_count)) > 0
    best_cut = weights.best_cut(heuristic[has_hit], is_spam[has_hit])
    median_length = np.sort(counts.message_lengths)[len(is_spam) // 2]
    return SampleSummary(matrix, float(best_cut), max(int(median_length), 1))
