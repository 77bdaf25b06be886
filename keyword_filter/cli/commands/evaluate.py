"""The `evaluate` command."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

from keyword_filter.analysis.evaluation.result import Evaluation, HeldOutMessage
from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.open_filter import open_filter
from keyword_filter.cli.options.parameters import Format, Limit, Watch, at_most_one, option
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import Output, print_notices
from keyword_filter.cli.watch import Watcher
from keyword_filter.errors import FilterError, bad_option
from keyword_filter.notices import notice
from keyword_filter.output.exports.other_commands import export_metrics, export_tuples
from keyword_filter.output.progress_bar import ProgressBar
from keyword_filter.output.tables.evaluate import (
    show_evaluation,
    show_evaluation_change,
    show_found_threshold,
    show_held_out_messages,
)
from keyword_filter.settings import DEFAULT_FOLD_COUNT, FOLDS_WITH_TEST_SET
from keyword_filter.workspace.editing.saving_threshold import folder_to_save_in

TestSpam = Annotated[
    list[str] | None,
    option("--test-spam", "Measure on the spam in this file, and not on the samples.", "FILE"),
]
TestHam = Annotated[
    list[str] | None,
    option("--test-ham", "Measure on the ham in this file, and not on the samples.", "FILE"),
]
Folds = Annotated[
    int | None,
    option("--folds", "Test the samples in this many parts, each by the rest. Default: 5.", "N"),
]
Only = Annotated[
    list[Literal["disagree", "mistakes"]] | None,
    option("--only", "List only the mistakes, or where the methods disagree."),
]
Mistakes = Annotated[bool, option("--mistakes", "List the mistakes below the figures.")]
FalseAlarms = Annotated[
    str | None,
    option(
        "--false-alarms", "Find the threshold that flags this share of ham, such as 1%.", "RATE"
    ),
]
Save = Annotated[bool, option("--save", "With --false-alarms, save the threshold in the folder.")]


def evaluate(
    options: SharedOptions,
    test_spam: TestSpam = None,
    test_ham: TestHam = None,
    folds: Folds = None,
    only: Only = None,
    mistakes: Mistakes = False,
    false_alarms: FalseAlarms = None,
    save: Save = False,
    watch: Watch = False,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Count the errors of both methods, on unseen messages."""
    output = Output(format, limit)
    spam_file = at_most_one("--test-spam", test_spam)
    ham_file = at_most_one("--test-ham", test_ham)
    only_kind = at_most_one("--only", only)
    test_files = list(filter(None, [spam_file, ham_file]))
    if folds is not None and test_files:
        raise FilterError(FOLDS_WITH_TEST_SET)
    _check_modes(output, only_kind, mistakes, false_alarms, save, watch)

    spam_filter = open_filter(options, may_use_starter=output.is_table and not save)
    spam_filter.workspace.require_files("spam", "ham")
    if save:
        folder_to_save_in(spam_filter.workspace)  # This refuses before the slow work.
    compute = partial(_evaluate, spam_filter, spam_file, ham_file, folds)
    if watch:
        watcher = Watcher(spam_filter, test_files, compute, show_evaluation_change)
        watcher.run(output.terminal().row_limit)
    elif false_alarms:
        rate = _parse_rate(false_alarms)
        _find_threshold(spam_filter, compute(), rate, save, output)
    else:
        _print_evaluation(compute(), only_kind, mistakes, output)
        if output.is_table:
            print_notices(*spam_filter.keyword_hints())


def _check_modes(
    output: Output,
    only_kind: str | None,
    mistakes: bool,
    false_alarms: str | None,
    save: bool,
    watch: bool,
) -> None:
    if sum(map(bool, [only_kind, mistakes, false_alarms, watch])) > 1:
        raise FilterError("give just one of --only, --mistakes, --false-alarms and --watch")
    if save and not false_alarms:
        raise FilterError("--save needs a threshold to save; add --false-alarms, such as 1%")
    if watch and not output.is_table:
        raise FilterError("--watch redraws a table; leave out --format")


def _evaluate(
    spam_filter: KeywordFilter, spam_file: str | None, ham_file: str | None, folds: int | None
) -> Evaluation:
    fold_count = DEFAULT_FOLD_COUNT if folds is None else folds
    with ProgressBar() as bar:
        if spam_file or ham_file:
            return spam_filter.evaluate_files(spam_file, ham_file, progress=bar.update)
        return spam_filter.evaluate(folds=fold_count, progress=bar.update)


def _print_evaluation(
    evaluation: Evaluation, only_kind: str | None, mistakes: bool, output: Output
) -> None:
    if only_kind == "disagree":
        _print_messages(evaluation.disagreements, evaluation, output)
    elif only_kind == "mistakes":
        _print_messages(evaluation.mistakes, evaluation, output)
    elif mistakes:
        if output.is_table:  # CSV and JSON Lines can hold only one kind of record.
            show_evaluation(output.terminal(), evaluation)
        _print_messages(evaluation.mistakes, evaluation, output)
    elif output.is_table:
        show_evaluation(output.terminal(), evaluation)
    else:
        output.write(export_metrics("method", evaluation.methods))
    print_notices(*evaluation.notices)


def _print_messages(
    messages: Sequence[HeldOutMessage], evaluation: Evaluation, output: Output
) -> None:
    if output.is_table:
        show_held_out_messages(output.terminal(), messages, evaluation)
    else:
        output.write(export_tuples(HeldOutMessage._fields, messages))


def _find_threshold(
    spam_filter: KeywordFilter, evaluation: Evaluation, rate: float, save: bool, output: Output
) -> None:
    threshold = evaluation.threshold_for(rate)
    metrics = evaluation.at_threshold(threshold)
    if output.is_table:
        show_found_threshold(output.terminal(), evaluation, threshold, rate)
    else:
        output.write(export_metrics("threshold", {threshold: metrics}))
    if objection := evaluation.objection_to(threshold):
        print_notices(notice("Not saved. {why}", why=objection))
    elif save:
        spam_filter.save_threshold(threshold)
        print_notices("Saved in keyword-filter.toml.")
        if band := spam_filter.settings.unsure:
            print_notices(f"Messages are now unsure from {band[0]} to {band[1]}.")
    else:
        print_notices("Not saved; --save stores it.")
    if not evaluation.folds and metrics.missed_spam and metrics.recall < 0.5:
        print_notices("That threshold misses most of the test spam. Allow more false alarms.")
    print_notices(*evaluation.notices)


def _parse_rate(text: str) -> float:
    try:
        if text.endswith("%"):
            return float(text.removesuffix("%")) / 100
        return float(text)
    except ValueError:
        raise bad_option("false_alarms", text, "like 0.1% or 0.001") from None
