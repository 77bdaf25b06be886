"""The pieces that all tables are made of. User text enters a table only through here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from keyword_filter.arrays import Floats
from keyword_filter.escaping import visible
from keyword_filter.matching.matcher import Span

COLOURS = {"spam": "red", "ham": "green", "unsure": "yellow"}
_RULE_UNDER_HEADER = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")
# A character with marks stacked on it is one cell wide, however many there are.
_MOST_CHARACTERS_PER_CELL = 4
_NO_WEIGHTS = np.empty(0)


class Terminal(Console):
    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, **options)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means that spam was found.

    def say(self, text: str, style: str = "") -> None:
        self.print(Text(visible(text), style))

    def say_left_out(self, shown: int, total: int, noun: str = "row") -> None:
        if total > shown:
            left_out = counted(total - shown, f"more {noun}")
            self.say(f"{left_out} not shown: raise --limit, or use --format csv.", "dim")


def new_table(*headers: str) -> Table:
    """A header that starts with `>` is aligned right, and one that ends with `~` may wrap."""
    table = Table(box=_RULE_UNDER_HEADER, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        wraps, right = header.endswith("~"), header.startswith(">")
        table.add_column(
            header.strip(">~"),
            justify="right" if right else "left",
            no_wrap=not wraps,
            overflow="fold",
        )
    return table


def excerpt(
    text: str, width: int, spans: Sequence[Span] = (), weights: Floats = _NO_WEIGHTS
) -> Text:
    """The start of a text, at most `width` cells wide, with hits coloured by their weights."""
    text = text[: width * _MOST_CHARACTERS_PER_CELL + 1]
    shown = Text(visible(text))
    for span in spans:
        if span.start < len(text):
            start, end = (len(visible(text[:place])) for place in (span.start, span.end))
            shown.stylize(f"bold underline {leaning(weights[span.keyword])}", start, end)
    shown.truncate(width, overflow="ellipsis")
    return shown


def verdict(name: str | None) -> Text:
    return Text(name or "", COLOURS.get(name or "", ""))


def leaning(weight: float) -> str:
    return COLOURS["spam"] if weight > 0 else COLOURS["ham"] if weight < 0 else "dim"


def signed(weight: float, digits: int = 2) -> Text:
    return Text(f"{weight:+z.{digits}f}", leaning(weight))


def percent(probability: float) -> str:
    """A probability is never certain, so it is never shown as 0% or 100%."""
    if probability < 0.001:
        return "<0.1%"
    return ">99.9%" if probability > 0.999 else f"{probability:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
