"""A batch of messages to numbers: folded, with the edges of words marked."""

import sys
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from numpy.typing import DTypeLike, NDArray

from keyword_filter.arrays import Ints, Mask, run_edges
from keyword_filter.matching.folding import CYRILLIC, GREEK, LATIN, WORD, fold


def utf_32(text: str) -> bytes:
    return text.encode("utf-32-le", "surrogatepass")


def code_points(data: bytes) -> Ints:
    return np.frombuffer(data, "<u4").astype(np.intp)


class CharacterTable:
    """A function from character to non-zero number, applied to arrays of code points.

    It is called once for each character that turns up: asking about all of Unicode in advance
    would take seconds.
    """

    def __init__(self, describe: Callable[[str], int], dtype: DTypeLike) -> None:
        self._describe = describe
        self._known = np.zeros(sys.maxunicode + 1, dtype)

    def __getitem__(self, codes: Ints) -> NDArray[Any]:
        values = self._known.take(codes, mode="wrap")
        if np.count_nonzero(values) == len(values):
            return values
        for code in np.bincount(codes[values == 0]).nonzero()[0].tolist():
            self._known[code] = self._describe(chr(code))
        return self._known.take(codes)


SEPARATOR = "\n"

# The traits of a character, a bit each.
IN_WORD, _SPACE, _MARK, _IRREGULAR, _LATIN, _LATIN_LIKE, _SEEN, _SEPARATES = (
    2**n for n in range(8)
)
JOINED_LEFT, JOINED_RIGHT = 1, 2
_MIXED = _LATIN | _LATIN_LIKE
_SHORT_BYTES = 64  # of a stretch worth remembering
_COMPOSES = regex.compile(r"\p{NFC_Quick_Check=Maybe}")


class FoldedText:
    """Messages joined by SEPARATOR, in which each character now folds on its own."""

    def __init__(self, codes: Ints, traits: NDArray[np.uint8]) -> None:
        self.codes, self.traits = codes, traits
        # The text in pieces of UTF-32, before and after. Every second piece was irregular.
        self.pieces: tuple[list[bytes], list[bytes]] = [], []
        self._in_word = np.zeros(len(codes) + 2, np.uint8)
        here = np.bitwise_and(traits, IN_WORD, out=self._in_word[1:-1])
        left, right = self._in_word[:-2], self._in_word[2:]
        # For each character, the sides on which its word goes on.
        self.joins = (left + right + right) * here

    def words(self) -> tuple[Ints, Ints]:
        """The start and the length of each word."""
        edges = (self._in_word[1:] != self._in_word[:-1]).nonzero()[0]
        starts = edges[::2].copy()
        return starts, edges[1::2] - starts

    def message_at(self, starts: Ints) -> Ints:
        """The number of the message at each position. Positions run through the messages."""
        separators = (self.traits >= _SEPARATES).nonzero()[0]
        firsts = np.bincount(starts.searchsorted(separators), minlength=len(starts) + 1)
        return firsts[:-1].cumsum()

    def origin(self, positions: Ints) -> Ints:
        """The same positions in the text as it was given."""
        if not self.pieces[0]:
            return positions
        old, new = (np.cumsum([0, *map(len, pieces)]) // 4 for pieces in self.pieces)
        return np.asarray(np.interp(positions, new, old).round(), np.intp)


class TextNormalizer:
    """Folding for whole words, or for literals, which differ in case alone."""

    def __init__(self, words: bool, case_sensitive: bool) -> None:
        self.words = words
        self.case_sensitive = case_sensitive
        self._traits = CharacterTable(self._traits_of, np.uint8)
        self._fold_short = lru_cache(maxsize=2**14)(self._fold_utf_32)

    def fold(self, text: str) -> str:
        if self.words:
            return fold(text, self.case_sensitive)
        return text if self.case_sensitive else text.casefold()

    def describe(self, data: bytes) -> FoldedText:
        """Prepare UTF-32 text that has nothing irregular left in it."""
        codes = code_points(data)
        return FoldedText(codes, self._traits[codes])

    def prepare(self, messages: Sequence[str]) -> FoldedText:
        text = SEPARATOR.join(messages)
        if SEPARATOR in "".join(messages):
            text = SEPARATOR.join(message.replace(SEPARATOR, "\r") for message in messages)
        codes = code_points(data := utf_32(text))
        traits = self._traits[codes]
        irregular = _find_irregular(traits)
        if irregular is None:
            return FoldedText(codes, traits)
        del codes
        edges = [0] * int(irregular[0]) + (4 * run_edges(irregular)).tolist()
        old = [data[start:end] for start, end in pairwise(edges)]
        new = old.copy()
        short, long = self._fold_short, self._fold_utf_32
        new[1::2] = [short(run) if len(run) <= _SHORT_BYTES else long(run) for run in old[1::2]]
        prepared = self.describe(b"".join(new))
        prepared.pieces = old, new
        return prepared

    def _fold_utf_32(self, data: bytes) -> bytes:
        return utf_32(self.fold(data.decode("utf-32-le", "surrogatepass")))

    def _traits_of(self, character: str) -> int:
        folded = self.fold(character)
        traits = _SEPARATES if character == SEPARATOR else _SEEN
        traits |= _IRREGULAR * (len(folded) != 1)
        if self.words:
            traits |= _IRREGULAR * bool(_COMPOSES.search(character + folded))
            traits |= IN_WORD * bool(WORD.search(folded) or not folded)
            traits |= _SPACE * (folded == " ")
            traits |= _MARK * any(map(unicodedata.combining, folded))
            traits |= _LATIN * bool(LATIN.search(folded))
            traits |= _LATIN_LIKE * bool(CYRILLIC.search(folded) or GREEK.search(folded))
        return int(traits)


@cache
def shared_normalizer(words: bool, case_sensitive: bool) -> TextNormalizer:
    return TextNormalizer(words, case_sensitive)


def _find_irregular(traits: NDArray[np.uint8]) -> Mask | None:
    doubled = traits[1:] & traits[:-1] & (_SPACE | _MARK)
    present = int(np.bitwise_or.reduce(traits))
    if not (present & _IRREGULAR or present & _MIXED == _MIXED or np.count_nonzero(doubled)):
        return None
    found = traits & _IRREGULAR
    found[:-1] |= doubled
    if present & _MIXED == _MIXED:
        edges = run_edges(traits & IN_WORD != 0)
        mixed = np.bitwise_or.reduceat(traits, edges[:-1]) & _MIXED == _MIXED
        if mixed.any():
            found |= mixed.repeat(np.diff(edges))
    # Neighbours come along: an accent joins the letter before it, and spaces merge.
    widened = found.copy()
    widened[1:] |= found[:-1]
    widened[:-1] |= found[1:]
    return np.asarray(widened != 0)
