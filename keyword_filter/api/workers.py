"""Spreads long work over several processes, and keeps its results in order."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

from keyword_filter.basics.process_tuning import tune_process
from keyword_filter.errors import FilterError

Task = TypeVar("Task")
Result = TypeVar("Result")

# Work that ends within this time never pays for starting processes.
_SECONDS_BEFORE_WORKERS = 0.03
# One process reads for all the others, and cannot feed more than this.
_MOST_WORKERS = 8
# So many tasks wait for each worker. That keeps it busy, and bounds the memory.
_TASKS_PER_WORKER = 2

# In a worker, this is the function that it runs on each task.
_work: Callable[[Any], Any]


def map_in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Generator[Result, None, None]:
    """Like `map`, but if the work goes on for long, other processes take it over.

    `work` is sent to each of them once, so it may carry a large model. They read ahead.
    """
    worker_count = min(_core_count(), _MOST_WORKERS)
    deadline = time.monotonic() + _SECONDS_BEFORE_WORKERS
    remaining = iter(tasks)
    for task in remaining:
        if worker_count > 1 and time.monotonic() > deadline:
            yield from _map_in_workers(work, chain([task], remaining), worker_count)
        else:
            yield work(task)


def _map_in_workers(
    work: Callable[[Task], Result], tasks: Iterable[Task], worker_count: int
) -> Iterator[Result]:
    # `Executor.map` would read all the tasks into memory first.
    pool = ProcessPoolExecutor(worker_count, initializer=_start_worker, initargs=(work,))
    submitted: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            with _ctrl_c_deferred():  # Submitting a task may start a worker.
                submitted.append(pool.submit(_run_in_worker, task))
            if len(submitted) > _TASKS_PER_WORKER * worker_count:
                yield submitted.popleft().result()
        for future in submitted:
            yield future.result()
    except BrokenExecutor:
        raise FilterError(
            "scoring was killed, perhaps for lack of memory; free some and retry"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Act on Ctrl-C only after the block, and keep it from any process that the block starts.

    A terminal sends Ctrl-C to the workers too. One that is still starting up has had no chance
    to ignore it, and would print a traceback.
    """
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread gets signals, or may say what to do with them.
        return
    presses = []
    usual_handler = signal.signal(signal.SIGINT, lambda *_: presses.append(True))
    # A new process inherits no handler, but does inherit that a signal is blocked.
    can_block = hasattr(signal, "pthread_sigmask")
    if can_block:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if can_block:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        signal.signal(signal.SIGINT, usual_handler)
    if presses:
        signal.raise_signal(signal.SIGINT)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to act on.
    threading.Thread(target=_end_with_main_process, daemon=True).start()
    tune_process()


def _run_in_worker(task: Any) -> Any:
    return _work(task)


def _end_with_main_process() -> None:
    """If the main process is killed, its workers would wait for tasks for ever."""
    if main_process := multiprocessing.parent_process():
        main_process.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _core_count() -> int:
    """The cores that this process may use, which in a container may be few of the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
