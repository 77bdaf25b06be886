"""What goes to stderr: notices and errors."""

import shutil
import sys
import textwrap
from contextlib import suppress

from keyword_filter.basics.escaping import for_terminal


def print_notices(*notices: str) -> None:
    sys.stdout.flush()  # On a terminal, a notice then follows the result that it is about.
    for notice in notices:
        write_stderr(_wrapped(for_terminal(notice)))


def print_errors(*problems: str) -> None:
    for problem in problems:
        write_stderr(_wrapped(f"Error: {for_terminal(problem)}"))


def _wrapped(text: str) -> str:
    """A terminal would break a long line in the middle of a word. A log needs it whole."""
    if not (sys.stderr and sys.stderr.isatty()):
        return text
    width = shutil.get_terminal_size().columns
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def write_stderr(text: str) -> None:
    """Write a text of our own. If stderr is full or closed, that must not change the exit code."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(text, file=sys.stderr, flush=True)
