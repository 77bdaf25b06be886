"""What goes to stdout and stderr, and how a run ends."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING

from keyword_filter.errors import FilterError
from keyword_filter.escaping import visible
from keyword_filter.settings import OutputFormat

if TYPE_CHECKING:
    from keyword_filter.output.export import Records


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
    from keyword_filter.output.export import as_csv, as_json_lines

    write(as_csv(*records) if output == "csv" else as_json_lines(records.rows))


def decoded_argument(argument: str) -> str:
    """Text from the command line, which an ASCII locale hands over undecoded."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise FilterError(f'"{argument[:40]}" is not UTF-8; use a file and --encoding') from None


_PATIENCE_SECONDS = 0.4
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Callable[[str, float | None], None]]:
    """Yields a function that takes the present step, and the share done if that is known."""
    wanted = wanted and sys.stderr.isatty()
    next_draw = time.monotonic() + _PATIENCE_SECONDS
    bar = None

    def report(step: str, done: float | None) -> None:
        nonlocal bar, next_draw
        if not wanted or time.monotonic() < next_draw:
            return
        if bar is None:
            from rich.progress import Progress

            from keyword_filter.output.terminal import Terminal

            # No thread redraws it: worker processes may be forked while it is up.
            bar = Progress(
                console=Terminal(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            stack.enter_context(bar).add_task(step, total=None if done is None else 1)
        bar.update(bar.task_ids[0], description=step, completed=done, refresh=True)
        next_draw = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield report
