"""From counts to weights. Every method here is a bias plus a weight for each keyword."""

import math
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, Ints, Mask, run_edges
from keyword_filter.matching.matcher import MessageHits
from keyword_filter.settings import Settings


class ClassCounts(NamedTuple):
    samples: int
    hits: Ints  # for each keyword, its occurrences
    messages: Ints  # for each keyword, the samples that contain it


class CountMatrix(NamedTuple):
    spam: ClassCounts
    ham: ClassCounts

    @classmethod
    def of(cls, counts: MessageHits, is_spam: Mask) -> "CountMatrix":
        def of_class(members: Mask) -> ClassCounts:
            kept = members[counts.message]
            keyword, size = counts.keyword[kept], counts.shape[1]
            hits = np.bincount(keyword, counts.hits[kept], size).astype(np.intp)
            return ClassCounts(int(members.sum()), hits, np.bincount(keyword, minlength=size))

        return cls(of_class(is_spam), of_class(~is_spam))

    @property
    def seen(self) -> Mask:
        return self.spam.messages + self.ham.messages > 0


# With no smoothing at all, a keyword seen in one class only would weigh infinitely much.
_LEAST_ALPHA = 1e-10


class BayesWeights(NamedTuple):
    """Natural log odds: of the prior, and of each keyword being present or absent."""

    prior: float
    present: Floats
    absent: Floats
    counts_repeats: bool


def heuristic_weights(matrix: CountMatrix) -> Floats:
    """The R script's weight: occurrences per spam message, less occurrences per ham message."""
    spam, ham = matrix
    return spam.hits / max(spam.samples, 1) - ham.hits / max(ham.samples, 1)


def bayes_weights(matrix: CountMatrix, settings: Settings) -> BayesWeights:
    spam, ham = matrix
    alpha, seen = settings.alpha, matrix.seen
    if settings.variant == "bernoulli":
        present, absent = bernoulli(matrix, alpha)
    else:
        present = _log_shares(spam, seen, alpha) - _log_shares(ham, seen, alpha)
        absent = np.zeros_like(present)
    prior = prior_log_odds(matrix, settings)
    # Smoothing alone gives an unseen keyword a weight, and thousands would outvote the evidence.
    return BayesWeights(prior, present * seen, absent * seen, settings.variant == "multinomial")


def prior_log_odds(matrix: CountMatrix, settings: Settings) -> float:
    spam, ham = matrix
    return logit(settings.prior) if settings.prior else math.log(spam.samples / ham.samples)


def bernoulli(matrix: CountMatrix, alpha: float) -> tuple[Floats, Floats]:
    """log P(present | spam) / P(present | ham), and the same for absent."""
    alpha = max(alpha, _LEAST_ALPHA)

    def log_rate(matching: Ints, samples: int) -> Floats:
        return np.log((matching + alpha) / (samples + 2 * alpha))

    (spam_samples, _, in_spam), (ham_samples, _, in_ham) = matrix
    return (
        log_rate(in_spam, spam_samples) - log_rate(in_ham, ham_samples),
        log_rate(spam_samples - in_spam, spam_samples)
        - log_rate(ham_samples - in_ham, ham_samples),
    )


def _log_shares(counts: ClassCounts, seen: Mask, alpha: float) -> Floats:
    """log P(keyword | class): each keyword's share of all hits in the class."""
    smoothed = counts.hits + max(alpha, _LEAST_ALPHA)
    return np.asarray(np.log(smoothed / (smoothed[seen].sum() or 1)))


def shift_without(matrix: CountMatrix, settings: Settings) -> Floats:
    """How far every other Bayes weight moves when a keyword leaves the list.

    Multinomial shares grow to fill its place. Bernoulli weights are independent.
    """
    seen = matrix.seen
    if settings.variant == "bernoulli":
        return np.zeros(len(seen))
    spam, ham = (-np.expm1(_log_shares(counts, seen, settings.alpha)) for counts in matrix)
    return np.asarray(np.log(ham.clip(_LEAST_ALPHA) / spam.clip(_LEAST_ALPHA)))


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
