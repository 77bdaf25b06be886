"""Results as flat records, for CSV and JSON Lines."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from keyword_filter.analysis.audit import Finding
from keyword_filter.analysis.edits import Edit
from keyword_filter.analysis.evaluation import Evaluation, Mistake
from keyword_filter.analysis.metrics import Metrics
from keyword_filter.files.learning import SampleChange
from keyword_filter.scoring.explanation import Explanation, MatrixRow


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
