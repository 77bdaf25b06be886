"""Held-out trials of one keyword list. Suggested keywords are chosen afresh in every fold."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from keyword_filter.analysis.chooser import Chooser
from keyword_filter.analysis.evaluation import Comparison, Evaluation, compare, evaluate
from keyword_filter.analysis.samples import Progress, Samples, Split
from keyword_filter.analysis.validation import Validation
from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.words import all_words
from keyword_filter.records import Record
from keyword_filter.settings import DEFAULT_FOLDS, Settings


class Lab:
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
    def as_listed(self) -> Validation:
        return self._validate(self._fold_lists)

    def evaluate(self, test: Sequence[Record] | None) -> Evaluation:
        if test is None:
            yardstick = self._yardstick(self._samples, self._splits)
            return evaluate(self._samples, self.as_listed, yardstick, self._folds, self._suggested)
        samples, splits = self._samples.with_test_set(test)
        listed = Validation(samples, splits, [self._keywords], self._settings, self._source)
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

    def _validate(self, lists: Sequence[Sequence[Keyword]]) -> Validation:
        return Validation(self._samples, self._splits, lists, self._settings, self._source)

    def _yardstick(self, samples: Samples, splits: Sequence[Split]) -> Validation:
        settings = replace(self._settings, match="word", all_words=True, bayes="multinomial")
        words = all_words(samples.messages, settings.case_sensitive)
        return Validation(samples, splits, [words] * len(splits), settings)
