"""Every command but `score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from keyword_filter.cli.options import (
    FileOptions,
    FilterOptions,
    Format,
    InputOptions,
    Inputs,
    Limit,
    Texts,
    announce_starter_set,
    option,
    table_rows,
)
from keyword_filter.cli.streams import decoded_argument, notify, progress_bar, write_records
from keyword_filter.errors import FilterError
from keyword_filter.escaping import visible
from keyword_filter.settings import (
    DEFAULT_FOLDS,
    DEFAULT_SUGGESTIONS,
    MatrixOrder,
    OutputFormat,
    Reading,
)


def explain(
    setup: FilterOptions,
    text: Annotated[str, Argument(metavar="TEXT", help="The message.")],
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Show each keyword's share of one message's scores."""
    from keyword_filter.output import export, score_tables, terminal

    spam_filter = setup.filter()
    explanation = spam_filter.explain(decoded_argument(text))
    if output == "table":
        model = spam_filter.scorer.model
        score_tables.show_explanation(terminal.Terminal(), explanation, model, table_rows(limit))
    else:
        write_records(output, export.explanation(explanation))


def matrix(
    setup: FilterOptions,
    sort: Annotated[MatrixOrder, Option(help="Numbers sort from high to low.")] = "line",
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Show the keyword-by-class counts, with rates and both weights."""
    from keyword_filter.output import export, score_tables, terminal

    spam_filter = setup.filter()
    rows = spam_filter.matrix(sort)
    if output == "table":
        score_tables.show_matrix(
            terminal.Terminal(), rows, spam_filter.scorer.model, table_rows(limit)
        )
    else:
        write_records(output, export.matrix(rows[:limit]))


def evaluate(
    setup: FilterOptions,
    test_spam: Annotated[Path | None, option("--test-spam", "FILE", "Spam to test on.")] = None,
    test_ham: Annotated[Path | None, option("--test-ham", "FILE", "Ham to test on.")] = None,
    folds: Annotated[int, Option(metavar="N", help="Folds, with no test set.")] = DEFAULT_FOLDS,
    mistakes: Annotated[bool, Option("--mistakes", help="List the mistaken messages.")] = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Measure both methods on messages that they have not seen."""
    from keyword_filter.output import analysis_tables, export, terminal

    spam_filter = setup.filter()
    if test_spam or test_ham:
        result = spam_filter.evaluate_files(test_spam, test_ham, setup.reading)
    else:
        with progress_bar() as progress:
            result = spam_filter.evaluate(folds=folds, progress=progress)
    if output == "table":
        analysis_tables.show_evaluation(terminal.Terminal(), result)
        if mistakes:
            analysis_tables.show_mistakes(terminal.Terminal(), result, table_rows(limit))
    elif mistakes:
        write_records(output, export.mistakes(result.mistakes[:limit]))
    else:
        write_records(output, export.evaluation(result))
    notify(*analysis_tables.caveats(result))


def audit(setup: FilterOptions, output: Format = "table", limit: Limit = None) -> None:
    """Find unused, duplicated, redundant, malformed and harmful keywords."""
    from keyword_filter.output import analysis_tables, export, terminal

    with progress_bar() as progress:
        findings = setup.filter().audit(progress)
    if output == "table":
        analysis_tables.show_findings(terminal.Terminal(), findings, table_rows(limit))
    else:
        write_records(output, export.findings(findings[:limit]))


def r_script(
    files: FileOptions,
    message: Annotated[Path | None, Argument(metavar="FILE", help="For message.txt.")] = None,
) -> None:
    """Print what the R script prints, faults and all."""
    from keyword_filter.scoring.r_script import r_script
    from keyword_filter.workspace.finding import HAM_FILE, KEYWORDS_FILE, SPAM_FILE, Source

    reading = Reading(files.encoding)
    workspace = files.find(reading)
    workspace.require(SPAM_FILE, HAM_FILE, KEYWORDS_FILE)
    announce_starter_set(workspace)
    messages = Source(message, reading) if message else Source(workspace.messages())
    sources = workspace.spam, workspace.ham, workspace.keywords, messages
    number = r_script(*((str(source.path), source.lines()) for source in sources))
    notify("The R script calls this the percentage of being spam. It is no probability.")
    print(f"{number:.15g}")


if TYPE_CHECKING:
    from keyword_filter.workspace.store import SampleChange

Keywords = Annotated[list[str], Argument(metavar="KEYWORD", help="As written in the list.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show the effect and write nothing.")]

_CHANGES_SHOWN = 10


def add(
    setup: FilterOptions,
    given: Keywords,
    dry_run: DryRun = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Add keywords, and show the effect on held-out errors."""
    _edit_list(setup, "add", given, dry_run, output, limit)


def remove(
    setup: FilterOptions,
    given: Keywords,
    dry_run: DryRun = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Remove keywords, and show the effect on held-out errors."""
    _edit_list(setup, "remove", given, dry_run, output, limit)


def suggest(
    setup: FilterOptions,
    count: Annotated[int, Option(metavar="N", help="How many at most.")] = DEFAULT_SUGGESTIONS,
    write: Annotated[bool, Option("--write", help="Append them to the list.")] = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Find the keywords that would help the list most."""
    from keyword_filter.output import analysis_tables, export, terminal

    spam_filter = setup.filter(missing_ok=True)
    with progress_bar() as progress:
        edit = spam_filter.suggest(count, write, progress)
    if output == "table":
        analysis_tables.show_suggestions(terminal.Terminal(), edit, table_rows(limit))
    else:
        write_records(output, export.edit(edit._replace(keywords=edit.keywords[:limit])))
    if edit.keywords and edit.held_out and edit.held_out.gain <= 0:
        notify("Held out, such keywords did not lower the errors: add samples, or raise --count.")
    if edit.written:
        path = spam_filter.workspace.keywords.path
        notify(f"Added {terminal.counted(len(edit.keywords), 'keyword')} to {path}.")
    elif edit.keywords:
        notify("Nothing was written; --write appends them to the list.")


def spam(
    data: InputOptions, files: Inputs = None, texts: Texts = None, output: Format = "table"
) -> None:
    """Add messages as spam. One that was ham is moved."""
    messages = _messages(data, files, texts)
    _report_samples(data.open(missing_ok=True).learn("spam", messages), output)


def ham(
    data: InputOptions, files: Inputs = None, texts: Texts = None, output: Format = "table"
) -> None:
    """Add messages as ham. One that was spam is moved."""
    messages = _messages(data, files, texts)
    _report_samples(data.open(missing_ok=True).learn("ham", messages), output)


def labelled(
    data: InputOptions,
    files: Annotated[list[str], Argument(metavar="FILE", help="CSV, TSV or JSON Lines.")],
    output: Format = "table",
) -> None:
    """Add the messages of a table, each by its label."""
    from keyword_filter.messages.reading import Reader

    records = Reader(data.reading, "required").records(files)
    pairs = [(record.label, record.message) for record in records if record.label]
    _report_samples(data.open(missing_ok=True).learn_labelled(pairs), output)


def forget(
    data: InputOptions, files: Inputs = None, texts: Texts = None, output: Format = "table"
) -> None:
    """Remove messages from the samples."""
    messages = _messages(data, files, texts)
    _report_samples(data.open(missing_ok=True).forget(messages), output)


def init(
    directory: Annotated[Path, Argument(metavar="DIR", help="Where to write.")] = Path(),
    empty: Annotated[bool, Option("--empty", help="Write empty files.")] = False,
) -> None:
    """Write the starter set to work on. Overwrites nothing."""
    from keyword_filter.workspace import finding

    for path, is_new in finding.init(directory, empty).items():
        print(visible(f"Wrote {path}" if is_new else f"Kept  {path}, which was there already"))


def _messages(data: InputOptions, files: list[str] | None, texts: list[str] | None) -> list[str]:
    from keyword_filter.messages.reading import Reader

    if not files and not texts:
        raise FilterError("no messages given; name a file, or give --text, or - for stdin")
    records = Reader(data.reading).records(files or [])
    return [*map(decoded_argument, texts or []), *(record.message for record in records)]


def _edit_list(
    setup: FilterOptions,
    verb: Literal["add", "remove"],
    given: list[str],
    dry_run: bool,
    output: OutputFormat,
    limit: int | None,
) -> None:
    from keyword_filter.output import analysis_tables, export, terminal

    spam_filter = setup.filter(missing_ok=True)
    change = spam_filter.add if verb == "add" else spam_filter.remove
    with progress_bar() as progress:
        edit = change(*map(decoded_argument, given), dry_run=dry_run, progress=progress)
    if output == "table":
        analysis_tables.show_edit(terminal.Terminal(), edit, table_rows(limit, _CHANGES_SHOWN))
    else:
        write_records(output, export.edit(edit))
    path = spam_filter.workspace.keywords.path
    notify(f"Saved {path}." if edit.written else "Dry run: " * dry_run + f"{path} is unchanged.")


def _report_samples(changes: "list[SampleChange]", output: OutputFormat) -> None:
    from keyword_filter.output import analysis_tables, export, terminal

    if output == "table":
        analysis_tables.show_sample_changes(terminal.Terminal(), changes)
    else:
        write_records(output, export.sample_changes(changes))
