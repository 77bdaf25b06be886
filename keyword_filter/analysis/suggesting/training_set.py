"""The messages by which keywords are chosen: the samples, and some ham that is made up from them.

Samples of mail hold few short good messages. A list that is chosen by them alone learns that a
message with few keywords is spam. So the opening of each long good message counts a little too,
and so does one empty message.
"""

from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Floats, Ints, Mask
from keyword_filter.workspace.loading.samples import Samples

_OPENING_CHARACTERS = 80
_LONG_HAM_CHARACTERS = 2 * _OPENING_CHARACTERS
_OPENING_IMPORTANCE = 0.07  # A sample's importance is 1.
_EMPTY_IMPORTANCE = 0.01  # This is for each ham sample.


class TrainingSet(NamedTuple):
    """The part that each of the `ExtendedSamples` plays in one choice of keywords."""

    is_spam: Mask
    lengths: Ints
    is_training_sample: Mask  # The weights are counted from these, which are all real samples.
    importance: Floats  # How much each counts in the loss. It is 0 for those that are held out.
    weighs_absence: Mask  # Whether the keywords that it lacks add to its score.


class ExtendedSamples:
    """The samples, then the openings of the long ham, and last the empty message."""

    def __init__(self, samples: Samples) -> None:
        sample_lengths = np.array(list(map(len, samples.messages)))
        self._is_long_ham = ~samples.is_spam & (sample_lengths > _LONG_HAM_CHARACTERS)
        openings = [
            samples.messages[number][:_OPENING_CHARACTERS]
            for number in np.flatnonzero(self._is_long_ham).tolist()
        ]
        self.messages = [*samples.messages, *openings, ""]
        self.is_spam = self.extend_mask(samples.is_spam)
        self._lengths = np.array(list(map(len, self.messages)))

    def extend_mask(self, of_samples: Mask) -> Mask:
        """A mask of the samples, made longer with False for each made-up message."""
        return np.pad(of_samples, (0, len(self.messages) - len(of_samples)))

    def training_set(self, is_training: Mask) -> TrainingSet:
        """The training set of these samples. The openings of the others are held out with them."""
        is_training_sample = self.extend_mask(is_training)
        openings = is_training[self._is_long_ham]
        ham_count = np.count_nonzero(is_training_sample & ~self.is_spam)
        importance = np.concatenate(
            [is_training, _OPENING_IMPORTANCE * openings, [_EMPTY_IMPORTANCE * ham_count]]
        )
        # As in scoring, absence tells nothing of something as short as an opening. It does count
        # for the empty message, which keeps the sum of all the absent weights small.
        weighs_absence = is_training_sample.copy()
        weighs_absence[-1] = True
        return TrainingSet(
            self.is_spam, self._lengths, is_training_sample, importance, weighs_absence
        )
