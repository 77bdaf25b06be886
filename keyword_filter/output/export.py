"""CSV and JSON Lines, as UTF-8. Scores are formatted by the column: cell by cell is far slower."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import orjson

from keyword_filter.arrays import Floats, Ints
from keyword_filter.escaping import UNSAFE_CHARACTER, for_spreadsheet
from keyword_filter.messages.records import Batch
from keyword_filter.scoring.explanation import Explanation
from keyword_filter.scoring.matrix_rows import MatrixRow
from keyword_filter.scoring.scorer import Scores
from keyword_filter.scoring.verdicts import VERDICT_NAMES

if TYPE_CHECKING:
    from keyword_filter.analysis.edits import Edit
    from keyword_filter.analysis.metrics import Metrics

_SCORE_FIELDS = "source line heuristic heuristic_verdict probability bayes_verdict message"
_CSV_FIELDS = f"{_SCORE_FIELDS} verdict rule".split()
_JSON_FIELDS = f"{_SCORE_FIELDS} log_odds keywords verdict rule".split()

_STARTS_FORMULA = np.array([chr(byte) in "=+-@\t \n'" for byte in range(256)])
_VERDICT_CELLS = np.array([f",{verdict or ''},".encode() for verdict in VERDICT_NAMES], object)
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class Records(NamedTuple):
    fields: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def as_csv(self) -> bytes:
        rows = (b",".join(map(_cell, row)) + b"\n" for row in self.rows)
        return csv_header(self.fields) + b"".join(rows)

    def as_json_lines(self) -> bytes:
        return _json_lines(self.fields, self.rows)


def metrics(heading: str, results: "dict[Any, Metrics]") -> Records:
    fields = next(iter(results.values()))._fields
    return Records((heading, *fields), [(key, *each) for key, each in results.items()])


def explanation(result: Explanation) -> Records:
    fields = "part line keyword hits spam_messages ham_messages heuristic log_odds"
    rows: list[Sequence[Any]] = [
        ("keyword", *row[:2], hits, row.spam_messages, row.ham_messages, *scores, *row[-2:])
        for row, hits, *scores in result.shares
    ]
    parts = ("absent", "prior") if result.bayes_rule else ()
    rows += [(part, *[None] * 5, 0.0, getattr(result, part), None, None) for part in parts]
    if rule := result.score.rule:
        rows.append(("rule", None, rule, *[None] * 3, 0.0, 0.0, None, None))
    return Records([*fields.split(), *MatrixRow._fields[-2:]], rows)


def edit(result: "Edit") -> Records:
    """Every record repeats the held-out Bayes errors of the edit as a whole."""
    evidence = MatrixRow._fields[2:-2]
    errors = [each.errors for each in result.held_out.bayes] if result.held_out else [None, None]
    return Records(
        ("keyword", "outcome", *evidence, "example", "errors_before", "errors_after"),
        [
            (keyword, outcome, *(getattr(row, name, None) for name in evidence), example, *errors)
            for keyword, outcome, row, example, _ in result.keywords
        ],
    )


def rule_edit(result: "Edit", other: str) -> Records:
    rows = []
    for change in result.keywords:
        labels = [sample.label for sample in change.samples]
        conflicts = tuple(sample.message for sample in change.samples if sample.label == other)
        rows.append((*change[:2], labels.count("spam"), labels.count("ham"), conflicts))
    return Records(("keyword", "outcome", "spam_messages", "ham_messages", "examples"), rows)


def score_fields(format: str, keep: Sequence[str]) -> list[str]:
    kept = (f"kept_{name}" if name in _JSON_FIELDS else name for name in keep)
    return [*(_CSV_FIELDS if format == "csv" else _JSON_FIELDS), *kept]


def csv_header(fields: Sequence[str]) -> bytes:
    names = (name.encode() if name.isidentifier() else _cell(name) for name in fields)
    return b",".join(names) + b"\n"


def scores_as_csv(batch: Batch, scores: Scores) -> bytes:
    if not (rows := len(scores)):
        return b""
    lines, judged = batch.lines, scores.methods
    numbers = np.array(lines)
    # Most rows end with the verdict. Each further column costs time.
    tails = [(b'"' + _VERDICT_CELLS + b"\n").take(scores.final_verdicts).tolist()]
    if scores.scorer.rules.rules or any(batch.kept):
        verdicts = (b'"' + _VERDICT_CELLS).take(scores.final_verdicts).tolist()
        kept = ([b"," + _kept_cell(n) for n in cells] for cells in zip(*batch.kept, strict=True))
        tails = [verdicts, _repeated_cells(scores.rule.tolist()), *kept, [b"\n"] * rows]
    columns = [
        _repeated_cells(batch.sources),
        (b",%b," % _numbers(numbers).replace(b",", b", ,")).split(),
        _numbers(scores.heuristic).split(b","),
        _VERDICT_CELLS.take(judged.heuristic_verdicts).tolist(),
        _numbers(scores.probability).split(b","),
        (_VERDICT_CELLS + b'"').take(judged.bayes_verdicts).tolist(),
        _inside_quotes(batch.messages),
        *tails,
    ]
    pieces = [b""] * (rows * len(columns))
    for place, column in enumerate(columns):
        pieces[place :: len(columns)] = column
    return b"".join(pieces)


def scores_as_json_lines(batch: Batch, scores: Scores, keep: Sequence[str]) -> bytes:
    given = {"source": batch.sources, "line": batch.lines, "message": batch.messages}
    columns = [given[n] if n in given else getattr(scores, n).tolist() for n in _JSON_FIELDS]
    columns += [map(_exact, kept) for kept in zip(*batch.kept, strict=True)]
    return _json_lines(score_fields("jsonl", keep), zip(*columns, strict=True))


def _json_lines(fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    lines = list(map(orjson.dumps, map(dict, map(zip, repeat(fields), rows))))
    # JSON may leave C1 controls and direction overrides raw. Escaped, they read back the same.
    for index in _needing_care(b"\n".join(lines), b"\n") if lines else ():
        text = UNSAFE_CHARACTER.sub(lambda found: f"\\u{ord(found[0]):04x}", lines[index].decode())
        lines[index] = text.encode()
    return b"\n".join([*lines, b""])


def _exact(value: object) -> object:
    """orjson holds neither an integer above 64 bits nor half an emoji, and other JSON may."""
    if (isinstance(value, str) and value.isascii()) or (type(value) is int and abs(value) < 2**63):
        return value
    return orjson.Fragment(json.dumps(value))


def _kept_cell(value: object) -> bytes:
    if type(value) is int or (isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value)):
        return str(value).encode()  # Some chats have negative ids, and a number is no formula.
    return _cell(json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value)


def _cell(value: object) -> bytes:
    if isinstance(value, tuple):
        value = "\n".join(value)
    if isinstance(value, str):
        return b'"%b"' % for_spreadsheet(value).replace('"', '""').encode()
    return b"" if value is None else orjson.dumps(value)


def _repeated_cells(texts: Sequence[str]) -> list[bytes]:
    cells = {text: _cell(text or None) for text in set(texts)}
    return [*cells.values()] * len(texts) if len(cells) == 1 else [cells[text] for text in texts]


def _numbers(numbers: Floats | Ints) -> bytes:
    """With commas between. A method that gives no score leaves its cells empty."""
    if np.isnan(numbers[0]):
        return b"," * (len(numbers) - 1)
    return orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _inside_quotes(texts: Sequence[str]) -> list[bytes]:
    separator = b"\xff"  # No UTF-8 has this byte.
    data = separator.join(map(str.encode, texts))
    cells = data.replace(b'"', b'""').split(separator)
    for index in _needing_care(data, separator):
        cells[index] = for_spreadsheet(cells[index].decode()).encode()
    return cells


def _needing_care(data: bytes, separator: bytes) -> set[int]:
    """Which of the joined texts may start a formula, or hold an `UNSAFE_CHARACTER`. Few do."""
    codes = np.frombuffer(separator + data + b"...", np.uint8)
    is_marked = codes < 0x20
    for byte in 0x7F, 0xC2, 0xE2, separator[0]:
        is_marked |= codes == byte
    places = is_marked.nonzero()[0]
    first, second, third = codes.take(places), codes.take(places + 1), codes.take(places + 2)
    is_start = first == separator[0]
    is_found = (is_start & _STARTS_FORMULA.take(second)) | ((first < 0x80) & (first != ord("\n")))
    is_found |= (first == 0xC2) & (second < 0xA0)  # U+0080 to U+009F
    is_found |= (first == 0xE2) & (second == 0x80) & (third >= 0xA8)  # U+2028 to U+203F
    is_found |= (first == 0xE2) & (second == 0x81)  # U+2040 to U+207F
    return set((is_start.cumsum()[is_found] - 1).tolist())
