"""A batch of messages to numbers, folded at array speed.

Most characters fold to one character or to none, whatever stands beside them, and a table can
do that. The rest (`ß`, loose accents, words in mixed scripts) are *irregular*. They are found
with arrays, and only those stretches go through `fold`.
"""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from numpy.typing import DTypeLike, NDArray

from keyword_filter.arrays import Codes, Ints, Lines, Mask, run_edges
from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError
from keyword_filter.matching.folding import CYRILLIC, GREEK, LATIN, WORD, fold

SEPARATOR = "\n"
JOINED_LEFT, JOINED_RIGHT = 1, 2
# Large enough to hide the cost of each numpy call, small enough to stay in the cache.
_BATCH_CHARACTERS = 2**17

# The traits of a character, a bit each. One with no other trait has `_SEEN` alone.
IN_WORD, _SPACE, _MARK, _IRREGULAR, _DROPPED, _SEEN = 1, 2, 4, 8, 16, 32
_SCRIPTS = {64: LATIN, 128: CYRILLIC, 256: GREEK}
_SHORT_STRETCH = 24  # worth remembering
_COMPOSES = regex.compile(r"\p{NFC_Quick_Check=Maybe}")

Traits = NDArray[np.uint16]


class CharacterTable:
    """A function from character to non-zero number, applied to arrays of code points.

    It is called once for each character that turns up: asking about all of Unicode in advance
    would take seconds.
    """

    def __init__(self, describe: Callable[[str], int], dtype: DTypeLike) -> None:
        self._describe = describe
        self._known = np.zeros(sys.maxunicode + 1, dtype)

    def __getitem__(self, codes: Codes) -> NDArray[Any]:
        values = self._known.take(codes, mode="wrap")
        if np.count_nonzero(values) == len(values):
            return values
        for code in np.bincount(codes[values == 0]).nonzero()[0].tolist():
            self._known[code] = self._describe(chr(code))
        return self._known.take(codes)


class JoinedMessages:
    """Messages as they were given, joined by SEPARATOR. Keywords and rules share its folding."""

    def __init__(self, messages: Sequence[str]) -> None:
        self.messages, self.several = messages, len(messages) > 1
        self.text = messages.text if isinstance(messages, Lines) else SEPARATOR.join(messages)
        if not isinstance(messages, Lines) and SEPARATOR in "".join(messages):
            self.text = SEPARATOR.join(message.replace(SEPARATOR, "\r") for message in messages)
        self.codes = code_points(self.text)
        self._folded: dict[TextNormalizer, FoldedText] = {}
        self.ends = _message_ends(self.codes) if self.several else _lengths(messages)
        self.starts = np.zeros(len(messages), np.intp)
        self.starts[1:] = self.ends[:-1] + 1

    def folded(self, normalizer: "TextNormalizer") -> "FoldedText":
        if normalizer not in self._folded:
            self._folded[normalizer] = normalizer.fold_all(self.codes)
        return self._folded[normalizer]


class FoldedText:
    """Text in which each character now folds on its own.

    `origin` takes positions in it back to positions in the text as it was given.
    """

    def __init__(self, codes: Codes, traits: Traits, origin: Callable[[Ints], Ints] = np.asarray):
        self.codes, self.traits, self.origin = codes, traits, origin
        # For each character, and for nothing at either end, 1 if it is part of a word.
        self.in_word = np.zeros(len(codes) + 2, np.uint8)
        self.in_word[1:-1] = traits & IN_WORD

    def joins(self) -> NDArray[np.uint8]:
        """For each character, the sides on which its word goes on."""
        left, here, right = self.in_word[:-2], self.in_word[1:-1], self.in_word[2:]
        return (left + right + right) * here

    @cached_property
    def words(self) -> tuple[Ints, Ints]:
        """The start and the length of each word."""
        edges = (self.in_word[1:] != self.in_word[:-1]).nonzero()[0]
        starts = edges[::2].copy()
        return starts, edges[1::2] - starts

    @property
    def single_spaced(self) -> "FoldedText":
        return self._without_repeated_spaces or self  # Caching `self` would keep it alive.

    @cached_property
    def _without_repeated_spaces(self) -> "FoldedText | None":
        repeated = np.zeros(len(self.codes), bool)
        repeated[1:] = self.traits[1:] & self.traits[:-1] & _SPACE
        return self.only(~repeated) if np.count_nonzero(repeated) else None

    def only(self, kept: Mask) -> "FoldedText":
        earlier, places = self.origin, cache(lambda: np.append(kept.nonzero()[0], len(kept)))
        return FoldedText(self.codes[kept], self.traits[kept], lambda new: earlier(places()[new]))

    def message_at(self, starts: Ints) -> Ints:
        """The number of the message at each position. Positions run through the messages."""
        firsts = starts.searchsorted(_message_ends(self.codes))
        return np.bincount(firsts, minlength=len(starts) + 1)[:-1].cumsum()

    def mixed_words(self) -> tuple[Ints, Ints]:
        """The starts and ends of words that mix Latin, Cyrillic and Greek."""
        starts, lengths = self.words
        scripts = np.bitwise_or.reduceat(self.traits, starts) & sum(_SCRIPTS)
        mixed = np.bitwise_count(scripts) > 1
        return starts[mixed], starts[mixed] + lengths[mixed]


class TextNormalizer:
    """Folding for whole words, or for literals, which differ in case alone."""

    def __init__(self, words: bool, case_sensitive: bool) -> None:
        self.words, self._case_sensitive = words, case_sensitive
        self._traits = CharacterTable(self._traits_of, np.uint16)
        self._fold_short = lru_cache(maxsize=2**14)(self._fold_utf_32)

    def fold(self, text: str) -> str:
        if self.words:
            return fold(text, self._case_sensitive)
        return text if self._case_sensitive else text.casefold()

    def describe(self, codes: Codes) -> FoldedText:
        """Take text as it stands."""
        return FoldedText(codes, self._traits[codes])

    def fold_all(self, codes: Codes) -> FoldedText:
        text = self.describe(codes)
        present = int(np.bitwise_or.reduce(text.traits))
        if present & _DROPPED:
            text = text.only(text.traits & _DROPPED == 0)
        has_scripts = (present & sum(_SCRIPTS)).bit_count() > 1
        if not (present & (_IRREGULAR | _MARK) or has_scripts):
            return text

        irregular = text.traits & _IRREGULAR != 0
        if present & _MARK:  # Two marks in a row may change places.
            irregular[:-1] |= text.traits[1:] & text.traits[:-1] & _MARK != 0
        if has_scripts:
            for start, end in zip(*text.mixed_words(), strict=True):
                irregular[start:end] = True
        # Neighbours come along: an accent joins the letter before it.
        irregular[1:] |= irregular[:-1]
        irregular[:-1] |= irregular[1:]
        return self._fold_stretches(text, irregular) if irregular.any() else text

    def _fold_stretches(self, text: FoldedText, irregular: Mask) -> FoldedText:
        edges = [0] * int(irregular[0]) + run_edges(irregular).tolist()
        codes = [text.codes.data[start:end] for start, end in pairwise(edges)]
        traits = [text.traits.data[start:end] for start, end in pairwise(edges)]
        for odd in range(1, len(codes), 2):
            is_short, data = len(codes[odd]) <= _SHORT_STRETCH, bytes(codes[odd])
            codes[odd], traits[odd] = (self._fold_short if is_short else self._fold_utf_32)(data)
        origin = partial(_before_splicing, text.origin, edges, list(map(len, codes)))
        joined = np.frombuffer(b"".join(codes), "<u4"), np.frombuffer(b"".join(traits), np.uint16)
        return FoldedText(*joined, origin)

    def _fold_utf_32(self, data: bytes) -> tuple[memoryview, memoryview]:
        codes = code_points(self.fold(data.decode("utf-32-le", "surrogatepass")))
        return codes.data, self._traits[codes].data

    def _traits_of(self, character: str) -> int:
        folded = self.fold(character)
        holds = {_SEEN: True, _DROPPED: not folded, _IRREGULAR: len(folded) > 1}
        if self.words:
            holds[_IRREGULAR] |= bool(folded and _COMPOSES.search(character + folded))
            holds[IN_WORD] = bool(WORD.search(folded) or not folded)
            holds[_SPACE] = folded == " "
            holds[_MARK] = any(map(unicodedata.combining, folded))
            for trait, script in _SCRIPTS.items():
                holds[trait] = holds[IN_WORD] and bool(script.search(folded))
        return sum(trait for trait in holds if holds[trait])


shared_normalizer = cache(TextNormalizer)


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def in_batches(messages: Sequence[str]) -> Iterable[JoinedMessages]:
    """Consecutive slices of about the same size; at least one."""
    if isinstance(messages, Lines) or sum(map(len, messages)) < 2 * _BATCH_CHARACTERS:
        return [JoinedMessages(messages)]
    if (lengths := _lengths(messages)).max() > MAX_MESSAGE_LENGTH:
        raise FilterError(MESSAGE_TOO_LONG)
    edges = run_edges((lengths + 1).cumsum() // _BATCH_CHARACTERS).tolist()
    return (JoinedMessages(messages[start:end]) for start, end in pairwise(edges))


def _lengths(messages: Sequence[str]) -> Ints:
    return np.fromiter(map(len, messages), np.intp, len(messages))


def _message_ends(codes: Codes) -> Ints:
    return np.concatenate([(codes == ord(SEPARATOR)).nonzero()[0], [len(codes)]])


def _before_splicing(
    origin: Callable[[Ints], Ints], old_edges: list[int], new_sizes: list[int], positions: Ints
) -> Ints:
    before = np.interp(positions, np.cumsum([0, *new_sizes]), old_edges)
    return origin(before.round().astype(np.intp))
