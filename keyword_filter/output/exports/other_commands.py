"""The records that each command but `score` gives in CSV and JSON Lines."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from keyword_filter.analysis.edit_effects.proposals import Edit
from keyword_filter.analysis.evaluation.metrics import Metrics
from keyword_filter.output.exports.serializing import csv_header, csv_row, json_lines
from keyword_filter.scoring.explanation import Explanation
from keyword_filter.settings import Label

_EXPLANATION_FIELDS = (
    "part",
    "line",
    "keyword",
    "hits",
    "spam_messages",
    "ham_messages",
    "heuristic",
    "log_odds",
    "spam_likelihood",
    "ham_likelihood",
    "rule_hit",
    "spam_hits",
    "ham_hits",
)
_KEYWORD_EDIT_FIELDS = (
    "keyword",
    "outcome",
    "spam_hits",
    "ham_hits",
    "spam_messages",
    "ham_messages",
    "spam_rate",
    "ham_rate",
    "heuristic_weight",
    "bayes_weight",
    "example",
    "errors_before",
    "errors_after",
)
_RULE_EDIT_FIELDS = ("keyword", "outcome", "spam_messages", "ham_messages", "examples")


class Export(NamedTuple):
    """The fields to write, and the rows. A field that a row lacks is empty."""

    fields: Sequence[str]
    rows: Sequence[Mapping[str, Any]]

    def as_csv(self) -> bytes:
        lines = [csv_row(map(row.get, self.fields)) for row in self.rows]
        return csv_header(self.fields) + b"".join(lines)

    def as_json_lines(self) -> bytes:
        return json_lines(map(self._in_order, self.rows))

    def _in_order(self, row: Mapping[str, Any]) -> dict[str, Any]:
        return {field: row.get(field) for field in self.fields}


def export_tuples(fields: Sequence[str], rows: Sequence[NamedTuple]) -> Export:
    """Results that are named tuples with the right fields already."""
    return Export(fields, [row._asdict() for row in rows])


def export_metrics(key_field: str, metrics_by_key: Mapping[Any, Metrics]) -> Export:
    """A row for each method, or each threshold. `key_field` is the field that says which."""
    rows = [{key_field: key, **metrics._asdict()} for key, metrics in metrics_by_key.items()]
    return Export([key_field, *Metrics._fields], rows)


def export_explanation(explanation: Explanation) -> Export:
    rows = [
        {
            **share.row._asdict(),
            "part": "keyword",
            "hits": share.hits,
            "heuristic": share.heuristic,
            "log_odds": share.log_odds,
        }
        for share in explanation.shares
    ]
    if explanation.bayes_rule:
        rows.append({"part": "absent", "heuristic": 0.0, "log_odds": explanation.absent})
        rows.append({"part": "prior", "heuristic": 0.0, "log_odds": explanation.prior})
    if rule := explanation.score.rule:
        row = {"part": "rule", "keyword": rule, "rule_hit": explanation.rule_hit}
        rows.append({**row, "heuristic": 0.0, "log_odds": 0.0})
    return Export(_EXPLANATION_FIELDS, rows)


def export_keyword_edit(edit: Edit) -> Export:
    """Every row repeats the held-out errors of Bayes for the edit as a whole."""
    rows = []
    for report in edit.keywords:
        row = report.row._asdict() if report.row else {}
        row |= {"keyword": report.keyword, "outcome": report.outcome, "example": report.example}
        if edit.held_out:
            row["errors_before"] = edit.held_out.bayes.before.errors
            row["errors_after"] = edit.held_out.bayes.after.errors
        rows.append(row)
    return Export(_KEYWORD_EDIT_FIELDS, rows)


def export_rule_edit(edit: Edit, wrong_label: Label) -> Export:
    """The examples are the samples that a rule hits and should not."""
    rows = []
    for report in edit.keywords:
        wrongly_hit = report.samples_of(wrong_label)
        row = {
            "keyword": report.keyword,
            "outcome": report.outcome,
            "spam_messages": len(report.samples_of("spam")),
            "ham_messages": len(report.samples_of("ham")),
            "examples": tuple(sample.message for sample in wrongly_hit),
        }
        rows.append(row)
    return Export(_RULE_EDIT_FIELDS, rows)
