"""What goes to stderr: notices and errors."""

import sys
from contextlib import suppress

from keyword_filter.escaping import for_terminal


def print_notices(*notices: str) -> None:
    sys.stdout.flush()  # On a terminal, a notice then follows the result that it is about.
    for notice in notices:
        write_stderr(for_terminal(notice))


def print_errors(*problems: str) -> None:
    for problem in problems:
        write_stderr(f"Error: {for_terminal(problem)}")


def write_stderr(text: str) -> None:
    """Write a text of our own. If stderr is full or closed, that must not change the exit code."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(text, file=sys.stderr, flush=True)
