"""Notices a file that is suddenly empty or gone. An editor may be in the middle of saving it."""

import time
from collections.abc import Iterable
from pathlib import Path

# After this long, the file is taken to be really empty or gone.
_PATIENCE_SECONDS = 1.0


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
        self._first_missed = {
            path: self._first_missed.get(path, min(now, _last_change(path)))
            for path in self._filled
            if not _has_content(path)
        }
        return any(now - since < _PATIENCE_SECONDS for since in self._first_missed.values())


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
