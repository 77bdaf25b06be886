"""Names for the kinds of array, and the work on runs of values that several parts share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
CodePoints = NDArray[np.uint32]
Mask = NDArray[np.bool_]


def run_edges(values: NDArray[Any]) -> Ints:
    """Where each run of equal values starts, and then where the last one ends.

    For [7, 7, 3, 5, 5], that is [0, 2, 3, 5].
    """
    is_edge = np.empty(len(values) + 1, bool)
    is_edge[0] = True
    is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]


def indexes_in_runs(starts: Ints, sizes: Ints) -> Ints:
    """The indexes of some runs, one run after another.

    For runs that start at [7, 2] and have the sizes [2, 3], that is [7, 8, 2, 3, 4].
    """
    # The entries of a run stay together, so they all lie the same distance from their new place.
    distances = starts - (sizes.cumsum() - sizes)
    return np.asarray(np.arange(sizes.sum()) + distances.repeat(sizes))
