"""The results of `score` as CSV and JSON Lines.

There may be millions of rows. So CSV is made a column at a time, which is three times as fast as
cell by cell.
"""

import json
import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np
import orjson

from keyword_filter.api.scored_batch import ScoredBatch
from keyword_filter.basics.arrays import Floats, Ints
from keyword_filter.output.exports.serializing import (
    csv_cell,
    csv_header,
    csv_text_cells,
    json_lines,
)
from keyword_filter.scoring.scorer import Score
from keyword_filter.scoring.verdicts import VERDICT_NAMES

_FIRST_FIELDS = (
    "source",
    "line",
    "heuristic",
    "heuristic_verdict",
    "probability",
    "bayes_verdict",
    "message",
)
_CSV_FIELDS = (*_FIRST_FIELDS, "verdict", "rule")
_JSON_FIELDS = (*_FIRST_FIELDS, "log_odds", "keywords", "verdict", "rule")

_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")

# This is one piece of each row. A piece may be several cells, or part of one.
Pieces = list[bytes]


def scores_csv_header(kept_names: Sequence[str]) -> bytes:
    return csv_header([*_CSV_FIELDS, *_kept_fields(kept_names)])


def scores_as_csv(scored: ScoredBatch, kept_names: Sequence[str]) -> bytes:
    batch = scored.batch
    scores = scored.scores
    if not len(scores):
        return b""
    # Each piece costs time. So the commas and the quotes go with pieces that are needed anyway.
    # With | between its pieces, a row is:  "a.txt"|,7,|0.5|,spam,|0.9|,spam,"|win|",spam,
    columns = [
        _few_different_cells(batch.sources),
        _between_commas(batch.lines),
        _number_cells(scores.heuristic),
        _verdicts(b",%b,", scores.methods.heuristic_verdicts),
        _number_cells(scores.probability),
        _verdicts(b',%b,"', scores.methods.bayes_verdicts),
        csv_text_cells(batch.messages),
    ]
    if scores.scorer.rules or kept_names:
        columns.append(_verdicts(b'",%b,', scores.final_verdicts))
        columns.append(_few_different_cells(scores.rule.tolist()))
        columns += [_kept_cells(batch.values_of(name)) for name in kept_names]
        columns.append([b"\n"] * len(scores))
    else:
        columns.append(_verdicts(b'",%b,\n', scores.final_verdicts))
    return _row_by_row(columns)


def scores_as_json_lines(scored: ScoredBatch, kept_names: Sequence[str]) -> bytes:
    batch = scored.batch
    values = {field: getattr(scored.scores, field).tolist() for field in Score._fields}
    values |= {"source": batch.sources, "line": batch.lines, "message": batch.messages}
    columns = [values[field] for field in _JSON_FIELDS]
    columns += [map(_exactly, batch.values_of(name)) for name in kept_names]
    fields = [*_JSON_FIELDS, *_kept_fields(kept_names)]
    rows = zip(*columns, strict=True)
    fields_with_values = map(zip, repeat(fields), rows)
    return json_lines(map(dict, fields_with_values))


def _kept_fields(kept_names: Sequence[str]) -> list[str]:
    return [f"kept_{name}" if name in _JSON_FIELDS else name for name in kept_names]


def _row_by_row(columns: Sequence[Pieces]) -> bytes:
    """Join the first piece of each column, then the second of each, and so on."""
    pieces = [b""] * (len(columns) * len(columns[0]))
    for index, column in enumerate(columns):
        pieces[index :: len(columns)] = column
    return b"".join(pieces)


def _few_different_cells(texts: Sequence[str]) -> Pieces:
    """The cells of a column in which a few texts come again and again."""
    cells = {text: csv_cell(text or None) for text in set(texts)}
    if len(cells) == 1:
        return list(cells.values()) * len(texts)
    return [cells[text] for text in texts]


def _verdicts(template: bytes, verdicts: Ints) -> Pieces:
    """The name of each verdict, put into the template."""
    filled = [template % (name or "").encode() for name in VERDICT_NAMES]
    pieces: Pieces = np.array(filled, object).take(verdicts).tolist()
    return pieces


def _number_cells(numbers: Floats) -> Pieces:
    """Each number at full precision. orjson writes a whole array far faster than `repr` can."""
    if np.isnan(numbers[0]):  # There is no model, so there are no scores.
        return [b""] * len(numbers)
    json_array = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)
    return json_array.strip(b"[]").split(b",")


def _between_commas(integers: list[int]) -> Pieces:
    """For [7, 8], the pieces `,7,` and `,8,`. They are cut from one JSON array, for speed."""
    with_commas = orjson.dumps(integers).strip(b"[]")
    with_spaces = b"," + with_commas.replace(b",", b", ,") + b","
    return with_spaces.split(b" ")


def _kept_cells(values: Sequence[object]) -> Pieces:
    return [b"," + _kept_cell(value) for value in values]


def _kept_cell(value: object) -> bytes:
    # Some chats have negative ids. A number is no formula, and needs no quote before it.
    if type(value) is int or (isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value)):
        return str(value).encode()
    if isinstance(value, dict | list):
        return csv_cell(json.dumps(value, ensure_ascii=False))
    return csv_cell(value)


def _exactly(value: object) -> object:
    """A kept value, in a form that orjson writes back unchanged.

    orjson holds neither an integer above 64 bits nor half an emoji, and other people's JSON may.
    """
    is_plain_text = isinstance(value, str) and value.isascii()
    is_small_integer = type(value) is int and abs(value) < 2**63
    return value if is_plain_text or is_small_integer else orjson.Fragment(json.dumps(value))
