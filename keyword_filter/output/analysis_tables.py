"""Tables for the commands that measure and edit a filter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from rich.text import Text

from keyword_filter.analysis.audit import Finding
from keyword_filter.analysis.comparison import VerdictChange
from keyword_filter.analysis.edits import Edit
from keyword_filter.analysis.evaluation import Evaluation, HeldOutMessage
from keyword_filter.analysis.keyword_report import KeywordReport
from keyword_filter.analysis.metrics import Metrics
from keyword_filter.output.terminal import (
    Terminal,
    counted,
    exact_percent,
    excerpt,
    new_table,
    percent,
    signed,
    verdict,
)
from keyword_filter.workspace.learning import SampleChange

_METHODS = {
    "heuristic": "Heuristic",
    "bayes": "Naive Bayes",
    "all_words": "All-words Bayes",
    "with_rules": "With rules",
}
_METRICS = {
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
_SAMPLE_OUTCOMES = {
    "added": "added to {}",
    "moved": "moved to {}",
    "known": "already in {}",
    "overruled": "given as {}, but later as the opposite",
    "removed": "removed from {}",
    "not found": "not among the samples",
}
_FEW_FINDINGS = 10


def show_evaluation(terminal: Terminal, result: Evaluation) -> None:
    _show_heading(terminal, result)
    table = new_table("", *(f">{_METHODS[method]}" for method in result.methods))
    for field, (name, form) in _METRICS.items():
        values = [getattr(metrics, field) for metrics in result.methods.values()]
        cells = ("n/a" if value is None else format(value, form) for value in values)
        table.add_row(name, *cells, style="bold" if field == "errors" else "")
    terminal.print("", table, "")
    heuristic, bayes = result.only_heuristic_right, result.only_bayes_right
    terminal.say(
        f"They disagree on {counted(heuristic + bayes, 'message')}: "
        f"Bayes was right on {bayes:,}, the heuristic on {heuristic:,}."
    )

    costs = new_table("--threshold", ">False alarms", ">Missed spam", "")
    for threshold, metrics in result.thresholds.items():
        is_now = threshold == result.threshold
        counts = f"{metrics.false_alarms:,}", f"{metrics.missed_spam:,}"
        costs.add_row(f"{threshold:.15g}", *counts, "← now" if is_now else "")
    terminal.print("", costs)
    if metrics.false_alarms:
        terminal.say(f"False alarms that no threshold ends: {metrics.false_alarms:,}.")
    bands = new_table("Bayes said", ">Messages", ">Were spam", "")
    for low, high, messages, spam in result.bands:
        share = f"{spam / messages:>6.1%}" if messages else ""
        bands.add_row(f"{low:.0%} to {high:.0%}", f"{messages:,}", f"{spam:,}", share)
    terminal.print("", bands)


def show_threshold(terminal: Terminal, result: Evaluation, threshold: float, rate: float) -> None:
    _show_heading(terminal, result)
    terminal.say(f"The lowest threshold for {exact_percent(rate)} of false alarms is {threshold}.")
    pair = result.at_threshold(result.threshold), result.at_threshold(threshold)
    _show_errors(terminal, {f"{result.threshold} → {threshold}": pair}, judge=False)


def show_held_out(
    terminal: Terminal, messages: Sequence[HeldOutMessage], edges: tuple[float, float]
) -> None:
    table = new_table("Is", ">Line", "Message~", "Heuristic", ">Bayes", "")
    for each in messages[: terminal.limit]:
        message = _with_source(each.message, each.source, 2 * terminal.room(44))
        if each.rule:
            message.append("\n").append(excerpt(f"↳ {each.rule}", 200, style="bold"))
        bayes = percent(each.probability, edges), verdict(each.bayes_verdict)
        heuristic = verdict(each.heuristic_verdict)
        table.add_row(verdict(each.label), str(each.line), message, heuristic, *bayes)
    terminal.print(table if messages else "There is no such message.")
    terminal.say_left_out(len(messages), "message")


def show_evaluation_change(
    terminal: Terminal, before: Evaluation | None, after: Evaluation
) -> None:
    """For `evaluate --watch`: what the last save changed."""
    _show_heading(terminal, after)
    old, new = (before or after).methods, after.methods
    pairs = {_METHODS[name]: (old.get(name, old["bayes"]), new[name]) for name in new}
    _show_errors(terminal, pairs, judge=before is not None)
    if before:
        was = {each.message: each.verdict for each in before.messages}
        changes = [
            VerdictChange(*each[:3], was[each.message], each.verdict, each.message)
            for each in after.messages
            if was.get(each.message, each.verdict) != each.verdict
        ]
        _show_changes(terminal, changes)


def show_edit(terminal: Terminal, edit: Edit) -> None:
    table = new_table("Keyword~", "", ">In spam", ">In ham", ">Heuristic", ">Bayes", "")
    for change in edit.keywords:
        evidence: list[str | Text] = ["", "", "", "", "no samples yet"]
        if row := change.row:
            evidence = [f"{row.spam_messages:,}", f"{row.ham_messages:,}"]
            evidence += [signed(row.heuristic_weight, 3), signed(row.bayes_weight)]
            evidence += [] if row.is_seen else ["in no sample"]
        table.add_row(excerpt(change.keyword, 60), _outcome(change, edit), *evidence)
    terminal.print(table)
    if held_out := edit.held_out:
        _show_errors(terminal, {"Bayes": held_out.bayes, "Heuristic": held_out.heuristic})
        _show_changes(terminal, held_out.changes)


def show_rule_edit(terminal: Terminal, edit: Edit, other: str) -> None:
    """`other` is the class that these rules should not hit."""
    table = new_table("Rule~", "", ">In spam", ">In ham")
    for change in edit.keywords:
        labels = Counter(sample.label for sample in change.samples)
        counts = f"{labels['spam']:,}", f"{labels['ham']:,}"
        table.add_row(excerpt(change.keyword, 60), _outcome(change, edit), *counts)
    terminal.print(table)
    conflicts = {each for change in edit.keywords for each in change.samples if each.label == other}
    table = new_table(">Line", f"{other.title()} that is hit~")
    for source, line, message, _ in sorted(conflicts)[: terminal.limit]:
        table.add_row(str(line), _with_source(message, source, terminal.room(8)))
    terminal.print("", table if conflicts else f"No {other} sample is hit.", sep="\n")
    terminal.say_left_out(len(conflicts), "sample")


def show_suggestions(terminal: Terminal, edit: Edit) -> None:
    if not edit.keywords:
        terminal.say("No keyword would help. More samples may change that.")
        return
    table = new_table("Keyword", ">In spam", ">In ham", ">Bayes", "Example~")
    shown = edit.keywords[: terminal.limit]
    room = terminal.room(28 + max([7, *(len(each.keyword) for each in shown)]))
    for keyword, _, row, example, _ in shown:
        if row:
            cells = f"{row.spam_messages:,}", f"{row.ham_messages:,}", signed(row.bayes_weight)
            table.add_row(excerpt(keyword, 60), *cells, excerpt(example, room))
    terminal.print(table)
    terminal.say_left_out(len(edit.keywords), "keyword")
    if edit.held_out:
        _show_errors(terminal, {"Bayes": edit.held_out.bayes, "Heuristic": edit.held_out.heuristic})


def show_findings(terminal: Terminal, findings: Sequence[Finding], list_all: bool) -> None:
    """Minor findings are only counted, unless there are few."""
    listed = [each for each in findings if each.problem != "marginal"]
    if len(listed) > _FEW_FINDINGS:
        listed = [each for each in listed if not each.is_minor]
    listed = list(findings if list_all else listed)[: terminal.limit]
    table = new_table(">Line", "Keyword", "Problem", "Detail~")
    for each in listed:
        in_file = f"{PurePath(each.source).name}: " if each.is_about_rule else ""
        text = excerpt(in_file + each.detail, 200)
        for example in each.examples:
            text.append("\nspam: " if each.problem == "allows spam" else "\nham: ", "dim")
            text.append(excerpt(example, terminal.room(47)))
        problem = Text(each.problem, "" if each.is_minor else "bold red")
        table.add_row(str(each.line), excerpt(each.keyword, 20), problem, text)
    terminal.print(table if listed else "Nothing is worth acting on.")
    if rest := Counter(each.problem for each in findings[len(listed) :]):
        counts = ", ".join(f"{count:,} {problem}" for problem, count in rest.items())
        terminal.say(f"Not shown: {counts}. --limit N lists them.", "dim")


def show_sample_changes(terminal: Terminal, changes: Sequence[SampleChange]) -> None:
    given = Counter(change.label for change in changes if change.outcome != "not found")
    split = f" ({given['spam']:,} spam, {given['ham']:,} ham)" if len(given) > 1 else ""
    terminal.say(f"{counted(len(changes), 'message')}{split}{':' if changes else ''}")
    for (outcome, label), count in sorted(Counter(change[:2] for change in changes).items()):
        terminal.say(f"{count:>7,} {_SAMPLE_OUTCOMES[outcome].format(label)}")


def _show_heading(terminal: Terminal, result: Evaluation) -> None:
    how = f"held out in {result.folds} folds" if result.folds else "in the test set"
    terminal.say(
        f"{result.tested.count('spam'):,} spam and {result.tested.count('ham'):,} ham, {how}",
        "bold",
    )


def _show_errors(
    terminal: Terminal, pairs: Mapping[str, tuple[Metrics, Metrics]], judge: bool = True
) -> None:
    table = new_table("Held out", ">  Errors", ">  False alarms", ">  Missed spam", "")
    for name, (old, new) in pairs.items():
        counts = zip(old[:3], new[:3], strict=True)
        cells = (f"{now:,}" if old is new else f"{was:,} → {now:,}" for was, now in counts)
        better, worse = Text("better", "green"), Text("worse", "red")
        trend = better if new.errors < old.errors else worse if new.errors > old.errors else "same"
        table.add_row(name, *cells, trend if judge else "")
    terminal.print("", table)


def _show_changes(terminal: Terminal, changes: Sequence[VerdictChange]) -> None:
    table = new_table("Is", ">Line", "Verdict", "Message~")
    for change in changes[: terminal.limit]:
        moved = verdict(change.before) + " → " + verdict(change.after)
        shown = _with_source(change.message, change.source, terminal.room(32))
        table.add_row(verdict(change.label), str(change.line), moved, shown)
    terminal.print("", table if changes else "No sample's verdict changes.", sep="\n")
    terminal.say_left_out(len(changes), "change")


def _with_source(message: str, source: str, width: int) -> Text:
    """The label tells where a sample is from, unless it is from a file of another name."""
    is_usual = PurePath(source).name.lower() in ("spam.txt", "ham.txt")
    heading = Text() if is_usual else excerpt(source, 1000, style="bold italic") + "\n"
    return Text.assemble(heading, excerpt(message, width))


def _outcome(change: KeywordReport, edit: Edit) -> str:
    is_tentative = change.outcome in ("added", "removed") and not edit.written
    return f"would be {change.outcome}" if is_tentative else change.outcome
