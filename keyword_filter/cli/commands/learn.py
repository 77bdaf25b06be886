"""The commands that edit the samples: `learn spam`, `learn ham`, `learn labelled` and `forget`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.open_filter import open_filter
from keyword_filter.cli.options.parameters import (
    Format,
    Inputs,
    Limit,
    Texts,
    decode_arguments,
    expand_wildcards,
)
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import Output, print_notices
from keyword_filter.errors import FilterError
from keyword_filter.messages.reader import read_records
from keyword_filter.messages.records import Record
from keyword_filter.notices import GET_KEYWORDS, REFRESH, Notice, notice
from keyword_filter.output.exports.other_commands import export_tuples
from keyword_filter.output.tables.edits import show_sample_changes
from keyword_filter.rules.rule_set import NO_RULE
from keyword_filter.settings import LABELS, OTHER_LABEL, Label
from keyword_filter.workspace.editing.learning import SampleChange
from keyword_filter.workspace.finding.workspace import Workspace

_MANY_MOVES = 5

Tables = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE",
        help="Tables or JSON files, with a label for each message.",
        callback=expand_wildcards,
    ),
]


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
    spam_filter = open_filter(options, may_use_starter=False)
    records = read_records(files, replace(spam_filter.workspace.read_options, labels="required"))
    _learn(spam_filter, records, Output(format, limit))


def forget(
    options: SharedOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Remove messages from the samples."""
    spam_filter = open_filter(options, may_use_starter=False)
    records = _read_messages(spam_filter, files, texts)
    spam_filter.workspace.require_files("spam", "ham")
    changes = spam_filter.forget([record.message for record in records])
    _print_changes(changes, Output(format, limit))
    if any(change.outcome == "removed" for change in changes):
        with suppress(FilterError):  # The samples are saved, whatever is wrong with the list.
            _name_leftovers(spam_filter)


def _name_leftovers(spam_filter: KeywordFilter) -> None:
    if orphans := spam_filter.orphaned_suggestions():
        list_name = spam_filter.workspace.files["keywords"].name
        names = ", ".join(f"`{keyword}`" for keyword in orphans)
        print_notices(
            f"These suggested keywords are now in no sample, and may be pieces of what you "
            f"forgot: {names}. To be rid of them, delete their lines in {list_name}."
        )


def _learn_as(
    label: Label, options: SharedOptions, files: Inputs, texts: Texts, output: Output
) -> None:
    spam_filter = open_filter(options, may_use_starter=False)
    records = _read_messages(spam_filter, files, texts)
    _refuse_labelled_tables(records, label)
    relabelled = [record._replace(label=label) for record in records]
    _learn(spam_filter, relabelled, output)


def _refuse_labelled_tables(records: Sequence[Record], label: Label) -> None:
    """Of a table with both labels, all the samples of the other class would be moved."""
    with_spam = {record.source for record in records if record.label == "spam"}
    with_ham = {record.source for record in records if record.label == "ham"}
    if with_both := with_spam & with_ham:
        raise FilterError(
            f"{min(with_both)} is labelled both spam and ham, so not all of it is {label}; "
            "use `learn labelled` to learn each row by its label"
        )


def _read_messages(spam_filter: KeywordFilter, files: Inputs, texts: Texts) -> list[Record]:
    if not files and not texts:
        raise FilterError("no messages given; name a file, or give --text, or - for stdin")
    read_options = replace(
        spam_filter.workspace.read_options, labels="if readable", as_samples=True
    )
    return read_records(files or [], read_options, decode_arguments(texts))


def _learn(spam_filter: KeywordFilter, records: Sequence[Record], output: Output) -> None:
    pairs = [
        (record.label, record.message) for record in records if record.label and record.message
    ]
    changes = spam_filter.learn_labelled(pairs)
    _print_changes(changes, output)
    _warn_of_large_moves(changes, spam_filter.workspace)
    if left_out := len(records) - len(pairs):
        print_notices(
            f"{left_out:,} left out, as the text or the label is empty, or `verdict` says unsure."
        )
    # The samples are saved by now, so a fault in the lists must not look like a failure to learn.
    with suppress(FilterError):
        print_notices(*_advice_after_learning(spam_filter, pairs))


def _warn_of_large_moves(changes: Sequence[SampleChange], workspace: Workspace) -> None:
    """A few moves are corrections. Many may be a file that was learned as the wrong class."""
    moves = Counter(change.label for change in changes if change.outcome == "moved")
    for label in LABELS:
        if moves[label] >= _MANY_MOVES:
            new_file = workspace.files[label].name
            old_file = workspace.files[OTHER_LABEL[label]].name
            print_notices(
                f"Warning: {moves[label]:,} samples were {OTHER_LABEL[label]}, and are now "
                f"{label}. To undo that, cut the last {moves[label]:,} lines of {new_file}, "
                f"and paste them at the top of {old_file}."
            )


def _advice_after_learning(
    spam_filter: KeywordFilter, pairs: Sequence[tuple[Label, str]]
) -> Sequence[Notice | str]:
    if not all(spam_filter.sample_counts):
        return []
    if spam_filter.why_no_model:
        return [notice("Next, {step}.", step=GET_KEYWORDS)]

    advice = spam_filter.advice()
    is_spam = {message: label == "spam" for label, message in pairs}
    scores = spam_filter.score_many(is_spam.keys())
    is_wrong = scores.where("spam") != list(is_spam.values())
    if not is_wrong.any():
        return advice

    # New samples only shift the weights of the keywords that are there, which surprises users.
    remedies: list[Notice | str] = []
    is_by_rule = scores.deciding_rules != NO_RULE
    if (is_wrong & is_by_rule).any():
        remedies.append("A rule decides against the label; `keywords audit` names it.")
    if (is_wrong & ~is_by_rule).any() and not advice and not spam_filter.settings.all_words:
        remedies.append(notice("New keywords may mend that: {refresh}.", refresh=REFRESH))
    summary = f"Still given the wrong verdict: {is_wrong.sum():,} of {len(is_spam):,}."
    return [summary, *remedies, *advice]


def _print_changes(changes: Sequence[SampleChange], output: Output) -> None:
    if output.is_table:
        show_sample_changes(output.terminal(), changes)
    else:
        output.write(export_tuples(SampleChange._fields, changes))
