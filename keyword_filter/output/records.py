"""CSV and JSON Lines, as UTF-8. Whole columns are formatted at once: cell by cell is far slower."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from keyword_filter.arrays import Floats, Ints
from keyword_filter.files.batch import Batch
from keyword_filter.output.inert import ACTIVE, ACTIVE_LEAD_BYTES, escape
from keyword_filter.scoring.model import VERDICTS
from keyword_filter.scoring.scores import Scores

SCORE_HEADER = b"source,line,heuristic,heuristic_verdict,probability,bayes_verdict,message\n"

_BETWEEN_CELLS = b"\xff"  # never part of UTF-8
_FORMULA = re.compile(rb"\xff(?=[ \n]*+[=+\-@\t])")
_IS_LEAD_BYTE = bytes(byte in ACTIVE_LEAD_BYTES for byte in range(256))
_VERDICT_CELLS = np.array([verdict.encode() for verdict in VERDICTS], object)

Fields = Mapping[str, Any]


def scores_as_csv(batch: Batch, scores: Scores) -> bytes:
    if not batch.messages:
        return b""
    sources = list(set(batch.sources))
    source_cells = dict(zip(sources, _text_cells(sources), strict=True))
    return _join(
        [
            map(source_cells.__getitem__, batch.sources),
            _number_cells(np.fromiter(batch.lines, np.intp, len(batch.lines))),
            _number_cells(scores.judgement.heuristic),
            _VERDICT_CELLS.take(scores.judgement.heuristic_verdict).tolist(),
            _number_cells(scores.probability),
            _VERDICT_CELLS.take(scores.judgement.bayes_verdict).tolist(),
            _text_cells(batch.messages),
        ]
    )


def scores_as_json_lines(batch: Batch, scores: Scores) -> bytes:
    sources = {
        source: source.encode(errors="backslashreplace").decode() for source in batch.sources
    }
    return as_json_lines(
        {
            "source": sources[source],
            "line": line,
            "heuristic": score.heuristic,
            "heuristic_verdict": score.heuristic_verdict,
            "probability": score.probability,
            "bayes_verdict": score.bayes_verdict,
            "message": message,
            "log_odds": score.log_odds,
            "keywords": score.keywords,
        }
        for source, line, message, score in zip(
            batch.sources, batch.lines, batch.messages, scores, strict=True
        )
    )


def as_csv(fields: Sequence[str], records: Sequence[Fields]) -> bytes:
    header = ",".join(fields).encode() + b"\n"
    if not records:
        return header
    return header + _join([_cells([record.get(name) for record in records]) for name in fields])


def as_json_lines(records: Iterable[Fields]) -> bytes:
    data = b"\n".join([*map(orjson.dumps, records), b""])
    for character in _active_in(data):
        data = data.replace(character.encode(), b"\\u%04x" % ord(character))
    return data


def _join(columns: Sequence[Iterable[bytes]]) -> bytes:
    return b"\n".join([*map(b",".join, zip(*columns, strict=True)), b""])


def _cells(values: list[Any]) -> list[bytes]:
    if any(isinstance(value, str | tuple) for value in values):
        return _text_cells(["\n".join(v) if isinstance(v, tuple) else v or "" for v in values])
    return [b"" if value is None else orjson.dumps(value) for value in values]


def _number_cells(numbers: Floats | Ints) -> list[bytes]:
    return orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].split(b",")


def _text_cells(texts: Sequence[str]) -> list[bytes]:
    data = _BETWEEN_CELLS.join([b"", *(text.encode(errors="backslashreplace") for text in texts)])
    for character in _active_in(data):
        data = data.replace(character.encode(), escape(character).encode())
    data = _FORMULA.sub(_BETWEEN_CELLS + b"'", data).replace(b'"', b'""')
    return (data.replace(_BETWEEN_CELLS, b'"\xff"') + b'"').split(_BETWEEN_CELLS)[1:]


def _active_in(data: bytes) -> set[str]:
    """Only the few places that might hold such a character are decoded and searched."""
    starts = np.frombuffer(data.translate(_IS_LEAD_BYTE), bool).nonzero()[0]
    suspects = np.frombuffer(data, np.uint8).take(starts[:, None] + np.arange(3), mode="clip")
    return set(ACTIVE.findall(suspects.tobytes().decode(errors="ignore")))
