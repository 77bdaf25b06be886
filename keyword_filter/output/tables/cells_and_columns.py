"""The columns and cells that all tables are made of."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from rich import box
from rich.table import Column, Table
from rich.text import Text

from keyword_filter.basics.escaping import for_terminal
from keyword_filter.scoring.scorer import Scorer
from keyword_filter.settings import BayesVariant, Settings

VERDICT_COLOURS = {"spam": "red", "ham": "green", "unsure": "yellow"}

HELD_OUT_NOTE = (
    "These samples were held out: they were split into parts, and each part was scored "
    "with counts from the others. `explain` and `score` count all the samples, so they may differ."
)
UNSURE_NOTE = "A message with no keyword is never called spam. It is unsure at worst."

_NAMES_OF_BAYES: dict[BayesVariant, str] = {
    "cautious": "Bernoulli naive Bayes (absent keywords may count less in short texts)",
    "bernoulli": "Bernoulli naive Bayes",
    "multinomial": "multinomial naive Bayes",
}

# A box is drawn as eight lines. This one is blank, but for the line under the header.
_LINE_UNDER_HEADER = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")
# A character with marks stacked on it is one cell wide, however many there are.
_MOST_CHARACTERS_PER_CELL = 4
_KEYWORD_WIDTH = 60
_SOURCE_WIDTH = 1000


class Highlight(NamedTuple):
    """A part of a message that is shown in a style of its own."""

    start: int
    end: int
    style: str


def new_table(*columns: Column) -> Table:
    return Table(
        *columns, box=_LINE_UNDER_HEADER, show_edge=False, pad_edge=False, collapse_padding=True
    )


def word_column(header: str = "") -> Column:
    return Column(header, no_wrap=True, overflow="fold")


def number_column(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True, overflow="fold")


def text_column(header: str, max_width: int | None = None) -> Column:
    """A column whose cells may wrap."""
    return Column(header, overflow="fold", max_width=max_width)


def excerpt(text: str, width: int, highlights: Sequence[Highlight] = (), style: str = "") -> Text:
    """The start of a stranger's text, made harmless, and at most `width` cells wide."""
    text = text[: width * _MOST_CHARACTERS_PER_CELL + 1]
    shown = Text(for_terminal(text), style)
    for highlight in highlights:
        if highlight.start < len(text):
            # An escape is longer than its character, and moves all that follows it.
            start = len(for_terminal(text[: highlight.start]))
            end = len(for_terminal(text[: highlight.end]))
            shown.stylize(f"bold underline {highlight.style}", start, end)
    shown.truncate(width, overflow="ellipsis")
    return shown


def highlights_of(message: str, scorer: Scorer) -> list[Highlight]:
    """The hits of keywords in the colour of their side, and those of rules in reverse."""
    return [*_keyword_highlights(message, scorer), *_rule_highlights(message, scorer)]


def keyword_cell(keyword: str) -> Text:
    return excerpt(keyword, _KEYWORD_WIDTH)


def is_sample_file(source: str) -> bool:
    return PurePath(source).name.lower() in ("spam.txt", "ham.txt")


def sample_cell(message: str, source: str, width: int) -> Text:
    """A sample, below the name of its file. That is left out where the label tells it."""
    if is_sample_file(source):
        return excerpt(message, width)
    heading = excerpt(source, _SOURCE_WIDTH, style="bold italic") + "\n"
    return Text.assemble(heading, excerpt(message, width))


def verdict_cell(verdict: str | None) -> Text:
    return Text(verdict, VERDICT_COLOURS[verdict]) if verdict else Text()


def weight_cell(weight: float, decimals: int = 2) -> Text:
    return Text(f"{weight:+z.{decimals}f}", colour_of_weight(weight))


def name_of_bayes(settings: Settings) -> str:
    return _NAMES_OF_BAYES[settings.bayes_variant]


def colour_of_weight(weight: float) -> str:
    if weight == 0:
        return "dim"
    return VERDICT_COLOURS["spam" if weight > 0 else "ham"]


def _keyword_highlights(message: str, scorer: Scorer) -> Iterator[Highlight]:
    if scorer.model:
        for span in scorer.matcher.spans(message):
            colour = colour_of_weight(scorer.model.present_weights[span.keyword])
            yield Highlight(span.start, span.end, colour)


def _rule_highlights(message: str, scorer: Scorer) -> Iterator[Highlight]:
    for span in scorer.rules.spans(message):
        colour = VERDICT_COLOURS[scorer.rules.rules[span.keyword].label]
        yield Highlight(span.start, span.end, f"reverse {colour}")
