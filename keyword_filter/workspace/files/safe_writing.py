"""Writing that neither a crash nor a second writer can spoil."""

import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from keyword_filter.errors import FilterError

OWNER_ONLY = 0o600

_LOCK_PATIENCE_SECONDS = 30
_DRAFT_SUFFIX = ".new"


def mode_for_new(is_private: bool) -> int:
    """The permissions to ask for. The user's umask may take some of them away."""
    return OWNER_ONLY if is_private else 0o666


def write_atomically(path: Path, data: bytes) -> None:
    """Write a draft beside the file and rename it, so that a crash leaves the old or the new.

    A file that exists keeps its permissions. A new one can be read by its owner alone.
    """
    handle, name = tempfile.mkstemp(_DRAFT_SUFFIX, f".{path.name}.", path.parent)
    draft = Path(name)
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            _copy_ownership(path, draft)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def file_lock(path: Path) -> Iterator[None]:
    """Keep other processes from editing a file."""
    from filelock import SoftFileLock, Timeout  # It is slow to import, and only edits need it.

    # A soft lock leaves no file behind, and is reclaimed from a process that has died.
    lock = SoftFileLock(path.with_name(f".{path.name}.lock"), _LOCK_PATIENCE_SECONDS)
    try:
        with lock:
            # Nobody else is writing now, so any draft was left by an edit that was killed.
            for draft in path.parent.glob(glob.escape(f".{path.name}") + "*" + _DRAFT_SUFFIX):
                draft.unlink()
            yield
    except Timeout as error:
        raise FilterError(
            f"{error.lock_file} shows that another edit is running; if none is, delete that file"
        ) from None


def _copy_ownership(original: Path, draft: Path) -> None:
    if not hasattr(os, "chown"):  # Windows has no owners of this kind.
        return
    status = original.stat()
    unchanged = -1
    # Any member of the group may keep the group, but only root may give a file away.
    with suppress(PermissionError):
        os.chown(draft, unchanged, status.st_gid)
    with suppress(PermissionError):
        os.chown(draft, status.st_uid, unchanged)
