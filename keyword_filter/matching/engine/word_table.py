"""The search engine for whole words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import Ints
from keyword_filter.matching.engine.needles import Matches, Needle, NumberedText
from keyword_filter.matching.text.prepared_text import Words

_INTEGER_BYTES = 8
_LONGEST_TABLE_WORD = 2 * _INTEGER_BYTES
# Entry n keeps the first n bytes of a little-endian integer, and clears the rest.
_BYTE_MASKS = np.array([256**count - 1 for count in range(_INTEGER_BYTES + 1)], np.uint64)
# Fibonacci hashing multiplies by 2^64 divided by the golden ratio. Its powers serve as well.
_HASH_FACTORS = np.array([pow(0x9E3779B97F4A7C15, n, 2**64) for n in range(1, 9)], np.uint64)


class WordTable:
    """Finds whole words in a hash table, about twice as fast as the automaton when most are hits.

    The automaton makes a Python object for every match, and this makes none. It reads a word as
    two integers: the head is its first eight bytes, and the tail its next eight. The head and
    the length choose a slot, and then head and tail are compared with those of the slot's needle.

    Equal numbers mean equal words, as the numbers of a word's last letter show that it ends
    there. So it does no harm that an empty slot points to the first needle.

    A slot holds one needle. Needles that lose their slot, or are too long, are `left_over`.
    """

    def __init__(self, needles: Sequence[Needle]) -> None:
        padded = b"".join(
            needle.data[:_LONGEST_TABLE_WORD].ljust(_LONGEST_TABLE_WORD, b"\0")
            for needle in needles
        )
        integers = np.frombuffer(padded, "<u8")
        lengths = np.array([len(needle.data) for needle in needles])
        self._heads = integers[0::2].copy()
        self._tails = integers[1::2].copy()
        self._tail_masks = _BYTE_MASKS.take(lengths - _INTEGER_BYTES, mode="clip")
        self._keywords = np.array([needle.keyword for needle in needles], np.intp)

        # With over a hundred slots for each needle, few needles have to share one.
        self._slot_bits = min(len(needles).bit_length() + 7, 21)

        def slots_filled(factor: np.uint64) -> int:
            return len(set(self._slots(self._heads, lengths, factor).tolist()))

        self._factor = max(_HASH_FACTORS, key=slots_filled)
        slots = self._slots(self._heads, lengths, self._factor)
        indexes = np.arange(len(needles))
        self._needle_in_slot = np.zeros(2**self._slot_bits, np.min_scalar_type(len(needles)))
        self._needle_in_slot[slots] = indexes

        is_left_over = (self._needle_in_slot[slots] != indexes) | (lengths > _LONGEST_TABLE_WORD)
        self._heads[is_left_over] = 0  # No word has this head, so these are never found here.
        self.left_over = [needles[index] for index in np.flatnonzero(is_left_over).tolist()]

    def find(self, text: NumberedText, words: Words) -> Matches:
        integers = _integer_at_each_character(text)
        lengths = words.lengths * text.itemsize
        heads = integers.take(words.starts) & _BYTE_MASKS.take(lengths, mode="clip")
        slots = self._slots(heads, lengths, self._factor)
        needles = self._needle_in_slot.take(slots).astype(np.intp)

        same_head = (self._heads.take(needles) == heads).nonzero()[0]
        starts = words.starts.take(same_head)
        needles = needles.take(same_head)

        tail_starts = starts + _INTEGER_BYTES // text.itemsize
        tails = integers.take(tail_starts) & self._tail_masks.take(needles)
        same_tail = (self._tails.take(needles) == tails).nonzero()[0]
        return Matches(self._keywords.take(needles.take(same_tail)), starts.take(same_tail))

    def _slots(self, heads: NDArray[np.uint64], lengths: Ints, factor: np.uint64) -> Ints:
        hashes = (heads + lengths.view(np.uint64)) * factor
        top_bits = hashes >> np.uint64(64 - self._slot_bits)
        return top_bits.view(np.int64)


def _integer_at_each_character(text: NumberedText) -> NDArray[np.uint64]:
    """The eight bytes that start at each character. They overlap, and run on past the end."""
    padded = text.tobytes() + bytes(_LONGEST_TABLE_WORD)
    count = len(text) + _INTEGER_BYTES // text.itemsize
    overlapping: NDArray[np.uint64] = np.ndarray(count, "<u8", padded, strides=text.itemsize)
    return overlapping.copy()  # A copy is aligned, and much quicker to take from.
