"""Two ways to find encoded patterns in encoded text."""

from collections.abc import Iterator
from operator import itemgetter

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

from keyword_filter.arrays import Ints
from keyword_filter.matching.alphabet import Encoded
from keyword_filter.matching.folder import Prepared

Needle = tuple[int, bytes]  # a keyword's number, and what to search for
Hits = tuple[Ints, Ints]  # keywords and starts, running through the messages in order

# Bounds the memory that a search of one huge message takes.
_WINDOW = 2**18
# A DFA searches fastest, but takes up to a kilobyte for each byte of pattern.
_DFA_MAX_BYTES = 20_000

_HASH_FACTORS = np.array([pow(0x9E3779B97F4A7C15, n, 2**64) for n in range(1, 9)], np.uint64)
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


class Automaton:
    """Finds any pattern, by Aho-Corasick. Hits may overlap."""

    def __init__(self, needles: list[Needle]) -> None:
        keywords, texts = zip(*needles, strict=True)
        self._keywords = np.array(keywords, np.intp)
        self._longest = max(map(len, texts))
        is_small = sum(map(len, texts)) <= _DFA_MAX_BYTES
        kind = Implementation.DFA if is_small else Implementation.ContiguousNFA
        self._search = BytesAhoCorasick(texts, implementation=kind).find_matches_as_indexes

    def find(self, encoded: Encoded, prepared: Prepared) -> Iterator[Hits]:
        for offset in range(0, len(encoded), _WINDOW):
            window = encoded[offset : offset + _WINDOW + self._longest]
            matches = self._search(window.tobytes(), overlapping=True)
            needles = np.fromiter(map(itemgetter(0), matches), np.intp, len(matches))
            starts = np.fromiter(map(itemgetter(1), matches), np.intp, len(matches))
            width = encoded.itemsize
            if width > 1 or len(encoded) > _WINDOW:
                # Not from the middle of a character, nor from the next window.
                real = (starts % width == 0) & (starts < _WINDOW * width)
                needles, starts = needles[real], starts[real] // width + offset
            yield self._keywords.take(needles), starts


class WordTable:
    """Finds whole words of up to 16 bytes, as two integers each: a head and a tail.

    The automaton makes a Python object for every hit, which takes most of the time when most
    words are keywords. This makes none. Words that it cannot hold are `left_over`.
    """

    def __init__(self, words: list[Needle]) -> None:
        bits = min(len(words).bit_length() + 7, 21)
        self._shift = np.array(64 - bits, np.uint64)
        padded = b"".join(word[:16].ljust(16, b"\0") for _, word in words)
        self._heads, self._tails = np.frombuffer(padded, "<u8").reshape(-1, 2).T.copy()
        lengths = np.array([len(word) for _, word in words])
        self._tail_masks = _FIRST_BYTES.take(lengths - 8, mode="clip")
        self._keywords = np.array([keyword for keyword, _ in words], np.intp)

        # Of words that share a slot, one keeps it. With luck, some factor gives each its own.
        def slots_filled(factor: np.uint64) -> int:
            return len(set(self._slot(self._heads, lengths, factor).tolist()))

        self._factor = max(_HASH_FACTORS, key=slots_filled)
        slots, entries = self._slot(self._heads, lengths, self._factor), np.arange(len(words))
        self._entry_in_slot = np.zeros(2**bits, np.int32)
        self._entry_in_slot[slots] = entries
        is_held = (self._entry_in_slot[slots] == entries) & (lengths <= 16)
        self._heads *= is_held  # No word's head is zero.
        self.left_over = [words[entry] for entry in np.flatnonzero(~is_held)]

    def find(self, encoded: Encoded, prepared: Prepared) -> Iterator[Hits]:
        starts, lengths = prepared.words()
        width = encoded.itemsize
        # Overlapping integers, one starting at each character.
        data = encoded.tobytes() + bytes(16)
        integers = np.ndarray(len(encoded) + 8 // width, "<u8", data, 0, width)
        lengths *= width
        heads = integers[starts] & _FIRST_BYTES.take(lengths, mode="clip")
        entries = self._entry_in_slot.take(self._slot(heads, lengths, self._factor))
        found = (self._heads.take(entries) == heads).nonzero()[0]
        starts, entries = starts.take(found), entries.take(found)
        tails = integers[8 // width :][starts] & self._tail_masks.take(entries)
        found = (self._tails.take(entries) == tails).nonzero()[0]
        yield self._keywords.take(entries.take(found)), starts.take(found)

    def _slot(self, heads: Encoded, lengths: Ints, factor: np.uint64) -> Ints:
        return ((heads + lengths.view(np.uint64)) * factor >> self._shift).view(np.int64)
