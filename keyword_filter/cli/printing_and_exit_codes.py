"""All that a run gives back: its result on stdout, notices on stderr, and its exit code."""

from __future__ import annotations

import shutil
import sys
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Literal

from keyword_filter.basics.escaping import for_terminal
from keyword_filter.notices import Notice, as_notice

if TYPE_CHECKING:
    from keyword_filter.output.exports.other_commands import Export
    from keyword_filter.output.terminal import Terminal

OutputFormat = Literal["table", "csv", "jsonl"]

USUAL_TABLE_ROWS = 50


class ExitCode(IntEnum):
    """Scripts rely on these, so 1 must never mean anything but spam.

    The last two are how a shell reports death by SIGINT and by SIGPIPE.
    """

    SUCCESS = 0
    SPAM_FOUND = 1
    ERROR = 2
    INTERRUPTED = 130
    CLOSED_PIPE = 141


@dataclass(frozen=True)
class Output:
    """Prints a result as `--format` and `--limit` say."""

    format: OutputFormat
    limit: int | None

    @property
    def is_table(self) -> bool:
        return self.format == "table"

    def terminal(self, usual_rows: int = USUAL_TABLE_ROWS) -> Terminal:
        from keyword_filter.output.terminal import Terminal  # rich is slow to import.

        return Terminal(row_limit=usual_rows if self.limit is None else self.limit)

    def write(self, export: Export) -> None:
        limited = export._replace(rows=export.rows[: self.limit])
        write_stdout(limited.as_csv() if self.format == "csv" else limited.as_json_lines())


def write_stdout(data: bytes) -> None:
    """Write at once, so that a program at the other end of a pipe is not kept waiting."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def print_notices(*notices: Notice | str) -> None:
    sys.stdout.flush()  # On a terminal, a notice then follows the result that it is about.
    for said in notices:
        write_stderr(_wrapped(for_terminal(in_command_terms(said))))


def print_errors(*problems: Notice | str) -> None:
    for problem in problems:
        write_stderr(_wrapped(f"Error: {for_terminal(in_command_terms(problem))}"))


def in_command_terms(said: Notice | str) -> str:
    return as_notice(said).worded_for("command line")


def write_stderr(text: str) -> None:
    """Write a text of our own. If stderr is full or closed, that must not change the exit code."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(text, file=sys.stderr, flush=True)


def _wrapped(text: str) -> str:
    """A terminal would break a long line in the middle of a word. A log needs it whole."""
    if not (sys.stderr and sys.stderr.isatty()):
        return text
    width = shutil.get_terminal_size().columns
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
