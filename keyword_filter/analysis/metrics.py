"""How good a set of verdicts is. `unsure` counts as not spam."""

import math
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, Ints, Mask
from keyword_filter.scoring.model import SPAM, UNSURE


class Metrics(NamedTuple):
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


def measure(is_spam: Mask, verdicts: Ints, scores: Floats) -> Metrics:
    cells = np.bincount(2 * is_spam + (verdicts == SPAM), minlength=4).tolist()
    passed, false_alarms, missed, caught = cells
    flagged, spam, ham = caught + false_alarms, caught + missed, passed + false_alarms
    spread = math.sqrt(flagged * (passed + missed) * spam * ham)
    return Metrics(
        errors=false_alarms + missed,
        false_alarms=false_alarms,
        missed_spam=missed,
        unsure=int((verdicts == UNSURE).sum()),
        accuracy=_ratio(caught + passed, spam + ham),
        precision=_ratio(caught, flagged),
        recall=_ratio(caught, spam),
        f1=_ratio(2 * caught, flagged + spam),
        mcc=_ratio(caught * passed - false_alarms * missed, spread),
        roc_auc=_roc_auc(scores[is_spam], scores[~is_spam]) if spam and ham else None,
    )


def _roc_auc(spam: Floats, ham: Floats) -> float:
    """The chance that a spam message outscores a ham message; a tie counts half."""
    ham = np.sort(ham)
    beaten = ham.searchsorted(spam, "left") + ham.searchsorted(spam, "right")
    return float(beaten.mean() / 2 / len(ham))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
