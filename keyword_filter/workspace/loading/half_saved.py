"""Notices a file that is suddenly empty or gone. An editor may be in the middle of saving it."""

import time
from collections.abc import Iterable
from pathlib import Path

# After this long, the file is taken to be really empty or gone.
_PATIENCE_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 10.0


class HalfSavedFiles:
    """Keeps an eye on those of the paths that have something in them now."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._filled = {path for path in paths if _has_content(path)}
        self._first_missed: dict[Path, float] = {}

    def forget(self, paths: Iterable[Path]) -> None:
        self._filled -= set(paths)

    def may_exist(self) -> bool:
        """Whether any of them has been empty or gone for less than the patience."""
        now = time.time()
        missing = [path for path in self._filled if not _has_content(path)]
        self._first_missed = {path: self._first_missed.get(path, now) for path in missing}
        return any(self._may_be_saving(path, now) for path in missing)

    def _may_be_saving(self, path: Path, now: float) -> bool:
        """Two looks may each meet a save of their own, so it is the last change that counts."""
        has_just_changed = now - min(now, _last_change(path)) < _PATIENCE_SECONDS
        # A file that is gone has no time of its own, and its folder may be busy for other reasons.
        has_waited_long = now - self._first_missed[path] > _LONGEST_WAIT_SECONDS
        return has_just_changed and not (has_waited_long and not path.exists())


def _has_content(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except OSError:
        return False


def _last_change(path: Path) -> float:
    """When a file was emptied; or, if it is gone, the latest that it can have left its folder."""
    for changed in (path, *path.parents):
        try:
            status = changed.stat()
        except OSError:
            continue
        return max(status.st_mtime, status.st_ctime)
    return time.time()
