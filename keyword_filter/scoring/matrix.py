"""The keyword-by-class count matrix: all that either method knows of the samples."""

from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Ints, Mask
from keyword_filter.matching.counts import Counts


class ClassCounts(NamedTuple):
    samples: int
    hits: Ints  # for each keyword, its occurrences
    messages: Ints  # for each keyword, the samples that contain it


class CountMatrix(NamedTuple):
    spam: ClassCounts
    ham: ClassCounts

    @classmethod
    def of(cls, counts: Counts, is_spam: Mask) -> "CountMatrix":
        def of_class(members: Mask) -> ClassCounts:
            kept = members[counts.message]
            keyword, size = counts.keyword[kept], counts.shape[1]
            hits = np.bincount(keyword, counts.hits[kept], size).astype(np.intp)
            return ClassCounts(int(members.sum()), hits, np.bincount(keyword, minlength=size))

        return cls(of_class(is_spam), of_class(~is_spam))

    @property
    def seen(self) -> Mask:
        return self.spam.messages + self.ham.messages > 0
