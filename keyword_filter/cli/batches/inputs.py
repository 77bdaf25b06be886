"""The messages that a command is given."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from keyword_filter.cli.printing_and_exit_codes import print_notices
from keyword_filter.messages.decoding import STDIN
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_batches
from keyword_filter.messages.records import PendingBatch
from keyword_filter.workspace.finding.workspace import Workspace


@dataclass(frozen=True)
class MessageInputs:
    """The files and folders, the values of `--text`, and how to read them."""

    paths: Sequence[str]
    texts: Sequence[str]
    options: ReadOptions

    @property
    def has_stream(self) -> bool:
        """Whether one of them is a pipe or a terminal, whose next line may be long in coming."""
        return any(map(_is_stream, self.paths))

    @property
    def can_be_read_again(self) -> bool:
        return STDIN not in self.paths and not self.has_stream

    @property
    def has_several_sources(self) -> bool:
        source_count = len(self.paths) + bool(self.texts)
        return source_count > 1 or any(map(os.path.isdir, self.paths))

    def batches(self) -> Iterator[PendingBatch]:
        return read_batches(self.paths, self.options, self.texts)


def find_inputs(
    workspace: Workspace, paths: Sequence[str], texts: Sequence[str], keep: Sequence[str]
) -> MessageInputs:
    """What the user has named, or else the folder's message.txt."""
    if paths or texts:
        different_names = list(dict.fromkeys(keep))
        return MessageInputs(paths, texts, replace(workspace.read_options, keep=different_names))
    message_file = str(workspace.message_file())
    mention_unread_pipe("Scoring message.txt; to score stdin, give -.")
    as_lines = replace(workspace.read_options.reading, input_format="lines")
    return MessageInputs([message_file], [], ReadOptions(as_lines))


def mention_unread_pipe(notice: str) -> None:
    if Path("/dev/stdin").is_fifo():
        print_notices(notice)


def _is_stream(path: str) -> bool:
    try:
        status = os.fstat(0) if path == STDIN else os.stat(path)
    except OSError:
        return False  # Reading it will report the cause.
    return not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))
