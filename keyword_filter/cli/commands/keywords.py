"""The `keywords` commands: `add`, `remove`, `audit` and `suggest`."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated

import typer

from keyword_filter.analysis.audit.findings import Finding
from keyword_filter.analysis.edit_effects.keyword_report import KeywordReport
from keyword_filter.analysis.edit_effects.proposals import Action, Edit
from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.open_filter import open_filter
from keyword_filter.cli.options.parameters import Format, Limit, decode_arguments, option
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import Output, print_notices
from keyword_filter.errors import FilterError
from keyword_filter.notices import notice
from keyword_filter.output.exports.other_commands import (
    export_keyword_edit,
    export_rule_edit,
    export_tuples,
)
from keyword_filter.output.progress_bar import ProgressBar
from keyword_filter.output.tables.audit import show_findings
from keyword_filter.output.tables.edits import show_keyword_edit, show_rule_edit, show_suggestions
from keyword_filter.settings import OTHER_LABEL, ListName
from keyword_filter.workspace.finding.workspace import RULE_LABELS, find_workspace

_USUAL_CHANGES_SHOWN = 10
_USUAL_SUGGESTIONS_SHOWN = 20

Entries = Annotated[
    list[str],
    typer.Argument(metavar="KEYWORD", help="Keywords or rules, written as they are in the list."),
]
WhichList = Annotated[ListName, typer.Option("--list", help="The list to edit.")]
DryRun = Annotated[bool, option("--dry-run", "Show the effect and write nothing.")]
Count = Annotated[
    int | None,
    option("--count", "Suggest at most this many. Default: all that help, up to 500.", "N"),
]
Write = Annotated[bool, option("--write", "Save the suggestions to the list, if they help.")]
Replace = Annotated[bool, option("--replace", "Choose afresh, in place of earlier suggestions.")]


def add(
    options: SharedOptions,
    entries: Entries,
    list_name: WhichList = "keywords",
    dry_run: DryRun = False,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Add keywords or rules, and show the effect."""
    _edit_list("add", options, entries, list_name, dry_run, Output(format, limit))


def remove(
    options: SharedOptions,
    entries: Entries,
    list_name: WhichList = "keywords",
    dry_run: DryRun = False,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Remove keywords or rules, and show the effect."""
    _edit_list("remove", options, entries, list_name, dry_run, Output(format, limit))


def audit(options: SharedOptions, format: Format = "table", limit: Limit = None) -> None:
    """Find keywords and rules that do harm, or nothing."""
    output = Output(format, limit)
    spam_filter = open_filter(options, may_use_starter=output.is_table)
    spam_filter.workspace.require_files_to_score()
    with ProgressBar() as bar:
        findings = spam_filter.audit(progress=bar.update)
    if output.is_table:
        keyword_source = spam_filter.workspace.files["keywords"].name
        show_findings(output.terminal(), findings, keyword_source, list_minor=limit is not None)
    else:
        output.write(export_tuples(Finding._fields, findings))
    print_notices(*spam_filter.advice())


def suggest(
    options: SharedOptions,
    count: Count = None,
    write: Write = False,
    replace: Replace = False,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Find the keywords that would help the list most."""
    output = Output(format, limit)
    spam_filter = open_filter(options, may_use_starter=output.is_table and not write)
    with ProgressBar() as bar:
        edit = spam_filter.suggest(count, write, replace, progress=bar.update)
    if output.is_table:
        show_suggestions(output.terminal(_USUAL_SUGGESTIONS_SHOWN), edit)
    else:
        output.write(export_keyword_edit(edit))
    _print_suggest_notices(spam_filter, edit, output)


def _print_suggest_notices(spam_filter: KeywordFilter, edit: Edit, output: Output) -> None:
    if edit.written:
        print_notices(f"Saved {spam_filter.workspace.files['keywords'].path}.")
    elif not edit.why_not_written:
        print_notices("Nothing was written; --write puts them in the list.")
    elif edit.keywords or not output.is_table:  # With no keywords, the table has said why.
        print_notices(notice("Nothing was written. {why}", why=edit.why_not_written))


def _edit_list(
    action: Action,
    options: SharedOptions,
    entries: Sequence[str],
    list_name: ListName,
    dry_run: bool,
    output: Output,
) -> None:
    if list_name == "keywords" and not dry_run:
        _refuse_to_hide_starter_set(options)
    spam_filter = open_filter(options, may_use_starter=output.is_table and dry_run)
    method = spam_filter.add if action == "add" else spam_filter.remove
    texts = decode_arguments(entries)
    with ProgressBar() as bar:
        edit = method(*texts, list=list_name, dry_run=dry_run, progress=bar.update)
    _print_edit(edit, list_name, output)

    path = spam_filter.workspace.files[list_name].path
    if edit.written:
        print_notices(f"Saved {path}.")
    elif dry_run:
        print_notices(f"Dry run: {path} is unchanged.")
    else:
        print_notices(f"{path} is unchanged.")
    for report in edit.keywords:
        print_notices(*report.hints)
        if action == "remove":
            _say_what_remains(spam_filter, report, list_name)
    if list_name == "keywords":
        print_notices(*spam_filter.advice())


def _say_what_remains(
    spam_filter: KeywordFilter, report: KeywordReport, list_name: ListName
) -> None:
    """The entry that was meant may be spelled otherwise, or stand in another list too."""
    if report.outcome == "not listed" and list_name == "keywords":
        for near_miss in get_close_matches(report.keyword, spam_filter.keywords, n=1, cutoff=0.8):
            print_notices(f"The list has no `{report.keyword}`, but it has `{near_miss}`.")
    for place in report.elsewhere:
        print_notices(f"{report.keyword} still applies from {place}; delete it there.")


def _refuse_to_hide_starter_set(options: SharedOptions) -> None:
    """Beside a new list the starter set would no longer stand in, and `score` would fail."""
    workspace = find_workspace(options.directory, options.given, may_use_starter=True)
    if workspace.files["keywords"].is_starter:
        raise FilterError(
            "this folder has no filter to edit yet; first run `keyword-filter init` for a copy of "
            "the starter set, or `keyword-filter init --empty` to start your own"
        )


def _print_edit(edit: Edit, list_name: ListName, output: Output) -> None:
    if list_name == "keywords":
        if output.is_table:
            show_keyword_edit(output.terminal(_USUAL_CHANGES_SHOWN), edit)
        else:
            output.write(export_keyword_edit(edit))
        return
    wrong_label = OTHER_LABEL[RULE_LABELS[list_name]]
    if output.is_table:
        show_rule_edit(output.terminal(_USUAL_CHANGES_SHOWN), edit, wrong_label)
    else:
        output.write(export_rule_edit(edit, wrong_label))
