"""Scores each test message by a model that has not seen it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyword_filter.analysis.metrics import Metrics, measure
from keyword_filter.analysis.samples import Samples, Split
from keyword_filter.arrays import Mask
from keyword_filter.matching.counts import Counts
from keyword_filter.matching.keywords import Keyword, distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.model import UNSURE, Judgement, Model
from keyword_filter.settings import Settings


class Trial(NamedTuple):
    model: Model
    test: Mask
    counts: Counts  # of the test messages


class Validation:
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
    ) -> Iterator[Trial]:
        # The samples are matched once. A keyword outside a split's list then loses its hits,
        # which leaves it out of that split's model.
        every_hit = Matcher(self.keywords, settings, source).count(samples.messages)
        for (train, test), keywords in zip(splits, lists, strict=True):
            if samples.has_both_classes(train):
                listed = {keyword.pattern for keyword in keywords}
                kept = np.array([keyword.pattern in listed for keyword in self.keywords], bool)
                counts = every_hit.of_keywords(kept)
                model = Model(counts.of_messages(train), samples.is_spam[train], settings)
                yield Trial(model, test, counts.of_messages(test))
