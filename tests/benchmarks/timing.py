"""Times whole processes."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

OURS = [sys.executable, "-m", "keyword_filter"]
# `ru_maxrss` is in bytes on macOS, and in kilobytes elsewhere.
UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Timing(NamedTuple):
    """The time of a run, and the peak memory of its largest process."""

    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def time_once(command, output=os.devnull):
    with open(output, "wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(map(str, command), stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"Failed: {command}")
    return Timing(seconds, usage.ru_maxrss / UNITS_PER_MEGABYTE)


def best_of(runs, command):
    return min(time_once(command) for _ in range(runs))


def race(runs, commands, outputs):
    """The best timing of each command. They take turns, so that a slow spell hits all alike."""
    timings = [[] for _ in commands]
    for _ in range(runs):
        for own, command, output in zip(timings, commands, outputs, strict=True):
            own.append(time_once(command, output))
    return list(map(min, timings))
