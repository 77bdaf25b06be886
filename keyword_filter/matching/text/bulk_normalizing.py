"""Normalizes many messages at once, which makes scoring three times as fast.

Most characters become one character or none, whatever stands beside them, and a table can do
that. The rest are irregular: `ß`, loose accents, and words in mixed scripts. Arrays find those,
and only the stretches around them go through `normalize`. The table is filled from `normalize`
too, so the rule is still written only once.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
import regex

from keyword_filter.basics.arrays import CodePoints, Ints, Mask, run_edges
from keyword_filter.matching.text.characters import WORD, CharacterTable, code_points
from keyword_filter.matching.text.normalizing import normalize
from keyword_filter.matching.text.prepared_text import (
    ANY_SCRIPT,
    DESCRIBED,
    DROPPED,
    IN_WORD,
    IRREGULAR,
    MARK,
    SCRIPT_TRAITS,
    SPACE,
    PreparedText,
)

# Short stretches, such as "…" or a styled word, come again and again, so they are remembered.
_LONGEST_REMEMBERED_STRETCH = 24
_MAY_MERGE_WITH_PREVIOUS = regex.compile(r"\p{NFC_Quick_Check=Maybe}")


class Normalizer:
    """Normalizes text for one way of matching. `get_normalizer` makes them.

    With `by_word`, the whole rule of `normalize` applies. Without it, text is taken literally:
    it has no words, and only its case may change.
    """

    def __init__(self, by_word: bool, case_sensitive: bool) -> None:
        self.by_word = by_word
        self._case_sensitive = case_sensitive
        self._traits = CharacterTable(self._traits_of, np.uint16)
        self._normalize_short_stretch = lru_cache(maxsize=2**14)(self._normalize_stretch)

    def normalize(self, text: str) -> str:
        if self.by_word:
            return normalize(text, self._case_sensitive)
        return text if self._case_sensitive else text.casefold()

    def describe(self, codes: CodePoints) -> PreparedText:
        """Find the traits and the words of a text, and change nothing in it."""
        return PreparedText(codes, self._traits.look_up(codes))

    def prepare(self, codes: CodePoints) -> PreparedText:
        """Drop what normalizing drops, and normalize what is irregular."""
        text = self.describe(codes)
        # Most text has none of the traits that need work, and this shows it in one pass.
        traits_present = int(np.bitwise_or.reduce(text.traits))
        has_several_scripts = (traits_present & ANY_SCRIPT).bit_count() > 1
        if traits_present & DROPPED:
            text = text.keeping((text.traits & DROPPED) == 0)
        if not (traits_present & (IRREGULAR | MARK) or has_several_scripts):
            return text

        is_irregular = (text.traits & IRREGULAR) != 0
        if traits_present & MARK:
            # Two marks in a row may have to change places.
            is_irregular[:-1] |= (text.traits[:-1] & text.traits[1:] & MARK) != 0
        if has_several_scripts:
            _mark_mixed_words(text, is_irregular)
        if not is_irregular.any():
            return text
        # The neighbours come along, because an accent merges with the letter before it.
        is_irregular[1:] |= is_irregular[:-1]
        is_irregular[:-1] |= is_irregular[1:]
        return self._with_stretches_normalized(text, is_irregular)

    def _with_stretches_normalized(self, text: PreparedText, is_irregular: Mask) -> PreparedText:
        """Cut the text into stretches, normalize the irregular ones, and join them up again."""
        old_edges = run_edges(is_irregular).tolist()
        # The stretches are memoryviews, which are much quicker to make and to join than arrays.
        codes = [text.codes.data[start:end] for start, end in pairwise(old_edges)]
        traits = [text.traits.data[start:end] for start, end in pairwise(old_edges)]

        first_irregular = 0 if is_irregular[0] else 1
        for index in range(first_irregular, len(codes), 2):
            stretch = bytes(codes[index])
            if len(codes[index]) <= _LONGEST_REMEMBERED_STRETCH:
                codes[index], traits[index] = self._normalize_short_stretch(stretch)
            else:
                codes[index], traits[index] = self._normalize_stretch(stretch)
        new_lengths = list(map(len, codes))

        def original_positions(positions: Ints) -> Ints:
            # Inside a stretch whose length has changed, a position is placed in proportion.
            new_edges = np.cumsum([0, *new_lengths])
            old_positions = np.interp(positions, new_edges, old_edges).round()
            return text.original_positions(old_positions.astype(np.intp))

        return PreparedText(
            np.frombuffer(b"".join(codes), "<u4"),
            np.frombuffer(b"".join(traits), np.uint16),
            original_positions,
        )

    def _normalize_stretch(self, utf_32: bytes) -> tuple[memoryview, memoryview]:
        """The code points of a stretch once it is normalized, and their traits."""
        stretch = utf_32.decode("utf-32-le", "surrogatepass")
        codes = code_points(self.normalize(stretch))
        return codes.data, self._traits.look_up(codes).data

    def _traits_of(self, character: str) -> int:
        normalized = self.normalize(character)
        traits = DESCRIBED
        if not normalized:
            traits |= DROPPED
        if len(normalized) > 1:
            traits |= IRREGULAR
        if self.by_word:
            traits |= _word_traits(character, normalized)
        return traits


@cache
def get_normalizer(by_word: bool, case_sensitive: bool) -> Normalizer:
    """The one normalizer of its kind. It is shared, so that its table is filled only once."""
    return Normalizer(by_word, case_sensitive)


def _word_traits(character: str, normalized: str) -> int:
    """The traits that matter only where text has words."""
    if not normalized:
        return IN_WORD  # An invisible character does not end the word that it is in.
    traits = 0
    if _MAY_MERGE_WITH_PREVIOUS.search(character + normalized):
        traits |= IRREGULAR
    if normalized == " ":
        traits |= SPACE
    if any(map(unicodedata.combining, normalized)):
        traits |= MARK
    if WORD.search(normalized):
        traits |= IN_WORD
        for script, trait in SCRIPT_TRAITS.items():
            if script.any_character.search(normalized):
                traits |= trait
    return traits


def _mark_mixed_words(text: PreparedText, is_irregular: Mask) -> None:
    is_mixed = text.mixes_scripts()
    starts = text.words.starts[is_mixed]
    ends = starts + text.words.lengths[is_mixed]
    for start, end in zip(starts, ends, strict=True):
        is_irregular[start:end] = True
