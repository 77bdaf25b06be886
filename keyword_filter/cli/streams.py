"""What goes to stdout and stderr, and how a run ends."""

import sys
from enum import IntEnum
from typing import TYPE_CHECKING

from keyword_filter.errors import FilterError
from keyword_filter.output.inert import visible
from keyword_filter.settings import OutputFormat

if TYPE_CHECKING:
    from keyword_filter.output.flatten import Records


class ExitCode(IntEnum):
    SUCCESS = 0
    SPAM_FOUND = 1
    ERROR = 2
    # As a shell reports death by SIGINT and by SIGPIPE.
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def notify(*notes: str) -> None:
    sys.stdout.flush()
    for note in notes:
        print(visible(note), file=sys.stderr)


def complain(*problems: str) -> None:
    for problem in problems:
        print(f"Error: {visible(problem)}", file=sys.stderr)


def write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def write_records(output: OutputFormat, records: "Records") -> None:
    from keyword_filter.output.records import as_csv, as_json_lines

    write(as_csv(*records) if output == "csv" else as_json_lines(records.rows))


def typed(argument: str) -> str:
    """Text from the command line, which an ASCII locale hands over undecoded."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise FilterError(f'"{argument[:40]}" is not UTF-8; use a file and --encoding') from None
