"""A test message that is also a sample has a twin, and is scored as that is when held out."""

from collections.abc import Sequence

import numpy as np

from keyword_filter.analysis.evaluation.cross_validation import Trial
from keyword_filter.basics.arrays import Mask
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.workspace.loading.samples import Samples

_NO_TWIN = -1


class Twins:
    """Its trials are on the samples followed by the test messages, and score only the latter."""

    def __init__(self, tested: Samples, samples: Samples) -> None:
        every_sample = samples.in_order_of_text(np.ones(len(samples), bool)).tolist()
        numbers = {samples.fingerprints[number]: number for number in every_sample}
        self._twins = np.array([numbers.get(text, _NO_TWIN) for text in tested.fingerprints])
        self._has_twin = self._twins != _NO_TWIN
        self._sample_count = len(samples)

    @property
    def count(self) -> int:
        return int(self._has_twin.sum())

    def trials(self, keywords: Sequence[Keyword], held_out: Sequence[Trial]) -> list[Trial]:
        """New messages are scored by the keywords, and the others in their twins' trials."""
        every_sample = np.ones(self._sample_count, bool)
        trials = [self._trial(keywords, every_sample, ~self._has_twin)]
        for trial in held_out:
            is_scored = trial.is_scored[self._twins] & self._has_twin
            trials.append(self._trial(trial.keywords, trial.is_training, is_scored))
        return [trial for trial in trials if trial.is_scored.any()]

    def _trial(self, keywords: Sequence[Keyword], is_training: Mask, is_scored: Mask) -> Trial:
        """`is_training` marks some of the samples, and `is_scored` some of the test messages."""
        return Trial(
            keywords,
            is_training=np.append(is_training, np.zeros_like(is_scored)),
            is_scored=np.append(np.zeros_like(is_training), is_scored),
        )
