"""Text as arrays, with its words marked and a way back to the text as it was given."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import CodePoints, Ints, Mask
from keyword_filter.matching.text.look_alikes import CYRILLIC, GREEK, LATIN

# This stands between messages that are searched as one text.
MESSAGE_SEPARATOR = "\n"

# A character's traits are bits. They tell what the character is, once it is normalized.
IN_WORD = 1
SPACE = 2
MARK = 4
IRREGULAR = 8  # It becomes several characters, or merges with its neighbour.
DROPPED = 16
DESCRIBED = 32  # Every character has this, because a `CharacterTable` cannot hold zero.
SCRIPT_TRAITS = {LATIN: 64, CYRILLIC: 128, GREEK: 256}
ANY_SCRIPT = sum(SCRIPT_TRAITS.values())

# A character's joins are bits too. They tell on which sides its word goes on.
JOINED_LEFT = 1
JOINED_RIGHT = 2

Traits = NDArray[np.uint16]


class Words(NamedTuple):
    """Where each word of a text starts, and how many characters it has."""

    starts: Ints
    lengths: Ints


class PreparedText:
    """Text with the traits of each character, ready to be searched.

    From `Normalizer.prepare`, it is half normalized: what is left can be done to each character
    on its own, such as making `W` small. The `Alphabet` does that, as it looks them all up anyway.
    `original_positions` takes positions in this text back to the text as it was given.
    """

    def __init__(
        self,
        codes: CodePoints,
        traits: Traits,
        original_positions: Callable[[Ints], Ints] = lambda positions: positions,
    ) -> None:
        self.codes = codes
        self.traits = traits
        self.original_positions = original_positions
        # A zero at either end gives every character two neighbours.
        self._padded_in_word = np.zeros(len(codes) + 2, np.uint8)
        self._padded_in_word[1:-1] = traits & IN_WORD

    @property
    def in_word(self) -> NDArray[np.uint8]:
        """For each character, 1 if it is part of a word, and otherwise 0."""
        return self._padded_in_word[1:-1]

    @cached_property
    def words(self) -> Words:
        is_edge = self._padded_in_word[1:] != self._padded_in_word[:-1]
        edges = is_edge.nonzero()[0]
        starts = edges[::2].copy()
        return Words(starts, lengths=edges[1::2] - starts)

    def joins(self) -> NDArray[np.uint8]:
        """For each character, the sum of JOINED_LEFT and JOINED_RIGHT as far as they apply."""
        left = self._padded_in_word[:-2]
        right = self._padded_in_word[2:]
        return (left + right * JOINED_RIGHT) * self.in_word

    def mixes_scripts(self) -> Mask:
        """For each word, whether it has letters of more than one of Latin, Cyrillic and Greek."""
        traits_by_word = np.bitwise_or.reduceat(self.traits, self.words.starts)
        return np.asarray(np.bitwise_count(traits_by_word & ANY_SCRIPT) > 1)

    def message_numbers(self, positions: Ints) -> Ints:
        """The number of the message at each position. Positions must come message by message."""
        separators = (self.codes == ord(MESSAGE_SEPARATOR)).nonzero()[0]
        # Messages are fewer than positions, so it is quicker to search for the messages.
        first_after_separator = positions.searchsorted(separators)
        separators_passed = np.bincount(first_after_separator, minlength=len(positions) + 1)
        return separators_passed[:-1].cumsum()

    def single_spaced(self) -> "PreparedText":
        """The text with each run of spaces cut to one, as the words of a phrase are."""
        follows_space = np.zeros(len(self.codes), bool)
        follows_space[1:] = self.traits[1:] & self.traits[:-1] & SPACE
        if not np.count_nonzero(follows_space):
            return self
        return self.keeping(~follows_space)

    def keeping(self, is_kept: Mask) -> "PreparedText":
        """The text with only some of its characters."""

        @cache
        def kept_positions() -> Ints:
            # The last is the end of the text, where a hit may end.
            return np.append(is_kept.nonzero()[0], len(is_kept))

        def original_positions(positions: Ints) -> Ints:
            return self.original_positions(kept_positions()[positions])

        return PreparedText(self.codes[is_kept], self.traits[is_kept], original_positions)
