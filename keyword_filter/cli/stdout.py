"""What goes to stdout: a command's result, and nothing else."""

import sys
from typing import Literal

OutputFormat = Literal["table", "csv", "jsonl"]

USUAL_TABLE_ROWS = 50


def write_stdout(data: bytes) -> None:
    """Write at once, so that a program at the other end of a pipe is not kept waiting."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
