"""The result of `evaluate`: how both methods did on messages that they had not seen."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from keyword_filter.analysis.comparing.mcnemar import Contest
from keyword_filter.analysis.evaluation.metrics import (
    Metrics,
    is_wrong,
    measure,
    measure_bayes,
    measure_heuristic,
)
from keyword_filter.analysis.evaluation.thresholds import lowest_threshold, threshold_table
from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.errors import refusal
from keyword_filter.notices import GET_KEYWORDS, Notice, notice, option_term
from keyword_filter.rules.rule_set import RuleSet
from keyword_filter.scoring.model import MethodScores
from keyword_filter.scoring.scorer import apply_rules
from keyword_filter.scoring.verdicts import VERDICT_NAMES, bayes_verdicts
from keyword_filter.scoring.weights import sigmoid
from keyword_filter.workspace.loading.samples import Samples

_BAND_EDGES = (0, 0.01, 0.1, 0.5, 0.9, 0.99, 1)
_MOST_SPAM_GIVEN_UP = 0.1


class HeldOutMessage(NamedTuple):
    """One tested message, with its true label and what the filter made of it."""

    source: str
    line: int
    label: str | None
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    message: str
    verdict: str
    rule: str


class Band(NamedTuple):
    """The messages whose probability is from `low` up to `high`, and how many were spam."""

    low: float
    high: float
    messages: int
    spam: int


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The tested messages with their scores. Every figure is worked out from those."""

    tested: Samples
    scores: MethodScores
    rules: RuleSet
    deciding_rules: Ints
    all_words: Metrics  # This is the classic filter, as a yardstick.
    unsure_range: tuple[float, float]
    folds: int | None  # It is None for a test set.
    notices: list[Notice]  # These are warnings about the figures.

    @property
    def caveats(self) -> list[str]:
        return list(map(str, self.notices))

    @property
    def heuristic(self) -> Metrics:
        return measure_heuristic(self.scores, self.tested.is_spam)

    @property
    def bayes(self) -> Metrics:
        return measure_bayes(self.scores, self.tested.is_spam)

    @property
    def with_rules(self) -> Metrics | None:
        if not self.rules:
            return None
        return measure(self.tested.is_spam, self.final_verdicts, scores=None)

    @property
    def methods(self) -> dict[str, Metrics]:
        """The metrics of each method, by name."""
        methods = {"heuristic": self.heuristic, "bayes": self.bayes, "all_words": self.all_words}
        if with_rules := self.with_rules:
            methods["with_rules"] = with_rules
        return methods

    @cached_property
    def final_verdicts(self) -> Ints:
        return apply_rules(self.scores.bayes_verdicts, self.deciding_rules, self.rules)

    @property
    def contest(self) -> Contest:
        """Who was right where the methods disagree."""
        bayes_is_wrong = self._bayes_is_wrong[self.scores.disagree]
        return Contest(
            heuristic_right=int(bayes_is_wrong.sum()), bayes_right=int((~bayes_is_wrong).sum())
        )

    @property
    def messages(self) -> list[HeldOutMessage]:
        return self._messages(np.ones(len(self.tested), bool))

    @property
    def mistakes(self) -> list[HeldOutMessage]:
        """The messages that either method or a rule got wrong. Wrong final verdicts come first."""
        final_is_wrong = is_wrong(self.final_verdicts, self.tested.is_spam)
        any_is_wrong = self._heuristic_is_wrong | self._bayes_is_wrong | final_is_wrong
        others = any_is_wrong & ~final_is_wrong
        return _worst_first(self._messages(final_is_wrong)) + _worst_first(self._messages(others))

    @property
    def disagreements(self) -> list[HeldOutMessage]:
        """The messages that just one of the methods calls spam, the worst first."""
        return _worst_first(self._messages(self.scores.disagree))

    @property
    def bands(self) -> list[Band]:
        """How often Bayes was right, by how sure it was."""
        probabilities = sigmoid(self.scores.log_odds)
        band_numbers = np.searchsorted(_BAND_EDGES[1:-1], probabilities, "right")
        bands = []
        for number, (low, high) in enumerate(pairwise(_BAND_EDGES)):
            is_spam = self.tested.is_spam[band_numbers == number]
            bands.append(Band(low, high, messages=len(is_spam), spam=int(is_spam.sum())))
        return bands

    @property
    def threshold(self) -> float:
        """The probability above which Bayes says spam now."""
        _, high = self.unsure_range
        return high

    @property
    def thresholds(self) -> dict[float, Metrics]:
        return threshold_table(self.at_threshold, self.threshold)

    def at_threshold(self, threshold: float) -> Metrics:
        """What Bayes would give at another threshold, with any rules applied."""
        by_bayes = bayes_verdicts(self.scores.log_odds, self.scores.has_hit, (threshold, threshold))
        verdicts = apply_rules(by_bayes, self.deciding_rules, self.rules)
        return measure(self.tested.is_spam, verdicts, self.scores.log_odds)

    def threshold_for(self, false_alarms: float) -> float:
        """The lowest threshold that flags at most this share of the ham."""
        if not self.scores.has_hit.any():
            raise refusal(
                "no keyword hits, so no threshold can be found; {remedy}", remedy=GET_KEYWORDS
            )
        return lowest_threshold(self.at_threshold, false_alarms, self.tested.count("ham"))

    def objection_to(self, threshold: float) -> Notice | None:
        """Why a threshold that was found here should not be saved, if it should not.

        People learn mostly what the filter got wrong. So ham samples draw far more false alarms
        than real messages do, and a threshold that spares them lets much spam through.
        """
        if self.folds is None:
            return None
        spam_count = self.tested.count("spam")
        given_up = self.at_threshold(threshold).missed_spam - self.at_threshold(0.5).missed_spam
        if given_up <= _MOST_SPAM_GIVEN_UP * spam_count:
            return None
        return notice(
            "Compared with 0.5, that threshold gives up {share:.0%} of all the spam. Samples are "
            "often harder than real messages, so it is probably far too high. Give {test_ham} "
            "with good messages as they arrived, such as all of last week's.",
            share=given_up / spam_count,
            test_ham=option_term("test_ham"),
        )

    @property
    def _heuristic_is_wrong(self) -> Mask:
        return is_wrong(self.scores.heuristic_verdicts, self.tested.is_spam)

    @property
    def _bayes_is_wrong(self) -> Mask:
        return is_wrong(self.scores.bayes_verdicts, self.tested.is_spam)

    def _messages(self, is_chosen: Mask) -> list[HeldOutMessage]:
        probabilities = sigmoid(self.scores.log_odds).tolist()
        return [
            HeldOutMessage(
                source=record.source,
                line=record.line,
                label=record.label,
                heuristic_verdict=VERDICT_NAMES[self.scores.heuristic_verdicts[number]],
                probability=probabilities[number],
                bayes_verdict=VERDICT_NAMES[self.scores.bayes_verdicts[number]],
                message=record.message,
                verdict=VERDICT_NAMES[self.final_verdicts[number]],
                rule=self.rules.citations[self.deciding_rules[number]],
            )
            for number, record in compress(enumerate(self.tested.records), is_chosen)
        ]


def _worst_first(messages: list[HeldOutMessage]) -> list[HeldOutMessage]:
    def distance_from_truth(message: HeldOutMessage) -> float:
        return 1 - message.probability if message.label == "spam" else message.probability

    return sorted(messages, key=distance_from_truth, reverse=True)
