"""Finds the files of messages in a folder, and passes over what mail programs keep beside them."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

_NOT_MESSAGES = re.compile(
    r"""(?ix)
      \..* | thumbs\.db | desktop\.ini | __macosx        # Hidden files, and those of the system.
    | table_of_contents | info\.plist                    # Apple Mail's index.
    | dovecot[-.].*                                      # Dovecot's index.
    | .*\.msf | (filter|junk)log\.html                   # Thunderbird's index and logs,
    | (msgfilterrules|popstate|rules|hostinfo|training)\.dat    # and its settings.
    | .* [:;!]2, [a-z]* (?-i:T) [a-z]*                   # A Maildir's mail with the flag for trash.
    """
)
_MAILDIR_FOLDERS = {"cur", "new"}


class FoundFile(NamedTuple):
    """A path, and its size in bytes. The size is 0 if the file cannot be reached."""

    path: str
    size: int


def files_in(folder: str) -> Iterator[FoundFile]:
    """The files at any depth, in order of name.

    What cannot be reached is given too, so that opening it reports the cause.
    """
    return _walk(folder, visited=set())


def _walk(folder: str, visited: set[str]) -> Iterator[FoundFile]:
    real_path = os.path.realpath(folder)
    if real_path in visited:  # Links may lead round in a circle.
        return
    visited.add(real_path)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield FoundFile(folder, 0)
        return

    for entry in _possible_messages(entries):
        if entry.is_dir():
            yield from _walk(entry.path, visited)
        elif entry.is_file():
            yield FoundFile(entry.path, entry.stat().st_size)
        elif not os.path.exists(entry):  # It is a broken link.
            yield FoundFile(entry.path, 0)


def _possible_messages(entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    names = {entry.name for entry in entries}
    if _MAILDIR_FOLDERS.issubset(names):
        return [entry for entry in entries if entry.name in _MAILDIR_FOLDERS]
    entries = [entry for entry in entries if not _NOT_MESSAGES.fullmatch(entry.name)]
    if any(name.endswith(".msf") for name in names):
        entries = [entry for entry in entries if not _is_thunderbirds_own(entry)]
    return entries


def _is_thunderbirds_own(entry: os.DirEntry[str]) -> bool:
    """Beside its index, Thunderbird keeps data files, and an empty file for each empty mailbox."""
    return entry.name.endswith(".dat") or (entry.is_file() and entry.stat().st_size == 0)
