"""The keyword-by-class count matrix: all that either method knows of the keywords."""

from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.matching.hits import HitCounts

# An array that has a row for each class has them in this order.
HAM_ROW = 0
SPAM_ROW = 1


class CountMatrix(NamedTuple):
    """Each array has a row for each class. The last two have a column for each keyword."""

    class_sizes: Ints  # The number of samples, as one column, so that the others divide by it.
    hits: Ints  # How often the keyword occurs in the samples.
    containing: Ints  # How many of the samples contain it.

    @property
    def is_seen(self) -> Mask:
        """For each keyword, whether any sample contains it."""
        return np.asarray(self.containing.any(axis=0))


def build_matrix(counts: HitCounts, is_spam: Mask) -> CountMatrix:
    """Add up the hits in the samples by class. `is_spam` has the label of each sample."""
    shape = (2, counts.keyword_count)
    cell_count = 2 * counts.keyword_count
    # The cells are numbered row by row, so that `bincount` can add up each.
    rows = np.where(is_spam, SPAM_ROW, HAM_ROW)[counts.message_numbers]
    cells = rows * counts.keyword_count + counts.keyword_numbers
    hits = np.bincount(cells, weights=counts.hits, minlength=cell_count).astype(np.intp)
    containing = np.bincount(cells, minlength=cell_count)
    return CountMatrix(count_classes(is_spam), hits.reshape(shape), containing.reshape(shape))


def count_classes(is_spam: Mask) -> Ints:
    """The number of samples in each class, as a column."""
    return np.bincount(is_spam, minlength=2).reshape(2, 1)
