"""What other thresholds would cost, and which one keeps false alarms to a given rate."""

import math
from collections.abc import Callable

from keyword_filter.analysis.evaluation.metrics import Metrics
from keyword_filter.errors import FilterError, bad_option, refusal
from keyword_filter.notices import LIST_MISTAKES

# This gives the held-out metrics at a threshold.
MetricsAt = Callable[[float], Metrics]

_USUAL_THRESHOLDS = (0.1, 0.5, 0.9, 0.99, 0.999)
# A float cannot hold many more nines than the last of these.
_HIGH_THRESHOLDS = [1 - 10**-nines for nines in (4, 5, 6, 9, 12, 15)]
_LOWEST_THRESHOLD = 1e-6


def threshold_table(metrics_at: MetricsAt, present_threshold: float) -> dict[float, Metrics]:
    """The metrics at the usual thresholds, and at higher ones for as long as those can help."""
    table = {threshold: metrics_at(threshold) for threshold in _USUAL_THRESHOLDS}
    unavoidable = metrics_at(1).false_alarms  # These are the work of block rules.
    for threshold in _HIGH_THRESHOLDS:
        if table[max(table)].false_alarms == unavoidable:
            break
        table[threshold] = metrics_at(threshold)
    table[present_threshold] = metrics_at(present_threshold)
    return dict(sorted(table.items()))


def lowest_threshold(metrics_at: MetricsAt, false_alarm_rate: float, ham_count: int) -> float:
    """The lowest threshold that flags at most this share of the ham, in as few digits as serve."""
    if not 0 < false_alarm_rate < 1:
        raise bad_option(
            "false_alarms", f"{false_alarm_rate:.0%}", "above 0% and below 100%, like 1%"
        )
    percentage = f"{100 * false_alarm_rate:g}%"
    allowed = math.floor(false_alarm_rate * ham_count + 1e-9)  # 0.29 × 100 is just under 29.
    if not allowed:
        needed = f"that takes {math.ceil(1 / false_alarm_rate):,}, and there are {ham_count:,}"
        raise FilterError(f"too little ham to measure {percentage} of false alarms: {needed}")
    if metrics_at(_HIGH_THRESHOLDS[-1]).false_alarms > allowed:
        raise _no_threshold_error(percentage, blocked=metrics_at(1).false_alarms)

    # Sixty halvings of the range are more than a float can tell apart.
    too_low = _LOWEST_THRESHOLD
    high_enough = _HIGH_THRESHOLDS[-1]
    for _ in range(60):
        middle = (too_low + high_enough) / 2
        if metrics_at(middle).false_alarms <= allowed:
            high_enough = middle
        else:
            too_low = middle
    return _rounded_up(high_enough, metrics_at)


def _rounded_up(threshold: float, metrics_at: MetricsAt) -> float:
    """The threshold in the fewest digits, three at least, with which no more spam is missed."""
    missed = metrics_at(threshold).missed_spam
    for digits in range(3, 16):
        rounded = math.ceil(threshold * 10**digits) / 10.0**digits
        if rounded < 1 and metrics_at(rounded).missed_spam == missed:
            return float(rounded)
    return threshold


def _no_threshold_error(percentage: str, blocked: int) -> FilterError:
    cause = f"block rules cause {blocked:,} of them at any threshold; " if blocked else ""
    return refusal(
        "no threshold keeps false alarms to {percentage}; {cause}see them with {mistakes}",
        percentage=percentage,
        cause=cause,
        mistakes=LIST_MISTAKES,
    )
