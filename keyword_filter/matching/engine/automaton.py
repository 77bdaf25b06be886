"""The general search engine. It finds any runs of numbers in a numbered text."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

from keyword_filter.matching.engine.needles import Matches, Needle, NumberedText

# The automaton returns a Python tuple for each match. Searching a huge message in windows of this
# many characters bounds the memory that those take.
_WINDOW_CHARACTERS = 2**18
# A DFA is the fastest kind of automaton, but takes up to a kilobyte for each byte of needle.
_MOST_DFA_BYTES = 20_000


class Automaton:
    """Finds any needles in one pass, by the Aho-Corasick algorithm. Matches may overlap."""

    def __init__(self, needles: Sequence[Needle]) -> None:
        data = [needle.data for needle in needles]
        self._keywords = np.array([needle.keyword for needle in needles], np.intp)
        self._longest_needle = max(map(len, data))
        is_small = sum(map(len, data)) <= _MOST_DFA_BYTES
        kind = Implementation.DFA if is_small else Implementation.ContiguousNFA
        self._automaton = BytesAhoCorasick(data, implementation=kind)

    def find(self, text: NumberedText) -> Matches:
        if len(text) <= _WINDOW_CHARACTERS:
            return self._find_at_once(text)
        keywords = []
        starts = []
        for offset in range(0, len(text), _WINDOW_CHARACTERS):
            # A window reaches into the next, so that a match across the border is found whole.
            window = text[offset : offset + _WINDOW_CHARACTERS + self._longest_needle]
            matches = self._find_at_once(window)
            matches = matches.keeping(matches.starts < _WINDOW_CHARACTERS)
            keywords.append(matches.keyword_numbers)
            starts.append(matches.starts + offset)
        return Matches(np.concatenate(keywords), np.concatenate(starts))

    def _find_at_once(self, text: NumberedText) -> Matches:
        # Each is a tuple of the needle's index, its first byte and its end.
        found = self._automaton.find_matches_as_indexes(text.tobytes(), overlapping=True)
        needles = np.fromiter(map(itemgetter(0), found), np.intp, len(found))
        first_bytes = np.fromiter(map(itemgetter(1), found), np.intp, len(found))
        keywords = self._keywords.take(needles)
        if text.itemsize == 1:
            return Matches(keywords, first_bytes)
        # With wider numbers, the same bytes may turn up by chance from the middle of a character.
        starts, bytes_into_character = np.divmod(first_bytes, text.itemsize)
        return Matches(keywords, starts).keeping(bytes_into_character == 0)
