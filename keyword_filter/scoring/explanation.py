"""The model laid open: each keyword's counts and weights, and its share of a score."""

from collections.abc import Sequence
from typing import NamedTuple

from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.matcher import Span
from keyword_filter.scoring.model import Model, Score, Scores
from keyword_filter.settings import MatrixOrder


class MatrixRow(NamedTuple):
    """`hits` are occurrences; `messages` contain the keyword, and a `rate` is their share."""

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

    @property
    def seen(self) -> bool:
        return bool(self.spam_hits or self.ham_hits)


class Share(NamedTuple):
    row: MatrixRow
    hits: int
    heuristic: float
    log_odds: float


class Explanation(NamedTuple):
    """`prior`, `absent` and the shares add up to the log odds; the shares alone, the heuristic."""

    message: str
    score: Score
    spans: list[Span]
    shares: list[Share]
    prior: float
    absent: float
    absent_keywords: int
    cut: float


def matrix_rows(
    keywords: Sequence[Keyword], model: Model, chosen: Sequence[int]
) -> list[MatrixRow]:
    spam, ham = model.matrix
    columns = (
        *(spam.hits, ham.hits, spam.messages, ham.messages),
        *(spam.messages / spam.samples, ham.messages / ham.samples),
        *(model.heuristic, model.bayes.present + 0.0),
    )
    values = zip(chosen, *(column.take(chosen).tolist() for column in columns), strict=True)
    return [
        MatrixRow(keywords[index].line or None, keywords[index].written, *numbers)
        for index, *numbers in values
    ]


def sort_rows(rows: list[MatrixRow], order: MatrixOrder) -> list[MatrixRow]:
    keys = {
        "line": lambda row: row.line or 0,
        "keyword": lambda row: row.keyword.casefold(),
        "spam": lambda row: -row.spam_hits,
        "ham": lambda row: -row.ham_hits,
        "heuristic": lambda row: -row.heuristic_weight,
        "bayes": lambda row: -row.bayes_weight,
    }
    return sorted(rows, key=keys[order])


def explain(message: str, scores: Scores, spans: list[Span], model: Model) -> Explanation:
    present = scores.counts.keyword.tolist()
    rows = matrix_rows(scores.keywords, model, present)
    repeats = model.bayes.counts_repeats
    shares = [
        Share(row, hits, row.heuristic_weight * hits, row.bayes_weight * (hits if repeats else 1))
        for row, hits in zip(rows, scores.counts.hits.tolist(), strict=True)
    ]
    shares.sort(key=lambda share: -abs(share.log_odds))
    absent = model.matrix.seen & (not repeats)
    absent[present] = False
    return Explanation(
        message,
        next(iter(scores)),
        spans,
        shares,
        model.bayes.prior,
        float(model.bayes.absent[absent].sum()),
        int(absent.sum()),
        model.cut,
    )
