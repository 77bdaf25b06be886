"""Named keywords: evidence that folding throws away, found in the text as it was given."""

import unicodedata
from collections.abc import Callable

import numpy as np
import regex

from keyword_filter.arrays import Ints, Mask, run_edges
from keyword_filter.matching.encoding import CharacterTable, JoinedMessages, shared_normalizer
from keyword_filter.matching.folding import PLAIN_FORMS

Places = tuple[Ints, Ints]  # starts and ends

_SEEN, _LETTER, _NOT_CAPITAL, _DIGIT, _STYLED, _EMOJI = 1, 2, 4, 8, 16, 32
_LEAST_CAPITALS = 3
_LEAST_SPACED_LETTERS = 4
_LONG_WORD = 14
_PICTURE = regex.compile(r"(?V1)[[\p{Emoji}--\p{Emoji_Component}--[©®™]]\p{Regional_Indicator}]")
_DECORATION = regex.compile(r"[\u0300-\u036f\u0488\u0489\u20d0-\u20ff]")


def is_styled(character: str) -> bool:
    """Whether this is a Latin letter or a digit in fancy dress, or a mark that decorates one."""
    plain, origin = character.translate(PLAIN_FORMS), unicodedata.decomposition(character)
    # Ordinals, powers and the digits of other scripts have plain forms too, but hide nothing.
    if character.isascii() or "<super>" in origin or (character.isdecimal() and not origin):
        return False
    return bool(regex.fullmatch("[A-Za-z0-9]", plain) if plain else _DECORATION.match(character))


def _kinds_of(character: str) -> int:
    plain = character.translate(PLAIN_FORMS)
    holds = {
        _SEEN: True,
        _LETTER: plain.isalpha(),
        _NOT_CAPITAL: plain.isalpha() and not plain.isupper(),
        _DIGIT: plain.isdecimal(),
        _STYLED: is_styled(character),
        _EMOJI: _PICTURE.match(character),
    }
    return sum(kind for kind in holds if holds[kind])


_KINDS = CharacterTable(_kinds_of, np.uint8)


class WrittenWords:
    """The words of a batch, and the kinds of character in each."""

    def __init__(self, batch: JoinedMessages) -> None:
        self._text = shared_normalizer(True, False).describe(batch.codes)
        self._starts, self._lengths = self._text.words
        self._batch, self._characters = batch, _KINDS[batch.codes]
        self._kinds = np.bitwise_or.reduceat(
            self._characters * self._text.in_word[1:-1], self._starts
        )

    def disguised(self) -> Places:
        """Words in styled letters or mixed scripts, and runs of spaced letters."""
        is_disguised = self._kinds & _STYLED != 0
        is_disguised[self._starts.searchsorted(self._text.mixed_words()[0])] = True
        singles = self._starts[(self._lengths == 1) & (self._kinds & _LETTER != 0) & ~is_disguised]
        # Within a run, each letter is two places after the last, in the same message.
        messages = self._batch.ends.searchsorted(singles)
        edges = run_edges(singles - 2 * np.arange(len(singles)) + messages)
        is_run = edges[1:] - edges[:-1] >= _LEAST_SPACED_LETTERS
        starts, ends = self._places(is_disguised)
        firsts, lasts = singles[edges[:-1][is_run]], singles[edges[1:][is_run] - 1]
        return np.concatenate([starts, firsts]), np.concatenate([ends, lasts + 1])

    def capitals(self) -> Places:
        is_upper = self._kinds & (_LETTER | _NOT_CAPITAL | _DIGIT) == _LETTER
        return self._places(is_upper & (self._lengths >= _LEAST_CAPITALS))

    def emoji(self) -> Places:
        starts = (self._characters >= _EMOJI).nonzero()[0]
        return starts, starts + 1

    def letters_and_digits(self) -> Places:
        return self._places(self._kinds & (_LETTER | _DIGIT) == _LETTER | _DIGIT)

    def long_word(self) -> Places:
        return self._places(self._lengths >= _LONG_WORD)

    def _places(self, chosen: Mask) -> Places:
        starts = self._starts[chosen]
        return starts, starts + self._lengths[chosen]


NAMED: dict[str, Callable[[WrittenWords], Places]] = {
    "<disguised>": WrittenWords.disguised,
    "<capitals>": WrittenWords.capitals,
    "<emoji>": WrittenWords.emoji,
    "<letters and digits>": WrittenWords.letters_and_digits,
    "<long word>": WrittenWords.long_word,
}
