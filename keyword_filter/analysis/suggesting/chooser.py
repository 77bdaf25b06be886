"""Chooses keywords from the samples: draws up candidates, counts them, and grows a list."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import compress

import numpy as np

from keyword_filter.analysis.suggesting.candidates import find_candidates
from keyword_filter.analysis.suggesting.counting_candidates import find_presence
from keyword_filter.analysis.suggesting.growing_list import GrowingList
from keyword_filter.analysis.suggesting.loss import Loss
from keyword_filter.analysis.suggesting.novelty import Novelty
from keyword_filter.analysis.suggesting.presence import Presence
from keyword_filter.analysis.suggesting.training_set import ExtendedSamples, TrainingSet
from keyword_filter.basics.arrays import Floats, Mask
from keyword_filter.basics.progress import Progress
from keyword_filter.errors import refusal
from keyword_filter.matching.keyword_syntax import Pattern
from keyword_filter.notices import option_term
from keyword_filter.settings import Settings
from keyword_filter.workspace.loading.samples import Samples, has_both_classes

# Candidates are drawn from about this much text of each class. What is common enough to matter
# turns up in a part of very many samples too.
_MOST_CHARACTERS_DRAWN_FROM = 600_000
# What is in fewer messages of such a part is mostly there by chance.
_LEAST_IN_PART = 3


class Chooser:
    """Counts all candidates once. It can then choose among them for any part of the samples."""

    def __init__(self, samples: Samples, settings: Settings, progress: Progress) -> None:
        if settings.match != "word":
            raise refusal(
                "`suggest` works only with {by_word}; leave out {match}",
                by_word=option_term("match", "word"),
                match=option_term("match"),
            )
        self._settings = settings
        self._progress = progress
        self._is_spam = samples.is_spam
        self._extended = ExtendedSamples(samples)
        self._is_last_copy = self._extended.extend_mask(_last_copies(samples.messages))

        characters = sum(map(len, samples.messages))
        self._least_messages = _least_messages(len(samples), characters)
        drawn_from = _part_to_draw_from(samples)
        least_in_part = self._least_messages * len(drawn_from) // len(samples)
        appeals = find_candidates(
            drawn_from,
            settings.case_sensitive,
            least_messages=max(least_in_part, min(self._least_messages, _LEAST_IN_PART)),
            progress=progress,
        )
        self._candidates = list(appeals)
        self._appeals: Floats = np.array(list(appeals.values()))
        self._presence = self._find_presence(self._candidates)

    def choose(
        self,
        training_masks: Sequence[Mask],
        given: Sequence[Pattern],
        count: int,
        unwanted: Sequence[Pattern] = (),
    ) -> list[list[Pattern]]:
        """For each set of training samples, up to `count` keywords to follow the given ones.

        Nothing is chosen that is nearly the same as one of the `unwanted`.
        """
        known = self._find_presence([*given, *unwanted])

        def choose_for(is_training: Mask) -> list[Pattern]:
            if not has_both_classes(self._is_spam[is_training]):
                return []
            training = self._extended.training_set(is_training)
            loss = Loss(training, self._settings)
            weighed = loss.weigh(known)
            for number in range(len(given)):
                loss.add(weighed, number)
            novelty = Novelty(training.is_training_sample)
            for number in range(len(given) + len(unwanted)):
                novelty.add(known, number)

            candidates = loss.weigh(self._presence)
            growing = GrowingList(loss, novelty, candidates, self._appeals_for(training))
            return [self._candidates[number] for number in growing.grow(count)]

        choices = []
        with ThreadPoolExecutor(2) as threads:  # numpy's sums run side by side.
            for choice in threads.map(choose_for, training_masks):
                choices.append(choice)
                self._progress("Choosing keywords", len(choices) / len(training_masks))
        return choices

    def _appeals_for(self, training: TrainingSet) -> Floats:
        """The appeals, but 0 for each candidate that is too rare in the training samples.

        The candidates were drawn from the held-out samples too. This keeps those from vouching
        for a candidate that the training samples hardly know.
        """
        is_different = training.is_training_sample & self._is_last_copy
        containing = self._presence.sums(is_different.astype(np.int32)).sum(axis=0)
        return np.where(containing >= self._least_messages, self._appeals, 0.0)

    def _find_presence(self, patterns: Sequence[Pattern]) -> Presence:
        extended = self._extended
        return find_presence(
            patterns, extended.messages, extended.is_spam, self._settings, self._progress
        )


def _part_to_draw_from(samples: Samples) -> list[str]:
    part = []
    for is_of_class in (samples.is_spam, ~samples.is_spam):
        messages = list(compress(samples.messages, is_of_class))
        step = 1 + sum(map(len, messages)) // _MOST_CHARACTERS_DRAWN_FROM
        part += messages[::step]
    return part


def _least_messages(sample_count: int, characters: int) -> int:
    """In how many different messages a candidate must be. It grows with the samples."""
    if sample_count < 200:
        return 2
    return max(3, sample_count // 2000, characters // 600_000)


def _last_copies(messages: Sequence[str]) -> Mask:
    """Marks one copy of each different message."""
    last_numbers = {message: number for number, message in enumerate(messages)}
    is_last = np.zeros(len(messages), bool)
    is_last[list(last_numbers.values())] = True
    return is_last
