"""What `explain` shows: the message, each keyword's share, the verdicts and Bayes' rule."""

from collections.abc import Sequence
from decimal import MIN_EMIN, Context, Decimal
from typing import NamedTuple

from rich.text import Text

from keyword_filter.basics.escaping import for_terminal
from keyword_filter.output.numbers import rounded_percent
from keyword_filter.output.tables.cells_and_columns import (
    excerpt,
    highlights_of,
    keyword_cell,
    new_table,
    number_column,
    text_column,
    verdict_cell,
    weight_cell,
    word_column,
)
from keyword_filter.output.tables.matrix import likelihood_cells, likelihood_columns
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.explanation import BayesRule, Explanation, Share
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import BothMethods, Scorer

_MESSAGE_LINES = 12
_RULE_HIT_LINES = 3
_JUDGE_WIDTH = 10
# Hits are looked for in no more of a message than this many lines would hold.
_LINES_SEARCHED = 96
# These are the cells that the other columns take beside the bars.
_WIDTH_WITH_COUNTS = 62
_WIDTH_WITH_LIKELIHOODS = 68
_SHORTEST_BAR = 4
_LONGEST_BAR = 20


class _Part(NamedTuple):
    """A row of the table: its first five cells, and what it adds to each score."""

    cells: Sequence[str | Text]
    heuristic: float | None
    log_odds: float


def show_explanation(
    terminal: Terminal, explanation: Explanation, scorer: Scorer, likelihoods: bool
) -> None:
    message = explanation.message
    score = explanation.score
    highlights = highlights_of(message[: _LINES_SEARCHED * terminal.width], scorer)
    terminal.print(excerpt(message, _MESSAGE_LINES * terminal.width, highlights))
    terminal.print()

    methods = score.methods
    if scorer.model and methods:
        _show_parts(terminal, explanation, methods, likelihoods)
        _show_methods(terminal, methods, scorer.model)
    if scorer.rules:
        _show_verdict(terminal, "Verdict", score.verdict, score.rule or "no rule hits")
    if score.rule:
        hit = excerpt(explanation.rule_hit, _RULE_HIT_LINES * terminal.width, style="bold")
        terminal.print(" " * _JUDGE_WIDTH, Text.assemble('It hit "', hit, '".'))
    if scorer.model and methods and explanation.bayes_rule:
        _show_cautions(terminal, explanation)
        probability = rounded_percent(methods.probability, scorer.model.settings.unsure_range)
        _show_bayes_rule(terminal, explanation.bayes_rule, probability)


def _show_parts(
    terminal: Terminal, explanation: Explanation, totals: BothMethods, likelihoods: bool
) -> None:
    parts = _parts_of(explanation, terminal.row_limit, likelihoods)
    other_columns = _WIDTH_WITH_LIKELIHOODS if likelihoods else _WIDTH_WITH_COUNTS
    bar_width = min(max((terminal.width - other_columns) // 2, _SHORTEST_BAR), _LONGEST_BAR)
    cells_per_unit = bar_width / (max(abs(part.log_odds) for part in parts) or 1)
    bar_character = "#" if terminal.options.ascii_only else "█"

    count_columns = [number_column("In\nspam"), number_column("In\nham")]
    table = new_table(
        number_column("Line"),
        text_column("Keyword"),
        number_column("Hits"),
        *(likelihood_columns() if likelihoods else count_columns),
        number_column("Heuristic"),
        number_column("Log\nodds"),
        word_column("ham ".rjust(bar_width) + "│ spam"),
    )
    for part in parts:
        bar = bar_character * round(abs(part.log_odds) * cells_per_unit)
        table.add_row(
            *part.cells,
            "" if part.heuristic is None else weight_cell(part.heuristic, decimals=3),
            weight_cell(part.log_odds),
            _beside_axis(bar, bar_width, points_to_ham=part.log_odds < 0),
        )
    heuristic = weight_cell(totals.heuristic, decimals=3)
    log_odds = weight_cell(totals.log_odds)
    table.add_row("", "total", "", "", "", heuristic, log_odds, style="bold")
    terminal.print(table, "")


def _parts_of(explanation: Explanation, row_limit: int, likelihoods: bool) -> list[_Part]:
    """The strongest keywords, the rest of them as one, the absent ones, and the prior."""
    parts = [_keyword_part(share, likelihoods) for share in explanation.shares[:row_limit]]
    if rest := explanation.shares[row_limit:]:
        heuristic = sum(share.heuristic for share in rest)
        log_odds = sum(share.log_odds for share in rest)
        parts.append(_named_part(f"{len(rest):,} more", heuristic, log_odds))
    if explanation.absent_keywords:
        name = f"{explanation.absent_keywords:,} absent"
        parts.append(_named_part(name, None, explanation.absent))
    parts.append(_named_part("prior", None, explanation.prior))
    return parts


def _keyword_part(share: Share, likelihoods: bool) -> _Part:
    row = share.row
    counts = [f"{row.spam_messages:,}", f"{row.ham_messages:,}"]
    evidence = likelihood_cells(row) if likelihoods else counts
    cells: list[str | Text] = [str(row.line or ""), keyword_cell(row.keyword), f"{share.hits:,}"]
    return _Part([*cells, *evidence], share.heuristic, share.log_odds)


def _named_part(name: str, heuristic: float | None, log_odds: float) -> _Part:
    return _Part(["", Text(name, "italic"), "", "", ""], heuristic, log_odds)


def _beside_axis(bar: str, bar_width: int, points_to_ham: bool) -> Text:
    left = bar if points_to_ham else ""
    right = "" if points_to_ham else bar
    return Text.assemble((left.rjust(bar_width), "green"), ("│", "dim"), (right, "red"))


def _show_methods(terminal: Terminal, score: BothMethods, model: Model) -> None:
    relation = "is above" if score.heuristic > model.cut else "is not above"
    reason = f"{score.heuristic:+z.3f} {relation} the cut of {model.cut:+z.3f}"
    _show_verdict(terminal, "Heuristic", score.heuristic_verdict, reason)

    probability = rounded_percent(score.probability, model.settings.unsure_range)
    reason = f"log odds of {score.log_odds:+z.2f} make spam {probability} likely"
    variant = model.settings.bayes_variant
    _show_verdict(terminal, "Bayes", score.bayes_verdict, f"{reason} ({variant})")


def _show_verdict(terminal: Terminal, judge: str, verdict: str, reason: str) -> None:
    terminal.print(f"{judge:<{_JUDGE_WIDTH}}", verdict_cell(verdict) + f": {for_terminal(reason)}")


def _show_cautions(terminal: Terminal, explanation: Explanation) -> None:
    if not any(share.row.is_seen for share in explanation.shares):
        terminal.print_line("No keyword of the model was hit, so neither method says spam.")
    credit = explanation.absence_credit
    if credit < 1:
        terminal.print_line(
            f"The message is short, so absent keywords count for only {credit:.0%}."
        )


def _show_bayes_rule(terminal: Terminal, rule: BayesRule, probability: str) -> None:
    spam = f"{rule.prior:.4g} × {_exp(rule.given_spam):g}"
    ham = f"{1 - rule.prior:.4g} × {_exp(rule.given_ham):g}"
    if probability.startswith(("<", ">")):
        result = f"{probability[0]} {probability[1:]}"
    else:
        result = f"= {probability}"
    terminal.print()
    terminal.print_line("Bayes' rule, where m is this message:")
    terminal.print_line("P(spam|m) = P(spam) P(m|spam) / (P(spam) P(m|spam) + P(ham) P(m|ham))")
    terminal.print_line(f"          = {spam} / ({spam} + {ham})")
    terminal.print_line(f"          {result}")


def _exp(log_likelihood: float) -> Decimal:
    """To four digits. A product of hundreds of likelihoods is too small for a float."""
    return Decimal(log_likelihood).exp(Context(prec=4, Emin=MIN_EMIN))
