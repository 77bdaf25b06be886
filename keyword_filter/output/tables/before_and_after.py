"""Tables that set one result beside another: the errors, and the verdicts that changed."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from keyword_filter.analysis.edit_effects.before_and_after import BeforeAndAfter, VerdictChange
from keyword_filter.analysis.evaluation.metrics import Metrics
from keyword_filter.output.tables.cells_and_columns import (
    new_table,
    number_column,
    sample_cell,
    text_column,
    verdict_cell,
    word_column,
)
from keyword_filter.output.terminal import Terminal

_WIDTH_BESIDE_MESSAGE = 32


def show_errors(
    terminal: Terminal, rows: Mapping[str, BeforeAndAfter], show_trend: bool = True
) -> None:
    """The errors of each named row, as "before → after"."""
    table = _error_table()
    for name, (before, after) in rows.items():
        table.add_row(
            name,
            f"{before.errors:,} → {after.errors:,}",
            f"{before.false_alarms:,} → {after.false_alarms:,}",
            f"{before.missed_spam:,} → {after.missed_spam:,}",
            _trend(before.errors, after.errors) if show_trend else "",
        )
    terminal.print("", table)


def show_present_errors(terminal: Terminal, rows: Mapping[str, Metrics]) -> None:
    """The same table, before there is anything to compare with."""
    table = _error_table()
    for name, metrics in rows.items():
        table.add_row(
            name, f"{metrics.errors:,}", f"{metrics.false_alarms:,}", f"{metrics.missed_spam:,}"
        )
    terminal.print("", table)


def show_verdict_changes(terminal: Terminal, changes: Sequence[VerdictChange]) -> None:
    terminal.print()
    if not changes:
        terminal.print_line("No sample's verdict changes.")
        return
    table = new_table(
        word_column("Label"), number_column("Line"), word_column("Verdict"), text_column("Message")
    )
    width = terminal.width_beside(_WIDTH_BESIDE_MESSAGE)
    for change in changes[: terminal.row_limit]:
        table.add_row(
            verdict_cell(change.label),
            str(change.line),
            verdict_cell(change.before) + " → " + verdict_cell(change.after),
            sample_cell(change.message, change.source, width),
        )
    terminal.print(table)
    terminal.print_rows_left_out(len(changes), "change")


def _error_table() -> Table:
    return new_table(
        word_column("Held out"),
        number_column("  Errors"),
        number_column("  False alarms"),
        number_column("  Missed spam"),
        word_column(),
    )


def _trend(errors_before: int, errors_after: int) -> Text:
    if errors_after < errors_before:
        return Text("better", "green")
    if errors_after > errors_before:
        return Text("worse", "red")
    return Text("same")
