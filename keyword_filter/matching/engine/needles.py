"""What the two search engines, `automaton.py` and `word_table.py`, take and give."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import Ints, Mask

# It has one number for each character. A number is one byte wide, or more for a large alphabet.
NumberedText = NDArray[np.unsignedinteger[Any]]


class Needle(NamedTuple):
    """The bytes to search for, and the number of the keyword that they are a hit of."""

    keyword: int
    data: bytes


class Matches(NamedTuple):
    """The keyword and the first character of each match. They come message by message."""

    keyword_numbers: Ints
    starts: Ints

    def keeping(self, is_kept: Mask) -> "Matches":
        return Matches(self.keyword_numbers[is_kept], self.starts[is_kept])
