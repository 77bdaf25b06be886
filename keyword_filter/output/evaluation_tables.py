"""Tables for `evaluate`."""

from keyword_filter.analysis.evaluation import Evaluation
from keyword_filter.output.style import Terminal, counted, excerpt, new_table, percent, verdict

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
