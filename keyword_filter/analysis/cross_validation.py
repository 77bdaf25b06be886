"""Scores each sample by a model that has not seen it.

The samples are split into folds. Each fold in turn is held out, and is scored by a model that is
counted from all the others.
"""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Ints, Mask
from keyword_filter.errors import bad_option
from keyword_filter.matching.hits import HitCounts
from keyword_filter.matching.keywords import Keyword, distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.model import MethodScores, Model
from keyword_filter.scoring.verdicts import UNSURE
from keyword_filter.settings import DEFAULT_FOLD_COUNT, Settings
from keyword_filter.workspace.samples import Samples, has_both_classes


def split_into_folds(samples: Samples, fold_count: int = DEFAULT_FOLD_COUNT) -> list[Mask]:
    """For each fold, which samples it holds out.

    A message's fold follows from its text, so copies of it never both train and test. A fold is
    left out if the other samples lack a class, because there can then be no model for it.
    """
    if not 2 <= fold_count <= 100:
        raise bad_option("--folds", fold_count, "from 2 to 100")
    texts = (message.casefold().encode(errors="replace") for message in samples.messages)
    fold_numbers = np.array([zlib.crc32(text) % fold_count for text in texts])
    folds = [fold_numbers == number for number in range(fold_count)]
    return [fold for fold in folds if fold.any() and has_both_classes(samples.is_spam[~fold])]


class FoldResult(NamedTuple):
    """The samples that one fold holds out, the hits in them, and the model of the others."""

    is_held_out: Mask
    counts: HitCounts
    model: Model


class HeldOutScores(NamedTuple):
    """Every sample's scores, from the fold that holds it out. One in no fold is unsure."""

    methods: MethodScores
    folds: list[FoldResult]


class CountedSamples:
    """The hits in the samples of every keyword in some lists. Matching is slow, so it is done once.

    The keywords are numbered in the order of the lists.
    """

    def __init__(
        self, samples: Samples, lists: Iterable[Sequence[Keyword]], settings: Settings
    ) -> None:
        self.samples = samples
        self._settings = settings
        self.keywords = distinct(chain.from_iterable(lists))
        self._numbers = {keyword.pattern: number for number, keyword in enumerate(self.keywords)}
        self.counts = Matcher(self.keywords, settings).count(samples.messages)

    def numbers_of(self, keywords: Sequence[Keyword]) -> list[int]:
        return [self._numbers[keyword.pattern] for keyword in keywords]

    def counts_of(self, keywords: Sequence[Keyword]) -> HitCounts:
        """The hits of one list. The other keywords have none, so a model gives them no weight."""
        is_listed = np.zeros(len(self.keywords), bool)
        is_listed[self.numbers_of(keywords)] = True
        return self.counts.of_keywords(is_listed)

    def cross_validate(
        self, folds: Sequence[Mask], lists: Sequence[Sequence[Keyword]]
    ) -> HeldOutScores:
        """Score each fold with its own one of the lists."""
        methods = MethodScores.filled(len(self.samples), 0.0, UNSURE)
        results = []
        for is_held_out, keywords in zip(folds, lists, strict=True):
            counts = self.counts_of(keywords)
            training = np.flatnonzero(~is_held_out)
            held_out = np.flatnonzero(is_held_out)
            model = Model(
                counts.of_messages(training), self.samples.is_spam[training], self._settings
            )
            result = FoldResult(is_held_out, counts.of_messages(held_out), model)
            _fill_in(methods, held_out, model.score(result.counts))
            results.append(result)
        return HeldOutScores(methods, results)


def _fill_in(whole: MethodScores, messages: Ints, part: MethodScores) -> None:
    for array, values in zip(whole, part, strict=True):
        array[messages] = values
