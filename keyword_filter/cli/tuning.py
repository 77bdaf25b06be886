"""Settings for a process that is ours alone. The library leaves its host's process as it is."""

import gc
import os


def tune_process() -> None:
    # Nothing here multiplies matrices, and OpenBLAS's threads take time and memory to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Batches make many short-lived tuples and no cycles, so frequent collections find nothing.
    gc.set_threshold(200_000)
    # glibc hands memory back after every batch, unless it has once seen a larger block freed.
    bytes(2**24)
