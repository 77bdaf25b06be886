"""The tables of `evaluate`."""

from collections.abc import Sequence

from keyword_filter.analysis.comparing.mcnemar import Contest
from keyword_filter.analysis.edit_effects.before_and_after import (
    BeforeAndAfter,
    verdict_changes,
    with_verdicts,
)
from keyword_filter.analysis.evaluation.result import Evaluation, HeldOutMessage
from keyword_filter.basics.numbers import counted, exact_percent, rounded_percent
from keyword_filter.output.tables.before_and_after import (
    show_errors,
    show_present_errors,
    show_verdict_changes,
)
from keyword_filter.output.tables.cells_and_columns import (
    HELD_OUT_NOTE,
    excerpt,
    new_table,
    number_column,
    sample_cell,
    text_column,
    verdict_cell,
    word_column,
)
from keyword_filter.output.tables.compare import describe_contest
from keyword_filter.output.terminal import Terminal

_METHOD_TITLES = {
    "heuristic": "Heuristic",
    "bayes": "Naive Bayes",
    "all_words": "All-words Bayes",
    "with_rules": "With rules",
}
# For each field of `Metrics`, this has its title and the format of its values.
_METRIC_ROWS = {
    "errors": ("Errors", ","),
    "false_alarms": ("  false alarms", ","),
    "missed_spam": ("  missed spam", ","),
    "unsure": ("Unsure (taken as ham)", ","),
    "accuracy": ("Accuracy", ".2%"),
    "precision": ("Precision", ".2%"),
    "recall": ("Recall", ".2%"),
    "f1": ("F1", ".3f"),
    "mcc": ("MCC", "z.3f"),
    "roc_auc": ("ROC AUC", ".3f"),
}
_WHAT_FIGURES_DESCRIBE = (
    "These figures describe your samples. If you learn mostly what the filter got wrong, real "
    "messages are easier. To measure those, give --test-spam and --test-ham with messages as they "
    "arrived."
)
_WIDTH_BESIDE_MESSAGE = 47
_RULE_WIDTH = 200


def show_evaluation(terminal: Terminal, evaluation: Evaluation) -> None:
    _show_heading(terminal, evaluation)
    _show_metrics(terminal, evaluation)
    _show_contest(terminal, evaluation.contest)
    _show_thresholds(terminal, evaluation)
    _show_bands(terminal, evaluation)
    if evaluation.folds:
        terminal.print()
        terminal.print_line(_WHAT_FIGURES_DESCRIBE, "dim")


def show_found_threshold(
    terminal: Terminal, evaluation: Evaluation, threshold: float, false_alarm_rate: float
) -> None:
    _show_heading(terminal, evaluation)
    rate = exact_percent(false_alarm_rate)
    terminal.print_line(f"The lowest threshold for {rate} of false alarms is {threshold}.")
    metrics = BeforeAndAfter(
        evaluation.at_threshold(evaluation.threshold), evaluation.at_threshold(threshold)
    )
    show_errors(terminal, {f"{evaluation.threshold} → {threshold}": metrics}, show_trend=False)
    if not evaluation.tested.count("spam"):
        terminal.print_line("Give --test-spam as well, to see how much spam it would miss.", "dim")


def show_held_out_messages(
    terminal: Terminal, messages: Sequence[HeldOutMessage], evaluation: Evaluation
) -> None:
    if not messages:
        terminal.print_line("There is no such message.")
        return
    table = new_table(
        word_column("Label"),
        number_column("Line"),
        text_column("Message"),
        word_column("Heuristic"),
        number_column("Bayes"),
        word_column(),
    )
    two_lines = 2 * terminal.width_beside(_WIDTH_BESIDE_MESSAGE)
    for message in messages[: terminal.row_limit]:
        text = sample_cell(message.message, message.source, two_lines)
        if message.rule:
            text.append("\n")
            text.append(excerpt(f"↳ {message.rule}", _RULE_WIDTH, style="bold"))
        table.add_row(
            verdict_cell(message.label),
            str(message.line),
            text,
            verdict_cell(message.heuristic_verdict),
            rounded_percent(message.probability, evaluation.unsure_range),
            verdict_cell(message.bayes_verdict),
        )
    terminal.print(table)
    terminal.print_rows_left_out(len(messages), "message")
    if evaluation.folds:
        terminal.print_line(HELD_OUT_NOTE, "dim")


def show_evaluation_change(
    terminal: Terminal, before: Evaluation | None, after: Evaluation
) -> None:
    """What the last save changed, for `evaluate --watch`. At first there is no `before`."""
    _show_heading(terminal, after)
    if before is None:
        present = {_METHOD_TITLES[name]: metrics for name, metrics in after.methods.items()}
        show_present_errors(terminal, present)
        return
    rows = {}
    for name, metrics in after.methods.items():
        # If the first rule has just been added, Bayes alone gave the verdicts before.
        earlier = before.methods.get(name, before.bayes)
        rows[_METHOD_TITLES[name]] = BeforeAndAfter(earlier, metrics)
    show_errors(terminal, rows)
    changes = verdict_changes(
        with_verdicts(before.tested, before.scores, before.final_verdicts),
        with_verdicts(after.tested, after.scores, after.final_verdicts),
    )
    show_verdict_changes(terminal, changes, are_held_out=after.folds is not None)


def _show_heading(terminal: Terminal, evaluation: Evaluation) -> None:
    spam = evaluation.tested.count("spam")
    ham = evaluation.tested.count("ham")
    how = f"held out in {evaluation.folds} folds" if evaluation.folds else "in the test set"
    terminal.print_line(f"{spam:,} spam and {ham:,} ham, {how}", "bold")


def _show_metrics(terminal: Terminal, evaluation: Evaluation) -> None:
    methods = evaluation.methods
    table = new_table(word_column(), *(number_column(_METHOD_TITLES[name]) for name in methods))
    for field, (title, value_format) in _METRIC_ROWS.items():
        values = [getattr(metrics, field) for metrics in methods.values()]
        cells = ["n/a" if value is None else format(value, value_format) for value in values]
        table.add_row(title, *cells, style="bold" if field == "errors" else "")
    terminal.print("", table, "")


def _show_contest(terminal: Terminal, contest: Contest) -> None:
    if not sum(contest):
        terminal.print_line("The methods agree on every message: too few to tell which is better.")
        return
    terminal.print_line(
        f"The methods disagree on {counted(sum(contest), 'message')}, and `compare` says why."
    )
    for line in describe_contest(contest):
        terminal.print_line(line)


def _show_thresholds(terminal: Terminal, evaluation: Evaluation) -> None:
    table = new_table(
        word_column("--threshold"),
        number_column("False alarms"),
        number_column("Missed spam"),
        word_column(),
    )
    thresholds = evaluation.thresholds
    for threshold, metrics in thresholds.items():
        table.add_row(
            f"{threshold:.15g}",
            f"{metrics.false_alarms:,}",
            f"{metrics.missed_spam:,}",
            "← now" if threshold == evaluation.threshold else "",
        )
    terminal.print("", table)
    if remaining := thresholds[max(thresholds)].false_alarms:
        terminal.print_line(f"False alarms that no threshold ends: {remaining:,}.")


def _show_bands(terminal: Terminal, evaluation: Evaluation) -> None:
    table = new_table(
        word_column("Bayes said"),
        number_column("Messages"),
        number_column("Were spam"),
        word_column(),
    )
    for band in evaluation.bands:
        table.add_row(
            f"{band.low:.0%} to {band.high:.0%}",
            f"{band.messages:,}",
            f"{band.spam:,}",
            f"{band.spam / band.messages:>6.1%}" if band.messages else "",
        )
    terminal.print("", table)
