"""The two sums that `explain` shows. Each row has the counts from which its weight follows."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from keyword_filter.output.tables.cells_and_columns import (
    keyword_cell,
    name_of_bayes,
    new_table,
    number_column,
    text_column,
    weight_cell,
    word_column,
)
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.explanation import Explanation, Share
from keyword_filter.scoring.matrix_rows import MatrixRow
from keyword_filter.scoring.model import Model

# These are the cells that the other columns take beside the bars.
_WIDTH_BESIDE_BARS = 62
_SHORTEST_BAR = 4
_LONGEST_BAR = 20


class _Part(NamedTuple):
    """A row of Bayes's sum."""

    line: int | None
    name: Text
    working: Sequence[str]  # These cells are the hits that count, and a rate for each class.
    log_odds: float


def show_heuristic_sum(terminal: Terminal, explanation: Explanation, model: Model) -> None:
    terminal.print_line("The heuristic subtracts", "bold")
    terminal.print_line(
        "Each hit adds the keyword's hits per spam sample, less those per ham sample.", "dim"
    )
    table = new_table(
        number_column("Line"),
        text_column("Keyword"),
        number_column("Hits"),
        number_column("Per spam"),
        word_column(),
        word_column("per ham"),
        number_column("Adds"),
    )
    ham_count, spam_count = model.matrix.class_sizes.ravel().tolist()
    shares = sorted(explanation.shares, key=lambda share: -abs(share.heuristic))
    for share in shares[: terminal.row_limit]:
        row = share.row
        table.add_row(
            str(row.line or ""),
            keyword_cell(row.keyword),
            f"{share.hits:,} ×",
            f"{row.spam_hits}/{spam_count}",
            "-",
            f"{row.ham_hits}/{ham_count}",
            weight_cell(share.heuristic, decimals=3),
        )
    if rest := shares[terminal.row_limit :]:
        name = Text(f"{len(rest):,} more", "italic")
        table.add_row("", name, "", "", "", "", weight_cell(_heuristic_of(rest), decimals=3))
    total = weight_cell(_heuristic_of(shares), decimals=3)
    table.add_row("", "total", "", "", "", "", total, style="bold")
    terminal.print(table, "")


def show_bayes_sum(
    terminal: Terminal, explanation: Explanation, model: Model, likelihoods: bool
) -> None:
    """With `likelihoods`, each rate is a decimal, and not a fraction."""
    terminal.print_line("Bayes divides", "bold")
    terminal.print_line(f"It is {name_of_bayes(model.settings)}.", "dim")
    terminal.print_line(_how_bayes_weighs(model), "dim")
    parts = _parts_of(explanation, _Rates(model, likelihoods), terminal.row_limit)
    bar_width = min(max((terminal.width - _WIDTH_BESIDE_BARS) // 2, _SHORTEST_BAR), _LONGEST_BAR)
    cells_per_unit = bar_width / (max(abs(part.log_odds) for part in parts) or 1)
    bar_character = "#" if terminal.options.ascii_only else "█"

    table = new_table(
        number_column("Line"),
        text_column("Keyword"),
        number_column("Hits" if model.counts_repeats else ""),
        number_column("P(k|spam)" if likelihoods else "In spam"),
        word_column(),
        word_column("P(k|ham)" if likelihoods else "in ham"),
        number_column("Log odds"),
        word_column("ham ".rjust(bar_width) + "│ spam"),
    )
    for part in parts:
        bar = bar_character * round(abs(part.log_odds) * cells_per_unit)
        times, in_spam, in_ham = part.working or ("", "", "")
        table.add_row(
            str(part.line or ""),
            part.name,
            times,
            in_spam,
            "÷" if in_ham else "",
            in_ham,
            weight_cell(part.log_odds),
            _beside_axis(bar, bar_width, points_to_ham=part.log_odds < 0),
        )
    total = weight_cell(sum(part.log_odds for part in parts))
    table.add_row("", "total", "", "", "", "", total, style="bold")
    terminal.print(table)
    _show_absence_credit(terminal, explanation.absence_credit)
    terminal.print()


def _show_absence_credit(terminal: Terminal, credit: float) -> None:
    """Says why the rows of absent keywords add less than the logs of their ratios."""
    if credit == 0:
        terminal.print_line("The message is short, so absent keywords are not counted.")
    elif credit < 1:
        terminal.print_line(
            f"The message is short, so each absent keyword adds only {credit:.0%} of its log."
        )


class _Rates:
    """Writes out the smoothed rates that Bayes divides, in spam and in ham."""

    def __init__(self, model: Model, as_decimals: bool) -> None:
        self._model = model
        self._as_decimals = as_decimals
        self._ham_count, self._spam_count = model.matrix.class_sizes.ravel().tolist()
        alpha = model.settings.alpha
        if model.counts_repeats:
            totals = model.matrix.hits.sum(axis=1) + alpha * model.matrix.is_seen.sum()
        else:
            totals = model.matrix.class_sizes.ravel() + 2 * alpha
        self._ham_total, self._spam_total = totals.tolist()

    def where_present(self, share: Share) -> list[str]:
        row = share.row
        if not row.is_seen:
            return ["", "in no sample", ""]
        if self._model.counts_repeats:
            return [f"{share.hits:,} ×", *self._smoothed(row.spam_hits, row.ham_hits)]
        return ["", *self._smoothed(row.spam_messages, row.ham_messages)]

    def where_absent(self, row: MatrixRow) -> list[str]:
        spam_lacking = self._spam_count - row.spam_messages
        ham_lacking = self._ham_count - row.ham_messages
        return ["", *self._smoothed(spam_lacking, ham_lacking)]

    def of_prior(self) -> list[str]:
        if prior := self._model.settings.prior:
            return ["", f"{prior:g}", f"{1 - prior:g}"]
        return ["", str(self._spam_count), str(self._ham_count)]

    def _smoothed(self, in_spam: int, in_ham: int) -> list[str]:
        return [self._rate(in_spam, self._spam_total), self._rate(in_ham, self._ham_total)]

    def _rate(self, count: int, total: float) -> str:
        smoothed = count + self._model.settings.alpha
        if self._as_decimals and total:
            return f"{smoothed / total:.3g}"
        return f"{smoothed:.10g}/{total:.10g}"


def _how_bayes_weighs(model: Model) -> str:
    alpha = model.settings.alpha
    if model.counts_repeats:
        rule = (
            "Each hit adds the natural log of a ratio: "
            "the keyword's share of all hits in spam, to its share in ham."
        )
        smoothing = f" Every keyword's count has {alpha:g} added, so that none is zero."
    else:
        rule = (
            "Each keyword adds the natural log of a ratio: "
            "the share of spam samples that have it (or lack it), to the share of ham."
        )
        smoothing = (
            f" Counts have {alpha:g} added, and totals {2 * alpha:g}, so that no share is zero."
        )
    return rule + smoothing if alpha else rule


def _parts_of(explanation: Explanation, rates: _Rates, row_limit: int) -> list[_Part]:
    """The strongest keywords, the rest of them as one, likewise the absent ones, and the prior."""
    parts = []
    for share in explanation.shares[:row_limit]:
        name = keyword_cell(share.row.keyword)
        parts.append(_Part(share.row.line, name, rates.where_present(share), share.log_odds))
    if rest := explanation.shares[row_limit:]:
        parts.append(_summed(f"{len(rest):,} more", sum(share.log_odds for share in rest)))

    named = explanation.heaviest_absent
    for row, log_odds in named:
        name = Text.assemble(("no ", "italic"), keyword_cell(row.keyword))
        parts.append(_Part(row.line, name, rates.where_absent(row), log_odds))
    if unnamed := explanation.absent_keywords - len(named):
        log_odds = explanation.absent - sum(absence.log_odds for absence in named)
        parts.append(_summed(f"{unnamed:,} {'more ' if named else ''}absent", log_odds))
    parts.append(_Part(None, Text("prior", "italic"), rates.of_prior(), explanation.prior))
    return parts


def _summed(name: str, log_odds: float) -> _Part:
    return _Part(None, Text(name, "italic"), working=(), log_odds=log_odds)


def _heuristic_of(shares: Sequence[Share]) -> float:
    return sum(share.heuristic for share in shares)


def _beside_axis(bar: str, bar_width: int, points_to_ham: bool) -> Text:
    left = bar if points_to_ham else ""
    right = "" if points_to_ham else bar
    return Text.assemble((left.rjust(bar_width), "green"), ("│", "dim"), (right, "red"))
