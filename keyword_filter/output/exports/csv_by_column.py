"""Makes CSV a column at a time. For millions of rows, that is three times as fast as by cell."""

from collections.abc import Sequence

import numpy as np
import orjson

from keyword_filter.basics.arrays import Floats, Ints
from keyword_filter.output.exports.serializing import csv_cell
from keyword_filter.scoring.verdicts import VERDICT_NAMES

# This is one piece of each row. A piece may be several cells, or part of one.
Pieces = list[bytes]


def row_by_row(columns: Sequence[Pieces]) -> bytes:
    """Join the first piece of each column, then the second of each, and so on."""
    pieces = [b""] * (len(columns) * len(columns[0]))
    for index, column in enumerate(columns):
        pieces[index :: len(columns)] = column
    return b"".join(pieces)


def few_different_cells(texts: Sequence[str | None]) -> Pieces:
    """The cells of a column in which a few texts come again and again."""
    cells = {text: csv_cell(text or None) for text in set(texts)}
    if len(cells) == 1:
        return list(cells.values()) * len(texts)
    return [cells[text] for text in texts]


def verdict_pieces(template: bytes, verdicts: Ints) -> Pieces:
    """The name of each verdict, put into the template."""
    filled = [template % (name or "").encode() for name in VERDICT_NAMES]
    pieces: Pieces = np.array(filled, object).take(verdicts).tolist()
    return pieces


def number_cells(numbers: Floats) -> Pieces:
    """Each number at full precision. orjson writes a whole array far faster than `repr` can."""
    if np.isnan(numbers[0]):  # There is no model, so there are no scores.
        return [b""] * len(numbers)
    json_array = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)
    return json_array.strip(b"[]").split(b",")


def between_commas(integers: list[int]) -> Pieces:
    """For [7, 8], the pieces `,7,` and `,8,`. They are cut from one JSON array, for speed."""
    with_commas = orjson.dumps(integers).strip(b"[]")
    with_spaces = b"," + with_commas.replace(b",", b", ,") + b","
    return with_spaces.split(b" ")
