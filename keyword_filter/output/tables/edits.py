"""The tables of the commands that edit a filter: `add`, `remove`, `suggest`, `learn`, `forget`."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from rich.text import Text

from keyword_filter.analysis.edit_effects.before_and_after import HeldOutEffect
from keyword_filter.analysis.edit_effects.keyword_report import KeywordReport
from keyword_filter.analysis.edit_effects.proposals import Edit
from keyword_filter.basics.numbers import counted
from keyword_filter.messages.records import Record
from keyword_filter.output.tables.before_and_after import (
    show_cut_change,
    show_errors,
    show_verdict_changes,
)
from keyword_filter.output.tables.cells_and_columns import (
    excerpt,
    keyword_cell,
    new_table,
    number_column,
    sample_cell,
    text_column,
    weight_cell,
    word_column,
)
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.matrix_rows import MatrixRow
from keyword_filter.settings import Label
from keyword_filter.workspace.editing.learning import SampleChange, SampleOutcome

_SAMPLE_OUTCOMES: dict[SampleOutcome, str] = {
    "added": "added to {label}",
    "moved": "moved to {label}",
    "known": "already in {label}",
    "overruled": "given as {label}, but later as the opposite",
    "removed": "removed from {label}",
    "not found": "not among the samples",
}
_LINE_WIDTH = 8
_EVIDENCE_WIDTH = 28


def show_keyword_edit(terminal: Terminal, edit: Edit) -> None:
    table = new_table(
        text_column("Keyword"),
        word_column(),
        number_column("In spam"),
        number_column("In ham"),
        number_column("Heuristic"),
        number_column("Bayes"),
        word_column(),
    )
    for report in edit.keywords:
        table.add_row(keyword_cell(report.keyword), _outcome(report, edit), *_evidence(report.row))
    terminal.print(table)
    if edit.held_out:
        _show_both_methods(terminal, edit.held_out)
        show_cut_change(terminal, edit.held_out.cut_before, edit.held_out.cut_after)
        show_verdict_changes(terminal, edit.held_out.changes)


def show_rule_edit(terminal: Terminal, edit: Edit, wrong_label: Label) -> None:
    """`wrong_label` is the class that these rules should not hit."""
    table = new_table(
        text_column("Rule"), word_column(), number_column("In spam"), number_column("In ham")
    )
    wrongly_hit: set[Record] = set()
    for report in edit.keywords:
        spam = report.samples_of("spam")
        ham = report.samples_of("ham")
        outcome = _outcome(report, edit)
        table.add_row(keyword_cell(report.keyword), outcome, f"{len(spam):,}", f"{len(ham):,}")
        wrongly_hit.update(report.samples_of(wrong_label))
    terminal.print(table)
    terminal.print()
    _show_wrongly_hit(terminal, sorted(wrongly_hit, key=attrgetter("source", "line")), wrong_label)


def show_suggestions(terminal: Terminal, edit: Edit) -> None:
    if edit.why_not_written and not edit.keywords:
        terminal.print_line(edit.why_not_written.worded_for("command line"))
        return
    table = new_table(
        word_column("Keyword"),
        number_column("In spam"),
        number_column("In ham"),
        number_column("Bayes"),
        text_column("Example"),
    )
    shown = edit.keywords[: terminal.row_limit]
    keyword_width = max(map(len, ["Keyword", *(report.keyword for report in shown)]))
    example_width = terminal.width_beside(keyword_width + _EVIDENCE_WIDTH)
    for report in shown:
        assert report.row, "nothing is suggested without samples"
        table.add_row(
            keyword_cell(report.keyword),
            f"{report.row.spam_messages:,}",
            f"{report.row.ham_messages:,}",
            weight_cell(report.row.bayes_weight),
            excerpt(report.example, example_width),
        )
    terminal.print(table)
    terminal.print_rows_left_out(len(edit.keywords), "keyword")
    if edit.held_out:
        _show_both_methods(terminal, edit.held_out)


def show_sample_changes(terminal: Terminal, changes: Sequence[SampleChange]) -> None:
    heading = counted(len(changes), "message")
    labels = Counter(change.label for change in changes)
    if labels["spam"] and labels["ham"]:
        heading += f" ({labels['spam']:,} spam, {labels['ham']:,} ham)"
    terminal.print_line(heading + ":" if changes else heading)

    totals = Counter((change.outcome, change.label) for change in changes)
    for (outcome, label), total in sorted(totals.items()):
        terminal.print_line(f"{total:>7,} {_SAMPLE_OUTCOMES[outcome].format(label=label)}")


def _outcome(report: KeywordReport, edit: Edit) -> str:
    if report.outcome in ("added", "removed") and not edit.written:
        return f"would be {report.outcome}"
    return report.outcome


def _evidence(row: MatrixRow | None) -> list[str | Text]:
    if not row:
        return ["", "", "", "", "no samples yet"]
    return [
        f"{row.spam_messages:,}",
        f"{row.ham_messages:,}",
        weight_cell(row.heuristic_weight, decimals=3),
        weight_cell(row.bayes_weight),
        "" if row.is_seen else "in no sample",
    ]


def _show_both_methods(terminal: Terminal, effect: HeldOutEffect) -> None:
    show_errors(terminal, {"Bayes": effect.bayes, "Heuristic": effect.heuristic})


def _show_wrongly_hit(terminal: Terminal, samples: Sequence[Record], label: Label) -> None:
    if not samples:
        terminal.print_line(f"No {label} sample is hit.")
        return
    table = new_table(number_column("Line"), text_column(f"{label.title()} that is hit"))
    width = terminal.width_beside(_LINE_WIDTH)
    for sample in samples[: terminal.row_limit]:
        table.add_row(str(sample.line), sample_cell(sample.message, sample.source, width))
    terminal.print(table)
    terminal.print_rows_left_out(len(samples), "sample")
