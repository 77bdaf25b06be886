"""What goes to stdout and stderr, from one process or from several, and how a run ends."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import IntEnum
from itertools import chain, cycle, islice
from typing import Any, TypeVar

from keyword_filter import output
from keyword_filter.errors import FilterError
from keyword_filter.escaping import for_terminal

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Item], tuple[bytes, Result]]

# Work that ends within this time never pays for starting processes.
SERIAL_SECONDS = 0.03
# One process reads for all the others, and cannot feed more than this.
_MOST_WORKERS = 8
# When the progress bar first appears, and how often it is drawn.
_PATIENCE_SECONDS = 0.4
_REDRAW_SECONDS = 0.1


def tune_process() -> None:
    """For a process that is ours alone. The library leaves its host's process as it is."""
    # Nothing here multiplies matrices, and OpenBLAS's threads take time and memory to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Batches make many short-lived tuples and no cycles, so frequent collections find nothing.
    gc.set_threshold(200_000)
    # glibc hands memory back after every batch, unless it has once seen a larger block freed.
    bytes(2**24)


def write_in_order(
    work: Work[Item, Result], items: Iterable[Item], may_share: bool
) -> Iterator[Result]:
    """Write the bytes that each item gives to stdout, and yield its result."""
    items, deadline = iter(items), time.monotonic() + SERIAL_SECONDS
    for item in items:
        if may_share and time.monotonic() > deadline and _cores() > 1:
            yield from _in_workers(work, chain([item], items))
        else:
            data, result = work(item)
            write(data)
            yield result


def _in_workers(work: Work[Item, Result], items: Iterator[Item]) -> Iterator[Result]:
    """Workers write their own output. A worker's turn to write comes with its next item."""
    import multiprocessing

    connections: list[Any] = []
    workers: list[Any] = []
    try:
        for item in islice(items, min(_cores(), _MOST_WORKERS)):
            ours, theirs = multiprocessing.Pipe()
            connections.append(ours)
            arguments = work, item, theirs, connections
            workers.append(multiprocessing.Process(target=_serve, args=arguments, daemon=True))
            workers[-1].start()
            theirs.close()
        for connection, following in zip(cycle(connections), chain(items, [None] * len(workers))):
            try:
                connection.send(following)
                result = connection.recv()
            except (EOFError, ConnectionError):
                raise FilterError("a worker was killed, perhaps for want of memory") from None
            if isinstance(result, Exception):
                raise result
            yield result
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _serve(work: Work[Any, Any], item: Any, connection: Any, inherited: Iterable[Any]) -> None:
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to handle.
    for each in inherited:  # Then the connection ends when the main process does.
        each.close()
    with suppress(EOFError, ConnectionError):
        while item is not None:
            try:
                try:
                    data, result = work(item)
                finally:
                    item = connection.recv()
                write(data)
            except Exception as error:
                result = error
            connection.send(result)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ExitCode(IntEnum):
    SUCCESS = 0
    SPAM_FOUND = 1
    ERROR = 2
    # As a shell reports death by SIGINT and by SIGPIPE.
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def tell(text: str) -> None:
    """Write to stderr, which may be full or closed. That must not change the exit code."""
    with suppress(OSError, AttributeError):
        sys.stderr.write(text + "\n")
        sys.stderr.flush()


def notify(*notes: str) -> None:
    sys.stdout.flush()
    for note in notes:
        tell(for_terminal(note))


def complain(*problems: str) -> None:
    for problem in problems:
        tell(f"Error: {for_terminal(problem)}")


def write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def decoded_argument(argument: str) -> str:
    """Text from the command line, which an ASCII locale hands over undecoded."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise FilterError(f'"{argument[:40]}" is not UTF-8; use a file and --encoding') from None


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Callable[[str, float | None], None]]:
    """For work that turns out to be long. Yields a function of the step and the share done."""
    wanted = wanted and sys.stderr is not None and sys.stderr.isatty()
    next_draw, bar = time.monotonic() + _PATIENCE_SECONDS, None

    def report(step: str, done: float | None) -> None:
        nonlocal bar, next_draw
        if wanted and time.monotonic() >= next_draw:
            if bar is None:
                bar = stack.enter_context(output.terminal.Terminal(stderr=True).progress_bar())
                bar.add_task(step, total=None if done is None else 1)
            bar.update(bar.task_ids[0], description=step, completed=done, refresh=True)
            next_draw = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield report
