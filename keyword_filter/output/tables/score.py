"""The table of `score`, and the summary below it."""

import re
from collections import Counter
from collections.abc import Sequence

from rich.table import Column
from rich.text import Text

from keyword_filter.api.scored_batch import ScoreRow
from keyword_filter.basics.escaping import for_terminal
from keyword_filter.basics.numbers import counted, decimals_needed, exact_percent, rounded_percent
from keyword_filter.output.tables.cells_and_columns import (
    UNSURE_NOTE,
    VERDICT_COLOURS,
    colour_of_weight,
    excerpt,
    highlights_of,
    name_of_bayes,
    new_table,
    number_column,
    text_column,
    verdict_cell,
    word_column,
)
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import BothMethods, Score, Scorer
from keyword_filter.scoring.verdict_totals import Tally

# From this width on, the keywords get a column. Otherwise they go below the message.
_WIDE_TERMINAL = 110
# These are the widths that the columns beside the message take, in cells.
_LINE_WIDTH = 6
_KEYWORDS_WIDTH = 30
_METHODS_WIDTH = 34
_VERDICT_WIDTH = 9
# A cell may fill two lines. Wrapping at spaces wastes a few cells of them.
_MESSAGE_SLACK = 8
_KEYWORDS_SLACK = 10
# Hits are looked for in no more of a message than this many lines would hold.
_LINES_SEARCHED = 16
# A row has no space for the folders in a rule's citation.
_LEADING_FOLDERS = re.compile(r"^[^:]*/")


def show_scores(
    terminal: Terminal, rows: Sequence[ScoreRow], scorer: Scorer, name_sources: bool
) -> None:
    """With `name_sources`, a heading names the file that the rows below it come from."""
    if not rows:
        return
    columns = _Columns(terminal, scorer)
    table = new_table(*columns.headers())
    last_source = None
    for row in rows:
        if name_sources and row.record.source != last_source:
            last_source = row.record.source
            table.add_row("", Text(for_terminal(last_source), "bold italic"))
        table.add_row(*columns.cells(row))
    terminal.print(table, "")


def show_summary(terminal: Terminal, tally: Tally, scorer: Scorer) -> None:
    if not tally.message_count:
        terminal.print_line("No messages to score.")
        return
    model = scorer.model
    if model:
        _show_totals(
            terminal, "Heuristic", tally.heuristic, f"spam above its cut of {model.cut:+z.3f}"
        )
        _show_totals(terminal, "Bayes", tally.bayes, _describe_bayes(model))
    if scorer.rules:
        blocked = tally.decided_by_rule["spam"]
        allowed = tally.decided_by_rule["ham"]
        _show_totals(
            terminal, "Verdict", tally.final, f"rules block {blocked:,} and allow {allowed:,}"
        )
    if model:
        _show_agreement(terminal, tally)
        _show_legend(terminal, tally, model)


class _Columns:
    """Which columns the table has, for this filter and this terminal, and how they are filled."""

    def __init__(self, terminal: Terminal, scorer: Scorer) -> None:
        self._scorer = scorer
        self._has_keywords_column = bool(scorer.model) and terminal.width >= _WIDE_TERMINAL
        other_columns = _LINE_WIDTH
        self._weights: dict[str, float] = {}
        if scorer.model:
            other_columns += _METHODS_WIDTH
            names = [keyword.written for keyword in scorer.matcher.keywords]
            self._weights = dict(zip(names, scorer.model.present_weights.tolist(), strict=True))
        if self._has_keywords_column:
            other_columns += _KEYWORDS_WIDTH
        if scorer.rules:
            other_columns += _VERDICT_WIDTH
        self._message_width = terminal.width_beside(other_columns)

    def headers(self) -> list[Column]:
        columns = [number_column("Line"), text_column("Message")]
        if self._has_keywords_column:
            columns.append(text_column("Keywords", max_width=_KEYWORDS_WIDTH))
        if self._scorer.model:
            columns += [number_column("Heuristic"), word_column(), word_column()]
            columns += [number_column("Bayes"), word_column()]
        if self._scorer.rules:
            columns.append(word_column("Verdict"))
        return columns

    def cells(self, row: ScoreRow) -> list[str | Text]:
        cells: list[str | Text] = [str(row.record.line), self._message_cell(row)]
        if self._has_keywords_column:
            cells.append(self._keywords(row.score, _KEYWORDS_WIDTH))
        if self._scorer.model and row.score.methods:
            cells += _method_cells(row.score.methods, row.disagrees, self._scorer.model)
        if self._scorer.rules:
            cells.append(verdict_cell(row.score.verdict))
        return cells

    def _message_cell(self, row: ScoreRow) -> Text:
        """The message with its hits highlighted, and any notes below it."""
        message = row.record.message
        two_lines = 2 * self._message_width
        if message:
            searched = message[: _LINES_SEARCHED * self._message_width]
            highlights = highlights_of(searched, self._scorer)
            cell = excerpt(message, two_lines - _MESSAGE_SLACK, highlights)
        else:
            cell = Text("no text", "italic")
        if self._scorer.model and not self._has_keywords_column:
            cell += Text("\n↳ ", "dim") + self._keywords(row.score, self._message_width)
        for note, style in _notes(row):
            cell += Text("\n") + excerpt(note, two_lines, style=style)
        return cell

    def _keywords(self, score: Score, line_width: int) -> Text:
        """The keywords that were hit, the strongest first."""
        names = sorted(score.keywords, key=lambda name: -abs(self._weights[name]))
        hits = [_hit(name, score.keywords[name], self._weights[name]) for name in names]
        text = Text(" ").join(hits) if hits else Text("no keyword", "dim")
        text.truncate(2 * line_width - _KEYWORDS_SLACK, overflow="ellipsis")
        return text


def _hit(keyword: str, count: int, weight: float) -> Text:
    """Such as `+win×2`. Quotes set off a phrase or a lone symbol from its neighbours."""
    needs_quotes = " " in keyword or not any(map(str.isalnum, keyword))
    text = f'"{keyword}"' if needs_quotes else keyword
    if weight:
        text = ("+" if weight > 0 else "-") + text
    if count > 1:
        text += f"×{count}"
    return Text(for_terminal(text), colour_of_weight(weight))


def _notes(row: ScoreRow) -> list[tuple[str, str]]:
    """The lines below a message, each with its style."""
    notes = []
    if row.score.rule:
        notes.append((f"↳ {_LEADING_FOLDERS.sub('', row.score.rule)}", "bold"))
    notes += [(kept, "dim") for kept in row.kept]
    notes += [(f"● {change}", "bold reverse") for change in row.changes]
    return notes


def _method_cells(score: BothMethods, disagree: bool, model: Model) -> list[Text]:
    # The summary shows the cut with three decimals, and a score must be seen to lie beside that.
    decimals = min(decimals_needed(score.heuristic, edges=[round(model.cut, 3)], least=2), 4)
    return [
        Text(f"{score.heuristic:+z.{decimals}f}"),
        verdict_cell(score.heuristic_verdict),
        Text("≠" if disagree else "", "bold yellow"),
        Text(rounded_percent(score.probability, model.settings.unsure_range)),
        verdict_cell(score.bayes_verdict),
    ]


def _describe_bayes(model: Model) -> str:
    low, high = map(exact_percent, model.settings.unsure_range)
    description = f"spam if over {high} likely"
    return description if low == high else f"{description}, ham if under {low}"


def _show_totals(terminal: Terminal, name: str, totals: Counter[str], note: str) -> None:
    parts = [Text(f"{totals[verdict]:,} ") + verdict_cell(verdict) for verdict in VERDICT_COLOURS]
    terminal.print(Text(f"{name:<10}", "bold"), Text(", ").join(parts), Text(f" ({note})", "dim"))


def _show_agreement(terminal: Terminal, tally: Tally) -> None:
    messages = counted(tally.message_count, "message")
    line = f"The methods agree on {tally.message_count - tally.disagreements:,} of {messages}."
    if tally.disagreements:
        line += " ≠ marks where just one says spam; `compare` says why."
    terminal.print_line(line)


def _show_legend(terminal: Terminal, tally: Tally, model: Model) -> None:
    terminal.print_line(f"Bayes is {name_of_bayes(model.settings)}.", "dim")
    terminal.print_line("A keyword with + points to spam, and one with - to ham.", "dim")
    if tally.unsure_without_hit:
        terminal.print_line(UNSURE_NOTE, "dim")
