"""Tables that set one result beside another: the errors, and the verdicts that changed."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from keyword_filter.analysis.edit_effects.before_and_after import BeforeAndAfter, VerdictChange
from keyword_filter.analysis.evaluation.metrics import Metrics
from keyword_filter.output.tables.cells_and_columns import (
    UNSURE_NOTE,
    new_table,
    number_column,
    sample_cell,
    text_column,
    verdict_cell,
    word_column,
)
from keyword_filter.output.terminal import Terminal

_WIDTH_OF_LABEL_AND_LINE = 14
_WIDTH_OF_CHANGE = 15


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


def show_verdict_changes(
    terminal: Terminal, changes: Sequence[VerdictChange], are_held_out: bool = True
) -> None:
    terminal.print()
    if not changes:
        terminal.print_line("No verdict of either method changes.")
        return
    judges = {"heuristic": "Heuristic", "bayes": "Bayes"}
    if any(map(_is_ruled, changes)):
        judges["final"] = "With rules"
    message_title = "Message, held out" if are_held_out else "Message"
    table = new_table(
        word_column("Label"),
        number_column("Line"),
        *map(word_column, judges.values()),
        text_column(message_title),
    )
    width = terminal.width_beside(_WIDTH_OF_LABEL_AND_LINE + _WIDTH_OF_CHANGE * len(judges))
    for change in changes[: terminal.row_limit]:
        record = change.record
        cells = [
            _change_cell(getattr(change.before, judge), getattr(change.after, judge))
            for judge in judges
        ]
        table.add_row(
            verdict_cell(record.label),
            str(record.line),
            *cells,
            sample_cell(record.message, record.source, width),
        )
    terminal.print(table)
    terminal.print_rows_left_out(len(changes), "change")
    if any("unsure" in (*change.before, *change.after) for change in changes[: terminal.row_limit]):
        terminal.print_line(UNSURE_NOTE, "dim")


def describe_change(change: VerdictChange) -> list[str]:
    """A line for each verdict that has changed, such as "Bayes changed: ham → spam"."""
    judges = ["Heuristic", "Bayes", "Verdict"] if _is_ruled(change) else ["Heuristic", "Bayes"]
    verdicts = zip(judges, change.before, change.after, strict=False)
    return [
        f"{judge} changed: {old} → {new}"
        for judge, old, new in verdicts
        if old and new and old != new
    ]


def show_cut_change(terminal: Terminal, before: float, after: float) -> None:
    """A new cut changes verdicts on messages that have none of the edited keywords."""
    old = f"{before:+z.3f}"
    new = f"{after:+z.3f}"
    if old != new:
        terminal.print_line(f"The heuristic's cut moves from {old} to {new}.")


def _is_ruled(change: VerdictChange) -> bool:
    """Whether a rule overrules Bayes, before the change or after it."""
    return any(verdicts.final != verdicts.bayes for verdicts in (change.before, change.after))


def _change_cell(before: str | None, after: str | None) -> Text:
    if before == after:
        return Text(after or "", "dim")
    return Text.assemble(verdict_cell(before), " → ", verdict_cell(after))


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
