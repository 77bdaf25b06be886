import io
import os
import sys
from contextlib import suppress

from keyword_filter.cli.streams import tune_process


def main() -> None:
    tune_process()
    from keyword_filter.cli.app import run

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    with suppress(OSError, AttributeError):
        sys.stdout.flush()
    # Python's own way out takes time, and changes the status if a stream cannot be flushed.
    os._exit(status)


if __name__ == "__main__":
    main()
