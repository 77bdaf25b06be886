"""Opens the filter that a command's options name."""

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import print_notices
from keyword_filter.notices import notice
from keyword_filter.workspace.finding.folder import MODEL_ROLES
from keyword_filter.workspace.finding.workspace import Workspace


def open_filter(options: SharedOptions, may_use_starter: bool) -> KeywordFilter:
    """The starter set suits a table for a person, but no edit and no output for a program."""
    spam_filter = KeywordFilter.open(options.directory, or_starter=may_use_starter, **options.given)
    mention_starter_set(spam_filter.workspace)
    return spam_filter


def open_to_score(options: SharedOptions, may_use_starter: bool) -> KeywordFilter:
    """Open a filter that is able to score, and say so if it has only its rules to go by."""
    spam_filter = open_filter(options, may_use_starter)
    workspace = spam_filter.workspace
    workspace.require_files_to_score()
    is_rules_only_by_design = all(workspace.files[role].is_missing for role in MODEL_ROLES)
    if not spam_filter.scorer.model and not is_rules_only_by_design:
        print_notices(notice("Only the rules apply: {why}.", why=spam_filter.why_no_model))
    return spam_filter


def mention_starter_set(workspace: Workspace) -> None:
    """Say so if the starter set stands in for any file."""
    names = [file.path.name for file in workspace.files.values() if file.is_starter]
    if names:
        which = "" if len(names) == len(MODEL_ROLES) else f" for {' and '.join(names)}"
        print_notices(f"Using the starter set{which}; `keyword-filter init` makes a copy to edit.")
