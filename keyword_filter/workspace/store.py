"""Keeps a filter's snapshot current, through its own edits and those of other programs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from keyword_filter.errors import FilterError
from keyword_filter.workspace.cache import Cache
from keyword_filter.workspace.snapshot import Snapshot
from keyword_filter.workspace.workspace import Stamp, Workspace

# Processes take turns by lock files, and threads by this. A store cannot have a lock of its own,
# because a filter has to be picklable.
_THREAD_LOCK = threading.RLock()


class Store:
    """Holds the present `snapshot`. `find_workspace` is called anew for each one."""

    def __init__(self, find_workspace: Callable[[], Workspace]) -> None:
        self._find_workspace = find_workspace
        workspace = find_workspace()
        self._cache = Cache(on_disk=workspace.folder is not None)
        self.snapshot = Snapshot(workspace, self._cache)
        # These two let `reload` report a bad edit only once. The first is the stamp of the files
        # as they were last read, well or badly. The second is why they could not even be found.
        self._last_stamp: Stamp | None = self.snapshot.stamp
        self._last_search_problems: tuple[str, ...] = ()

    @contextmanager
    def editing(self) -> Iterator[Workspace]:
        """For an edit of the files. A new snapshot is taken after it."""
        with _THREAD_LOCK:
            yield self.snapshot.workspace
            self.snapshot = Snapshot(self._find_workspace(), self._cache)
            self._note_reading(self.snapshot.stamp)

    def reload(self) -> bool:
        """Take up any change to the files, and say whether there was one.

        A bad edit raises FilterError, once, and the last good snapshot stays.
        """
        with _THREAD_LOCK:
            try:
                workspace = self._find_workspace()
            except FilterError as error:
                if error.problems == self._last_search_problems:
                    return False
                self._last_search_problems = error.problems
                self._last_stamp = None
                raise

            stamp = workspace.stamp()
            if stamp == self._last_stamp:
                return False
            self._note_reading(stamp)
            self.snapshot = self._usable_snapshot(workspace)
            return True

    def _note_reading(self, stamp: Stamp) -> None:
        self._last_stamp = stamp
        self._last_search_problems = ()

    def _usable_snapshot(self, workspace: Workspace) -> Snapshot:
        """A new snapshot, if it can score. A filter that had a model must still have one."""
        snapshot = Snapshot(workspace, self._cache)
        if not snapshot.scorer.model and self.snapshot.model:
            raise FilterError(snapshot.why_no_model())
        return snapshot
