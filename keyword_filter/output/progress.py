"""A progress bar on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 0.4
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Callable[[str, float | None], None]]:
    """Yields a function that takes the present step, and the share done if that is known."""
    wanted = wanted and sys.stderr.isatty()
    next_draw = time.monotonic() + _PATIENCE_SECONDS
    bar = None

    def report(step: str, done: float | None) -> None:
        nonlocal bar, next_draw
        if not wanted or time.monotonic() < next_draw:
            return
        if bar is None:
            from rich.progress import Progress

            from keyword_filter.output.style import Terminal

            # No thread redraws it: worker processes may be forked while it is up.
            bar = Progress(
                console=Terminal(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            stack.enter_context(bar).add_task(step, total=None if done is None else 1)
        bar.update(bar.task_ids[0], description=step, completed=done, refresh=True)
        next_draw = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield report
