"""Commands that write to the keyword list or the samples."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from keyword_filter.cli.options import Data, Format, Inputs, Limit, Setup, Texts, table_rows
from keyword_filter.cli.streams import notify, typed, write_records
from keyword_filter.errors import FilterError
from keyword_filter.output.inert import visible
from keyword_filter.output.progress import progress_bar
from keyword_filter.settings import DEFAULT_SUGGESTIONS, OutputFormat

if TYPE_CHECKING:
    from keyword_filter.files.learning import SampleChange

Keywords = Annotated[list[str], Argument(metavar="KEYWORD", help="As written in the list.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show the effect and write nothing.")]

_CHANGES_SHOWN = 10


def add(
    setup: Setup,
    given: Keywords,
    dry_run: DryRun = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Add keywords, and show the effect on held-out errors."""
    _edit_list(setup, "add", given, dry_run, output, limit)


def remove(
    setup: Setup,
    given: Keywords,
    dry_run: DryRun = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Remove keywords, and show the effect on held-out errors."""
    _edit_list(setup, "remove", given, dry_run, output, limit)


def suggest(
    setup: Setup,
    count: Annotated[int, Option(metavar="N", help="How many at most.")] = DEFAULT_SUGGESTIONS,
    write: Annotated[bool, Option("--write", help="Append them to the list.")] = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Find the keywords that would help the list most."""
    from keyword_filter.output import edit_tables, flatten, style

    spam_filter = setup.filter(missing_ok=True)
    with progress_bar() as progress:
        edit = spam_filter.suggest(count, write, progress)
    if output == "table":
        edit_tables.show_suggestions(style.Terminal(), edit, table_rows(limit))
    else:
        write_records(output, flatten.edit(edit._replace(keywords=edit.keywords[:limit])))
    if edit.keywords and edit.held_out and edit.held_out.gain <= 0:
        notify("Held out, such keywords did not lower the errors: add samples, or raise --count.")
    if edit.written:
        path = spam_filter.workspace.keywords.path
        notify(f"Added {style.counted(len(edit.keywords), 'keyword')} to {path}.")
    elif edit.keywords:
        notify("Nothing was written; --write appends them to the list.")


def spam(data: Data, files: Inputs = None, texts: Texts = None, output: Format = "table") -> None:
    """Add messages as spam. One that was ham is moved."""
    messages = _messages(data, files, texts)
    _report_samples(data.open(missing_ok=True).learn("spam", messages), output)


def ham(data: Data, files: Inputs = None, texts: Texts = None, output: Format = "table") -> None:
    """Add messages as ham. One that was spam is moved."""
    messages = _messages(data, files, texts)
    _report_samples(data.open(missing_ok=True).learn("ham", messages), output)


def labelled(
    data: Data,
    files: Annotated[list[str], Argument(metavar="FILE", help="CSV, TSV or JSON Lines.")],
    output: Format = "table",
) -> None:
    """Add the messages of a table, each by its label."""
    from keyword_filter.files.reading import Reader

    records = Reader(data.reading, "required").records(files)
    pairs = [(record.label, record.message) for record in records if record.label]
    _report_samples(data.open(missing_ok=True).learn_labelled(pairs), output)


def forget(data: Data, files: Inputs = None, texts: Texts = None, output: Format = "table") -> None:
    """Remove messages from the samples."""
    messages = _messages(data, files, texts)
    _report_samples(data.open(missing_ok=True).forget(messages), output)


def init(
    directory: Annotated[Path, Argument(metavar="DIR", help="Where to write.")] = Path(),
    empty: Annotated[bool, Option("--empty", help="Write empty files.")] = False,
) -> None:
    """Write the starter set to work on. Overwrites nothing."""
    from keyword_filter.files import workspace

    for path, is_new in workspace.init(directory, empty).items():
        print(visible(f"Wrote {path}" if is_new else f"Kept  {path}, which was there already"))


def _messages(data: Data, files: list[str] | None, texts: list[str] | None) -> list[str]:
    from keyword_filter.files.reading import Reader

    if not files and not texts:
        raise FilterError("no messages given; name a file, or give --text, or - for stdin")
    records = Reader(data.reading).records(files or [])
    return [*map(typed, texts or []), *(record.message for record in records)]


def _edit_list(
    setup: Setup,
    verb: Literal["add", "remove"],
    given: list[str],
    dry_run: bool,
    output: OutputFormat,
    limit: int | None,
) -> None:
    from keyword_filter.output import edit_tables, flatten, style

    spam_filter = setup.filter(missing_ok=True)
    change = spam_filter.add if verb == "add" else spam_filter.remove
    with progress_bar() as progress:
        edit = change(*map(typed, given), dry_run=dry_run, progress=progress)
    if output == "table":
        edit_tables.show_edit(style.Terminal(), edit, table_rows(limit, _CHANGES_SHOWN))
    else:
        write_records(output, flatten.edit(edit))
    path = spam_filter.workspace.keywords.path
    notify(f"Saved {path}." if edit.written else "Dry run: " * dry_run + f"{path} is unchanged.")


def _report_samples(changes: "list[SampleChange]", output: OutputFormat) -> None:
    from keyword_filter.output import edit_tables, flatten, style

    if output == "table":
        edit_tables.show_sample_changes(style.Terminal(), changes)
    else:
        write_records(output, flatten.sample_changes(changes))
