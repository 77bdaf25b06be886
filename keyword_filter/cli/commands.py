"""Every command but `score`. Each calls the filter's method of the same name."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from keyword_filter import analysis, output
from keyword_filter.cli.options import (
    TABLE_ROWS,
    FileOptions,
    FilterOptions,
    Inputs,
    OutputOptions,
    Texts,
    Watch,
    option,
)
from keyword_filter.cli.streams import decoded_argument, notify, progress_bar
from keyword_filter.cli.watch import watch
from keyword_filter.errors import FilterError
from keyword_filter.escaping import for_terminal
from keyword_filter.scoring.matrix_rows import MatrixOrder
from keyword_filter.settings import Label, ListName, require

if TYPE_CHECKING:
    from keyword_filter.analysis.evaluation import Evaluation
    from keyword_filter.cli.opening import OpenedFilter
    from keyword_filter.messages.records import Record
    from keyword_filter.workspace.learning import SampleChange

Likelihoods = Annotated[bool, option("--likelihoods", "Show P(keyword|spam) and P(keyword|ham).")]

_CHANGES_SHOWN = 10


def explain(
    options: FilterOptions,
    out: OutputOptions,
    text: Annotated[str | None, Argument(metavar="TEXT", help="The message itself.")] = None,
    file: Annotated[str | None, option("--file", "Read the message from here.", "FILE")] = None,
    line: Annotated[int | None, option("--line", "Which message of the file.", "N")] = None,
    likelihoods: Likelihoods = False,
) -> None:
    """Show each keyword's share of one message's scores."""
    if (text is None) == (file is None) or (line is not None and file is None):
        raise FilterError("give the message as TEXT, or else as --file FILE [--line N]")
    spam_filter = options.open_to_score(starter=out.is_table)
    records = _read(spam_filter, [file] if file else [], [] if text is None else [text])
    chosen = [record for record in records if line in (None, record.line)]
    if len(chosen) != 1:
        lines = ", ".join([*(str(record.line) for record in records[:5]), "…"][: len(records)])
        problem = f"{file} has {len(chosen):,} messages" + (f" on line {line}" if line else "")
        raise FilterError(problem + (f"; choose one with --line ({lines})" if records else ""))
    result, scorer = spam_filter.explain(chosen[0].message), spam_filter.snapshot.scorer
    out.show(
        lambda screen: output.score_tables.show_explanation(screen, result, scorer, likelihoods),
        lambda: output.export.explanation(result),
    )
    if text == "-" or (text and os.path.isfile(text)):
        notify(f"That explains the text itself. To read the message from it, give --file {text}")


def matrix(
    options: FilterOptions,
    out: OutputOptions,
    sort: Annotated[MatrixOrder, Option(help="Numbers sort from high to low.")] = "line",
    likelihoods: Likelihoods = False,
) -> None:
    """Show the keyword-by-class counts, with rates and both weights."""
    spam_filter = options.open_to_score(starter=out.is_table)
    rows, model = spam_filter.matrix(sort), spam_filter.snapshot.scorer.model
    assert model
    out.show(
        lambda screen: output.score_tables.show_matrix(screen, rows, model, likelihoods),
        lambda: (rows[0]._fields, rows),
    )


def evaluate(
    options: FilterOptions,
    out: OutputOptions,
    test_spam: Annotated[str | None, option("--test-spam", "Spam to test on.", "FILE")] = None,
    test_ham: Annotated[str | None, option("--test-ham", "Ham to test on.", "FILE")] = None,
    folds: Annotated[int | None, option("--folds", "Folds, with no test set [5].", "N")] = None,
    only: Annotated[Literal["disagree", "mistakes"] | None, option("--only", "List these.")] = None,
    mistakes: Annotated[bool, option("--mistakes", "The figures, and then the mistakes.")] = False,
    rate: Annotated[str | None, option("--false-alarms", "Find a threshold.", "RATE")] = None,
    save: Annotated[bool, option("--save", "Store that threshold.")] = False,
    watching: Watch = False,
) -> None:
    """Measure both methods on messages that they have not seen."""
    test_files = [path for path in (test_spam, test_ham) if path]
    require(folds is None or not test_files, "--folds", folds, "left out with a test set")
    if len(list(filter(None, [only, mistakes, rate, watching]))) > 1:
        raise FilterError("give just one of --only, --mistakes, --false-alarms and --watch")
    require(bool(rate) or not save, "--save", "alone", "given with --false-alarms")
    require(out.is_table or not watching, "--format", out.format, "table with --watch")
    spam_filter = options.open(starter=out.is_table and not save)
    spam_filter.snapshot.workspace.require_files("spam", "ham")

    def compute() -> "Evaluation":
        if test_files:
            return spam_filter.evaluate_files(test_spam, test_ham)
        with progress_bar() as progress:
            return spam_filter.evaluate(folds=5 if folds is None else folds, progress=progress)

    if watching:
        draw = output.analysis_tables.show_evaluation_change
        watch(spam_filter, test_files, compute, draw, out.limit or TABLE_ROWS)
    result = compute()
    if rate:
        threshold = _show_threshold(out, result, rate)
        if save:
            spam_filter.save_threshold(threshold)
        notify("Saved in keyword-filter.toml." if save else "Not saved; --save stores it.")
    elif not only and (out.is_table or not mistakes):
        out.show(
            lambda screen: output.analysis_tables.show_evaluation(screen, result),
            lambda: output.export.metrics("method", result.methods),
        )
    if only or mistakes:
        rows = result.disagreements if only == "disagree" else result.mistakes
        out.show(
            lambda screen: output.analysis_tables.show_held_out(screen, rows, result.unsure_range),
            lambda: (analysis.evaluation.HeldOutMessage._fields, rows),
        )
    notify(*result.caveats)


def audit(options: FilterOptions, out: OutputOptions) -> None:
    """Find the keywords and rules that the filter would be better without."""
    spam_filter, list_all = options.open(starter=out.is_table), out.limit is not None
    spam_filter.snapshot.workspace.require_files_to_score()
    with progress_bar() as progress:
        findings = spam_filter.audit(progress=progress)
    out.show(
        lambda screen: output.analysis_tables.show_findings(screen, findings, list_all),
        lambda: (analysis.audit.Finding._fields, findings),
    )


def suggest(
    options: FilterOptions,
    out: OutputOptions,
    count: Annotated[int | None, option("--count", "How many at most [20].", "N")] = None,
    write: Annotated[bool, option("--write", "Append them to the list, if they help.")] = False,
    replace: Annotated[bool, option("--replace", "Choose the suggested lines afresh.")] = False,
) -> None:
    """Find the keywords that would help the list most."""
    spam_filter = options.open(starter=out.is_table and not write)
    with progress_bar() as progress:
        edit = spam_filter.suggest(count, write, replace, progress=progress)
    out.show(
        lambda screen: output.analysis_tables.show_suggestions(screen, edit),
        lambda: output.export.edit(edit),
    )
    if edit.written:
        notify(f"Saved {spam_filter.snapshot.workspace.files['keywords'].path}.")
    elif edit.keywords and edit.held_out and (write or (edit.held_out.gain <= 0 and not replace)):
        notify("Nothing was written: held out, they did not help. Add samples, or change --count.")
    elif edit.keywords:
        notify("Nothing was written; --write puts them in the list.")


def list_command(verb: Literal["add", "remove"]) -> Callable[..., None]:
    def command(
        options: FilterOptions,
        out: OutputOptions,
        given: Annotated[list[str], Argument(metavar="KEYWORD", help="As written in the list.")],
        name: Annotated[ListName, Option("--list", help="Which list.")] = "keywords",
        dry_run: Annotated[bool, option("--dry-run", "Show the effect and write nothing.")] = False,
    ) -> None:
        spam_filter = options.open(starter=out.is_table and dry_run)
        change, texts = getattr(spam_filter, verb), map(decoded_argument, given)
        with progress_bar() as progress:
            edit = change(*texts, list=name, dry_run=dry_run, progress=progress)
        if other := {"block": "ham", "allow": "spam"}.get(name):
            out.show(
                lambda screen: output.analysis_tables.show_rule_edit(screen, edit, other),
                lambda: output.export.rule_edit(edit, other),
                _CHANGES_SHOWN,
            )
        else:
            out.show(
                lambda screen: output.analysis_tables.show_edit(screen, edit),
                lambda: output.export.edit(edit),
                _CHANGES_SHOWN,
            )
        path, why = spam_filter.snapshot.workspace.files[name].path, "Dry run: " if dry_run else ""
        notify(f"Saved {path}." if edit.written else f"{why}{path} is unchanged.")

    return _named(command, verb, f"{verb.title()} keywords or rules, and show the effect.")


def sample_command(verb: Label | Literal["forget"]) -> Callable[..., None]:
    def command(
        options: FilterOptions, out: OutputOptions, files: Inputs = None, texts: Texts = None
    ) -> None:
        if not files and not texts:
            raise FilterError("no messages given; name a file, or give --text, or - for stdin")
        spam_filter = options.open(starter=False)
        records = _read(spam_filter, files or [], texts or [], as_samples=True)
        if verb == "forget":
            spam_filter.snapshot.workspace.require_files("spam", "ham")
            _show_changes(out, spam_filter.forget([record.message for record in records]))
        else:
            _learn(spam_filter, out, [(verb, record.message) for record in records])

    if verb == "forget":
        return _named(command, verb, "Remove messages from the samples.")
    return _named(command, verb, f"Add messages as {verb}, or move them from the other class.")


def labelled(
    options: FilterOptions,
    out: OutputOptions,
    files: Annotated[list[str], Argument(metavar="FILE", help="CSV, TSV or JSON.")],
) -> None:
    """Add the messages of a table, each by its label."""
    spam_filter = options.open(starter=False)
    records = _read(spam_filter, files, [], labels="required")
    _learn(spam_filter, out, [(record.label, record.message) for record in records])


def init(
    directory: Annotated[Path, Argument(metavar="DIR", help="Where to write.")] = Path(),
    empty: Annotated[bool, option("--empty", "Write empty files.")] = False,
) -> None:
    """Write the starter set to work on. Overwrites nothing."""
    from keyword_filter.workspace.folder import write_starter_set

    for path, is_new in write_starter_set(directory, empty).items():
        print(for_terminal(f"Wrote {path}" if is_new else f"Kept  {path}, which was there already"))


def r_script(
    options: FileOptions,
    message: Annotated[Path | None, Argument(metavar="FILE", help="For message.txt.")] = None,
) -> None:
    """Print what the R script prints, faults and all."""
    from keyword_filter.scoring.r_script import InputFile, run_r_script
    from keyword_filter.workspace.files import FilterFile

    workspace = options.finder(starter=True)()
    workspace.require_files(*(names := ("spam", "ham", "keywords")))
    path = message or workspace.message_file()
    messages = FilterFile(path, workspace.reading.encoding, encoding_option="--encoding")
    sources = [*(workspace.files[name] for name in names), messages]
    number = run_r_script(*(InputFile(source.name, source.lines()) for source in sources))
    notify("The R script calls this the percentage of being spam. It is no probability.")
    print(f"{number:.15g}")


def _named(command: Callable[..., None], name: str, description: str) -> Callable[..., None]:
    command.__name__, command.__doc__ = name, description
    return command


def _show_threshold(out: OutputOptions, result: "Evaluation", text: str) -> float:
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise FilterError(f"--false-alarms must be like 0.1% or 0.001, not {text}") from None
    threshold = result.threshold_for(rate)
    out.show(
        lambda screen: output.analysis_tables.show_threshold(screen, result, threshold, rate),
        lambda: output.export.metrics("threshold", {threshold: result.at_threshold(threshold)}),
    )
    return threshold


def _read(
    spam_filter: "OpenedFilter", files: list[str], texts: list[str], **how: Any
) -> "list[Record]":
    from keyword_filter.messages.read_options import ReadOptions
    from keyword_filter.messages.reader import read_records

    options = ReadOptions(spam_filter.snapshot.workspace.reading, **how)
    return read_records(files, options, list(map(decoded_argument, texts)))


def _learn(
    spam_filter: "OpenedFilter", out: OutputOptions, given: list[tuple[Label | None, str]]
) -> None:
    pairs = [(label, message) for label, message in given if label and message]
    _show_changes(out, spam_filter.learn_labelled(pairs))
    if skipped := len(given) - len(pairs):
        notify(f"{skipped:,} left out, for having no text or a verdict still unsure.")
    with suppress(FilterError):  # There may be no model yet.
        is_spam = {message: label == "spam" for label, message in pairs}
        says_spam = spam_filter.score_many(is_spam.keys()).where("spam")
        if wrong := (says_spam != list(is_spam.values())).sum():
            notify(f"Still given the wrong verdict: {wrong:,} of {len(is_spam):,}.")
            notify("A rule would settle that at once: `keywords add --list block|allow ENTRY`.")


def _show_changes(out: OutputOptions, changes: "Sequence[SampleChange]") -> None:
    out.show(
        lambda screen: output.analysis_tables.show_sample_changes(screen, changes),
        lambda: (["outcome", "label", "message"], changes),
    )
