"""Which keywords may judge which samples.

A suggested keyword was chosen because it fits the samples of its day, so those cannot judge it
fairly. They are scored with stand-ins: keywords that each fold chooses from the same samples,
less its own. Samples that came later are scored with the real keywords.

Choosing is slow, so the stand-ins are cached. They depend on no later sample, nor on the order
of the samples, so neither `learn` nor sorting spoils them.
"""

from collections.abc import Sequence

import numpy as np

from keyword_filter.analysis.evaluation.cross_validation import Trial, trials_of
from keyword_filter.analysis.evaluation.recipe import Recipe, Suggestions
from keyword_filter.analysis.suggesting.chooser import Chooser
from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.basics.progress import Progress
from keyword_filter.matching.keyword_syntax import Keyword, Pattern
from keyword_filter.workspace.loading.cache import cache_key
from keyword_filter.workspace.loading.samples import has_both_classes
from keyword_filter.workspace.loading.snapshot import Snapshot


class StandIns:
    """Chooses keywords for each fold. A fold is given as the mask of the samples it holds out."""

    def __init__(self, snapshot: Snapshot, folds: Sequence[Mask], progress: Progress) -> None:
        self._snapshot = snapshot
        self._folds = folds
        self._progress = progress
        self._choosers: dict[bytes, Chooser] = {}

    def trials_for(self, recipe: Recipe) -> list[Trial]:
        """The trials that measure a list. Each sample of a fold is scored by just one of them."""
        suggestions = recipe.suggestions
        if not suggestions:
            return trials_of(recipe.real_keywords, self._folds)
        is_seen = suggestions.is_seen
        if is_seen is None:
            is_seen = np.ones(len(self._snapshot.samples), bool)

        rejected = {keyword.pattern for keyword in recipe.rejected}
        trials = []
        for fold, stand_ins in zip(self._folds, self._stand_ins(suggestions, is_seen), strict=True):
            allowed = [keyword for keyword in stand_ins if keyword.pattern not in rejected]
            trials.append(Trial([*recipe.handwritten, *allowed], ~fold, fold & is_seen))
            trials.append(Trial(recipe.real_keywords, ~fold, fold & ~is_seen))
        return [trial for trial in trials if trial.is_scored.any()]

    def chooser(self, numbers: Ints) -> Chooser:
        """A chooser that knows only the samples with these numbers, in this order."""
        key = numbers.tobytes()
        if key not in self._choosers:
            samples = self._snapshot.samples.of_numbers(numbers)
            self._choosers[key] = Chooser(samples, self._snapshot.settings, self._progress)
        return self._choosers[key]

    def _stand_ins(self, suggestions: Suggestions, is_seen: Mask) -> list[list[Keyword]]:
        """For each fold, what `suggest` would have chosen without the fold's samples."""
        samples = self._snapshot.samples
        if not has_both_classes(samples.is_spam[is_seen]):
            return [[] for _ in self._folds]
        seen = samples.in_order_of_text(is_seen)
        choices = self._choose_again(suggestions, seen, [~fold[seen] for fold in self._folds])
        deleted = self._deleted_from(suggestions, seen)
        stand_ins = []
        for choice in choices:
            remaining = [keyword for keyword in choice if keyword.pattern not in deleted]
            stand_ins.append(remaining[: len(suggestions.keywords)])
        return stand_ins

    def _deleted_from(self, suggestions: Suggestions, seen: Ints) -> set[Pattern]:
        """The suggestions that were deleted in an editor. Only choosing again can name them."""
        if not suggestions.deleted_count:
            return set()
        (chosen,) = self._choose_again(suggestions, seen, [np.ones(len(seen), bool)])
        remaining = {keyword.pattern for keyword in suggestions.keywords}
        return {keyword.pattern for keyword in chosen} - remaining

    def _choose_again(
        self, suggestions: Suggestions, seen: Ints, training_masks: Sequence[Mask]
    ) -> list[list[Keyword]]:
        """Repeat the choice for each mask, which marks some of the samples that are `seen`."""
        given = sorted(keyword.pattern for keyword in suggestions.known)
        count = len(suggestions.keywords) + suggestions.deleted_count

        key = self._cache_key(seen, training_masks, given)
        cached = self._snapshot.cache.load(key)
        # Keywords are picked one by one, so a longer choice starts with every shorter one.
        if cached is None or cached["count"] < count:
            choices = self.chooser(seen).choose(training_masks, given, count)
            cached = {"count": count, "choices": choices}
            self._snapshot.cache.store(key, cached)
        return [_as_keywords(choice[:count]) for choice in cached["choices"]]

    def _cache_key(
        self, seen: Ints, training_masks: Sequence[Mask], given: Sequence[Pattern]
    ) -> str:
        settings = self._snapshot.settings
        options = (settings.match, settings.case_sensitive, float(settings.alpha), settings.prior)
        masks = [mask.tobytes().hex() for mask in training_masks]
        digest = self._snapshot.samples.of_numbers(seen).digest()
        return cache_key("folds", digest, *masks, repr(options), repr(given))


def _as_keywords(patterns: Sequence[Sequence[object]]) -> list[Keyword]:
    """JSON gives each pattern back as a plain list."""
    return [Keyword(pattern.spell(), pattern) for pattern in map(Pattern._make, patterns)]
