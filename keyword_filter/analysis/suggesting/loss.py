"""How much a keyword would help a list: how far it lowers the log loss of naive Bayes.

Three things keep that measure from rewarding noise:

- A message is scored with its own counts left out, so a keyword cannot vouch for its source.
- Log odds are divided by a temperature. Bayes is far too sure of itself, and would otherwise
  soon see nothing left to improve. A long message has more chance hits, so its temperature is
  higher: TEMPERATURE × (length / median length) ^ LENGTH_EXPONENT.
- A keyword's step is how far a message's log odds move if it has the keyword, rather than lacks
  it. A step s counts as s + DISTRUST × s² in ham, and as s - DISTRUST × s² in spam. So large steps
  help less and mislead more, and no verdict comes to rest on one keyword.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.analysis.suggesting.presence import Presence
from keyword_filter.analysis.suggesting.training_set import TrainingSet
from keyword_filter.basics.arrays import Floats, Ints
from keyword_filter.scoring.matrix import HAM_ROW, SPAM_ROW, count_classes
from keyword_filter.scoring.weights import (
    LogLikelihoods,
    bernoulli,
    prior_log_odds,
    sigmoid,
    towards_spam,
)
from keyword_filter.settings import Settings

TEMPERATURE = 2.5
LENGTH_EXPONENT = 0.3
DISTRUST = 0.07
# This is added to every length, so that the empty message has a temperature too.
_LENGTH_OFFSET = 10

# Taken from a matrix of counts, these leave out one message of that class.
_ONE_HAM = np.array([[1], [0]])
_ONE_SPAM = np.array([[0], [1]])


class WeighedKeywords(NamedTuple):
    """Keywords, with what each would add to the log odds of a training message."""

    presence: Presence
    present: Floats  # This is for a message that contains it, with a row for each class.
    absent: Floats

    def only(self, keywords: Ints) -> "WeighedKeywords":
        presence = self.presence.of_keywords(keywords)
        return WeighedKeywords(presence, self.present[:, keywords], self.absent[keywords])


class Loss:
    """The log loss of a list on a training set. It starts with an empty list."""

    def __init__(self, training: TrainingSet, settings: Settings) -> None:
        self._training = training
        self._alpha = settings.alpha
        self._class_sizes = count_classes(training.is_spam[training.is_training_sample])
        prior = prior_log_odds(self._class_sizes, settings)
        self._log_odds = np.full(len(training.is_spam), prior)

        lengths = training.lengths + _LENGTH_OFFSET
        relative_lengths = lengths / np.median(lengths[training.is_training_sample])
        self._temperatures = TEMPERATURE * relative_lengths**LENGTH_EXPONENT

    def weigh(self, presence: Presence) -> WeighedKeywords:
        containing = presence.sums(self._training.is_training_sample.astype(np.int32))
        is_seen = containing.any(axis=0)
        absent = towards_spam(self._likelihoods(containing).absent) * is_seen

        in_ham = towards_spam(self._likelihoods(containing - _ONE_HAM).present)
        in_spam = towards_spam(self._likelihoods(containing - _ONE_SPAM).present)
        present = np.empty(containing.shape)
        present[HAM_ROW] = -_distrusted(-in_ham, -absent)
        present[SPAM_ROW] = _distrusted(in_spam, absent)
        return WeighedKeywords(presence, present, absent)

    def add(self, keywords: WeighedKeywords, number: int) -> None:
        """Put one of the keywords on the list."""
        ham, spam = keywords.presence.ham_and_spam(number)
        change = keywords.absent[number] * self._training.weighs_absence
        change[ham] = keywords.present[HAM_ROW, number]
        change[spam] = keywords.present[SPAM_ROW, number]
        self._log_odds += change

    def gains(self, keywords: WeighedKeywords) -> Floats:
        """How far each of the keywords would lower the loss, if it were added next.

        To second order, a message whose log odds move by d gains slope × d - curve × d² / 2.
        """
        training = self._training
        probability = sigmoid(self._log_odds / self._temperatures)
        slopes = training.importance * (training.is_spam - probability) / self._temperatures
        curves = training.importance * probability * (1 - probability) / self._temperatures**2

        # Summing over each keyword's messages is most of the work of `suggest`. As the two parts
        # of a complex number, the slope and the curve are both summed in one pass.
        both: NDArray[Any] = np.empty(len(slopes), np.complex64)
        both.real = slopes
        both.imag = curves
        sums = keywords.presence.sums(both)
        slopes_where_present = sums.real
        curves_where_present = sums.imag
        total = complex(both[training.weighs_absence].sum())
        total_slope = total.real
        total_curve = total.imag

        # First every message is taken to lack the keyword. Then those that have it are put right:
        # they lose the gain for d = absent, and get the gain for d = present.
        present = keywords.present
        absent = keywords.absent
        if_all_lack_it = total_slope * absent - total_curve * absent**2 / 2
        corrections = (
            slopes_where_present * (present - absent)
            - curves_where_present * (present**2 - absent**2) / 2
        )
        return np.asarray(if_all_lack_it + corrections.sum(axis=0))

    def _likelihoods(self, containing: Ints) -> LogLikelihoods:
        return bernoulli(np.maximum(containing, 0), self._class_sizes, self._alpha)


def _distrusted(present: Floats, absent: Floats) -> Floats:
    """The weights where present, less the distrust. Positive is towards the message's own class.

    Distrust may bring a helpful weight down to zero, but no further. Otherwise a keyword that is
    in all the spam and no ham, whose step is the largest of all, would seem to do harm.
    """
    lowered = present - DISTRUST * (present - absent) ** 2
    return np.where(present > 0, np.maximum(lowered, 0), lowered)
