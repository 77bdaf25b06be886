"""Array types, and the few ways of handling many values at once that several parts share."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
CodePoints = NDArray[np.uint32]
Mask = NDArray[np.bool_]


class Lines(Sequence[str]):
    """Messages kept as one text, a line each. Scoring them to CSV makes no string for any."""

    def __init__(self, text: str, utf_8: bytes, size: int) -> None:
        self.text, self.utf_8, self._size = text, utf_8, size

    @cached_property
    def _strings(self) -> list[str]:
        return self.text.split("\n")

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    def __getitem__(self, index: Any) -> Any:
        return self._strings[index]


def run_edges(values: NDArray[Any]) -> Ints:
    """Where each run of equal values starts, and then where the last one ends."""
    is_edge = np.empty(len(values) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]
