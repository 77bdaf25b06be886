"""Whether text came from a place that not everyone may read. It must then not be put in one."""

import os
import stat
from collections.abc import Iterable

from keyword_filter.messages.decoding import STDIN
from keyword_filter.messages.folders import files_in
from keyword_filter.settings import PathLike


def any_is_private(paths: Iterable[PathLike]) -> bool:
    """Whether other users are kept out of any of these files or folders, or of a file in one."""
    for path in map(str, paths):
        if _is_private(path):
            return True
        if os.path.isdir(path) and any(_is_private(file.path) for file in files_in(path)):
            return True
    return False


def _is_private(path: str) -> bool:
    try:
        # A pipe counts as private, which is the safe guess for what comes through it.
        status = os.fstat(0) if path == STDIN else os.stat(path)
    except OSError:
        return False
    return not status.st_mode & stat.S_IROTH
