"""What `score` makes of each batch: the totals of its verdicts, and its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.api.scored_batch import ScoredBatch, ScoreRow
from keyword_filter.cli.batches.inputs import MessageInputs
from keyword_filter.cli.batches.run import BatchReport, BatchRun
from keyword_filter.cli.printing_and_exit_codes import Output
from keyword_filter.output.exports.score import scores_as_csv, scores_as_json_lines
from keyword_filter.scoring.scorer import Selection
from keyword_filter.scoring.verdict_totals import Tally


class RowChoice(NamedTuple):
    """Which messages get a row, and in what form."""

    output: Output
    only: Sequence[Selection]
    kept_names: Sequence[str]


@dataclass
class ScoreSummary:
    """The result of one batch, or of all batches so far."""

    tally: Tally = field(default_factory=Tally)
    selected: int = 0  # This many messages were of the kinds wanted, within the limit or not.
    table_rows: list[ScoreRow] = field(default_factory=list)
    fields_met: set[str] = field(default_factory=set)  # These are of the fields that rules name.

    def add(self, other: "ScoreSummary", row_limit: int | None) -> None:
        self.tally.add(other.tally)
        self.selected += other.selected
        self.fields_met |= other.fields_met
        self.table_rows += other.table_rows
        if row_limit is not None:
            del self.table_rows[row_limit:]


def score_run(
    spam_filter: KeywordFilter, inputs: MessageInputs, choice: RowChoice, total: ScoreSummary
) -> BatchRun[ScoreSummary]:
    """A run that adds its results to `total`."""
    take = partial(total.add, row_limit=choice.output.limit)
    return BatchRun(spam_filter, inputs, choice.output, partial(_report, choice), take)


def _report(choice: RowChoice, limit: int | None, scored: ScoredBatch) -> BatchReport[ScoreSummary]:
    is_shown = scored.scores.where(*choice.only)
    summary = ScoreSummary(Tally.of(scored.scores), selected=int(is_shown.sum()))
    for name in scored.scores.scorer.rules.first_rule_by_field:
        if any(fields(name) is not None for fields in scored.batch.fields):
            summary.fields_met.add(name)
    if limit is not None:
        is_shown &= is_shown.cumsum() <= limit
    shown = scored.keeping(is_shown)

    exported = b""
    if choice.output.format == "csv":
        exported = scores_as_csv(shown, choice.kept_names)
    elif choice.output.format == "jsonl":
        exported = scores_as_json_lines(shown, choice.kept_names)
    else:
        summary.table_rows = shown.table_rows(choice.kept_names)
    return BatchReport(summary, summary.selected, exported)
