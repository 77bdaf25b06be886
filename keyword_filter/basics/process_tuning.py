"""Settings for a process that is ours alone. The library leaves its host's process as it is."""

import gc
import os


def tune_process() -> None:
    # When numpy is imported, it starts a thread on every core for multiplying matrices. Nothing
    # here does that, and the threads would add half to the processor time of scoring one mail.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Scoring makes many short-lived objects and no cycles, so frequent collections find nothing.
    gc.set_threshold(200_000)
    # This allocates and frees 16 MiB on purpose. glibc would give memory back to the system after
    # every batch, and fetch it again for the next. Once it has seen so much freed, it keeps it.
    bytes(2**24)
