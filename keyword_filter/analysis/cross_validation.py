"""Scores each sample by a model that has not seen it."""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, Ints, Mask
from keyword_filter.matching.keywords import Keyword, distinct
from keyword_filter.matching.matcher import Matcher, MessageHits
from keyword_filter.records import Record
from keyword_filter.scoring.model import SPAM, UNSURE, Judgement, Model
from keyword_filter.settings import Settings, require

# Told what is being done, and what share of it is finished.
Progress = Callable[[str, float], None]


def no_progress(step: str, done: float) -> None:
    pass


class Split(NamedTuple):
    train: Mask
    test: Mask


class Samples:
    def __init__(self, samples: Iterable[Record]) -> None:
        self.all = list(samples)
        self.messages = [sample.message for sample in self.all]
        self.is_spam = np.array([sample.label == "spam" for sample in self.all], bool)

    def has_both_classes(self, chosen: Mask | slice = slice(None)) -> bool:
        return bool(self.is_spam[chosen].any() and not self.is_spam[chosen].all())

    def folds(self, count: int) -> list[Split]:
        """A message's fold follows from its text, so copies of it never train and test."""
        require(2 <= count <= 100, "--folds", count, "from 2 to 100")
        texts = (message.casefold().encode(errors="replace") for message in self.messages)
        fold = np.array([zlib.crc32(text) % count for text in texts])
        return [Split(fold != number, fold == number) for number in sorted(set(fold.tolist()))]

    def with_test_set(self, test: Sequence[Record]) -> tuple["Samples", list[Split]]:
        is_test = np.arange(len(self.all) + len(test)) >= len(self.all)
        return Samples([*self.all, *test]), [Split(~is_test, is_test)]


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


class Fold(NamedTuple):
    model: Model
    test: Mask
    counts: MessageHits  # of the test messages


class HeldOutScores:
    """Each split is tried with its own keyword list."""

    def __init__(
        self,
        samples: Samples,
        splits: Sequence[Split],
        lists: Sequence[Sequence[Keyword]],
        settings: Settings,
        source: str = "",
    ) -> None:
        self.keywords = distinct(chain.from_iterable(lists))
        self.trials = list(self._try(samples, splits, lists, settings, source))

        # Where training lacked a class there is no model, and the verdict stays unsure.
        size = len(samples.all)
        unsure, no_hit = np.full(size, UNSURE), np.zeros(size, bool)
        columns = Judgement(np.zeros(size), unsure, np.zeros(size), unsure.copy(), no_hit)
        for model, test, counts in self.trials:
            for column, values in zip(columns, model.judge(counts), strict=True):
                column[test] = values
        self.tested = np.logical_or.reduce([split.test for split in splits])
        self.judgement = Judgement._make(column[self.tested] for column in columns)
        self.is_spam = samples.is_spam[self.tested]

    @property
    def heuristic(self) -> Metrics:
        return measure(self.is_spam, self.judgement.heuristic_verdict, self.judgement.heuristic)

    @property
    def bayes(self) -> Metrics:
        return measure(self.is_spam, self.judgement.bayes_verdict, self.judgement.log_odds)

    def _try(
        self,
        samples: Samples,
        splits: Sequence[Split],
        lists: Sequence[Sequence[Keyword]],
        settings: Settings,
        source: str,
    ) -> Iterator[Fold]:
        # The samples are matched once. A keyword outside a split's list then loses its hits,
        # which leaves it out of that split's model.
        every_hit = Matcher(self.keywords, settings, source).count(samples.messages)
        for (train, test), keywords in zip(splits, lists, strict=True):
            if samples.has_both_classes(train):
                listed = {keyword.pattern for keyword in keywords}
                kept = np.array([keyword.pattern in listed for keyword in self.keywords], bool)
                counts = every_hit.of_keywords(kept)
                model = Model(counts.of_messages(train), samples.is_spam[train], settings)
                yield Fold(model, test, counts.of_messages(test))
