"""Named keywords, such as `<capitals>`: evidence that normalizing throws away.

They are found in the text as it was given.
"""

import unicodedata
from collections.abc import Callable

import numpy as np
import regex

from keyword_filter.basics.arrays import Mask, run_edges
from keyword_filter.matching.hits import Places
from keyword_filter.matching.text.bulk_normalizing import get_normalizer
from keyword_filter.matching.text.characters import CharacterTable
from keyword_filter.matching.text.joined_messages import JoinedMessages
from keyword_filter.matching.text.normalizing import without_styling

_LEAST_CAPITALS = 3
_LEAST_SPACED_LETTERS = 4
_LEAST_STYLED_CHARACTERS = 3  # Fewer are often a symbol, such as ① or ℹ️.
_LONG_WORD_CHARACTERS = 14

# The kinds of character are bits. Every character has the first, as a table cannot hold zero.
_ANY = 1
_LETTER = 2
_NOT_CAPITAL = 4  # This is a small letter, or a letter of a script that has no case.
_DIGIT = 8
_STYLED = 16
_EMOJI = 32
_FULL_WIDTH = 64  # Such letters are styled, but not in East Asian text, where they are usual.
_EAST_ASIAN = 128
_UNIT_SIGN = 256  # It is Greek, and stands beside Latin letters in units such as μm.

# Unicode also counts digits, `#` and three everyday signs as emoji. Flags are pairs of letters.
_PICTURE = regex.compile(r"(?V1)[[\p{Emoji}--\p{Emoji_Component}--[©®™]]\p{Regional_Indicator}]")
_DECORATING_MARK = regex.compile(r"[\u0300-\u036f\u0488\u0489\u20d0-\u20ff]")


def is_styled(character: str) -> bool:
    """Whether this is a Latin letter or a digit in a fancy style, or a mark that decorates one."""
    if character.isascii():
        return False
    # Ordinals, m², CO₂ and the digits of other scripts have plain forms too, but hide nothing.
    decomposition = unicodedata.decomposition(character)
    is_raised_or_lowered = decomposition.startswith(("<super>", "<sub>"))
    is_native_digit = character.isdecimal() and not decomposition
    if is_raised_or_lowered or is_native_digit:
        return False
    plain = without_styling(character)
    if not plain:
        return bool(_DECORATING_MARK.match(character))
    return bool(regex.fullmatch("[A-Za-z0-9]", plain))


def _kinds_of(character: str) -> int:
    plain = without_styling(character)
    kinds = _ANY
    if plain.isalpha():
        kinds |= _LETTER
    if plain.isalpha() and not plain.isupper():
        kinds |= _NOT_CAPITAL
    if plain.isdecimal():
        kinds |= _DIGIT
    if is_styled(character):
        kinds |= _FULL_WIDTH if unicodedata.east_asian_width(character) == "F" else _STYLED
    if plain.isalpha() and unicodedata.east_asian_width(character) == "W":
        kinds |= _EAST_ASIAN
    if plain in ("μ", "Ω", "Δ"):
        kinds |= _UNIT_SIGN
    if _PICTURE.match(character):
        kinds |= _EMOJI
    return kinds


_KINDS = CharacterTable(_kinds_of, np.uint16)


class WrittenWords:
    """The words of some messages as they were written. Each public method finds a named keyword.

    One that is not about single words can search `self._joined.text`.
    """

    def __init__(self, joined: JoinedMessages) -> None:
        self._joined = joined
        self._text = get_normalizer(True, False).describe(joined.codes)
        self._starts, self._lengths = self._text.words
        self._character_kinds = _KINDS.look_up(joined.codes)
        kinds_inside_words = self._character_kinds * self._text.in_word
        self._word_kinds = np.bitwise_or.reduceat(kinds_inside_words, self._starts)

    def disguised(self) -> Places:
        """Words in styled letters or mixed scripts, and runs of spaced letters."""
        is_fancy = self._has(_STYLED) | (self._has(_FULL_WIDTH) & ~self._is_in_east_asian_text())
        is_mixed = self._text.mixes_scripts() & ~self._has(_UNIT_SIGN)
        is_disguised = self._in_long_stretch(is_fancy) | is_mixed
        is_lone_letter = (self._lengths == 1) & self._has(_LETTER) & ~is_disguised
        words = self._places(is_disguised)
        runs = self._runs_of(is_lone_letter)
        return Places(
            np.concatenate([words.starts, runs.starts]),
            np.concatenate([words.ends, runs.ends]),
        )

    def capitals(self) -> Places:
        is_upper = self._has(_LETTER) & ~self._has(_NOT_CAPITAL | _DIGIT)
        return self._places(is_upper & (self._lengths >= _LEAST_CAPITALS))

    def emoji(self) -> Places:
        starts = ((self._character_kinds & _EMOJI) != 0).nonzero()[0]
        return Places(starts, starts + 1)

    def letters_and_digits(self) -> Places:
        return self._places(self._has(_LETTER) & self._has(_DIGIT))

    def long_word(self) -> Places:
        return self._places(self._lengths >= _LONG_WORD_CHARACTERS)

    def _has(self, kinds: int) -> Mask:
        """For each word, whether it has a character of any of these kinds."""
        return np.asarray((self._word_kinds & kinds) != 0)

    def _is_in_east_asian_text(self) -> Mask:
        """For each word, whether its message has a Chinese, Japanese or Korean letter."""
        positions = ((self._character_kinds & _EAST_ASIAN) != 0).nonzero()[0]
        if not len(positions):
            return np.zeros(len(self._starts), bool)
        is_east_asian = np.zeros(len(self._joined), bool)
        is_east_asian[self._joined.message_numbers(positions)] = True
        return is_east_asian[self._joined.message_numbers(self._starts)]

    def _in_long_stretch(self, is_fancy: Mask) -> Mask:
        """The fancy words that have enough characters, alone or with their fancy neighbours.

        A disguise may be cut into pieces that are each too short, as in `ＬＵ Ｃ Ｋ Ｙ`.
        """
        fancy = np.flatnonzero(is_fancy)
        messages = self._joined.message_numbers(self._starts[fancy])
        # This number is the same for words that follow each other in one message.
        edges = run_edges(fancy - np.arange(len(fancy)) + messages)
        characters_before = np.append(0, self._lengths[fancy].cumsum())
        stretch_lengths = np.diff(characters_before[edges])
        is_in_long_stretch = np.zeros(len(is_fancy), bool)
        is_in_long_stretch[fancy] = np.repeat(
            stretch_lengths >= _LEAST_STYLED_CHARACTERS, np.diff(edges)
        )
        return is_in_long_stretch

    def _places(self, is_chosen: Mask) -> Places:
        starts = self._starts[is_chosen]
        return Places(starts, starts + self._lengths[is_chosen])

    def _runs_of(self, is_lone_letter: Mask) -> Places:
        """Long runs of lone letters with one character between them, as in `c a s h`."""
        positions = self._starts[is_lone_letter]
        # Within a run, each letter is two places after the last, and in the same message.
        # So this number is the same all through a run, and grows from one run to the next.
        messages = self._joined.message_numbers(positions)
        run_keys = positions - 2 * np.arange(len(positions)) + messages
        edges = run_edges(run_keys)
        firsts = edges[:-1]
        lasts = edges[1:] - 1
        is_long = lasts - firsts + 1 >= _LEAST_SPACED_LETTERS
        return Places(positions[firsts[is_long]], positions[lasts[is_long]] + 1)


# `suggest` tries each of these too.
NAMED_KEYWORDS: dict[str, Callable[[WrittenWords], Places]] = {
    "<disguised>": WrittenWords.disguised,
    "<capitals>": WrittenWords.capitals,
    "<emoji>": WrittenWords.emoji,
    "<letters and digits>": WrittenWords.letters_and_digits,
    "<long word>": WrittenWords.long_word,
}
