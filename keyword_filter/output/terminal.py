"""The terminal that tables are drawn on."""

from typing import Any

from rich.console import Console
from rich.text import Text

from keyword_filter.basics.escaping import for_terminal
from keyword_filter.basics.numbers import counted

_NARROWEST_TEXT_COLUMN = 10


class Terminal(Console):
    """A console that acts on no markup in text, and knows how many rows a table may have."""

    def __init__(self, row_limit: int = 0, **options: Any) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, **options)
        self.row_limit = row_limit

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means that spam was found.

    def print_line(self, text: str, style: str = "") -> None:
        """Print text that may hold a stranger's words."""
        self.print(Text(for_terminal(text), style))

    def print_rows_left_out(self, total_rows: int, noun: str) -> None:
        """Say how many rows did not fit in the limit, if any did not."""
        if total_rows > self.row_limit:
            left_out = counted(total_rows - self.row_limit, f"more {noun}")
            self.print_line(f"{left_out} not shown: raise --limit, or use --format csv.", "dim")

    def width_beside(self, other_columns: int) -> int:
        """The width that is left for a column of text, when the others take so many cells."""
        return max(self.width - other_columns, _NARROWEST_TEXT_COLUMN)
