"""Keeps a filter's snapshot current, through its own edits and those of other programs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from keyword_filter.errors import FilterError
from keyword_filter.notices import Notice
from keyword_filter.workspace.finding.workspace import Stamp, Workspace
from keyword_filter.workspace.loading.cache import Cache
from keyword_filter.workspace.loading.half_saved import HalfSavedFiles
from keyword_filter.workspace.loading.snapshot import Snapshot

# Processes take turns by lock files, and threads by this. A store cannot have a lock of its own,
# because a filter has to be picklable.
_THREAD_LOCK = threading.RLock()


class Store:
    """Holds the present `snapshot`. `find_workspace` is called anew for each one.

    `problems` say why the files are not in use as they are now. It is empty if they are.
    """

    def __init__(self, find_workspace: Callable[[], Workspace]) -> None:
        self._find_workspace = find_workspace
        workspace = find_workspace()
        self._cache = Cache(on_disk=workspace.folder is not None)
        self.problems: tuple[Notice, ...] = ()
        # This is the stamp of the files as they were last read, well or badly.
        self._last_stamp: Stamp | None = None
        self._adopt(Snapshot(workspace, self._cache))

    @contextmanager
    def editing(self, *roles: str) -> Iterator[Workspace]:
        """For an edit of the files with these roles. A new snapshot is taken after it.

        If someone else has spoiled a file meanwhile, the last good snapshot stays. `reload` then
        reports the problem, and takes up the edit once that is mended.
        """
        with _THREAD_LOCK:
            yield self.snapshot.workspace
            # This edit may have emptied its own files, and means it.
            self._half_saved.forget(self.snapshot.workspace.files[role].path for role in roles)
            if self._half_saved.may_exist():
                return
            with suppress(FilterError):
                snapshot = Snapshot(self._find_workspace(), self._cache)
                if snapshot.has_sound_lists() or not self.snapshot.has_sound_lists():
                    self._adopt(snapshot)

    def reload(self) -> bool:
        """Take up any change to the files, and say whether there was one.

        A bad edit raises FilterError, once, and the last good snapshot stays.
        """
        with _THREAD_LOCK:
            if self._half_saved.may_exist():
                return False
            try:
                workspace = self._find_workspace()
            except FilterError as error:
                is_reported = error.problems == self.problems
                self._last_stamp = None
                self.problems = error.problems
                if is_reported:
                    return False
                raise
            stamp = workspace.stamp()
            return stamp != self._last_stamp and self._take_up(workspace, stamp)

    def _take_up(self, workspace: Workspace, stamp: Stamp) -> bool:
        try:
            snapshot = Snapshot(workspace, self._cache)
            # Saving may have begun since the last look, and then the files were read half saved.
            if self._half_saved.may_exist() or workspace.stamp() != stamp:
                return False
            if not snapshot.scorer.model and self.snapshot.model:
                raise FilterError(snapshot.why_no_model())
        except FilterError as error:
            self._last_stamp = stamp
            self.problems = error.problems
            raise
        self._adopt(snapshot)
        return True

    def _adopt(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._half_saved = HalfSavedFiles(snapshot.workspace.paths())
        self._last_stamp = snapshot.stamp
        self.problems = ()
