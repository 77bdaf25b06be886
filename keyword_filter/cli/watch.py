"""Follows a filter's files: to redraw a table, or to keep a stream's model current."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from keyword_filter import output
from keyword_filter.cli.streams import notify
from keyword_filter.errors import FilterError

if TYPE_CHECKING:
    from keyword_filter.cli.opening import OpenedFilter
    from keyword_filter.output.terminal import Terminal
    from keyword_filter.scoring.scorer import Scorer

Item = TypeVar("Item")

_POLL_SECONDS = 0.1
# An editor may save in several steps.
_SETTLE_SECONDS = 0.03


def following(
    spam_filter: "OpenedFilter", items: Iterable[Item], use: "Callable[[Scorer], None]"
) -> Iterator[Item]:
    """The items of a stream. Before each, any edit to the filter is taken up."""
    next_look = 0.0
    for item in items:
        if time.monotonic() > next_look:
            try:
                if spam_filter.reload():
                    use(spam_filter.snapshot.scorer)
            except FilterError as error:
                notify(*(f"Keeping the last good model: {problem}" for problem in error.args))
            next_look = time.monotonic() + _POLL_SECONDS
        yield item


def watch(
    spam_filter: "OpenedFilter",
    paths: Sequence[str],
    compute: Callable[[], Item],
    draw: "Callable[[Terminal, Item | None, Item], None]",
    limit: int,
) -> None:
    """Until Ctrl-C. `draw` gets the result before the last save, if any, and the one after."""
    from keyword_filter.messages.folders import files_in
    from keyword_filter.workspace.workspace import stamp_of

    def stamp() -> object:
        return stamp_of(file for path in paths for file, _ in files_in(path))

    terminal, seen, shown = output.terminal.Terminal(), stamp(), None
    status = "Watching. Save a file to see what changes; Ctrl-C stops.", "dim"
    before, after = None, compute()
    while True:
        if shown != (shown := (status, id(after), terminal.size)):
            terminal.limit = min(limit, terminal.height)
            while True:  # Fewer rows, until it fits the screen.
                with terminal.capture() as frame:
                    terminal.say(*status)
                    draw(terminal, before, after)
                excess = frame.get().count("\n") + 1 - terminal.height
                if excess <= 0 or terminal.limit <= 1:
                    break
                terminal.limit = max(terminal.limit - max(excess // 4, 1), 1)
            terminal.clear()
            print(frame.get(), end="", flush=True)
        time.sleep(_POLL_SECONDS)
        try:
            if spam_filter.reload() | (seen != (seen := stamp())):
                time.sleep(_SETTLE_SECONDS)
                spam_filter.reload()
                before, after = after, compute()
                status = f"Saved at {time.strftime('%X')}. Ctrl-C stops.", "dim"
        except FilterError as error:
            status = f"Error: {error.args[0]}. Showing the last good result.", "bold red"
