"""The `compare` command."""

from functools import partial

import typer

from keyword_filter.analysis.comparing.comparison import Comparison, compare_scores
from keyword_filter.analysis.comparing.disagreements import Disagreements, ScoredMessages
from keyword_filter.api.filter import KeywordFilter
from keyword_filter.api.scored_batch import ScoredBatch
from keyword_filter.cli.batches.inputs import MessageInputs, mention_unread_pipe
from keyword_filter.cli.batches.run import BatchReport, BatchRun
from keyword_filter.cli.open_filter import open_filter
from keyword_filter.cli.options.parameters import (
    Format,
    Inputs,
    Limit,
    Texts,
    Watch,
    decode_arguments,
)
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import (
    ExitCode,
    Output,
    OutputFormat,
    print_notices,
    write_stdout,
)
from keyword_filter.cli.watch import Watcher
from keyword_filter.errors import FilterError
from keyword_filter.output.exports.compare import (
    DISAGREEMENT_FIELDS,
    disagreements_as_csv,
    disagreements_as_json_lines,
)
from keyword_filter.output.exports.other_commands import export_tuples
from keyword_filter.output.exports.serializing import csv_header
from keyword_filter.output.progress_bar import ProgressBar
from keyword_filter.output.tables.compare import show_comparison
from keyword_filter.output.terminal import Terminal

_USUAL_EXAMPLES = 8
# On a lower screen, `--watch` has to be brief.
_LINES_FOR_WHOLE_REPORT = 50


def compare(
    options: SharedOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: Format = "table",
    limit: Limit = None,
    watch: Watch = False,
) -> None:
    """Show where the two methods part, why, and which is right.

    With no messages given, it uses your samples. Each is held out: it is scored by a model that
    was counted without it. A table's labels are used where it has any.
    """
    if format == "table" and limit is None:
        limit = _USUAL_EXAMPLES
    output = Output(format, limit)
    spam_filter = open_filter(options, may_use_starter=output.is_table)
    spam_filter.workspace.require_files_to_score()
    if spam_filter.why_no_model:
        raise FilterError(spam_filter.why_no_model)
    read_options = spam_filter.workspace.read_options.with_any_labels()
    inputs = MessageInputs(files or [], decode_arguments(texts), read_options)

    if watch:
        _watch(spam_filter, inputs, output)
    elif inputs.paths or inputs.texts:
        _compare_messages(spam_filter, inputs, output)
    else:
        _compare_samples(spam_filter, output)


def _compare_samples(spam_filter: KeywordFilter, output: Output) -> None:
    mention_unread_pipe("Comparing the samples; to compare stdin, give -.")
    comparison = _held_out(spam_filter)
    if output.is_table:
        _show(spam_filter, comparison, output)
    else:
        output.write(export_tuples(DISAGREEMENT_FIELDS, comparison.disagreements))
    print_notices(*comparison.notices)


def _compare_messages(spam_filter: KeywordFilter, inputs: MessageInputs, output: Output) -> None:
    if output.format == "csv":
        write_stdout(csv_header(DISAGREEMENT_FIELDS))
    total = Comparison()
    run = _run(spam_filter, inputs, output, total)
    run.run()
    if output.is_table and not run.has_only_problems:
        _show(spam_filter, total, output)
    if run.has_problems:
        raise typer.Exit(ExitCode.ERROR)


def _show(spam_filter: KeywordFilter, comparison: Comparison, output: Output) -> None:
    show_comparison(output.terminal(), comparison, spam_filter.settings)
    print_notices(*spam_filter.keyword_hints())


def _watch(spam_filter: KeywordFilter, inputs: MessageInputs, output: Output) -> None:
    if not output.is_table or not inputs.can_be_read_again:
        raise FilterError("--watch redraws a table of files; leave out - and --format")

    def compute() -> Comparison:
        if not inputs.paths and not inputs.texts:
            return _held_out(spam_filter)
        total = Comparison()
        _run(spam_filter, inputs, output, total).run_or_raise()
        return total

    def draw(terminal: Terminal, before: Comparison | None, after: Comparison) -> None:
        if before:
            terminal.print_line(
                f"Disagreements: {before.cases.total():,} → {after.cases.total():,}.", "bold"
            )
        is_brief = terminal.height < _LINES_FOR_WHOLE_REPORT
        show_comparison(terminal, after, spam_filter.settings, is_brief)

    Watcher(spam_filter, inputs.paths, compute, draw).run(output.terminal().row_limit)


def _held_out(spam_filter: KeywordFilter) -> Comparison:
    with ProgressBar() as bar:
        return spam_filter.compare(progress=bar.update)


def _run(
    spam_filter: KeywordFilter, inputs: MessageInputs, output: Output, total: Comparison
) -> BatchRun[Comparison]:
    """A run that adds what a table needs to `total`."""
    take = partial(total.add, example_count=output.limit)
    return BatchRun(spam_filter, inputs, output, partial(_report, output.format), take)


def _report(format: OutputFormat, limit: int | None, batch: ScoredBatch) -> BatchReport[Comparison]:
    scored = ScoredMessages.of(batch.batch, batch.scores)
    if format == "table":
        comparison = compare_scores(scored, example_count=limit)
        return BatchReport(comparison, comparison.cases.total(), exported=b"")
    found = Disagreements(scored, limit)
    export = disagreements_as_csv if format == "csv" else disagreements_as_json_lines
    return BatchReport(Comparison(), len(found), export(found))
