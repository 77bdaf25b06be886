"""A progress bar on stderr, for work that turns out to be long."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

# Work that ends sooner than this gets no bar.
_SECONDS_BEFORE_BAR = 0.4
_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    """Use it in a `with` block. It appears only on a terminal, and is gone after the block."""

    def __init__(self, is_wanted: bool = True) -> None:
        self._is_wanted = is_wanted and sys.stderr is not None and sys.stderr.isatty()
        self._next_draw = time.monotonic() + _SECONDS_BEFORE_BAR
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def update(self, step: str, share_done: float | None = None) -> None:
        """Without a share, the bar shows only that work goes on."""
        if not self._is_wanted or time.monotonic() < self._next_draw:
            return
        if self._bar is None:
            self._bar = _start_bar()
            self._bar.add_task(step, total=None if share_done is None else 1)
        (task,) = self._bar.task_ids
        self._bar.update(task, description=step, completed=share_done, refresh=True)
        self._next_draw = time.monotonic() + _SECONDS_BETWEEN_DRAWS


def _start_bar() -> "Progress":
    # rich is slow to import, and most runs that write CSV need nothing else of it.
    from rich.progress import Progress

    from keyword_filter.output.terminal import Terminal

    # No thread redraws the bar, because worker processes may be forked while it is up.
    bar = Progress(
        console=Terminal(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    bar.start()
    return bar
