"""How good a filter is on held-out messages. `unsure` counts as not spam."""

import math
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from keyword_filter.analysis.cross_validation import (
    DEFAULT_FOLDS,
    CrossValidation,
    HeldOutScores,
    Recipe,
)
from keyword_filter.arrays import Floats, Ints, Mask
from keyword_filter.errors import FilterError
from keyword_filter.matching.joined import join_in_chunks
from keyword_filter.matching.keyword_list import all_words
from keyword_filter.messages.records import Record
from keyword_filter.progress import Progress
from keyword_filter.scoring.model import MethodScores
from keyword_filter.scoring.scorer import apply_rules
from keyword_filter.scoring.verdicts import SPAM, UNSURE, VERDICT_NAMES, bayes_verdicts
from keyword_filter.scoring.weights import sigmoid
from keyword_filter.settings import require
from keyword_filter.workspace.store import Samples, Snapshot

_THRESHOLDS = (0.1, 0.5, 0.9, 0.99, 0.999)
# Shown only while false alarms last. A float cannot hold many more nines.
_HIGHER_THRESHOLDS = [1 - 10**-nines for nines in (4, 5, 6, 9, 12, 15)]
_BAND_EDGES = (0, 0.01, 0.1, 0.5, 0.9, 0.99, 1)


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


class HeldOutMessage(NamedTuple):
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


class Evaluation:
    """Both methods side by side, with all-words Bayes as a yardstick."""

    def __init__(
        self, now: Snapshot, test: list[Record] | None, folds: int | None, progress: Progress
    ):
        """With no test set, the samples are cross-validated."""
        now.require_samples()
        parsed = now.keyword_list
        if test is None:
            folds = DEFAULT_FOLDS if folds is None else folds
            validation, recipe = CrossValidation.of(now, progress, folds), Recipe.of(parsed)
        else:
            require(folds is None, "--folds", folds, "left out with a test set")
            require(bool(test), "the test set", "an empty one", "some messages")
            both, recipe = Samples([*now.samples.records, *test]), Recipe(parsed.listed)
            is_test = np.arange(len(both.records)) >= len(now.samples.records)
            validation = CrossValidation(both, [is_test], now.settings)
        samples, rules, (listed,) = validation.samples, now.rules, validation.score(recipe)
        classic = replace(now.settings, match="word", all_words=True, bayes="multinomial", cut=0)
        validation.settings = classic
        (yardstick,) = validation.score(Recipe(all_words(samples.messages, classic)))

        tested = listed.tested
        self._records = list(compress(samples.records, tested))
        self._is_spam = is_spam = samples.is_spam[tested]
        self._judged = judged = MethodScores._make(column[tested] for column in listed.judgement)
        messages = [record.message for record in self._records]
        self._deciding = np.concatenate([rules.decide(batch) for batch in join_in_chunks(messages)])
        self._rules, self._standing = (
            rules,
            apply_rules(judged.bayes_verdicts, self._deciding, rules),
        )

        self.folds, self.chosen_afresh = folds, recipe.suggestions
        self.edges, self.threshold = now.settings.unsure_range, now.settings.unsure_range[1]
        self._is_empty = not listed.keywords
        self.spam, self.ham = int(is_spam.sum()), int((~is_spam).sum())
        self.heuristic, self.bayes = measure_both(listed, samples)
        self.all_words = measure_both(yardstick, samples)[1]
        self.with_rules = measure(is_spam, self._standing, None) if rules.rules else None
        heuristic_wrong = (judged.heuristic_verdicts == SPAM) != is_spam
        bayes_wrong = (judged.bayes_verdicts == SPAM) != is_spam
        self._any_wrong = heuristic_wrong | bayes_wrong | ((self._standing == SPAM) != is_spam)
        self._disagree = heuristic_wrong != bayes_wrong
        self.only_heuristic_right = int((self._disagree & bayes_wrong).sum())
        self.only_bayes_right = int((self._disagree & heuristic_wrong).sum())

        self.untrained = len(messages) - sum(int(fold.test.sum()) for fold in listed.folds)
        trained_on = {message.casefold() for message in compress(samples.messages, ~tested)}
        self.also_samples = sum(each.casefold() in trained_on for each in messages if trained_on)

    @property
    def methods(self) -> dict[str, Metrics]:
        names = "heuristic", "bayes", "all_words", "with_rules"
        return {name: metrics for name in names if (metrics := getattr(self, name))}

    @property
    def messages(self) -> list[HeldOutMessage]:
        return self._messages(np.ones_like(self._is_spam))

    @property
    def mistakes(self) -> list[HeldOutMessage]:
        return _worst_first(self._messages(self._any_wrong))

    @property
    def disagreements(self) -> list[HeldOutMessage]:
        return _worst_first(self._messages(self._disagree))

    @property
    def bands(self) -> list[Band]:
        band = np.searchsorted(_BAND_EDGES[1:-1], sigmoid(self._judged.log_odds), "right")
        return [
            Band(low, high, int((band == number).sum()), int(self._is_spam[band == number].sum()))
            for number, (low, high) in enumerate(pairwise(_BAND_EDGES))
        ]

    @property
    def thresholds(self) -> dict[float, Metrics]:
        results = {each: self.at_threshold(each) for each in (self.threshold, *_THRESHOLDS)}
        inevitable = self.at_threshold(1).false_alarms
        for last, higher in pairwise([_THRESHOLDS[-1], *_HIGHER_THRESHOLDS]):
            if results[last].false_alarms == inevitable:
                break
            results[higher] = self.at_threshold(higher)
        return dict(sorted(results.items()))

    def caveats(self) -> list[str]:
        notes = {
            "The list is empty, so both are at chance; try `keywords suggest`.": self._is_empty,
            "Suggested keywords saw every sample, so each fold chose its own.": self.chosen_afresh,
            f"Too few samples: for {self.untrained:,}, the other folds lacked spam or ham, and the "
            "verdict is unsure.": self.untrained,
            f"{self.also_samples:,} of the test messages are also samples, which flatters these "
            "figures.": self.also_samples,
        }
        return [note for note, applies in notes.items() if applies]

    def at_threshold(self, threshold: float) -> Metrics:
        """What Bayes would give at another threshold, with any rules applied."""
        log_odds, has_hit = self._judged.log_odds, self._judged.has_hit
        verdicts = bayes_verdicts(log_odds, has_hit, (threshold, threshold))
        return measure(self._is_spam, apply_rules(verdicts, self._deciding, self._rules), log_odds)

    def threshold_for(self, false_alarms: float) -> float:
        """The lowest threshold that flags at most this share of the ham, in few digits."""
        require(0 < false_alarms < 1, "--false-alarms", false_alarms, "above 0% and below 100%")
        rate, allowed = f"{100 * false_alarms:g}%", math.floor(false_alarms * self.ham + 1e-9)
        if not allowed:
            needed = f"that takes {math.ceil(1 / false_alarms):,}, and there are {self.ham:,}"
            raise FilterError(f"too little ham to measure {rate} of false alarms: {needed}")
        if self.at_threshold(_HIGHER_THRESHOLDS[-1]).false_alarms > allowed:
            remedy = "see them with `evaluate --only mistakes`"
            raise FilterError(f"no threshold keeps false alarms to {rate}; {remedy}")
        low, high = 1e-6, _HIGHER_THRESHOLDS[-1]
        for _ in range(60):
            middle = (low + high) / 2
            is_enough = self.at_threshold(middle).false_alarms <= allowed
            low, high = (low, middle) if is_enough else (middle, high)
        # Rounded up, so long as no more spam is missed.
        missed = self.at_threshold(high).missed_spam
        for digits in range(3, 16):
            rounded = math.ceil(high * 10**digits) / 10.0**digits
            if rounded < 1 and self.at_threshold(rounded).missed_spam == missed:
                return float(rounded)
        return high

    def _messages(self, chosen: Mask) -> list[HeldOutMessage]:
        judged, rules = self._judged, self._rules.citations[self._deciding]
        verdicts = VERDICT_NAMES[[judged.heuristic_verdicts, judged.bayes_verdicts, self._standing]]
        fields = verdicts[0], sigmoid(judged.log_odds), verdicts[1], verdicts[2], rules
        columns = (each[chosen].tolist() for each in fields)
        rows = zip(compress(self._records, chosen), *columns, strict=True)
        return [
            HeldOutMessage(source, line, label, heuristic, probability, bayes, message, *standing)
            for (source, line, message, label), heuristic, probability, bayes, *standing in rows
        ]


def measure_both(scores: HeldOutScores, samples: Samples) -> tuple[Metrics, Metrics]:
    """The heuristic's metrics, and Bayes's."""
    is_spam = samples.is_spam[scores.tested]
    judged = MethodScores._make(column[scores.tested] for column in scores.judgement)
    heuristic = measure(is_spam, judged.heuristic_verdicts, judged.heuristic)
    return heuristic, measure(is_spam, judged.bayes_verdicts, judged.log_odds)


def measure(is_spam: Mask, verdicts: Ints, scores: Floats | None) -> Metrics:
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
        roc_auc=_roc_auc(scores, is_spam) if spam and ham and scores is not None else None,
    )


def _roc_auc(scores: Floats, is_spam: Mask) -> float:
    """The chance that a spam message outscores a ham message; a tie counts half."""
    spam, ham = scores[is_spam], np.sort(scores[~is_spam])
    beaten = ham.searchsorted(spam, "left") + ham.searchsorted(spam, "right")
    return float(beaten.mean() / 2 / len(ham))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _worst_first(messages: list[HeldOutMessage]) -> list[HeldOutMessage]:
    return sorted(messages, key=lambda each: -abs((each.label == "spam") - each.probability))
