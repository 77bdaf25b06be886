"""The model laid open: each keyword's counts and weights, and its share of a score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, sigmoid
from keyword_filter.errors import require_choice
from keyword_filter.matching.hits import Span
from keyword_filter.matching.keywords import Keyword
from keyword_filter.scoring.model import Model, Score, Scorer
from keyword_filter.settings import MatrixOrder


class MatrixRow(NamedTuple):
    """`hits` are occurrences; `messages` contain the keyword, and a `rate` is their share.

    A `likelihood` is the smoothed P(keyword | class). A keyword in no sample has none.
    """

    line: int | None
    keyword: str
    spam_hits: int
    ham_hits: int
    spam_messages: int
    ham_messages: int
    spam_rate: float
    ham_rate: float
    heuristic_weight: float
    bayes_weight: float
    spam_likelihood: float | None
    ham_likelihood: float | None

    @property
    def seen(self) -> bool:
        return bool(self.spam_hits or self.ham_hits)


class Share(NamedTuple):
    row: MatrixRow
    hits: int
    heuristic: float
    log_odds: float


class BayesRule(NamedTuple):
    """P(spam), and the natural logs of P(message | spam) and P(message | ham)."""

    prior: float
    given_spam: float
    given_ham: float


class Explanation(NamedTuple):
    """`prior`, `absent` and the shares add up to the log odds; the shares alone, the heuristic."""

    message: str
    score: Score
    spans: list[Span]
    shares: list[Share]
    prior: float = 0.0
    absent: float = 0.0
    absent_keywords: int = 0
    cut: float = 0.0
    absence_credit: float = 1.0
    bayes_rule: BayesRule | None = None


def matrix_rows(
    keywords: Sequence[Keyword], model: Model, chosen: Sequence[int]
) -> list[MatrixRow]:
    samples, hits, messages = model.matrix
    likelihoods = np.where(model.matrix.seen, np.exp(model.likelihoods.present), None)  # type: ignore[call-overload]
    columns = [*hits[::-1], *messages[::-1], *(messages / samples)[::-1]]
    columns += [model.heuristic, model.present + 0.0, *likelihoods[::-1]]
    values = zip(chosen, *(column.take(chosen).tolist() for column in columns), strict=True)
    return [
        MatrixRow(keywords[index].line or None, keywords[index].written, *numbers)
        for index, *numbers in values
    ]


def sort_rows(rows: list[MatrixRow], order: MatrixOrder) -> list[MatrixRow]:
    require_choice("--sort", order, MatrixOrder)
    keys = {
        "line": lambda row: row.line or 0,
        "keyword": lambda row: row.keyword.casefold(),
        "spam": lambda row: -row.spam_hits,
        "ham": lambda row: -row.ham_hits,
        "heuristic": lambda row: -row.heuristic_weight,
        "bayes": lambda row: -row.bayes_weight,
    }
    return sorted(rows, key=keys[order])


def explain(message: str, scorer: Scorer) -> Explanation:
    scores, model = scorer.score([message]), scorer.model
    if not model:
        return Explanation(message, scores[0], [], [])
    present, hits = scores.found.keywords, scores.found.hits
    times = hits if model.counts_repeats else np.ones_like(hits)
    rows = matrix_rows(scorer.matcher.keywords, model, present.tolist())
    shares = [
        Share(row, count, row.heuristic_weight * count, row.bayes_weight * weighed)
        for row, count, weighed in zip(rows, hits.tolist(), times.tolist(), strict=True)
    ]
    is_absent = model.matrix.seen & (not model.counts_repeats)
    is_absent[present] = False
    evidence = model.evidence(scores.found)
    credit = model.absence_credit(evidence).item()
    by_class: Floats = model.likelihoods.present[:, present] @ times
    given_ham, given_spam = by_class + credit * model.likelihoods.absent[:, is_absent].sum(axis=1)
    return Explanation(
        message,
        scores[0],
        scorer.matcher.spans(message),
        shares=sorted(shares, key=lambda share: -abs(share.log_odds)),
        prior=model.prior,
        absent=credit * evidence.absent.item(),
        absent_keywords=int(is_absent.sum()),
        cut=model.cut,
        absence_credit=credit,
        bayes_rule=BayesRule(*map(float, (sigmoid(np.array(model.prior)), given_spam, given_ham))),
    )
