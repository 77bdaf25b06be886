"""Folds a whole batch of messages at array speed.

Most characters fold to one character, whatever stands beside them, and a table can do that.
The rest (`ß`, invisible characters, loose accents, runs of spaces, words in mixed scripts) are
*irregular*. They are found with arrays, and only those stretches go through `fold`.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from keyword_filter.arrays import Ints, Mask, run_edges
from keyword_filter.matching.characters import WORD, CharacterTable, code_points, utf_32
from keyword_filter.matching.folding import CYRILLIC, GREEK, LATIN, fold

SEPARATOR = "\n"

# The traits of a character, a bit each.
IN_WORD, _SPACE, _MARK, _IRREGULAR, _LATIN, _LATIN_LIKE, _SEEN, _SEPARATES = (
    2**n for n in range(8)
)
JOINED_LEFT, JOINED_RIGHT = 1, 2
_MIXED = _LATIN | _LATIN_LIKE
_SHORT_BYTES = 64  # of a stretch worth remembering
_COMPOSES = regex.compile(r"\p{NFC_Quick_Check=Maybe}")


class Prepared:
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


class Folder:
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

    def describe(self, data: bytes) -> Prepared:
        """Prepare UTF-32 text that has nothing irregular left in it."""
        codes = code_points(data)
        return Prepared(codes, self._traits[codes])

    def prepare(self, messages: Sequence[str]) -> Prepared:
        text = SEPARATOR.join(messages)
        if SEPARATOR in "".join(messages):
            text = SEPARATOR.join(message.replace(SEPARATOR, "\r") for message in messages)
        codes = code_points(data := utf_32(text))
        traits = self._traits[codes]
        irregular = _find_irregular(traits)
        if irregular is None:
            return Prepared(codes, traits)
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
def shared_folder(words: bool, case_sensitive: bool) -> Folder:
    return Folder(words, case_sensitive)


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
