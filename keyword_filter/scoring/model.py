"""The model: it is counted from the samples, and scores messages by both methods."""

from typing import Any, NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints, Mask
from keyword_filter.matching.hits import HitCounts
from keyword_filter.scoring import weights
from keyword_filter.scoring.matrix import CountMatrix, build_matrix
from keyword_filter.scoring.verdicts import SPAM, UNSURE, bayes_verdicts, heuristic_verdicts
from keyword_filter.settings import Settings


class SampleSummary(NamedTuple):
    """All that a model needs of the samples. It is as small as the list, however many they are."""

    matrix: CountMatrix
    best_cut: float  # Above this, the heuristic does best to say spam.
    median_length: int

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "matrix": [array.tolist() for array in self.matrix]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "SampleSummary":
        matrix = CountMatrix._make(map(np.array, stored["matrix"]))
        return cls(matrix, stored["best_cut"], stored["median_length"])


def summarize(counts: HitCounts, is_spam: Mask) -> SampleSummary:
    """Sum up the hits in the samples. `is_spam` has the label of each sample."""
    matrix = build_matrix(counts, is_spam)
    heuristic = counts.sum_by_message(weights.heuristic_weights(matrix), every_hit=True)
    # A sample with no hit is never called spam, wherever the cut is.
    has_hit = counts.sum_by_message(np.ones(counts.keyword_count)) > 0
    best_cut = weights.best_cut(heuristic[has_hit], is_spam[has_hit])
    median_length = np.sort(counts.message_lengths)[len(is_spam) // 2]
    return SampleSummary(matrix, float(best_cut), max(int(median_length), 1))


class MethodScores(NamedTuple):
    """What the two methods make of some messages. Each array has an entry for each message."""

    heuristic: Floats
    heuristic_verdicts: Ints
    log_odds: Floats
    bayes_verdicts: Ints
    has_hit: Mask  # Whether it contains a keyword that has a weight.

    @classmethod
    def filled(cls, message_count: int, score: float, verdict: int) -> "MethodScores":
        """The same score and verdict for every message, by both methods."""
        return cls(
            heuristic=np.full(message_count, score),
            heuristic_verdicts=np.full(message_count, verdict),
            log_odds=np.full(message_count, score),
            bayes_verdicts=np.full(message_count, verdict),
            has_hit=np.full(message_count, False),
        )

    @property
    def disagree(self) -> Mask:
        """Where one method says spam and the other does not. `unsure` sides with ham."""
        return np.asarray((self.heuristic_verdicts == SPAM) != (self.bayes_verdicts == SPAM))

    def of_messages(self, chosen: Ints | Mask) -> "MethodScores":
        return MethodScores(
            heuristic=self.heuristic[chosen],
            heuristic_verdicts=self.heuristic_verdicts[chosen],
            log_odds=self.log_odds[chosen],
            bayes_verdicts=self.bayes_verdicts[chosen],
            has_hit=self.has_hit[chosen],
        )


class Evidence(NamedTuple):
    """What naive Bayes knows of each message, before it is put together."""

    present: Floats  # The sum of the weights of the keywords that it contains.
    absent: Floats  # The sum of the weights of those that it lacks.
    message_lengths: Ints


class Model:
    """The weights of both methods, which follow from the counts in the samples."""

    def __init__(self, samples: SampleSummary, settings: Settings) -> None:
        self.settings = settings
        self.matrix = samples.matrix
        self._is_seen = self.matrix.is_seen.astype(float)

        self.heuristic_weights = weights.heuristic_weights(self.matrix)
        self.cut = samples.best_cut if settings.cut is None else settings.cut

        self.prior_log_odds = weights.prior_log_odds(self.matrix.class_sizes, settings)
        self.likelihoods = weights.log_likelihoods(self.matrix, settings)
        self.present_weights = weights.towards_spam(self.likelihoods.present)
        self.absent_weights = weights.towards_spam(self.likelihoods.absent)
        self._weight_if_all_absent = self.absent_weights.sum()
        self._median_length = samples.median_length

    @property
    def counts_repeats(self) -> bool:
        """Whether naive Bayes weighs every hit of a keyword, and not just that it is present."""
        return self.settings.bayes_variant == "multinomial"

    def times_weighed(self, counts: HitCounts) -> Ints:
        """For each entry of the counts, how many times naive Bayes adds the keyword's weight."""
        return counts.hits if self.counts_repeats else np.ones_like(counts.hits)

    def score(self, counts: HitCounts) -> MethodScores:
        """Score messages by both methods, from the hits in them."""
        has_hit = self._has_hit(counts)
        heuristic = self._heuristic(counts)
        log_odds = self.log_odds(self.evidence(counts))
        by_heuristic = heuristic_verdicts(heuristic, has_hit, self.cut)
        by_bayes = bayes_verdicts(log_odds, has_hit, self.settings.unsure_range)

        # A message with no text gives neither method anything to go by.
        is_empty = counts.message_lengths == 0
        by_heuristic[is_empty] = UNSURE
        by_bayes[is_empty] = UNSURE
        return MethodScores(heuristic, by_heuristic, log_odds, by_bayes, has_hit)

    def evidence(self, counts: HitCounts) -> Evidence:
        present = counts.sum_by_message(self.present_weights, every_hit=self.counts_repeats)
        # A message lacks most keywords, so it is quicker to take away those that it has.
        absent = self._weight_if_all_absent - counts.sum_by_message(self.absent_weights)
        return Evidence(present, absent, counts.message_lengths)

    def log_odds(self, evidence: Evidence) -> Floats:
        """Bayes' rule, in logarithms: the posterior is the prior plus the evidence."""
        return (
            self.prior_log_odds + evidence.present + self.absence_credit(evidence) * evidence.absent
        )

    def absence_credit(self, evidence: Evidence) -> Floats:
        """For each message, the share of its absent keywords' weight that counts."""
        if self.settings.bayes_variant != "cautious" or not np.count_nonzero(evidence.absent > 0):
            return np.ones(len(evidence.absent))
        relative_lengths = evidence.message_lengths / self._median_length
        return weights.absence_credit(evidence.present, evidence.absent, relative_lengths)

    def _heuristic(self, counts: HitCounts) -> Floats:
        """The R script's sum: each keyword's hits times its weight."""
        return counts.sum_by_message(self.heuristic_weights, every_hit=True)

    def _has_hit(self, counts: HitCounts) -> Mask:
        return counts.sum_by_message(self._is_seen) > 0
