"""Opens the filter that a command's options name."""

from keyword_filter.filter import KeywordFilter
from keyword_filter.workspace.snapshot import Snapshot
from keyword_filter.workspace.store import Store


class OpenedFilter(KeywordFilter):
    """A filter as the commands hold it. They also need its snapshot, to show what is in it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def snapshot(self) -> Snapshot:
        return self._store.snapshot
