"""Spreads long work over all cores, in order and in bounded memory."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

from keyword_filter.cli.tuning import tune_process

Item = TypeVar("Item")
Result = TypeVar("Result")

# Work that ends within this time never pays for starting processes.
SERIAL_SECONDS = 0.05
# One process reads and writes for all the others, and cannot feed more than this.
_MOST_WORKERS = 8
_QUEUED_PER_WORKER = 2

_work: Callable[[Any], Any]


def map_in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. `work`, the items and the results must be picklable."""
    items, workers = iter(items), min(_cores(), _MOST_WORKERS)
    deadline = time.monotonic() + SERIAL_SECONDS
    for item in items:
        if workers > 1 and time.monotonic() > deadline:
            yield from _in_workers(work, chain([item], items), workers)
        else:
            yield work(item)


def _in_workers(
    work: Callable[[Item], Result], items: Iterator[Item], workers: int
) -> Iterator[Result]:
    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,))
    try:
        queued: deque[Future[Result]] = deque()
        for item in items:
            queued.append(pool.submit(_do, item))
            if len(queued) > workers * _QUEUED_PER_WORKER:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    import multiprocessing
    import threading

    global _work
    _work = work
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to handle.

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _do(item: Any) -> Any:
    return _work(item)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
