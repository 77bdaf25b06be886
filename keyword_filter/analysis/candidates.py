"""The keywords worth trying. Labels play no part in drawing them up."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from keyword_filter.analysis.cross_validation import Progress
from keyword_filter.errors import FilterError
from keyword_filter.matching.folding import WORD
from keyword_filter.matching.keywords import ANY_DIGIT, Keyword, Pattern, parse_given, tokens
from keyword_filter.settings import Settings

_LONGEST = 40
_DIGITS = str.maketrans("0123456789", ANY_DIGIT * 10)


class Candidate(NamedTuple):
    keyword: Keyword
    # Scales its gain, so that a fragment must clearly beat a word that people would recognise.
    appeal: float


def candidates(
    messages: Sequence[str], settings: Settings, least: int, progress: Progress
) -> list[Candidate]:
    """Patterns that may be in `least` messages or more, the most readable first."""
    words: Counter[str] = Counter()
    phrases: Counter[str] = Counter()
    different = list(dict.fromkeys(messages))
    for done, message in enumerate(tokens(different, settings.case_sensitive)):
        progress("Reading the samples", done / len(different))
        words.update({token.lstrip() for token in message})
        phrases.update({phrase.lstrip() for phrase in _phrases(message)})
    spelled = {word: count for word, count in words.items() if WORD.match(word)}
    with_digits = {
        text: count for text, count in (words | phrases).items() if re.search("[0-9]", text)
    }

    kinds: list[tuple[float, Iterable[Pattern]]] = [
        (1.0, (Pattern(word) for word, count in words.items() if count >= least)),
        (1.0, (Pattern(phrase) for phrase, count in phrases.items() if count >= least)),
        (1.0, _shared(with_digits, _shapes, least)),
        (0.7, _shared(spelled, _prefixes, least)),
        (0.7, _shared(spelled, _suffixes, least)),
        (0.5, _shared(spelled, _inner_parts, least)),
    ]
    found = []
    for done, (appeal, patterns) in enumerate(kinds):
        progress("Drawing up candidates", done / len(kinds))
        for pattern in sorted(filter(_is_legible, patterns), key=_clearest_first):
            # What is scored is the keyword as it will be read back from the file.
            with suppress(FilterError):
                found.append(Candidate(parse_given(pattern.spell(), settings), appeal))
    return found


def _phrases(message: list[str]) -> Iterator[str]:
    """Two or three tokens; up to five with no space between, as in a link or in Chinese."""
    pairs = list(map("".join, pairwise(message)))
    yield from pairs
    phrases = pairs
    for length in 3, 4, 5:
        phrases = list(map(str.__add__, phrases, message[length - 1 :]))
        yield from phrases if length == 3 else (text for text in phrases if " " not in text[1:])


def _shared(
    counts: dict[str, int], parts_of: Callable[[str], set[Pattern]], least: int
) -> Iterator[Pattern]:
    """The parts that several different texts have. A part of just one adds nothing to it."""
    texts: Counter[Pattern] = Counter()
    total: Counter[Pattern] = Counter()
    for text, count in counts.items():
        if len(text) <= _LONGEST:
            for part in parts_of(text):
                texts[part] += 1
                total[part] += count
    yield from (part for part in texts if texts[part] > 1 and total[part] >= least)


def _shapes(text: str) -> set[Pattern]:
    r"""`£150p` gives `£\d{3}p`, `£\d*`, `*\dp*`, and `*\d*` up to `*\d{3}*`."""
    shape = text.translate(_DIGITS)
    longest_run = max(map(len, re.findall(f"{ANY_DIGIT}+", shape)))
    runs = [ANY_DIGIT * length for length in range(1, min(longest_run, 12) + 1)]
    edges = re.findall(f"(?=([^ {ANY_DIGIT}]{ANY_DIGIT}|{ANY_DIGIT}[^ {ANY_DIGIT}]))", shape)
    return {Pattern(shape), *(Pattern(part, True, True) for part in runs + edges)}


def _prefixes(word: str) -> set[Pattern]:
    return {Pattern(word[:length], False, True) for length in range(3, min(len(word), 6) + 1)}


def _suffixes(word: str) -> set[Pattern]:
    return {Pattern(word[-length:], True, False) for length in range(3, min(len(word), 5) + 1)}


def _inner_parts(word: str) -> set[Pattern]:
    return {Pattern(word[start : start + 3], True, True) for start in range(len(word) - 2)}


def _is_legible(pattern: Pattern) -> bool:
    text = pattern.text.replace(ANY_DIGIT, "0")
    starts_with_mark = unicodedata.category(text[0]).startswith("M")
    return len(text) <= _LONGEST and text.isprintable() and not starts_with_mark


def _clearest_first(pattern: Pattern) -> tuple[bool, int, Pattern]:
    """Of patterns in the same messages: the shortest whole one, or else the longest fragment."""
    is_fragment = pattern.open_start or pattern.open_end
    return is_fragment, -len(pattern.text) if is_fragment else len(pattern.text), pattern
