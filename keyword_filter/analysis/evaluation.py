"""How good a list is, by both methods."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from keyword_filter.analysis.cross_validation import (
    HeldOutScores,
    Metrics,
    Progress,
    Samples,
    Split,
    measure,
)
from keyword_filter.analysis.suggest import Chooser
from keyword_filter.arrays import Mask, sigmoid
from keyword_filter.matching.keywords import Keyword, all_words
from keyword_filter.records import Record
from keyword_filter.scoring.model import SPAM, VERDICTS, Scale
from keyword_filter.settings import DEFAULT_FOLDS, Settings

_THRESHOLDS = (0.1, 0.5, 0.9, 0.99, 0.999)


class Mistake(NamedTuple):
    source: str
    line: int
    label: str | None
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    message: str


class Evaluation(NamedTuple):
    heuristic: Metrics
    bayes: Metrics
    all_words: Metrics
    only_heuristic_right: int
    only_bayes_right: int
    thresholds: dict[float, Metrics]
    mistakes: list[Mistake]
    spam: int
    ham: int
    folds: int | None  # None for a test set
    chosen_afresh: int
    untrained: int  # test messages whose training samples lacked a class
    also_samples: int  # test-set messages that the model was trained on

    @property
    def methods(self) -> dict[str, Metrics]:
        return {"heuristic": self.heuristic, "bayes": self.bayes, "all_words": self.all_words}


class Change(NamedTuple):
    source: str
    line: int
    label: str | None
    before: str
    after: str
    message: str


class Comparison(NamedTuple):
    """Held-out results before and after a change to the list."""

    heuristic: tuple[Metrics, Metrics]
    bayes: tuple[Metrics, Metrics]
    changes: list[Change]  # of the Bayes verdict

    @property
    def gain(self) -> int:
        """How many fewer errors Bayes makes."""
        return self.bayes[0].errors - self.bayes[1].errors


def evaluate(
    samples: Samples,
    listed: HeldOutScores,
    all_words: HeldOutScores,
    folds: int | None,
    afresh: int,
) -> Evaluation:
    judgement, is_spam = listed.judgement, listed.is_spam
    heuristic_wrong = (judgement.heuristic_verdict == SPAM) != is_spam
    bayes_wrong = (judgement.bayes_verdict == SPAM) != is_spam
    probability = sigmoid(judgement.log_odds)
    mistakes = [
        Mistake(
            sample.source,
            sample.line,
            sample.label,
            VERDICTS[judgement.heuristic_verdict[index]],
            float(probability[index]),
            VERDICTS[judgement.bayes_verdict[index]],
            sample.message,
        )
        for index, sample in _tested(samples, listed, heuristic_wrong | bayes_wrong)
    ]
    mistakes.sort(key=lambda mistake: -abs((mistake.label == "spam") - mistake.probability))

    def at_threshold(threshold: float) -> Metrics:
        verdicts = Scale.for_log_odds(threshold).verdicts(judgement.log_odds, judgement.has_hit)
        return measure(is_spam, verdicts, judgement.log_odds)

    trained_on = {message.casefold() for message in compress(samples.messages, ~listed.tested)}
    tested = compress(samples.messages, listed.tested)
    return Evaluation(
        heuristic=listed.heuristic,
        bayes=listed.bayes,
        all_words=all_words.bayes,
        only_heuristic_right=int((bayes_wrong & ~heuristic_wrong).sum()),
        only_bayes_right=int((heuristic_wrong & ~bayes_wrong).sum()),
        thresholds={threshold: at_threshold(threshold) for threshold in _THRESHOLDS},
        mistakes=mistakes,
        spam=int(is_spam.sum()),
        ham=int((~is_spam).sum()),
        folds=folds,
        chosen_afresh=afresh,
        untrained=len(is_spam) - sum(trial.counts.shape[0] for trial in listed.trials),
        also_samples=sum(message.casefold() in trained_on for message in tested),
    )


def compare(samples: Samples, before: HeldOutScores, after: HeldOutScores) -> Comparison:
    old, new = before.judgement.bayes_verdict, after.judgement.bayes_verdict
    changes = [
        Change(
            sample.source,
            sample.line,
            sample.label,
            VERDICTS[old[index]],
            VERDICTS[new[index]],
            sample.message,
        )
        for index, sample in _tested(samples, before, old != new)
    ]
    return Comparison((before.heuristic, after.heuristic), (before.bayes, after.bayes), changes)


def _tested(samples: Samples, run: HeldOutScores, chosen: Mask) -> Sequence[tuple[int, Record]]:
    return list(compress(enumerate(compress(samples.all, run.tested)), chosen))


class CrossValidation:
    def __init__(
        self,
        samples: Samples,
        keywords: Sequence[Keyword],
        settings: Settings,
        source: str,
        progress: Progress,
        folds: int = DEFAULT_FOLDS,
    ) -> None:
        self._samples, self._keywords, self._settings = samples, keywords, settings
        self._source, self._progress, self._folds = source, progress, folds
        self._splits = samples.folds(folds)
        self._written = [keyword for keyword in keywords if not keyword.suggested]
        self._suggested = len(keywords) - len(self._written)

    @cached_property
    def as_listed(self) -> HeldOutScores:
        return self._validate(self._fold_lists)

    def evaluate(self, test: Sequence[Record] | None) -> Evaluation:
        if test is None:
            yardstick = self._yardstick(self._samples, self._splits)
            return evaluate(self._samples, self.as_listed, yardstick, self._folds, self._suggested)
        samples, splits = self._samples.with_test_set(test)
        listed = HeldOutScores(samples, splits, [self._keywords], self._settings, self._source)
        return evaluate(samples, listed, self._yardstick(samples, splits), None, 0)

    def try_edit(self, added: Sequence[Keyword], removed: Sequence[Keyword]) -> Comparison:
        """Each fold keeps its own suggestions: a new choice would drown the edit in noise."""
        gone = {keyword.pattern for keyword in removed}
        lists = [
            [*(keyword for keyword in keywords if keyword.pattern not in gone), *added]
            for keywords in self._fold_lists
        ]
        return compare(self._samples, self.as_listed, self._validate(lists))

    def suggest(self, count: int) -> tuple[list[Keyword], Comparison]:
        chosen = self._chooser.choose(np.ones(len(self._samples.all), bool), self._keywords, count)
        after = self._validate(self._choose_in_folds(self._suggested + len(chosen)))
        return chosen, compare(self._samples, self.as_listed, after)

    @cached_property
    def _fold_lists(self) -> list[list[Keyword]]:
        return self._choose_in_folds(self._suggested)

    def _choose_in_folds(self, count: int) -> list[list[Keyword]]:
        lists = []
        for number, (train, _) in enumerate(self._splits):
            chosen = []
            if count and self._samples.has_both_classes(train):
                chooser = self._chooser
                self._progress("Choosing afresh in each fold", number / len(self._splits))
                chosen = chooser.choose(train, self._written, count)
            lists.append(self._written + chosen)
        return lists

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self._samples, self._keywords, self._settings, self._progress)

    def _validate(self, lists: Sequence[Sequence[Keyword]]) -> HeldOutScores:
        return HeldOutScores(self._samples, self._splits, lists, self._settings, self._source)

    def _yardstick(self, samples: Samples, splits: Sequence[Split]) -> HeldOutScores:
        settings = replace(self._settings, match="word", all_words=True, bayes="multinomial")
        words = all_words(samples.messages, settings.case_sensitive)
        return HeldOutScores(samples, splits, [words] * len(splits), settings)
