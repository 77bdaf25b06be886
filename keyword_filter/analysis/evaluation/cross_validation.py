"""Scores each sample by a model that has not seen it.

The samples are split into folds. Each fold in turn is held out, and is scored by a model that is
counted from all the others.
"""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.errors import bad_option
from keyword_filter.matching.entries import distinct
from keyword_filter.matching.hits import HitCounts
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.model import MethodScores, Model, summarize
from keyword_filter.scoring.verdicts import UNSURE
from keyword_filter.settings import DEFAULT_FOLD_COUNT, Settings
from keyword_filter.workspace.loading.samples import Samples, has_both_classes


def split_into_folds(samples: Samples, fold_count: int = DEFAULT_FOLD_COUNT) -> list[Mask]:
    """For each fold, which samples it holds out.

    A message's fold follows from its text, so copies of it never both train and test. A fold is
    left out if the other samples lack a class, because there can then be no model for it.
    """
    if not 2 <= fold_count <= 100:
        raise bad_option("folds", fold_count, "from 2 to 100")
    texts = (message.casefold().encode(errors="replace") for message in samples.messages)
    fold_numbers = np.array([zlib.crc32(text) % fold_count for text in texts])
    folds = [fold_numbers == number for number in range(fold_count)]
    return [fold for fold in folds if fold.any() and has_both_classes(samples.is_spam[~fold])]


class Trial(NamedTuple):
    """A model of these keywords is counted from some samples, and scores some of the others."""

    keywords: Sequence[Keyword]
    is_training: Mask
    is_scored: Mask


def trials_of(keywords: Sequence[Keyword], folds: Sequence[Mask]) -> list[Trial]:
    """The trials of a list that is the same in every fold."""
    return [Trial(keywords, ~fold, fold) for fold in folds]


class TrialResult(NamedTuple):
    """The samples that a trial scored, the hits in them, and its model."""

    is_scored: Mask
    counts: HitCounts
    model: Model


class HeldOutScores(NamedTuple):
    """Every sample's scores, from the trial that scored it. One in no trial is unsure."""

    methods: MethodScores
    trials: list[TrialResult]


class CountedSamples:
    """The hits in the samples of every keyword in some lists. Matching is slow, so it is done once.

    The keywords are numbered in the order of the lists.
    """

    def __init__(
        self, samples: Samples, lists: Iterable[Sequence[Keyword]], settings: Settings
    ) -> None:
        self.samples = samples
        self._settings = settings
        # Trials often share one list, which may hold every word of the samples.
        different_lists = {id(keywords): keywords for keywords in lists}.values()
        self.keywords = distinct(chain.from_iterable(different_lists))
        self._numbers = {keyword.pattern: number for number, keyword in enumerate(self.keywords)}
        self.counts = Matcher(self.keywords, settings).count(samples.messages)

    def numbers_of(self, keywords: Sequence[Keyword]) -> list[int]:
        return [self._numbers[keyword.pattern] for keyword in keywords]

    def counts_of(self, keywords: Sequence[Keyword]) -> HitCounts:
        """The hits of one list. The other keywords have none, so a model gives them no weight."""
        is_listed = np.zeros(len(self.keywords), bool)
        is_listed[self.numbers_of(keywords)] = True
        return self.counts.of_keywords(is_listed)

    def model_of(self, keywords: Sequence[Keyword]) -> Model:
        """The model of one list, counted from all the samples."""
        return Model(summarize(self.counts_of(keywords), self.samples.is_spam), self._settings)

    def run(self, trials: Sequence[Trial]) -> HeldOutScores:
        methods = MethodScores.filled(len(self.samples), 0.0, UNSURE)
        results = []
        for trial in trials:
            counts = self.counts_of(trial.keywords)
            training = np.flatnonzero(trial.is_training)
            scored = np.flatnonzero(trial.is_scored)
            summary = summarize(counts.of_messages(training), self.samples.is_spam[training])
            model = Model(summary, self._settings)
            result = TrialResult(trial.is_scored, counts.of_messages(scored), model)
            _fill_in(methods, scored, model.score(result.counts))
            results.append(result)
        return HeldOutScores(methods, results)


def _fill_in(whole: MethodScores, messages: Ints, part: MethodScores) -> None:
    for array, values in zip(whole, part, strict=True):
        array[messages] = values
