"""The commands that edit the samples: `learn spam`, `learn ham`, `learn labelled` and `forget`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from keyword_filter.cli.opening import OpenedFilter
from keyword_filter.cli.parameters import Format, Inputs, Limit, Texts, decode_arguments
from keyword_filter.cli.printing import Output
from keyword_filter.cli.shared_options import SharedOptions
from keyword_filter.cli.stderr import print_notices
from keyword_filter.errors import FilterError
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_records
from keyword_filter.messages.records import Record
from keyword_filter.output.edit_tables import show_sample_changes
from keyword_filter.output.exports import export_tuples
from keyword_filter.settings import Label
from keyword_filter.workspace.learning import SampleChange

Tables = Annotated[list[str], typer.Argument(metavar="FILE", help="CSV, TSV or JSON.")]


def spam(
    options: SharedOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Add messages as spam, or move them from the other class."""
    _learn_as("spam", options, files, texts, Output(format, limit))


def ham(
    options: SharedOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Add messages as ham, or move them from the other class."""
    _learn_as("ham", options, files, texts, Output(format, limit))


def labelled(
    options: SharedOptions, files: Tables, format: Format = "table", limit: Limit = None
) -> None:
    """Add the messages of a table, each by its label."""
    spam_filter = OpenedFilter(options, may_use_starter=False)
    records = read_records(files, ReadOptions(spam_filter.workspace.reading, labels="required"))
    _learn(spam_filter, records, Output(format, limit))


def forget(
    options: SharedOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Remove messages from the samples."""
    spam_filter = OpenedFilter(options, may_use_starter=False)
    records = _read_messages(spam_filter, files, texts)
    spam_filter.workspace.require_files("spam", "ham")
    changes = spam_filter.forget([record.message for record in records])
    _print_changes(changes, Output(format, limit))


def _learn_as(
    label: Label, options: SharedOptions, files: Inputs, texts: Texts, output: Output
) -> None:
    spam_filter = OpenedFilter(options, may_use_starter=False)
    records = _read_messages(spam_filter, files, texts)
    _learn(spam_filter, [record._replace(label=label) for record in records], output)


def _read_messages(spam_filter: OpenedFilter, files: Inputs, texts: Texts) -> list[Record]:
    if not files and not texts:
        raise FilterError("no messages given; name a file, or give --text, or - for stdin")
    read_options = ReadOptions(spam_filter.workspace.reading, as_samples=True)
    return read_records(files or [], read_options, decode_arguments(texts))


def _learn(spam_filter: OpenedFilter, records: Sequence[Record], output: Output) -> None:
    pairs = [
        (record.label, record.message) for record in records if record.label and record.message
    ]
    _print_changes(spam_filter.learn_labelled(pairs), output)
    if left_out := len(records) - len(pairs):
        print_notices(f"{left_out:,} left out, for having no text or a verdict still unsure.")
    _mention_wrong_verdicts(spam_filter, pairs)


def _mention_wrong_verdicts(spam_filter: OpenedFilter, pairs: Sequence[tuple[Label, str]]) -> None:
    """A few more samples move the weights only a little, which a user would not expect."""
    is_spam = {message: label == "spam" for label, message in pairs}
    try:
        scores = spam_filter.score_many(is_spam.keys())
    except FilterError:  # There may be no model yet.
        return
    if wrong := int((scores.where("spam") != list(is_spam.values())).sum()):
        print_notices(
            f"Still given the wrong verdict: {wrong:,} of {len(is_spam):,}.",
            "A rule would settle that at once: `keywords add --list block|allow ENTRY`.",
        )


def _print_changes(changes: Sequence[SampleChange], output: Output) -> None:
    if output.is_table:
        show_sample_changes(output.terminal(), changes)
    else:
        output.write(export_tuples(SampleChange._fields, changes))
