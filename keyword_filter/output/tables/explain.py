"""What `explain` shows: the message, each keyword's share, the verdicts and Bayes' rule."""

from decimal import MIN_EMIN, Context, Decimal

from rich.text import Text

from keyword_filter.basics.escaping import for_terminal
from keyword_filter.basics.numbers import rounded_percent, told_apart
from keyword_filter.output.tables.cells_and_columns import (
    excerpt,
    highlights_of,
    verdict_cell,
)
from keyword_filter.output.tables.explain_sums import show_bayes_sum, show_heuristic_sum
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.explanation import BayesRule, Explanation
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import BothMethods, Scorer

_MESSAGE_LINES = 12
_RULE_HIT_LINES = 3
_JUDGE_WIDTH = 10
# Hits are looked for in no more of a message than this many lines would hold.
_LINES_SEARCHED = 96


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
        show_heuristic_sum(terminal, explanation, scorer.model)
        show_bayes_sum(terminal, explanation, scorer.model, likelihoods)
        _show_heuristic_verdict(terminal, methods, scorer.model)
        _show_bayes_verdict(terminal, methods, scorer.model)
    if scorer.rules:
        _show_verdict(terminal, "Verdict", score.verdict, score.rule or "no rule hits")
    if score.rule:
        hit = excerpt(explanation.rule_hit, _RULE_HIT_LINES * terminal.width, style="bold")
        terminal.print(" " * _JUDGE_WIDTH, Text.assemble('It hit "', hit, '".'))
    if scorer.model and methods and explanation.bayes_rule:
        _show_lack_of_evidence(terminal, explanation)
        probability = rounded_percent(methods.probability, scorer.model.settings.unsure_range)
        _show_bayes_rule(terminal, explanation.bayes_rule, probability)


def _show_heuristic_verdict(terminal: Terminal, methods: BothMethods, model: Model) -> None:
    relation = "is above" if methods.heuristic > model.cut else "is not above"
    score, cut = told_apart(methods.heuristic, model.cut, least_decimals=3)
    reason = f"{score} {relation} the cut of {cut}"
    _show_verdict(terminal, "Heuristic", methods.heuristic_verdict, reason)


def _show_bayes_verdict(terminal: Terminal, methods: BothMethods, model: Model) -> None:
    probability = rounded_percent(methods.probability, model.settings.unsure_range)
    reason = f"log odds of {methods.log_odds:+z.2f} make spam {probability} likely"
    _show_verdict(terminal, "Bayes", methods.bayes_verdict, reason)


def _show_verdict(terminal: Terminal, judge: str, verdict: str, reason: str) -> None:
    terminal.print(f"{judge:<{_JUDGE_WIDTH}}", verdict_cell(verdict) + f": {for_terminal(reason)}")


def _show_lack_of_evidence(terminal: Terminal, explanation: Explanation) -> None:
    if not any(share.row.is_seen for share in explanation.shares):
        terminal.print_line("No keyword of the model was hit, so neither method says spam.")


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
