"""From counts to weights: the mathematics of both methods. A positive weight points to spam."""

import math
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints, Mask, run_edges
from keyword_filter.scoring.matrix import HAM_ROW, SPAM_ROW, CountMatrix
from keyword_filter.settings import Settings

# With no smoothing at all, a keyword seen in one class only would weigh infinitely much.
_LEAST_ALPHA = 1e-10


class LogLikelihoods(NamedTuple):
    """log P(keyword present | class) and log P(keyword absent | class), shaped as the matrix."""

    present: Floats
    absent: Floats


def towards_spam(by_class: Floats) -> Floats:
    """For each keyword, its value in spam less its value in ham."""
    return np.asarray(by_class[SPAM_ROW] - by_class[HAM_ROW])


def heuristic_weights(matrix: CountMatrix) -> Floats:
    """The R script's weight: occurrences per spam message, less occurrences per ham message."""
    return towards_spam(matrix.hits / matrix.class_sizes)


def best_cut(scores: Floats, is_spam: Mask) -> float:
    """The heuristic score above which to say spam, so as to make the fewest errors.

    Zero would be a poor cut: spam is longer than ham, so even common words lean to spam.
    The cut lies midway between two scores. Of cuts that are equally good, it is the highest.
    """
    if not len(scores):
        return 0.0
    order = scores.argsort()
    rising_scores = scores[order]

    # Raising the cut past a spam message adds an error, and past a ham message removes one.
    # Entry n is the errors with n messages below the cut, counted from those with none below.
    steps = np.where(is_spam[order], 1, -1)
    errors = np.append(0, steps.cumsum())
    # No cut can part scores that are equal, or that differ by rounding error alone.
    choices = run_edges(rising_scores.round(9))
    best_choices = choices[errors[choices] == errors[choices].min()]
    messages_below = best_choices[-1]

    # A cut below all scores or above them all needs a second neighbour to lie midway.
    floor = 0 if rising_scores[0] > 0 else rising_scores[0] - 1
    ceiling = rising_scores[-1] + 1
    neighbours = np.concatenate([[floor], rising_scores, [ceiling]])
    return float(neighbours[messages_below] + neighbours[messages_below + 1]) / 2


def log_likelihoods(matrix: CountMatrix, settings: Settings) -> LogLikelihoods:
    """The likelihoods of the chosen variant of naive Bayes."""
    if settings.bayes_variant == "multinomial":
        present, absent = multinomial(matrix, settings.alpha)
    else:
        present, absent = bernoulli(matrix.containing, matrix.class_sizes, settings.alpha)
    # Smoothing alone gives a keyword in no sample a weight, and thousands of those would outvote
    # the evidence. So they are left out.
    return LogLikelihoods(present * matrix.is_seen, absent * matrix.is_seen)


def bernoulli(containing: Ints, class_sizes: Ints, alpha: float) -> LogLikelihoods:
    """P(present | class) = (samples that contain the keyword + alpha) / (samples + 2 alpha)."""
    alpha = max(alpha, _LEAST_ALPHA)
    lacking = class_sizes - containing
    total = class_sizes + 2 * alpha
    return LogLikelihoods(
        present=np.log((containing + alpha) / total),
        absent=np.log((lacking + alpha) / total),
    )


def multinomial(matrix: CountMatrix, alpha: float) -> LogLikelihoods:
    """P(keyword | class) is the keyword's share of all hits in the class. Absence says nothing."""
    smoothed = matrix.hits + max(alpha, _LEAST_ALPHA)
    totals = smoothed[:, matrix.is_seen].sum(axis=1, keepdims=True)
    shares = smoothed / totals.clip(min=_LEAST_ALPHA)
    return LogLikelihoods(present=np.log(shares), absent=np.zeros_like(shares))


def prior_log_odds(class_sizes: Ints, settings: Settings) -> float:
    """The log odds of spam before a message is read."""
    if settings.prior:
        return logit(settings.prior)
    return math.log(class_sizes[SPAM_ROW, 0] / class_sizes[HAM_ROW, 0])


def absence_credit(present: Floats, absent: Floats, relative_lengths: Floats) -> Floats:
    """For each message, the share of its absent keywords' weight that counts under `cautious`.

    A short message lacks nearly every keyword, whatever it says. So where absence points to spam
    in a message shorter than the median sample, it counts only by length / median; and not at
    all unless the keywords that are present point to spam too.
    """
    is_doubtful = (absent > 0) & (relative_lengths < 1)
    reduced_credit = np.where(present > 0, relative_lengths, 0.0)
    return np.where(is_doubtful, reduced_credit, 1.0)


def shift_on_removal(likelihoods: LogLikelihoods, settings: Settings) -> Floats:
    """For each keyword, how far every other Bayes weight moves when it leaves the list.

    Bernoulli weights are independent. Multinomial shares must add up to 1, so when one of size p
    leaves, the others are divided by 1 - p.
    """
    if settings.bayes_variant != "multinomial":
        return np.zeros(likelihoods.present.shape[1])
    remaining_shares = -np.expm1(likelihoods.present)
    return -towards_spam(np.log(remaining_shares.clip(min=_LEAST_ALPHA)))


def logit(probability: float) -> float:
    """The log odds of a probability."""
    if probability == 0:
        return -math.inf
    if probability == 1:
        return math.inf
    return math.log(probability / (1 - probability))


def sigmoid(log_odds: Floats) -> Floats:
    """The probabilities of log odds."""
    bounded = np.maximum(log_odds, -700.0)  # Below this, `exp` would overflow.
    return np.asarray(1 / (1 + np.exp(-bounded)))
