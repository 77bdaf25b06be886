"""From counts to weights: all the mathematics of both methods.

An array with a row for each class has ham first and spam second.
"""

import math
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, Ints, Mask, run_edges
from keyword_filter.matching.hits import HitCounts
from keyword_filter.settings import Settings

# With no smoothing at all, a keyword seen in one class only would weigh infinitely much.
_LEAST_ALPHA = 1e-10


class CountMatrix(NamedTuple):
    """The keyword-by-class counts: all that either method knows of the samples."""

    samples: Ints  # a column: the size of each class
    hits: Ints  # each keyword's occurrences
    messages: Ints  # the samples that contain each keyword

    @classmethod
    def of(cls, found: HitCounts, is_spam: Mask) -> "CountMatrix":
        size = found.keyword_count
        cells = is_spam[found.messages] * size + found.keywords
        return cls(
            np.bincount(is_spam, minlength=2).reshape(2, 1),
            np.bincount(cells, found.hits, 2 * size).astype(np.intp).reshape(2, size),
            np.bincount(cells, minlength=2 * size).reshape(2, size),
        )

    @property
    def seen(self) -> Mask:
        return np.asarray(self.messages.any(axis=0))


class LogLikelihoods(NamedTuple):
    """log P(keyword present | class) and log P(keyword absent | class)."""

    present: Floats
    absent: Floats


def towards_spam(by_class: Floats) -> Floats:
    return np.asarray(by_class[1] - by_class[0])


def heuristic_weights(matrix: CountMatrix) -> Floats:
    """The R script's weight: occurrences per spam message, less occurrences per ham message."""
    return towards_spam(matrix.hits / matrix.samples)


def log_likelihoods(matrix: CountMatrix, settings: Settings) -> LogLikelihoods:
    variant = _multinomial if settings.bayes_variant == "multinomial" else bernoulli
    # Smoothing alone gives an unseen keyword a weight, and thousands would outvote the evidence.
    return LogLikelihoods(*(each * matrix.seen for each in variant(matrix, settings.alpha)))


def bernoulli(matrix: CountMatrix, alpha: float) -> LogLikelihoods:
    """P(present | class) = (samples that contain it + alpha) / (samples + 2 alpha)."""
    alpha = max(alpha, _LEAST_ALPHA)
    counts = matrix.messages, matrix.samples - matrix.messages
    return LogLikelihoods(*(np.log((n + alpha) / (matrix.samples + 2 * alpha)) for n in counts))


def _multinomial(matrix: CountMatrix, alpha: float) -> LogLikelihoods:
    """P(keyword | class) is the keyword's share of all hits in the class. Absence says nothing."""
    smoothed = matrix.hits + max(alpha, _LEAST_ALPHA)
    totals = smoothed[:, matrix.seen].sum(axis=1, keepdims=True).clip(_LEAST_ALPHA)
    return LogLikelihoods(np.log(smoothed / totals), np.zeros_like(smoothed))


def prior_log_odds(matrix: CountMatrix, settings: Settings) -> float:
    ham, spam = matrix.samples[:, 0]
    return logit(settings.prior) if settings.prior else math.log(spam / ham)


def absence_credit(present: Floats, absent: Floats, relative_length: Floats) -> Floats:
    """How much of a message's absent keywords' weight counts, from 0 to 1, under `cautious`.

    A short message lacks nearly every keyword, whatever it says. So where absence points to spam
    in a message shorter than the median sample, it counts only by length / median; and not at
    all unless the keywords that are present point to spam too.
    """
    is_doubtful = (absent > 0) & (relative_length < 1)
    return np.where(is_doubtful, np.where(present > 0, relative_length, 0.0), 1.0)


def shift_without(likelihoods: LogLikelihoods, settings: Settings) -> Floats:
    """How far every other Bayes weight moves when a keyword leaves the list.

    Multinomial shares grow to fill its place. Bernoulli weights are independent.
    """
    if settings.bayes_variant != "multinomial":
        return np.zeros(likelihoods.present.shape[1])
    return -towards_spam(np.log((-np.expm1(likelihoods.present)).clip(_LEAST_ALPHA)))


def best_cut(scores: Floats, is_spam: Mask) -> float:
    """The cut with the fewest errors, midway between two scores; of equals, the highest.

    Zero would be a poor cut: spam is longer than ham, so even common words lean to spam.
    """
    if not len(scores):
        return 0.0
    order = scores.argsort()
    # Rounded, so that no cut falls between sums that differ by rounding error alone.
    edges = run_edges(scores[order].round(9))
    # Raising the cut past a spam message adds an error, and past a ham message removes one.
    errors = np.append(0, np.where(is_spam[order], 1, -1).cumsum())[edges]
    below = edges[np.flatnonzero(errors == errors.min())[-1]]
    lowest, highest = scores[order[[0, -1]]]
    bounds = np.concatenate([[0 if lowest > 0 else lowest - 1], scores[order], [highest + 1]])
    return float(bounds[below : below + 2].mean())


def logit(probability: float) -> float:
    if probability in (0, 1):
        return math.inf if probability else -math.inf
    return math.log(probability / (1 - probability))
