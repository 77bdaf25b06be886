"""CSV and JSON Lines, as UTF-8."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from keyword_filter.analysis.audit import Finding
from keyword_filter.analysis.cross_validation import Metrics
from keyword_filter.analysis.edits import Edit
from keyword_filter.analysis.evaluation import Evaluation, Mistake
from keyword_filter.arrays import Floats, Ints
from keyword_filter.escaping import ACTIVE, ACTIVE_LEAD_BYTES, FORMULA_STARTS, for_spreadsheet
from keyword_filter.messages.text import Batch
from keyword_filter.scoring.explanation import Explanation, MatrixRow
from keyword_filter.scoring.model import VERDICTS, Scores
from keyword_filter.workspace.store import SampleChange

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


class Records(NamedTuple):
    fields: Sequence[str]
    rows: list[dict[str, Any]]

    @classmethod
    def of(cls, fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> "Records":
        return cls(fields, [dict(zip(fields, row, strict=True)) for row in rows])


def matrix(rows: Sequence[MatrixRow]) -> Records:
    return Records.of(MatrixRow._fields, rows)


def mistakes(rows: Sequence[Mistake]) -> Records:
    return Records.of(Mistake._fields, rows)


def findings(rows: Sequence[Finding]) -> Records:
    return Records.of(Finding._fields, rows)


def sample_changes(rows: Sequence[SampleChange]) -> Records:
    return Records.of(SampleChange._fields, rows)


def evaluation(result: Evaluation) -> Records:
    rows = [(method, *metrics) for method, metrics in result.methods.items()]
    return Records.of(("method", *Metrics._fields), rows)


def explanation(result: Explanation) -> Records:
    fields = ["part", "line", "keyword", "hits", "spam_messages", "ham_messages"]
    rows: list[Sequence[Any]] = [
        ("keyword", row.line, row.keyword, hits, row.spam_messages, row.ham_messages, *scores)
        for row, hits, *scores in result.shares
    ]
    rows += [(part, *[None] * 5, 0.0, getattr(result, part)) for part in ("absent", "prior")]
    return Records.of([*fields, "heuristic", "log_odds"], rows)


def edit(result: Edit) -> Records:
    """Every record repeats the held-out Bayes errors of the edit as a whole."""
    evidence = MatrixRow._fields[2:]
    errors = [each.errors for each in result.held_out.bayes] if result.held_out else [None, None]
    return Records.of(
        ("keyword", "outcome", *evidence, "example", "errors_before", "errors_after"),
        [
            (keyword, outcome, *(row[2:] if row else [None] * len(evidence)), example, *errors)
            for keyword, outcome, row, example in result.keywords
        ],
    )
