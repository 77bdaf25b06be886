"""The usual measures of a classifier. `unsure` counts as not spam."""

import math
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints, Mask
from keyword_filter.scoring.model import MethodScores
from keyword_filter.scoring.verdicts import SPAM, UNSURE


class Metrics(NamedTuple):
    """`mcc` is the Matthews correlation, and `roc_auc` the area under the ROC curve."""

    errors: int
    false_alarms: int
    missed_spam: int
    unsure: int
    accuracy: float
    precision: float
    recall: float
    f1: float
    mcc: float
    roc_auc: float | None


def is_wrong(verdicts: Ints, is_spam: Mask) -> Mask:
    return np.asarray((verdicts == SPAM) != is_spam)


def measure_heuristic(methods: MethodScores, is_spam: Mask) -> Metrics:
    return measure(is_spam, methods.heuristic_verdicts, methods.heuristic)


def measure_bayes(methods: MethodScores, is_spam: Mask) -> Metrics:
    return measure(is_spam, methods.bayes_verdicts, methods.log_odds)


def measure(is_spam: Mask, verdicts: Ints, scores: Floats | None) -> Metrics:
    """Without scores, or without both classes, there is no `roc_auc`."""
    is_flagged = verdicts == SPAM
    spam = int(is_spam.sum())
    ham = len(is_spam) - spam
    flagged = int(is_flagged.sum())
    caught = int((is_flagged & is_spam).sum())
    missed = spam - caught
    false_alarms = flagged - caught
    passed_ham = ham - false_alarms
    mcc_scale = math.sqrt(flagged * (passed_ham + missed) * spam * ham)
    return Metrics(
        errors=false_alarms + missed,
        false_alarms=false_alarms,
        missed_spam=missed,
        unsure=int((verdicts == UNSURE).sum()),
        accuracy=_ratio(caught + passed_ham, spam + ham),
        precision=_ratio(caught, flagged),
        recall=_ratio(caught, spam),
        f1=_ratio(2 * caught, flagged + spam),
        mcc=_ratio(caught * passed_ham - false_alarms * missed, mcc_scale),
        roc_auc=_roc_auc(scores, is_spam) if spam and ham and scores is not None else None,
    )


def _roc_auc(scores: Floats, is_spam: Mask) -> float:
    """The chance that a spam message outscores a ham message. A tie counts half."""
    spam_scores = scores[is_spam]
    ham_scores = np.sort(scores[~is_spam])
    ham_below = ham_scores.searchsorted(spam_scores, "left")
    ham_below_or_equal = ham_scores.searchsorted(spam_scores, "right")
    return float((ham_below + ham_below_or_equal).mean() / 2 / len(ham_scores))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
