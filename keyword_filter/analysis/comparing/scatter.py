"""Where messages lie between the two methods, for the picture that `compare` draws.

A message's place is how far each method is from changing its verdict. Places are rounded to a
fine grid, so that any number of messages takes little memory.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints
from keyword_filter.scoring.model import MethodScores, Model
from keyword_filter.scoring.reasons import bayes_bar, usual_weights
from keyword_filter.scoring.verdicts import SPAM
from keyword_filter.settings import Label

LABELS_OR_NONE: tuple[Label | None, ...] = ("spam", "ham", None)

# The picture is much wider than it is high, and so the grid is finer across.
_STEPS_ACROSS = 40
_STEPS_UP = 10
_FURTHEST = 1e4
# No place is this many steps from an axis.
_GRID_RADIUS = 512


class Point(NamedTuple):
    """The heuristic goes across, and Bayes up. From 0 on, a method says spam, and below 0 not."""

    across: int
    up: int
    label: Label | None


def find_points(model: Model, methods: MethodScores, label_numbers: Ints) -> Counter[Point]:
    """How many messages lie at each point. A label is given as its index in LABELS_OR_NONE."""
    usual = usual_weights(model)
    heuristic_margins = (methods.heuristic - model.cut) / usual.heuristic
    bayes_margins = (methods.log_odds - bayes_bar(model)) / usual.bayes
    across = _steps(heuristic_margins, methods.heuristic_verdicts, _STEPS_ACROSS)
    up = _steps(bayes_margins, methods.bayes_verdicts, _STEPS_UP)

    grid = (2 * _GRID_RADIUS, 2 * _GRID_RADIUS, len(LABELS_OR_NONE))
    cells = np.ravel_multi_index((across + _GRID_RADIUS, up + _GRID_RADIUS, label_numbers), grid)
    filled_cells, counts = np.unique(cells, return_counts=True)
    across, up, label_numbers = np.unravel_index(filled_cells, grid)
    labels = [LABELS_OR_NONE[number] for number in label_numbers.tolist()]
    points = map(Point, (across - _GRID_RADIUS).tolist(), (up - _GRID_RADIUS).tolist(), labels)
    return Counter(dict(zip(points, counts.tolist(), strict=True)))


def _steps(margins: Floats, verdicts: Ints, steps_per_unit: int) -> Ints:
    """The verdict gives the side. Far from the axis, the scale becomes a logarithm."""
    says_spam = verdicts == SPAM
    distances = np.where(says_spam, margins, -margins).clip(0, _FURTHEST)
    steps = (np.arcsinh(distances) * steps_per_unit).astype(np.intp)
    return np.asarray(np.where(says_spam, steps, -1 - steps))
