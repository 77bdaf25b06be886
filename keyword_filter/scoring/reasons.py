"""Why the two methods disagree on a message.

Their formulas differ in three ways, and each disagreement is put down to one:

- `repeats`, if the heuristic would agree with Bayes were each keyword counted once.
- Otherwise the gap between the two is a sum of two parts. `weights` is how differently they weigh
  the message's keywords. `baseline` is how differently much each asks before it says spam.

The larger part is the reason. It is at least half of the gap, so without it one of the methods
would cross over to the other's verdict.

The two scores are on different scales. To compare them, each is divided by its method's usual
weight, which is the average size of a keyword's weight over all its appearances in the samples.
"""

from typing import Literal, NamedTuple, get_args

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints, run_edges
from keyword_filter.matching.hits import HitCounts
from keyword_filter.scoring.model import MethodScores, Model
from keyword_filter.scoring.verdicts import SPAM, heuristic_verdicts
from keyword_filter.scoring.weights import logit

Reason = Literal["repeats", "weights", "baseline"]
REASONS: tuple[Reason, ...] = get_args(Reason)
# In arrays, a reason is its index in REASONS.
REPEATS, WEIGHTS, BASELINE = range(len(REASONS))
NO_KEYWORD = -1


class UsualWeights(NamedTuple):
    """How much a keyword usually weighs in each method, whichever way it points."""

    heuristic: float
    bayes: float


class Causes(NamedTuple):
    """Each array has an entry for each of some messages on which the methods disagree."""

    reasons: Ints
    keyword_numbers: Ints  # This is the keyword most to blame. A baseline has NO_KEYWORD.
    hits: Ints  # These are that keyword's hits in the message.
    heuristic_once: Floats  # This is the heuristic's score if it counted hits as Bayes does.
    bayes_start: Floats  # These are the log odds of the prior and the absent keywords.


def usual_weights(model: Model) -> UsualWeights:
    appearances = model.matrix.containing.sum(axis=0)

    def average_size(weights: Floats) -> float:
        # If every weight is zero, any scale will do.
        return float(np.abs(weights) @ appearances / max(appearances.sum(), 1)) or 1.0

    return UsualWeights(average_size(model.heuristic_weights), average_size(model.present_weights))


def bayes_bar(model: Model) -> float:
    """The log odds above which Bayes says spam."""
    _, threshold = model.settings.unsure_range
    return logit(threshold)


def find_causes(model: Model, counts: HitCounts, methods: MethodScores) -> Causes:
    """The methods must disagree on every one of these messages."""
    bayes_says_spam = methods.bayes_verdicts == SPAM
    towards_bayes = np.where(bayes_says_spam, 1, -1)
    heuristic_once = counts.sum_by_message(model.heuristic_weights, every_hit=model.counts_repeats)
    once_says_spam = heuristic_verdicts(heuristic_once, methods.has_hit, model.cut) == SPAM
    is_by_repeats = once_says_spam == bayes_says_spam

    usual = usual_weights(model)
    weight_gaps = model.present_weights / usual.bayes - model.heuristic_weights / usual.heuristic
    by_weights = counts.sum_by_message(weight_gaps, every_hit=model.counts_repeats)
    bayes_start = methods.log_odds - model.evidence(counts).present
    by_baseline = model.cut / usual.heuristic - (bayes_bar(model) - bayes_start) / usual.bayes
    is_by_weights = towards_bayes * by_weights > towards_bayes * by_baseline
    reasons = np.select([is_by_repeats, is_by_weights], [REPEATS, WEIGHTS], BASELINE)

    # For each keyword of each message, this is how far it drives the two methods apart.
    times_weighed = model.times_weighed(counts)
    of_repeats = -(counts.hits - times_weighed) * model.heuristic_weights[counts.keyword_numbers]
    of_weights = times_weighed * weight_gaps[counts.keyword_numbers]
    blame = np.where(is_by_repeats[counts.message_numbers], of_repeats, of_weights)
    worst = _highest_of_each_message(blame * towards_bayes[counts.message_numbers], counts)
    keyword_numbers = np.where(reasons == BASELINE, NO_KEYWORD, counts.keyword_numbers[worst])
    return Causes(reasons, keyword_numbers, counts.hits[worst], heuristic_once, bayes_start)


def _highest_of_each_message(values: Floats, counts: HitCounts) -> Ints:
    """The entry of the counts that has each message's highest value, or the first that does.

    No method says spam without a hit, so every disagreement has an entry.
    """
    if not len(values):
        return np.empty(0, np.intp)
    highest = np.maximum.reduceat(values, run_edges(counts.message_numbers)[:-1])
    entries = np.flatnonzero(values == highest[counts.message_numbers])
    return entries[run_edges(counts.message_numbers[entries])[:-1]]
