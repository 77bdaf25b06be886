"""Labelled messages, and the ways to split them into training and test."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Mask
from keyword_filter.records import Record
from keyword_filter.settings import require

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
