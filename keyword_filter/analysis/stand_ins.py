"""The keywords that each fold chooses, to stand in for the suggested ones of the real list.

Suggested keywords have seen every sample, so no sample can judge them fairly. Choosing again for
each fold is slow, and the choices are therefore cached.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from keyword_filter.analysis.chooser import Chooser
from keyword_filter.analysis.recipe import Recipe
from keyword_filter.arrays import Mask
from keyword_filter.matching.keywords import Keyword, Pattern
from keyword_filter.progress import Progress
from keyword_filter.workspace.cache import cache_key, digest
from keyword_filter.workspace.snapshot import Snapshot


class StandIns:
    """Chooses keywords for each fold. A fold is given as the mask of the samples it holds out."""

    def __init__(self, snapshot: Snapshot, folds: Sequence[Mask], progress: Progress) -> None:
        self._snapshot = snapshot
        self.folds = folds
        self._progress = progress

    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(self._snapshot.samples, self._snapshot.settings, self._progress)

    def lists_for(self, recipe: Recipe) -> list[list[Keyword]]:
        """For each fold, the whole list that the recipe gives without the fold's samples."""
        rejected = {keyword.pattern for keyword in recipe.rejected}
        lists = []
        for choice in self._choices(recipe):
            stand_ins = [Keyword("", pattern) for pattern in choice if pattern not in rejected]
            lists.append([*recipe.handwritten, *stand_ins])
        return lists

    def _choices(self, recipe: Recipe) -> list[list[Pattern]]:
        count = recipe.suggestion_count
        if not count:
            return [[] for _ in self.folds]
        given = sorted(keyword.pattern for keyword in recipe.known_to_suggest)
        key = self._cache_key(given)
        cached = self._snapshot.cache.load(key)
        # Keywords are picked one by one, so a longer choice starts with every shorter one.
        if cached is None or cached["count"] < count:
            training_masks = [~is_held_out for is_held_out in self.folds]
            cached = {"count": count, "choices": self.chooser.choose(training_masks, given, count)}
            self._snapshot.cache.store(key, cached)
        return [_as_patterns(choice[:count]) for choice in cached["choices"]]

    def _cache_key(self, given: Sequence[Pattern]) -> str:
        settings = self._snapshot.settings
        options = (settings.match, settings.case_sensitive, float(settings.alpha), settings.prior)
        return cache_key(self._samples_digest, repr(options), repr(given))

    @cached_property
    def _samples_digest(self) -> str:
        samples = self._snapshot.samples
        lengths = np.array(list(map(len, samples.messages)))
        arrays = [array.tobytes().hex() for array in (lengths, samples.is_spam, *self.folds)]
        return digest(*arrays, "".join(samples.messages))


def _as_patterns(cached: Sequence[Sequence[object]]) -> list[Pattern]:
    """JSON gives each pattern back as a plain list."""
    return list(map(Pattern._make, cached))
