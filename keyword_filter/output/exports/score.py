"""The results of `score` as CSV and JSON Lines."""

import json
import re
from collections.abc import Sequence
from itertools import repeat

import orjson

from keyword_filter.api.scored_batch import ScoredBatch
from keyword_filter.output.exports.csv_by_column import (
    Pieces,
    between_commas,
    few_different_cells,
    number_cells,
    row_by_row,
    verdict_pieces,
)
from keyword_filter.output.exports.serializing import (
    csv_cell,
    csv_header,
    csv_text_cells,
    json_lines,
)
from keyword_filter.scoring.scorer import Score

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
        few_different_cells(batch.sources),
        between_commas(batch.lines),
        number_cells(scores.heuristic),
        verdict_pieces(b",%b,", scores.methods.heuristic_verdicts),
        number_cells(scores.probability),
        verdict_pieces(b',%b,"', scores.methods.bayes_verdicts),
        csv_text_cells(batch.messages),
    ]
    if scores.scorer.rules or kept_names:
        columns.append(verdict_pieces(b'",%b,', scores.final_verdicts))
        columns.append(few_different_cells(scores.rule.tolist()))
        columns += [_kept_cells(batch.values_of(name)) for name in kept_names]
        columns.append([b"\n"] * len(scores))
    else:
        columns.append(verdict_pieces(b'",%b,\n', scores.final_verdicts))
    return row_by_row(columns)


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
