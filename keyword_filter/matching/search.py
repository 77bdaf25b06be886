"""Finds a group of patterns in folded text.

Text becomes small numbers that say what each character is, and where words start and end.
Patterns are encoded alike, so a plain search reports whole words only: never the `i` in `win`.
"""

import re
import string
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, product
from operator import itemgetter
from typing import Any

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from keyword_filter.arrays import Codes, Ints
from keyword_filter.matching.encoding import (
    IN_WORD,
    JOINED_LEFT,
    JOINED_RIGHT,
    SEPARATOR,
    CharacterTable,
    FoldedText,
    TextNormalizer,
    code_points,
)
from keyword_filter.matching.folding import WORD, fold
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern

Encoded = NDArray[np.unsignedinteger[Any]]

_IN_NO_PATTERN = 1
_DIGITS_AS_ZERO = str.maketrans("123456789" + ANY_DIGIT, "0" * 10)


class Alphabet:
    r"""Numbers only the characters of its patterns, so that one byte is usually enough.

    With `shapes`, all digits and `\d` share a number.
    """

    def __init__(
        self, patterns: Sequence[Pattern], normalizer: TextNormalizer, shapes: bool
    ) -> None:
        self._patterns = patterns
        blur = _DIGITS_AS_ZERO if shapes else {}
        joined = SEPARATOR.join(pattern.text.translate(blur) for pattern in patterns)
        characters = "".join(sorted(set(joined) - {SEPARATOR}))
        # A word character has four numbers in a row: one for each way of being joined.
        sizes = 1 + 3 * (normalizer.describe(code_points(characters)).traits & IN_WORD)
        *firsts, end = accumulate(sizes.tolist(), initial=_IN_NO_PATTERN + 4)
        numbers = dict(zip(characters, firsts, strict=True))
        if shapes:
            numbers |= dict.fromkeys(string.digits, numbers["0"])
        self._numbers = CharacterTable(
            lambda character: numbers.get(normalizer.fold(character), _IN_NO_PATTERN),
            np.min_scalar_type(end - 1),
        )
        self._encoded = self.encode(normalizer.describe(code_points(joined)))

    def needles(self) -> Iterator[list[bytes]]:
        """What to search for, for each pattern in turn."""
        start = 0
        for pattern in self._patterns:
            yield _variants(pattern, self._encoded[start : start + len(pattern.text)])
            start += len(pattern.text) + 1

    def encode(self, text: FoldedText) -> Encoded:
        encoded = self._numbers[text.codes]
        encoded += text.joins()
        return encoded


def _variants(pattern: Pattern, encoded: Encoded) -> list[bytes]:
    """At a wildcard, the word may either end or go on."""
    if not (pattern.open_start or pattern.open_end):
        return [encoded.tobytes()]
    variants = []
    lefts, rights = {0, JOINED_LEFT * pattern.open_start}, {0, JOINED_RIGHT * pattern.open_end}
    for left, right in product(lefts, rights):
        variant = encoded.copy()
        variant[0] += left
        variant[-1] += right
        variants.append(variant.tobytes())
    return variants


Needle = tuple[int, bytes]  # a keyword's number, and what to search for
Found = tuple[Ints, Ints]  # keywords and starts, running through the messages in order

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

    def find(self, encoded: Encoded, text: FoldedText | None = None) -> Iterator[Found]:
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
        self._entry_in_slot = np.zeros(2**bits, np.min_scalar_type(len(words)))
        self._entry_in_slot[slots] = entries
        is_held = (self._entry_in_slot[slots] == entries) & (lengths <= 16)
        self._heads *= is_held  # No word's head is zero.
        self.left_over = [words[entry] for entry in np.flatnonzero(~is_held)]

    def find(self, encoded: Encoded, text: FoldedText) -> Iterator[Found]:
        starts, lengths = text.words
        width = encoded.itemsize
        # Overlapping integers, one starting at each character.
        data = encoded.tobytes() + bytes(16)
        integers = np.ndarray(len(encoded) + 8 // width, "<u8", data, 0, width).copy()
        lengths = lengths * width if width > 1 else lengths
        heads = integers.take(starts) & _FIRST_BYTES.take(lengths, mode="clip")
        entries = self._entry_in_slot.take(self._slot(heads, lengths, self._factor)).astype(np.intp)
        found = (self._heads.take(entries) == heads).nonzero()[0]
        starts, entries = starts.take(found), entries.take(found)
        tails = integers.take(starts + 8 // width) & self._tail_masks.take(entries)
        found = (self._tails.take(entries) == tails).nonzero()[0]
        yield self._keywords.take(entries.take(found)), starts.take(found)

    def _slot(self, heads: Encoded, lengths: Ints, factor: np.uint64) -> Ints:
        return ((heads + lengths.view(np.uint64)) * factor >> self._shift).view(np.int64)


_DIGIT = re.compile("[0-9]")
# The word table costs more to set going than the automaton, and less for each hit.
_TABLE_LEAST_WORDS = 100
_TABLE_LEAST_CHARACTERS = 1000
_DIGIT_CODES = CharacterTable(lambda digit: ord(fold(digit)), np.uint8)


class Search:
    r"""`patterns` are by keyword number. With `shapes`, each of them holds a `\d`."""

    def __init__(
        self, patterns: dict[int, Pattern], normalizer: TextNormalizer, shapes: bool
    ) -> None:
        self._alphabet = Alphabet(list(patterns.values()), normalizer, shapes)
        self._literal_digits: dict[int, list[tuple[int, str]]] = {}
        self._overlap_lengths = np.zeros(max(patterns) + 1, np.intp)
        self._words: list[Needle] = []
        self._others: list[Needle] = []
        for (keyword, pattern), needles in zip(
            patterns.items(), self._alphabet.needles(), strict=True
        ):
            text, open_start, open_end, _ = pattern
            in_one_word = normalizer.words and WORD.fullmatch(text.replace(ANY_DIGIT, "0"))
            is_word = in_one_word and not (open_start or open_end or shapes)
            group = self._words if is_word else self._others
            group.extend((keyword, needle) for needle in needles)
            if shapes and (digits := [(at.start(), at[0]) for at in _DIGIT.finditer(text)]):
                self._literal_digits[keyword] = digits
            if (not in_one_word or (open_start and open_end)) and _has_border(text, shapes):
                self._overlap_lengths[keyword] = len(text)
        self._may_overlap = self._overlap_lengths.any()

    @cached_property
    def _automaton_alone(self) -> Sequence[Automaton]:
        return [Automaton(self._words + self._others)]

    @cached_property
    def _with_table(self) -> Sequence[WordTable | Automaton]:
        if self._others and len(self._words) < _TABLE_LEAST_WORDS:
            return self._automaton_alone
        table = WordTable(self._words)
        rest = table.left_over + self._others
        return [table, Automaton(rest)] if rest else [table]

    def find(self, text: FoldedText) -> Iterator[Found]:
        encoded = self._alphabet.encode(text)
        is_long = len(encoded) >= _TABLE_LEAST_CHARACTERS
        for engine in self._with_table if is_long else self._automaton_alone:
            earlier = None
            for hits in engine.find(encoded, text):
                if self._literal_digits:
                    hits = self._with_right_digits(*hits, text.codes)
                if self._may_overlap:
                    earlier = hits = self._following(earlier, hits)
                yield hits

    def _with_right_digits(self, keywords: Ints, starts: Ints, codes: Codes) -> Found:
        r"""Check the literal digits of shapes such as `09\d{9}`."""
        right = np.ones(len(keywords), bool)
        for keyword in self._literal_digits.keys() & keywords.tolist():
            hits = (keywords == keyword).nonzero()[0]
            for offset, digit in self._literal_digits[keyword]:
                right[hits] &= _DIGIT_CODES[codes[starts[hits] + offset]] == ord(digit)
        return keywords[right], starts[right]

    def _following(self, earlier: Found | None, hits: Found) -> Found:
        """The hits that overlap neither each other nor those kept from the window before."""
        if earlier is None:
            return self._without_overlaps(*hits)
        keywords, starts = self._without_overlaps(*np.concatenate([earlier, hits], axis=1))
        return keywords[len(earlier[0]) :], starts[len(earlier[0]) :]

    def _without_overlaps(self, keywords: Ints, starts: Ints) -> Found:
        """Drop each hit that begins inside the last kept hit of the same keyword."""
        suspects = self._overlap_lengths.take(keywords).nonzero()[0]
        if len(suspects) < 2:
            return keywords, starts
        suspects = suspects[keywords[suspects].argsort(kind="stable")]
        suspected = keywords[suspects]
        # On one scale, with each keyword far from the next.
        places = suspected << 40 | starts[suspects]
        ends = places + self._overlap_lengths[suspected]
        clashes = (places[1:] < ends[:-1]).nonzero()[0] + 1
        dropped = bytearray(len(suspects))
        # Through memoryviews, as numpy's scalars are slow and lists of ints are large.
        place_of, end_of, kept_end = places.data, ends.data, 0
        for hit in clashes.data:
            if not dropped[hit - 1]:
                kept_end = end_of[hit - 1]
            dropped[hit] = place_of[hit] < kept_end
        kept = np.ones(len(keywords), bool)
        kept[suspects] = ~np.frombuffer(dropped, bool)
        return keywords[kept], starts[kept]


def _has_border(text: str, shapes: bool) -> bool:
    """Whether the text ends as it starts, so that two hits could overlap."""
    text = text.translate(_DIGITS_AS_ZERO) if shapes else text
    return text[0] in text[1:] and any(text.startswith(text[at:]) for at in range(1, len(text)))
