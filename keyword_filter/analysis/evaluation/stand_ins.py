"""Which keywords may judge which samples.

A suggested keyword was chosen because it fits the samples of its day, so those cannot judge it
fairly. They are scored with stand-ins: keywords that each fold chooses from the same samples,
less its own. Samples that came later are scored with the real keywords.

Choosing is slow, so the stand-ins are cached. They depend on no later sample, so `learn` leaves
them valid.
"""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from keyword_filter.analysis.evaluation.cross_validation import Trial
from keyword_filter.analysis.evaluation.recipe import Recipe, Round
from keyword_filter.analysis.suggesting.chooser import Chooser
from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.basics.progress import Progress
from keyword_filter.matching.keyword_syntax import Keyword, Pattern
from keyword_filter.workspace.loading.cache import cache_key
from keyword_filter.workspace.loading.samples import Samples, has_both_classes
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
        rejected = {keyword.pattern for keyword in recipe.rejected}
        real_by_round = [suggest_round.keywords for suggest_round in recipe.rounds]
        choices_by_round = [self._stand_ins(suggest_round) for suggest_round in recipe.rounds]
        rounds_before = self._rounds_before_each_sample(recipe.rounds)

        trials = []
        for fold_number, fold in enumerate(self._folds):
            stand_ins_by_round = [choices[fold_number] for choices in choices_by_round]
            for real_rounds in np.unique(rounds_before[fold]).tolist():
                # The rounds that came before a sample have not seen it, and need no stand-ins.
                by_round = [*real_by_round[:real_rounds], *stand_ins_by_round[real_rounds:]]
                suggested = [
                    keyword for keyword in chain(*by_round) if keyword.pattern not in rejected
                ]
                is_scored = fold & (rounds_before == real_rounds)
                trials.append(Trial([*recipe.handwritten, *suggested], ~fold, is_scored))
        return trials

    def chooser(self, is_seen: Mask) -> Chooser:
        """A chooser that knows only these samples."""
        key = is_seen.tobytes()
        if key not in self._choosers:
            samples = self._samples(is_seen)
            self._choosers[key] = Chooser(samples, self._snapshot.settings, self._progress)
        return self._choosers[key]

    def _rounds_before_each_sample(self, rounds: Sequence[Round]) -> Ints:
        """For each sample, how many rounds went by before the first that saw it."""
        rounds_before = np.zeros(len(self._snapshot.samples), np.intp)
        is_still_unseen = np.ones(len(self._snapshot.samples), bool)
        for suggest_round in rounds:
            is_still_unseen &= ~self._seen_by(suggest_round)
            rounds_before += is_still_unseen
        return rounds_before

    def _stand_ins(self, suggest_round: Round) -> list[list[Keyword]]:
        """For each fold, what the round would have chosen without the fold's samples."""
        is_seen = self._seen_by(suggest_round)
        if not has_both_classes(self._snapshot.samples.is_spam[is_seen]):
            return [[] for _ in self._folds]
        choices = self._choose_again(suggest_round, [~fold[is_seen] for fold in self._folds])
        deleted = self._deleted_from(suggest_round)
        for choice in choices:
            choice[:] = [keyword for keyword in choice if keyword.pattern not in deleted]
        return [choice[: len(suggest_round.keywords)] for choice in choices]

    def _deleted_from(self, suggest_round: Round) -> set[Pattern]:
        """The suggestions that were deleted in an editor. Only choosing again can name them."""
        if not suggest_round.deleted_count:
            return set()
        everything = np.ones(self._seen_by(suggest_round).sum(), bool)
        (chosen,) = self._choose_again(suggest_round, [everything])
        remaining = {keyword.pattern for keyword in suggest_round.keywords}
        return {keyword.pattern for keyword in chosen} - remaining

    def _choose_again(
        self, suggest_round: Round, training_masks: Sequence[Mask]
    ) -> list[list[Keyword]]:
        """Repeat a round for each mask, which marks some of the samples that the round saw."""
        is_seen = self._seen_by(suggest_round)
        given = sorted(keyword.pattern for keyword in suggest_round.known)
        count = len(suggest_round.keywords) + suggest_round.deleted_count

        key = self._cache_key(is_seen, training_masks, given)
        cached = self._snapshot.cache.load(key)
        # Keywords are picked one by one, so a longer choice starts with every shorter one.
        if cached is None or cached["count"] < count:
            choices = self.chooser(is_seen).choose(training_masks, given, count)
            cached = {"count": count, "choices": choices}
            self._snapshot.cache.store(key, cached)
        return [_as_keywords(choice[:count]) for choice in cached["choices"]]

    def _cache_key(
        self, is_seen: Mask, training_masks: Sequence[Mask], given: Sequence[Pattern]
    ) -> str:
        settings = self._snapshot.settings
        options = (settings.match, settings.case_sensitive, float(settings.alpha), settings.prior)
        masks = [mask.tobytes().hex() for mask in training_masks]
        digest = self._samples(is_seen).digest()
        return cache_key("folds", digest, *masks, repr(options), repr(given))

    def _seen_by(self, suggest_round: Round) -> Mask:
        samples = self._snapshot.samples
        if suggest_round.seen is None:
            return np.ones(len(samples), bool)
        return samples.is_among_first(suggest_round.seen)

    def _samples(self, is_seen: Mask) -> Samples:
        return Samples(compress(self._snapshot.samples.records, is_seen))


def _as_keywords(patterns: Sequence[Sequence[object]]) -> list[Keyword]:
    """JSON gives each pattern back as a plain list."""
    return [Keyword(pattern.spell(), pattern) for pattern in map(Pattern._make, patterns)]
