"""The start of the `keyword-filter` program."""

import gc
import io
import os
import signal
import sys
from typing import TextIO

from keyword_filter.basics.process_tuning import tune_process
from keyword_filter.cli.printing_and_exit_codes import ExitCode


def main() -> int:
    tune_process()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _on_first_ctrl_c)
    try:
        from keyword_filter.cli.app import run  # This imports numpy, which must come after tuning.
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every terminal can show every character. A file can, but Windows would not use UTF-8.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    streams = [stream for stream in (sys.stdout, sys.stderr) if stream is not None]
    exit_code = run(sys.argv[1:])
    for stream in streams:
        _flush_or_discard(stream)
    gc.freeze()  # This spares Python a last search of every object for garbage.
    return exit_code


def _on_first_ctrl_c(*_: object) -> None:
    """A second press ends the program at once. It would interrupt the clearing up, and hang it."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(ExitCode.INTERRUPTED))
    raise KeyboardInterrupt


def _flush_or_discard(stream: TextIO) -> None:
    """On its way out Python flushes both streams, and it changes the exit code if that fails."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    sys.exit(main())
