"""From scores to verdicts. In arrays, a verdict is a small number."""

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints, Mask
from keyword_filter.scoring.weights import logit

# The first three rise with the score. A method gives NO_VERDICT when it has no model.
HAM = 0
UNSURE = 1
SPAM = 2
NO_VERDICT = 3
VERDICT_NAMES = np.array(["ham", "unsure", "spam", None], object)

# Scores this close are equal but for rounding error.
_TIE = 1e-9


def heuristic_verdicts(scores: Floats, has_hit: Mask, cut: float) -> Ints:
    """Spam above the cut, and ham up to it."""
    return _verdicts(scores, has_hit, ham_up_to=cut + _TIE, spam_above=cut + _TIE)


def bayes_verdicts(log_odds: Floats, has_hit: Mask, unsure_range: tuple[float, float]) -> Ints:
    """Ham below the range of probabilities, spam above it, and unsure from edge to edge."""
    low, high = unsure_range
    return _verdicts(log_odds, has_hit, ham_up_to=logit(low) - _TIE, spam_above=logit(high) + _TIE)


def _verdicts(scores: Floats, has_hit: Mask, ham_up_to: float, spam_above: float) -> Ints:
    # The number of limits that a score exceeds is its verdict.
    verdicts: Ints = np.array([ham_up_to, spam_above]).searchsorted(scores)
    # With no hit, nothing speaks against a message. So it is unsure at worst.
    verdicts[(verdicts == SPAM) & ~has_hit] = UNSURE
    return verdicts
