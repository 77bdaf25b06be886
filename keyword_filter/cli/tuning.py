"""Settings for a process that is ours alone. The library leaves its host's process as it is."""

import gc


def tune_process() -> None:
    # Scoring makes many short-lived objects and no cycles, so frequent collections find nothing.
    gc.set_threshold(200_000)
    # glibc gives memory back to the system after every batch, and has to fetch it again for the
    # next. Once it has seen a larger block freed, it keeps that much.
    bytes(2**24)
