"""Finds the places in many messages where a block rule may be in disguise.

Text and entries are both reduced to skeletons: bare letters, with no gaps and no repeats, and
with each substitute read as its letter. `B 0 0 0 N U $` and `bonus` have the same skeleton. One
search finds all equal skeletons, and `disguises.py` then checks each place.
"""

import string
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

import numpy as np
import regex

from keyword_filter.basics.arrays import CodePoints, Ints, Mask, run_edges
from keyword_filter.matching.engine.automaton import Automaton
from keyword_filter.matching.engine.needles import Needle
from keyword_filter.matching.hits import Span, Spans
from keyword_filter.matching.keyword_syntax import Pattern
from keyword_filter.matching.text.characters import CharacterTable, Translation
from keyword_filter.matching.text.joined_messages import JoinedMessages
from keyword_filter.matching.text.prepared_text import MESSAGE_SEPARATOR
from keyword_filter.rules.disguises.spellings import (
    SUBSTITUTES,
    bare,
    can_be_disguised,
    find_disguises,
)

# For the search, each letter of the entries gets a number of its own, from _FIRST_LETTER on.
_GAP = 1
_OTHER_LETTER = 2
_FIRST_LETTER = 3

_SIGNS = "".join(sorted(set("".join(SUBSTITUTES.values())) - set(string.digits)))
_IN_SKELETON = regex.compile(
    rf"[\p{{L}}\p{{M}}\p{{N}}\p{{Regional_Indicator}}{regex.escape(_SIGNS)}]"
)

# Short disguises come again and again in a wave of spam, so their checks are cached.
_LONGEST_CACHED_TEXT = 100
_find_disguises_cached = lru_cache(maxsize=2**14)(find_disguises)


class DisguiseSearch:
    """Finds `patterns`, which are given by the numbers of their rules, behind disguises."""

    def __init__(self, patterns: Mapping[int, Pattern]) -> None:
        self._patterns = patterns
        skeletons = {
            rule: _skeleton(pattern.text)
            for rule, pattern in patterns.items()
            if can_be_disguised(pattern)
        }
        letters = sorted(set("".join(skeletons.values())))
        self._numbers = {letter: number for number, letter in enumerate(letters, _FIRST_LETTER)}
        dtype = np.min_scalar_type(_OTHER_LETTER + len(letters))
        self._table = CharacterTable(self._number_of, dtype)

        needles = []
        self._skeleton_lengths = np.zeros(max(patterns) + 1, np.intp)
        for rule, skeleton in skeletons.items():
            numbered = np.array([self._numbers[letter] for letter in skeleton], dtype)
            needles.append(Needle(rule, numbered.tobytes()))
            self._skeleton_lengths[rule] = len(skeleton)
        self._automaton = Automaton(needles) if needles else None

    def find(self, joined: JoinedMessages, is_skipped: Mask) -> Iterator[Span]:
        """The disguised hits in all messages but those that are skipped."""
        suspects = self._suspects(joined, is_skipped)
        columns = (
            suspects.starts.tolist(),
            suspects.ends.tolist(),
            suspects.keyword_numbers.tolist(),
        )
        for start, end, rule in zip(*columns, strict=True):
            is_short = end - start < _LONGEST_CACHED_TEXT
            find = _find_disguises_cached if is_short else find_disguises
            for hit_start, hit_end in find(self._patterns[rule], joined.text[start:end]):
                yield Span(start + hit_start, start + hit_end, rule)

    def _suspects(self, joined: JoinedMessages, is_skipped: Mask) -> Spans:
        """The stretches that have the skeleton of a rule.

        Each takes in one more letter on either side, so that the check can see its word edges.
        """
        if not self._automaton:
            return Spans.of([])
        numbers = self._table.look_up(joined.codes)
        numbers[_separating_signs(joined.codes)] = _GAP
        letter_positions = (numbers != _GAP).nonzero()[0]
        letters = numbers.take(letter_positions)
        # A run of equal letters is one letter of the skeleton.
        run_starts = run_edges(letters)
        matches = self._automaton.find(letters.take(run_starts[:-1]))

        first_letters = run_starts[matches.starts]
        next_letters = run_starts[matches.starts + self._skeleton_lengths[matches.keyword_numbers]]
        positions_before = letter_positions.take(first_letters - 1, mode="clip")
        positions_after = letter_positions.take(next_letters, mode="clip")
        suspects = Spans(
            starts=np.where(first_letters > 0, positions_before, 0),
            ends=np.where(next_letters < len(letters), positions_after + 1, len(numbers)),
            keyword_numbers=matches.keyword_numbers,
        )
        messages = joined.message_numbers(letter_positions[first_letters])
        return suspects.keeping(~is_skipped[messages])

    def _number_of(self, character: str) -> int:
        if character == MESSAGE_SEPARATOR:
            return _OTHER_LETTER  # As a gap, it would let a disguise run into the next message.
        letter = character.translate(_SKELETON_LETTERS)
        return self._numbers.get(letter, _OTHER_LETTER) if letter else _GAP


def _separating_signs(codes: CodePoints) -> Ints:
    """Where a sign comes after every letter, as in `c|a|s|h`. There it is a gap, and no letter."""
    is_sign = np.zeros(len(codes), bool)
    for sign in _SIGNS:
        is_sign |= codes == ord(sign)
    signs = is_sign[:-4].nonzero()[0]  # Three of them in a row show that.
    firsts = signs[(codes[signs + 2] == codes[signs]) & (codes[signs + 4] == codes[signs])]
    return np.concatenate([firsts, firsts + 2, firsts + 4])


def _skeleton(text: str) -> str:
    return "".join(letter for letter, _ in groupby(text.translate(_SKELETON_LETTERS)))


def _skeleton_letter(character: str) -> str:
    """What a character is in a skeleton. It is nothing if it is a gap."""
    bare_form = bare(character)
    if not _IN_SKELETON.match(bare_form):
        return ""
    # The same signs stand for i and for l, so the two have to be one letter here.
    if bare_form == "l":
        return "i"
    for letter, substitutes in SUBSTITUTES.items():
        if bare_form in substitutes:
            return letter
    return bare_form


_SKELETON_LETTERS = Translation(_skeleton_letter)
