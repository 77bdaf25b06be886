"""The pieces that all tables are made of. User text enters a table only through here."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from keyword_filter.escaping import for_terminal

COLOURS = {"spam": "red", "ham": "green", "unsure": "yellow"}
_RULE_UNDER_HEADER = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")
# A character with marks stacked on it is one cell wide, however many there are.
_MOST_CHARACTERS_PER_CELL = 4

Highlight = tuple[int, int, str]  # a start, an end and a style


class Terminal(Console):
    """A console that acts on no markup, and knows how many rows a table may have."""

    def __init__(self, limit: int = 0, **options: Any) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, **options)
        self.limit = limit

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means that spam was found.

    def say(self, text: str, style: str = "") -> None:
        self.print(Text(for_terminal(text), style))

    def say_left_out(self, total: int, noun: str) -> None:
        if total > self.limit:
            left_out = counted(total - self.limit, f"more {noun}")
            self.say(f"{left_out} not shown: raise --limit, or use --format csv.", "dim")

    def room(self, taken: int) -> int:
        return max(self.width - taken, 10)

    def progress_bar(self) -> Any:
        from rich.progress import Progress

        # No thread redraws it: worker processes may be forked while it is up.
        return Progress(console=self, transient=True, auto_refresh=False, redirect_stdout=False)


def new_table(*headers: str) -> Table:
    """A header that starts with `>` is aligned right, and one that ends with `~` may wrap."""
    table = Table(box=_RULE_UNDER_HEADER, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        wraps, right = header.endswith("~"), header.startswith(">")
        justify: Any = "right" if right else "left"
        table.add_column(header.strip(">~"), justify=justify, no_wrap=not wraps, overflow="fold")
    return table


def excerpt(text: str, width: int, highlights: Iterable[Highlight] = (), style: str = "") -> Text:
    """The start of a text, at most `width` cells wide."""
    text = text[: width * _MOST_CHARACTERS_PER_CELL + 1]
    shown = Text(for_terminal(text), style)
    for start, end, colour in highlights:
        if start < len(text):
            start, end = len(for_terminal(text[:start])), len(for_terminal(text[:end]))
            shown.stylize(f"bold underline {colour}", start, end)
    shown.truncate(width, overflow="ellipsis")
    return shown


def verdict(name: str | None) -> Text:
    return Text(name or "", COLOURS.get(name or "", ""))


def leaning(weight: float) -> str:
    return COLOURS["spam"] if weight > 0 else COLOURS["ham"] if weight < 0 else "dim"


def signed(weight: float, digits: int = 2) -> Text:
    return Text(f"{weight:+z.{digits}f}", leaning(weight))


def digits_to_tell(value: float, edges: Sequence[float], least: int) -> int:
    """Enough decimals to show on which side of each edge a value lies."""
    apart = [edge for edge in edges if abs(value - edge) > 1e-15]
    for digits in range(least, 16):
        if all((round(value, digits) - edge) * (value - edge) > 0 for edge in apart):
            return digits
    return least


def percent(probability: float, edges: tuple[float, float] = (0.5, 0.5)) -> str:
    """Never 0% or 100%, as nothing is certain, and never rounded across a verdict's edge."""
    lowest, highest = min(edges[0] or 1, 0.001), max(edges[1] % 1, 0.999)
    if not lowest <= probability <= highest:
        return f"<{exact_percent(lowest)}" if probability < lowest else f">{exact_percent(highest)}"
    return f"{probability:.{digits_to_tell(probability, (0, *edges, 1), 3) - 2}%}"


def exact_percent(probability: float) -> str:
    return f"{probability * 100:.13f}".rstrip("0").rstrip(".") + "%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
