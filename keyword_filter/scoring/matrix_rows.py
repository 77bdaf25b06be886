"""The model laid open: the counts and weights of each keyword, as `matrix` shows them."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from keyword_filter.errors import require_choice
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.scoring.model import Model

MatrixOrder = Literal["line", "keyword", "spam", "ham", "heuristic", "bayes"]


class MatrixRow(NamedTuple):
    """One keyword. `hits` are occurrences; `messages` contain it, and a `rate` is their share.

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
    def is_seen(self) -> bool:
        """Whether any sample contains the keyword."""
        return bool(self.spam_hits or self.ham_hits)


_SORT_KEYS: dict[MatrixOrder, Callable[[MatrixRow], Any]] = {
    "line": lambda row: row.line or 0,
    "keyword": lambda row: row.keyword.casefold(),
    "spam": lambda row: -row.spam_hits,
    "ham": lambda row: -row.ham_hits,
    "heuristic": lambda row: -row.heuristic_weight,
    "bayes": lambda row: -row.bayes_weight,
}


def matrix_rows(
    keywords: Sequence[Keyword], model: Model, chosen: Sequence[int]
) -> list[MatrixRow]:
    """The rows of the keywords with the chosen numbers."""
    matrix = model.matrix
    ham_hits, spam_hits = matrix.hits.take(chosen, axis=1).tolist()
    containing = matrix.containing.take(chosen, axis=1)
    ham_messages, spam_messages = containing.tolist()
    ham_rates, spam_rates = (containing / matrix.class_sizes).tolist()
    likelihoods = np.exp(model.likelihoods.present.take(chosen, axis=1))
    ham_likelihoods, spam_likelihoods = likelihoods.tolist()
    heuristic_weights = model.heuristic_weights.take(chosen).tolist()
    # Adding zero turns a weight of -0.0 into 0.0.
    bayes_weights = (model.present_weights.take(chosen) + 0.0).tolist()

    rows = []
    for index, number in enumerate(chosen):
        is_seen = spam_hits[index] or ham_hits[index]
        row = MatrixRow(
            line=keywords[number].line or None,
            keyword=keywords[number].written,
            spam_hits=spam_hits[index],
            ham_hits=ham_hits[index],
            spam_messages=spam_messages[index],
            ham_messages=ham_messages[index],
            spam_rate=spam_rates[index],
            ham_rate=ham_rates[index],
            heuristic_weight=heuristic_weights[index],
            bayes_weight=bayes_weights[index],
            spam_likelihood=spam_likelihoods[index] if is_seen else None,
            ham_likelihood=ham_likelihoods[index] if is_seen else None,
        )
        rows.append(row)
    return rows


def sort_rows(rows: Sequence[MatrixRow], order: MatrixOrder) -> list[MatrixRow]:
    require_choice("sort", order, MatrixOrder)
    return sorted(rows, key=_SORT_KEYS[order])
