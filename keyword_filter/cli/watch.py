"""`--watch`: redraws a table whenever one of its files is saved."""

import time
from collections.abc import Callable, Sequence
from typing import Generic, NoReturn, TypeVar

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.printing_and_exit_codes import in_command_terms
from keyword_filter.errors import FilterError
from keyword_filter.messages.folders import files_in
from keyword_filter.notices import Notice
from keyword_filter.output.tables.before_and_after import show_cut_change
from keyword_filter.output.terminal import Terminal
from keyword_filter.workspace.finding.workspace import Stamp, stamp_of

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
# An editor may save in several steps.
_SETTLE_SECONDS = 0.03


class Watcher(Generic[Result]):
    """Watches a filter's files, and the files or folders of messages at `paths`.

    `compute` works the result out. `draw` gets the result before the last save, which is None at
    first, and the result after it.
    """

    def __init__(
        self,
        spam_filter: KeywordFilter,
        paths: Sequence[str],
        compute: Callable[[], Result],
        draw: Callable[[Terminal, Result | None, Result], None],
    ) -> None:
        self._filter = spam_filter
        self._paths = paths
        self._compute = compute
        self._draw = draw
        self._terminal = Terminal()
        self._last_stamp = self._stamp_of_messages()
        self._before: Result | None = None
        self._after = compute()
        self._cut_before: float | None = None
        self._cut_after = self._present_cut()
        self._status = "Watching. Save a file to see what changes; Ctrl-C stops."
        self._problems: Sequence[Notice] = ()

    def run(self, row_limit: int) -> NoReturn:
        """Go on until Ctrl-C."""
        while True:
            size = self._terminal.size
            self._redraw(row_limit)
            while not self._take_up_changes() and self._terminal.size == size:
                time.sleep(_POLL_SECONDS)

    def _take_up_changes(self) -> bool:
        """Work the result out again if a file was saved, and say whether one was."""
        try:
            filter_changed = self._filter.reload()
            stamp = self._stamp_of_messages()
            if not filter_changed and stamp == self._last_stamp:
                return False
            self._last_stamp = stamp
            time.sleep(_SETTLE_SECONDS)
            self._filter.reload()
            result = self._compute()
        except FilterError as error:
            self._problems = error.problems
            return True
        self._before = self._after
        self._after = result
        self._cut_before = self._cut_after
        self._cut_after = self._present_cut()
        self._status = f"Saved at {time.strftime('%X')}. Ctrl-C stops."
        # A bad list stays bad when another file is saved.
        self._problems = self._filter.reload_problems
        return True

    def _present_cut(self) -> float | None:
        model = None if self._filter.why_no_model else self._filter.scorer.model
        return model.cut if model else None

    def _stamp_of_messages(self) -> Stamp:
        return stamp_of(file.path for path in self._paths for file in files_in(path))

    def _redraw(self, row_limit: int) -> None:
        """Draw as many rows as fit on the screen."""
        height = self._terminal.height
        rows = min(row_limit, height)
        while True:
            screen = self._render(rows)
            excess_lines = screen.count("\n") + 1 - height
            if excess_lines <= 0 or rows <= 1:
                break
            # A row takes up to about four lines.
            rows = max(rows - max(excess_lines // 4, 1), 1)
        self._terminal.clear()
        # What still does not fit is cut off, or else the first lines would scroll away.
        print("\n".join(screen.split("\n")[:height]), end="", flush=True)

    def _render(self, rows: int) -> str:
        terminal = self._terminal
        terminal.row_limit = rows
        with terminal.capture() as capture:
            if self._problems:
                problem = in_command_terms(self._problems[0]).removesuffix(".")
                error = f"Error: {problem}. Showing the last good result."
                terminal.print_line(error, "bold red")
            else:
                terminal.print_line(self._status, "dim")
            for hint in self._filter.keyword_hints():
                terminal.print_line(in_command_terms(hint), "yellow")
            if self._cut_before is not None and self._cut_after is not None:
                show_cut_change(terminal, self._cut_before, self._cut_after)
            self._draw(terminal, self._before, self._after)
        return capture.get()
