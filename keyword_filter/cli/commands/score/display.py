"""Draws the table of `score`: once, or after every save with `--watch`."""

from collections.abc import Sequence
from typing import NoReturn

from keyword_filter.analysis.edit_effects.before_and_after import Verdicts, verdict_changes
from keyword_filter.api.filter import KeywordFilter
from keyword_filter.api.scored_batch import ScoreRow
from keyword_filter.basics.numbers import counted
from keyword_filter.cli.batches.inputs import MessageInputs
from keyword_filter.cli.commands.score.rows import RowChoice, ScoreSummary, score_run
from keyword_filter.cli.printing_and_exit_codes import Output
from keyword_filter.cli.watch import Watcher
from keyword_filter.messages.records import Record
from keyword_filter.output.tables.before_and_after import describe_change
from keyword_filter.output.tables.score import show_scores, show_summary
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.scorer import Selection


def draw_scores(
    terminal: Terminal, result: ScoreSummary, spam_filter: KeywordFilter, inputs: MessageInputs
) -> None:
    scorer = spam_filter.scorer
    show_scores(terminal, result.table_rows, scorer, inputs.has_several_sources)
    terminal.print_rows_left_out(result.selected, "row")
    show_summary(terminal, result.tally, scorer)


def watch_scores(spam_filter: KeywordFilter, inputs: MessageInputs, choice: RowChoice) -> NoReturn:
    """Each verdict that the last save changed is marked."""

    def score_everything() -> ScoreSummary:
        # Any message may change its verdict, so all of them need a row.
        every_row = choice._replace(only=[], output=Output("table", limit=None))
        total = ScoreSummary()
        score_run(spam_filter, inputs, every_row, total).run_or_raise()
        return total

    def draw(terminal: Terminal, before: ScoreSummary | None, after: ScoreSummary) -> None:
        rows = after.table_rows
        if before:
            rows = _with_changes_marked(before.table_rows, rows)
            changed = sum(bool(row.changes) for row in rows)
            terminal.print_line(f"A verdict changed on {counted(changed, 'message')}.", "bold")
        # A changed verdict is shown whatever `--only` says.
        rows = [row for row in rows if row.changes or _is_wanted(row, choice.only)]
        shown = _changed_first(rows, terminal.row_limit)
        result = ScoreSummary(after.tally, selected=len(rows), table_rows=shown)
        draw_scores(terminal, result, spam_filter, inputs)

    Watcher(spam_filter, inputs.paths, score_everything, draw).run(choice.output.limit or 0)


def _with_changes_marked(before: Sequence[ScoreRow], after: Sequence[ScoreRow]) -> list[ScoreRow]:
    changes = verdict_changes(map(_with_verdicts, before), map(_with_verdicts, after))
    described = {change.record: describe_change(change) for change in changes}
    return [row._replace(changes=described.get(row.record, ())) for row in after]


def _with_verdicts(row: ScoreRow) -> tuple[Record, Verdicts]:
    score = row.score
    return row.record, Verdicts(score.heuristic_verdict, score.bayes_verdict, score.verdict)


def _is_wanted(row: ScoreRow, only: Sequence[Selection]) -> bool:
    if not only or row.score.verdict in only:
        return True
    return "disagree" in only and row.disagrees


def _changed_first(rows: Sequence[ScoreRow], limit: int) -> list[ScoreRow]:
    """As many rows as the limit allows, in their order. The changed ones get a place first."""
    by_priority = sorted(range(len(rows)), key=lambda index: not rows[index].changes)
    return [rows[index] for index in sorted(by_priority[:limit])]
