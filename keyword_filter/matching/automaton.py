"""Finds many patterns in one pass.

Each character becomes a small number that also says whether it starts or ends a word. Patterns
are encoded alike, so Aho-Corasick reports whole words only, and never the `i` in `win`.
"""

import re
from itertools import accumulate, product
from operator import itemgetter
from typing import Any

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from keyword_filter.arrays import Ints
from keyword_filter.matching.characters import WORD, CharacterTable
from keyword_filter.matching.folder import IN_WORD, SEPARATOR, Folder, Prepared
from keyword_filter.matching.folding import fold
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern

# A word character has four numbers in a row: alone, joined to the left, to the right, to both.
_JOINED_LEFT, _JOINED_RIGHT = 1, 2
_IN_NO_PATTERN = 1
# Bounds the Python objects that a search of one huge message holds at once.
_WINDOW = 2**19
# A DFA searches fastest, but takes up to a kilobyte for each byte of pattern.
_DFA_MAX_BYTES = 40_000
_DIGIT = re.compile("[0-9]")
_DIGITS_AS_ZERO = str.maketrans("123456789" + ANY_DIGIT, "0" * 10)


class Automaton:
    r"""Finds the chosen patterns. With `shapes`, all digits are alike at first, for `\d`."""

    def __init__(self, patterns: dict[int, Pattern], folder: Folder, shapes: bool) -> None:
        blur = _DIGITS_AS_ZERO if shapes else {}
        texts = [pattern.text.translate(blur) for pattern in patterns.values()]
        joined = folder.describe(SEPARATOR.join(texts))

        alphabet = sorted(set(joined.text) - {SEPARATOR})
        sizes = 1 + 3 * (folder.describe("".join(alphabet)).traits & IN_WORD)
        *firsts, end = accumulate(sizes.tolist(), initial=_IN_NO_PATTERN + 4)
        numbers = dict(zip(alphabet, firsts, strict=True))
        self._numbers = CharacterTable(
            lambda character: numbers.get(folder.fold(character).translate(blur), _IN_NO_PATTERN),
            np.min_scalar_type(end - 1),
        )

        encoded = self._encode(joined)
        keywords, needles, start = [], [], 0
        for keyword, pattern in patterns.items():
            for needle in _variants(pattern, encoded[start : start + len(pattern.text)]):
                keywords.append(keyword)
                needles.append(needle)
            start += len(pattern.text) + 1
        self._keywords = np.array(keywords, np.intp)
        self._longest = max(map(len, texts))
        small = sum(map(len, needles)) <= _DFA_MAX_BYTES
        kind = Implementation.DFA if small else Implementation.ContiguousNFA
        self._search = BytesAhoCorasick(needles, implementation=kind).find_matches_as_indexes

        self._patterns = patterns
        self._fixes_digits = np.zeros(max(patterns) + 1, bool)
        self._overlap_lengths = np.zeros(max(patterns) + 1, np.intp)
        for (keyword, pattern), text in zip(patterns.items(), texts, strict=True):
            if shapes and _DIGIT.search(pattern.text):
                self._fixes_digits[keyword] = True
            if _may_overlap_itself(pattern._replace(text=text) if shapes else pattern, folder):
                self._overlap_lengths[keyword] = len(text)
        self._checks_digits = self._fixes_digits.any()
        self._checks_overlaps = self._overlap_lengths.any()

    def find(self, prepared: Prepared) -> tuple[Ints, Ints]:
        """The keyword and the start of every hit."""
        keywords, starts = self._find_overlapping(prepared)
        if self._checks_digits:
            keywords, starts = self._with_right_digits(keywords, starts, prepared.text)
        if self._checks_overlaps:
            keywords, starts = self._without_overlaps(keywords, starts)
        return keywords, starts

    def _find_overlapping(self, prepared: Prepared) -> tuple[Ints, Ints]:
        encoded = self._encode(prepared)
        if len(encoded) <= _WINDOW:
            return self._find_in(encoded)
        found = []
        for offset in range(0, len(encoded), _WINDOW):
            keywords, starts = self._find_in(encoded[offset : offset + _WINDOW + self._longest])
            found.append((keywords[starts < _WINDOW], starts[starts < _WINDOW] + offset))
        all_keywords, all_starts = zip(*found, strict=True)
        return np.concatenate(all_keywords), np.concatenate(all_starts)

    def _encode(self, prepared: Prepared) -> NDArray[Any]:
        encoded = self._numbers[prepared.codes]
        joined = prepared.traits[1:] & prepared.traits[:-1] & IN_WORD
        encoded[1:] += joined
        encoded[:-1] += joined * _JOINED_RIGHT
        return encoded

    def _find_in(self, encoded: NDArray[Any]) -> tuple[Ints, Ints]:
        matches = self._search(encoded.tobytes(), overlapping=True)
        needles = np.fromiter(map(itemgetter(0), matches), np.intp, len(matches))
        starts = np.fromiter(map(itemgetter(1), matches), np.intp, len(matches))
        if encoded.itemsize > 1:
            aligned = starts % encoded.itemsize == 0
            needles, starts = needles[aligned], starts[aligned] // encoded.itemsize
        return self._keywords.take(needles), starts

    def _with_right_digits(self, keywords: Ints, starts: Ints, text: str) -> tuple[Ints, Ints]:
        r"""Check the literal digits of shapes such as `09\d{9}`."""
        wrong = []
        for hit in self._fixes_digits.take(keywords).nonzero()[0].tolist():
            digits = _DIGIT.finditer(self._patterns[keywords[hit]].text)
            if any(fold(text[starts[hit] + digit.start()]) != digit[0] for digit in digits):
                wrong.append(hit)
        return _without(wrong, keywords, starts)

    def _without_overlaps(self, keywords: Ints, starts: Ints) -> tuple[Ints, Ints]:
        """Drop each hit that begins inside the last kept hit of the same keyword."""
        suspects = self._overlap_lengths.take(keywords).nonzero()[0]
        if len(suspects) < 2:
            return keywords, starts
        suspects = suspects[keywords[suspects].argsort(kind="stable")]
        # On one scale, with each keyword far from the next.
        places = keywords[suspects] << 40 | starts[suspects]
        lengths = self._overlap_lengths[keywords[suspects]]
        dropped = np.zeros(len(suspects), bool)
        kept_place = 0
        for hit in np.flatnonzero(np.diff(places) < lengths[1:]) + 1:
            if not dropped[hit - 1]:
                kept_place = places[hit - 1]
            dropped[hit] = places[hit] < kept_place + lengths[hit]
        return _without(suspects[dropped], keywords, starts)


def _without(hits: Ints | list[int], keywords: Ints, starts: Ints) -> tuple[Ints, Ints]:
    return (np.delete(keywords, hits), np.delete(starts, hits)) if len(hits) else (keywords, starts)


def _may_overlap_itself(pattern: Pattern, folder: Folder) -> bool:
    text = pattern.text
    if text[0] not in text[1:]:
        return False
    if folder.words and not (pattern.open_start and pattern.open_end) and WORD.fullmatch(text):
        return False
    return any(text.startswith(text[shift:]) for shift in range(1, len(text)))


def _variants(pattern: Pattern, encoded: NDArray[Any]) -> list[bytes]:
    """The needles for a pattern: at a wildcard, the word may either end or go on."""
    if not (pattern.open_start or pattern.open_end):
        return [encoded.tobytes()]
    needles = []
    lefts, rights = {0, _JOINED_LEFT * pattern.open_start}, {0, _JOINED_RIGHT * pattern.open_end}
    for left, right in product(lefts, rights):
        needle = encoded.copy()
        needle[0] += left
        needle[-1] += right
        needles.append(needle.tobytes())
    return needles
