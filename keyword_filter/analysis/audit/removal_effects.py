"""How many fewer errors Bayes would make in one trial without a keyword.

Taking a keyword out moves each score by an amount that can be worked out directly, so no model
has to be counted again.
"""

import numpy as np

from keyword_filter.analysis.evaluation.cross_validation import TrialResult
from keyword_filter.analysis.evaluation.metrics import is_wrong
from keyword_filter.basics.arrays import Floats, Ints, Mask
from keyword_filter.scoring.model import Evidence
from keyword_filter.scoring.verdicts import bayes_verdicts
from keyword_filter.scoring.weights import shift_on_removal


class RemovalEffects:
    """The effect on one trial of removing any one keyword. `is_spam` is for all the samples."""

    def __init__(self, trial: TrialResult, is_spam: Mask) -> None:
        model = trial.model
        self._model = model
        self._is_spam = is_spam[trial.is_scored]
        self._counts = trial.counts.of_keywords(model.matrix.is_seen)
        self._evidence = model.evidence(self._counts)
        self._was_wrong = is_wrong(model.score(self._counts).bayes_verdicts, self._is_spam)
        self._shifts = shift_on_removal(model.likelihoods, model.settings) * model.matrix.is_seen

        self._times_weighed = model.times_weighed(self._counts)
        self._times_by_message = np.bincount(
            self._counts.message_numbers, self._times_weighed, minlength=self._counts.message_count
        )

    def errors_saved_where_hit(self) -> Floats:
        """For every keyword, the errors saved among the messages that contain it."""
        counts = self._counts
        saved = self._errors_saved(
            counts.message_numbers, counts.keyword_numbers, self._times_weighed
        )
        by_keyword = np.bincount(counts.keyword_numbers, saved, minlength=counts.keyword_count)
        return by_keyword.astype(float)

    def errors_saved(self, keyword: int) -> int:
        """For one keyword, the errors saved among all the messages."""
        is_own = self._counts.keyword_numbers == keyword
        times_weighed = np.zeros(self._counts.message_count, np.intp)
        times_weighed[self._counts.message_numbers[is_own]] = self._times_weighed[is_own]
        every_message = np.arange(self._counts.message_count)
        return int(self._errors_saved(every_message, keyword, times_weighed).sum())

    def _errors_saved(self, messages: Ints, keywords: Ints | int, times_weighed: Ints) -> Ints:
        """For each message and its keyword: 1 if removal mends the verdict, -1 if it spoils it."""
        model = self._model
        other_hits = self._times_by_message[messages] - times_weighed
        lost_presence = times_weighed * model.present_weights[keywords]
        lost_absence = np.where(times_weighed, 0, model.absent_weights[keywords])
        shift = other_hits * self._shifts[keywords]
        evidence = Evidence(
            present=self._evidence.present[messages] - lost_presence + shift,
            absent=self._evidence.absent[messages] - lost_absence,
            message_lengths=self._evidence.message_lengths[messages],
        )
        log_odds = model.log_odds(evidence)
        verdicts = bayes_verdicts(log_odds, other_hits > 0, model.settings.unsure_range)
        is_wrong_without = is_wrong(verdicts, self._is_spam[messages])
        return np.asarray(self._was_wrong[messages].astype(np.intp) - is_wrong_without)
