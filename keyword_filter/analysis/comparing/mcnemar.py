"""Whether one method is really better than the other, or only luckier."""

import math
from typing import Literal, NamedTuple

import numpy as np

# By custom, what chance would give less often than this is taken to be real.
_SIGNIFICANT = 0.05


class Contest(NamedTuple):
    """Of the labelled messages on which the methods disagree, how many each got right."""

    heuristic_right: int
    bayes_right: int

    @property
    def p_value(self) -> float:
        """McNemar's exact test: the chance of so uneven a split, if each were a toss of a coin."""
        tosses = self.heuristic_right + self.bayes_right
        fewer = min(self)
        # A long file has too many tosses for whole numbers, so this works with logarithms.
        log_ways = (
            math.lgamma(tosses + 1) - math.lgamma(fewer + 1) - math.lgamma(tosses - fewer + 1)
        )
        chance_of_just_this = math.exp(log_ways - tosses * math.log(2))
        # Each more uneven split is less likely than the one before it, by these factors.
        heads = np.arange(fewer, 0, -1)
        relative_chances = np.cumprod(heads / (tosses - heads + 1))
        one_tail = chance_of_just_this * (1 + float(relative_chances.sum()))
        return min(2 * one_tail, 1.0)

    @property
    def better(self) -> Literal["heuristic", "bayes"] | None:
        """The better method, or None if the messages are too few to tell."""
        if self.p_value >= _SIGNIFICANT:
            return None
        return "bayes" if self.bayes_right > self.heuristic_right else "heuristic"
