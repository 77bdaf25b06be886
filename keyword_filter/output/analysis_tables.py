"""Tables for the commands that measure and edit a filter."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from keyword_filter.analysis.audit import Finding
from keyword_filter.analysis.edits import Edit
from keyword_filter.analysis.evaluation import Change, Comparison, Evaluation
from keyword_filter.output.terminal import (
    Terminal,
    counted,
    excerpt,
    new_table,
    percent,
    signed,
    verdict,
)
from keyword_filter.workspace.store import SampleChange

_ROWS = {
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


def caveats(result: Evaluation) -> list[str]:
    notes = {
        f"The {result.chosen_afresh:,} suggested keywords have seen every sample, so each fold "
        "chose its own.": result.chosen_afresh,
        f"Too few samples: for {counted(result.untrained, 'message')}, the other folds lacked "
        "spam or ham, and the verdict is unsure.": result.untrained,
        f"{result.also_samples:,} of the test messages are also samples, which flatters "
        "these figures.": result.also_samples,
    }
    return [note for note, applies in notes.items() if applies]


def show_evaluation(terminal: Terminal, result: Evaluation) -> None:
    how = f"held out in {result.folds} folds" if result.folds else "in the test set"
    terminal.say(f"{result.spam:,} spam and {result.ham:,} ham, {how}", "bold")
    table = new_table("", ">Heuristic", ">  Naive Bayes", ">  All-words Bayes")
    for field, (name, form) in _ROWS.items():
        values = [getattr(metrics, field) for metrics in result.methods.values()]
        cells = ("n/a" if value is None else format(value, form) for value in values)
        table.add_row(name, *cells, style="bold" if field == "errors" else "")
    terminal.print("", table, "")

    heuristic, bayes = result.only_heuristic_right, result.only_bayes_right
    terminal.say(
        f"They disagree on {counted(heuristic + bayes, 'message')}: "
        f"Bayes was right on {bayes:,}, the heuristic on {heuristic:,}."
    )
    costs = new_table("Bayes --threshold", *(f">{each:>6}" for each in result.thresholds))
    for field in "false_alarms", "missed_spam":
        counts = (f"{getattr(metrics, field):,}" for metrics in result.thresholds.values())
        costs.add_row(_ROWS[field][0], *counts)
    terminal.print("", costs)


def show_mistakes(terminal: Terminal, result: Evaluation, limit: int) -> None:
    table = new_table("Is", ">Line", "Message~", "Heuristic", ">Bayes", "")
    for mistake in result.mistakes[:limit]:
        table.add_row(
            verdict(mistake.label),
            str(mistake.line),
            excerpt(mistake.message, 2 * max(terminal.width - 44, 10)),
            verdict(mistake.heuristic_verdict),
            percent(mistake.probability),
            verdict(mistake.bayes_verdict),
        )
    terminal.print("", table if result.mistakes else "Neither method made a mistake.", sep="\n")
    terminal.say_left_out(limit, len(result.mistakes), "mistake")


_GRAVEST_FIRST = ("harmful", "malformed", "duplicate", "redundant", "unused")
_SAMPLE_OUTCOMES = {
    "added": "added to {}",
    "moved": "moved to {}",
    "known": "already in {}",
    "overruled": "given as {}, but later as the opposite",
    "removed": "removed from {}",
    "not found": "not among the samples",
}


def show_edit(terminal: Terminal, edit: Edit, limit: int) -> None:
    table = new_table("Keyword~", "", ">In spam", ">In ham", ">Heuristic", ">Bayes", "")
    for keyword, outcome, row, _ in edit.keywords:
        evidence: list[str | Text] = ["", "", "", "", "no samples yet"]
        if row:
            evidence = [f"{row.spam_messages:,}", f"{row.ham_messages:,}"]
            evidence += [signed(row.heuristic_weight, 3), signed(row.bayes_weight)]
            evidence += [] if row.seen else ["in no sample"]
        is_tentative = outcome in ("added", "removed") and not edit.written
        table.add_row(excerpt(keyword, 60), "would be " * is_tentative + outcome, *evidence)
    terminal.print(table)
    if edit.held_out:
        _show_errors(terminal, edit.held_out)
        _show_changes(terminal, edit.held_out.changes, limit)


def show_suggestions(terminal: Terminal, edit: Edit, limit: int) -> None:
    if not edit.keywords:
        terminal.say("No keyword would help. More samples may change that.")
        return
    table = new_table("Keyword", ">In spam", ">In ham", ">Bayes", "Example~")
    for keyword, _, row, example in edit.keywords[:limit]:
        if row:
            counts = f"{row.spam_messages:,}", f"{row.ham_messages:,}"
            shown = excerpt(example, max(terminal.width - 46, 10))
            table.add_row(excerpt(keyword, 60), *counts, signed(row.bayes_weight), shown)
    terminal.print(table)
    terminal.say_left_out(limit, len(edit.keywords), "keyword")
    if edit.held_out:
        _show_errors(terminal, edit.held_out)


def show_findings(terminal: Terminal, findings: Sequence[Finding], limit: int) -> None:
    if not findings:
        terminal.say("No keyword is unused, duplicated, redundant, malformed or harmful.")
        return
    gravest = sorted(findings, key=lambda finding: _GRAVEST_FIRST.index(finding.problem))[:limit]
    table = new_table(">Line", "Keyword", "Problem", "Detail~")
    for line, keyword, problem, detail, examples in sorted(gravest):
        text = excerpt(detail, 200)
        for example in examples:
            text.append("\nham: ", "dim").append(excerpt(example, max(terminal.width - 45, 10)))
        style = "bold red" if problem == "harmful" else ""
        table.add_row(str(line), excerpt(keyword, 20), Text(problem, style), text)
    terminal.print(table)
    terminal.say_left_out(limit, len(findings), "finding")
    tally = Counter(finding.problem for finding in findings)
    terminal.print()
    terminal.say(", ".join(f"{count:,} {problem}" for problem, count in tally.most_common()))


def show_sample_changes(terminal: Terminal, changes: Sequence[SampleChange]) -> None:
    given = Counter(change.label for change in changes if change.outcome != "not found")
    split = f" ({given['spam']:,} spam, {given['ham']:,} ham)" if len(given) > 1 else ""
    terminal.say(f"{counted(len(changes), 'message')}{split}" + ":" * bool(changes))
    for (outcome, label), count in sorted(Counter(change[:2] for change in changes).items()):
        terminal.say(f"{count:>7,} {_SAMPLE_OUTCOMES[outcome].format(label)}")


def _show_errors(terminal: Terminal, comparison: Comparison) -> None:
    table = new_table("Held out", ">  Errors", ">  False alarms", ">  Missed spam", "")
    for name, (old, new) in ("Bayes", comparison.bayes), ("Heuristic", comparison.heuristic):
        cells = (f"{was:,} → {now:,}" for was, now in zip(old[:3], new[:3], strict=True))
        better, worse = Text("better", "green"), Text("worse", "red")
        trend = better if new.errors < old.errors else worse if new.errors > old.errors else "same"
        table.add_row(name, *cells, trend)
    terminal.print("", table)


def _show_changes(terminal: Terminal, changes: Sequence[Change], limit: int) -> None:
    table = new_table("Is", ">Line", "Bayes verdict", "Message~")
    for change in changes[:limit]:
        moved = verdict(change.before) + " → " + verdict(change.after)
        shown = excerpt(change.message, max(terminal.width - 32, 10))
        table.add_row(verdict(change.label), str(change.line), moved, shown)
    terminal.print("", table if changes else "No sample's Bayes verdict changes.", sep="\n")
    terminal.say_left_out(limit, len(changes), "change")
