"""Array types, and the few array idioms that several parts share."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def run_edges(values: Ints | Floats | Mask) -> Ints:
    """Where each run of equal values starts, and then where the last one ends."""
    is_edge = np.empty(len(values) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]


def sigmoid(log_odds: Floats) -> Floats:
    """Log odds to probability, without overflow."""
    return np.exp(-np.logaddexp(0.0, -log_odds))
