"""CSV and JSON Lines, as UTF-8. Whole columns are formatted at once: cell by cell is far slower."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from keyword_filter.arrays import Floats, Ints
from keyword_filter.files.batch import Batch
from keyword_filter.output.inert import ACTIVE, ACTIVE_LEAD_BYTES, FORMULA_STARTS, for_spreadsheet
from keyword_filter.scoring.model import VERDICTS
from keyword_filter.scoring.scores import Scores

SCORE_HEADER = b"source,line,heuristic,heuristic_verdict,probability,bayes_verdict,message\n"

# For each byte, whether it is worth a closer look. Most messages have none.
_MAY_BE_ACTIVE = bytes(byte in ACTIVE_LEAD_BYTES for byte in range(256))
_MAY_NEED_ESCAPE = bytes(byte in ACTIVE_LEAD_BYTES + b'"' for byte in range(256))
_MAY_START_FORMULA = bytes(chr(byte) in (*FORMULA_STARTS, " ", "\n") for byte in range(256))
_VERDICT_CELLS = np.array([f",{verdict},".encode() for verdict in VERDICTS], object)

Fields = Mapping[str, Any]


def scores_as_csv(batch: Batch, scores: Scores) -> bytes:
    if not batch.messages:
        return b""
    sources = {source: _cell(source) + b"," for source in set(batch.sources)}
    heuristic, heuristic_verdict, _, bayes_verdict, _ = scores.judgement
    rows = len(batch.messages)
    columns = [
        list(map(sources.__getitem__, batch.sources)),
        _number_cells(np.fromiter(batch.lines, np.intp, rows)),
        [b","] * rows,
        _number_cells(heuristic),
        _VERDICT_CELLS.take(heuristic_verdict).tolist(),
        _number_cells(scores.probability),
        (_VERDICT_CELLS + b'"').take(bayes_verdict).tolist(),
        _inside_quotes(batch.messages),
        [b'"\n'] * rows,
    ]
    pieces = [b""] * (rows * len(columns))
    for place, column in enumerate(columns):
        pieces[place :: len(columns)] = column
    return b"".join(pieces)


def scores_as_json_lines(batch: Batch, scores: Scores) -> bytes:
    return as_json_lines(
        {
            "source": source,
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
    rows = (b",".join(_cell(record[name]) for name in fields) for record in records)
    return b"\n".join([",".join(fields).encode(), *rows, b""])


def as_json_lines(records: Iterable[Fields]) -> bytes:
    lines = list(map(orjson.dumps, records))
    # JSON may leave C1 controls and direction overrides raw. Escaped, they read back the same.
    for index in _holding(lines, _MAY_BE_ACTIVE):
        text = ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", lines[index].decode())
        lines[index] = text.encode()
    return b"\n".join([*lines, b""])


def _cell(value: object) -> bytes:
    if isinstance(value, tuple):
        value = "\n".join(value)
    if isinstance(value, str):
        return b'"%b"' % for_spreadsheet(value).replace('"', '""').encode()
    return b"" if value is None else orjson.dumps(value)


def _number_cells(numbers: Floats | Ints) -> list[bytes]:
    return orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].split(b",")


def _inside_quotes(texts: Sequence[str]) -> list[bytes]:
    cells = list(map(str.encode, texts))
    for index in _holding(cells, _MAY_NEED_ESCAPE, _MAY_START_FORMULA):
        cells[index] = _cell(texts[index])[1:-1]
    return cells


def _holding(texts: list[bytes], anywhere: bytes, first: bytes = bytes(256)) -> list[int]:
    """Which texts have a byte that `anywhere` marks, or start with one that `first` marks."""
    joined = b" ".join([*texts, b""])
    data = np.frombuffer(joined, np.uint8)
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
    starts = sizes.cumsum() - sizes
    found = np.frombuffer(first, bool).take(data.take(starts))
    places = np.frombuffer(joined.translate(anywhere), bool).nonzero()[0]
    places = places[(data[places] < 0x80) | (data[places + 1] < 0xA0)]  # not £, « and their like
    found[starts.searchsorted(places, "right") - 1] = True
    return list(found.nonzero()[0].tolist())
