"""Counts all candidates once, and then chooses among them for any set of training samples."""

from collections.abc import Sequence

import numpy as np

from keyword_filter.analysis.candidates import candidates
from keyword_filter.analysis.presence import Presence
from keyword_filter.analysis.samples import Progress, Samples
from keyword_filter.analysis.selection import Selection
from keyword_filter.arrays import Mask
from keyword_filter.errors import FilterError
from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.matcher import Matcher
from keyword_filter.settings import Settings


class Chooser:
    def __init__(
        self, samples: Samples, listed: Sequence[Keyword], settings: Settings, progress: Progress
    ) -> None:
        if settings.match != "word":
            raise FilterError("suggested keywords are in word syntax; leave out --match")
        self._samples, self._settings = samples, settings
        # How many different messages must contain a candidate.
        self._least = 2 if len(samples.all) < 200 else max(3, len(samples.all) // 2000)
        pool = candidates(samples.messages, settings, self._least, progress)

        # Listed keywords are counted too, but have no appeal: some were chosen from all samples,
        # and a fold may pick them only if it finds them for itself.
        self._keywords = [*listed, *(candidate.keyword for candidate in pool)]
        self._appeal = np.array([0.0] * len(listed) + [candidate.appeal for candidate in pool])
        self._places = {keyword.pattern: place for place, keyword in enumerate(listed)}
        self._presence = Presence.of(samples, Matcher(self._keywords, settings), progress)
        self._lengths = np.array([len(message) + 10 for message in samples.messages])
        self._is_distinct = np.zeros(len(samples.all), bool)
        places = {message: place for place, message in enumerate(samples.messages)}
        self._is_distinct[list(places.values())] = True

    def choose(self, train: Mask, given: Sequence[Keyword], count: int) -> list[Keyword]:
        # The pool was drawn from all samples. This leaves what training alone would have drawn.
        support = self._presence.sums((train & self._is_distinct).astype(np.intp)).sum(axis=0)
        appeal = self._appeal * (support >= self._least)
        is_spam = self._samples.is_spam
        selection = Selection(self._presence, is_spam, train, self._lengths, self._settings)
        places = [self._places[keyword.pattern] for keyword in given]
        return [self._keywords[place] for place in selection.choose(places, appeal, count)]
