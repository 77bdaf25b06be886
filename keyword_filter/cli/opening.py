"""Opens the filter that a command's options name."""

from collections.abc import Sequence
from functools import partial

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing import print_notices
from keyword_filter.notices import Notice, notice
from keyword_filter.settings import LABELS, Label
from keyword_filter.workspace.editing.learning import SampleChange, learn
from keyword_filter.workspace.editing.privacy import any_is_private
from keyword_filter.workspace.finding.folder import MODEL_ROLES
from keyword_filter.workspace.finding.workspace import Workspace, find_workspace
from keyword_filter.workspace.loading.snapshot import Snapshot
from keyword_filter.workspace.loading.store import Store


class OpenedFilter(KeywordFilter):
    """A filter as the commands hold it: they also see its snapshot and its workspace.

    A file that is missing reads as empty. With `may_use_starter`, the starter set stands in for a
    filter that is not there at all. That suits a table for a person, but no output for a program.
    """

    def __init__(self, options: SharedOptions, may_use_starter: bool) -> None:
        find = partial(find_workspace, options.directory, options.given, may_use_starter)
        self._store = Store(find)
        mention_starter_set(self.workspace)

    @property
    def snapshot(self) -> Snapshot:
        return self._store.snapshot

    @property
    def workspace(self) -> Workspace:
        return self._store.snapshot.workspace

    @property
    def problems(self) -> tuple[Notice, ...]:
        """Why the last edit to the files could not be taken up, until it is mended."""
        return self._store.problems

    def learn_from_files(
        self, pairs: Sequence[tuple[Label, str]], paths: Sequence[str]
    ) -> list[SampleChange]:
        """As `learn_labelled`, but the messages stay as private as the files that held them."""
        with self._store.editing(*LABELS) as workspace:
            return learn(workspace, pairs, any_is_private(paths))


def open_to_score(options: SharedOptions, may_use_starter: bool) -> OpenedFilter:
    """Open a filter that is able to score, and say so if it has only its rules to go by."""
    spam_filter = OpenedFilter(options, may_use_starter)
    workspace = spam_filter.workspace
    workspace.require_files_to_score()
    is_rules_only_by_design = all(workspace.files[role].is_missing for role in MODEL_ROLES)
    if not spam_filter.snapshot.scorer.model and not is_rules_only_by_design:
        print_notices(
            notice("Only the rules apply: {why}.", why=spam_filter.snapshot.why_no_model())
        )
    return spam_filter


def mention_starter_set(workspace: Workspace) -> None:
    """Say so if the starter set stands in for any file."""
    names = [file.path.name for file in workspace.files.values() if file.is_starter]
    if names:
        which = "" if len(names) == len(MODEL_ROLES) else f" for {' and '.join(names)}"
        print_notices(f"Using the starter set{which}; `keyword-filter init` makes a copy to edit.")
