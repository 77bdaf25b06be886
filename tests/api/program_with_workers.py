"""The real program, made to use two workers at once, and to pause where a test asks it to.

    python program_with_workers.py score FILE ...

START_METHOD in the environment is fork, spawn or forkserver. PAUSE_AT may be `starting` or
`working`. A process that reaches one of those stages makes a file in the current folder, such as
`working-1234` with its process id. If it pauses there, it goes on once the file `resume` exists.
"""

import multiprocessing
import os
import sys
import time
from multiprocessing.process import BaseProcess
from pathlib import Path

from keyword_filter.__main__ import main
from keyword_filter.api import workers

# This is longer than any wait of the tests. It is for a test run that was itself killed.
LONGEST_PAUSE_SECONDS = 300

start_process = BaseProcess.start
run_in_worker = workers._run_in_worker


def pause_if_asked(stage):
    if os.environ.get("PAUSE_AT") != stage:
        return
    deadline = time.monotonic() + LONGEST_PAUSE_SECONDS
    while not Path("resume").exists() and time.monotonic() < deadline:
        time.sleep(0.01)


def reach(stage):
    Path(f"{stage}-{os.getpid()}").touch()
    pause_if_asked(stage)


def start_process_slowly(process):
    """Keep the main process in the act of starting a worker, for as long as that one pauses."""
    start_process(process)
    pause_if_asked("starting")


def announce_and_run(task):
    reach("working")
    return run_in_worker(task)


if __name__ == "__mp_main__":
    # Under spawn and forkserver, a new process first imports this file by that name.
    reach("starting")

if __name__ == "__main__":
    start_method = os.environ["START_METHOD"]
    multiprocessing.set_start_method(start_method)
    if start_method == "fork":
        os.register_at_fork(after_in_child=lambda: reach("starting"))
    BaseProcess.start = start_process_slowly
    workers._run_in_worker = announce_and_run
    workers._SECONDS_BEFORE_WORKERS = -1
    workers._core_count = lambda: 2
    sys.exit(main())
