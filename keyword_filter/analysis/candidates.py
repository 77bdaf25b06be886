"""The keywords worth trying. Labels play no part in drawing them up."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, product

import numpy as np
import regex

from keyword_filter.arrays import Ints, run_edges
from keyword_filter.matching.characters import UNSPACED_CHARACTER, WORD, WORD_CHARACTER
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern, is_word_character
from keyword_filter.matching.named import NAMED_KEYWORDS
from keyword_filter.matching.normalizing import normalize
from keyword_filter.progress import Progress

# A candidate's appeal scales its gain, so that it must clearly beat any that reads better.
WHOLE, WORD_END, INNER_PART, UNREADABLE = 1.0, 0.8, 0.6, 0.55

_Part = tuple[str, bool, bool]  # the first fields of a Pattern, which is slower to make

_LONGEST = 40
_DIGIT = re.compile("[0-9]")
_MARK = regex.compile(r"\p{M}")
_DIGITS = str.maketrans("0123456789", ANY_DIGIT * 10)
# A token keeps the space before it, if it has one.
_TOKEN = regex.compile(rf"(?V1) ?(?:{WORD_CHARACTER}+|{UNSPACED_CHARACTER}\p{{M}}*|[^ ])")
_READABLE = regex.compile(
    r"""(?x) [\w']+ (?:[ -][\w']+)*                      # words
    | [^.,]                                              # one symbol that is easy to see
    | \p{Sc}? \w*\d\w* (?:[-.,:/]\w+)* %?                # a number
    | www\. | https?://(?:www\.?)? | (?:https?://)? [\w-]* (?:\.\p{L}{2,})+ (?:/\w*)?  # a link"""
)


def candidates(
    messages: Sequence[str], case_sensitive: bool, least: int, progress: Progress
) -> dict[Pattern, float]:
    """Patterns that may be in `least` messages or more, with their appeal; the clearest first."""
    different = list(dict.fromkeys(messages))
    numbers: dict[str, int] = defaultdict(count().__next__)
    numbered, with_digits = [], Counter[str]()
    for done, message in enumerate(different):
        progress("Reading the samples", done / len(different))
        text = normalize(message.replace("\n", " "), case_sensitive)
        numbered.append(np.fromiter(map(numbers.__getitem__, _TOKEN.findall(text)), np.intp))
        with_digits.update(filter(_DIGIT.search, set(text.split())))
    counts = _phrase_counts(numbered, list(numbers), least)
    words = {text: number for text, number in counts.items() if WORD.fullmatch(text)}

    patterns = [Pattern(text) for text, number in counts.items() if number >= least]
    patterns += _shared(with_digits, _shapes, least)
    patterns += _shared(words, _fragments, least)
    appeal = {Pattern(name, is_named=True): WHOLE for name in NAMED_KEYWORDS}
    for pattern in sorted(patterns, key=_clearest_first):
        if _reads_back(pattern, case_sensitive):
            appeal[pattern] = _appeal(pattern)
    return appeal


def _phrase_counts(numbered: list[Ints], tokens: list[str], least: int) -> dict[str, int]:
    """In how many messages each token is, and each phrase that is in at least `least`.

    A phrase has two or three tokens; up to five with no space between, as in a link or in Chinese.
    """
    sequence = np.concatenate(numbered)
    message = np.arange(len(numbered)).repeat(list(map(len, numbered)))
    texts = sorted({token.lstrip() for token in tokens})
    place_of = {text: place for place, text in enumerate(texts)}
    # For each start, the phrase so far, as a place in `texts`.
    phrase = np.array([place_of[token.lstrip()] for token in tokens], np.intp)[sequence]
    starts, counts = np.arange(len(sequence)), dict[str, int]()
    for size in range(1, 6):
        pairs = np.sort(phrase * len(numbered) + message[starts])
        support = np.bincount(pairs[run_edges(pairs)[:-1]] // len(numbered), minlength=len(texts))
        counts |= {
            text: number
            for text, number in zip(texts, support.tolist(), strict=True)
            if size == 1 or (number >= least and (size <= 3 or " " not in text))
        }
        may_grow = np.array([size < 3 or " " not in text for text in texts], bool)
        goes_on = np.append(message, [-1] * size)[starts + size] == message[starts]
        grows = (may_grow & (support >= least))[phrase] & goes_on
        longer = phrase[grows] * len(tokens) + sequence[starts[grows] + size]
        kinds, phrase, times = np.unique(longer, return_inverse=True, return_counts=True)
        # Most phrases are rare, and need never be spelled out.
        is_common = times >= least
        starts = starts[grows][is_common[phrase]]
        phrase = (is_common.cumsum() - 1)[phrase[is_common[phrase]]]
        halves = (divmod(kind, len(tokens)) for kind in kinds[is_common].tolist())
        texts = [texts[first] + tokens[last] for first, last in halves]
    return counts


def _shared(
    counts: dict[str, int], parts_of: Callable[[str], set[_Part]], least: int
) -> Iterator[Pattern]:
    """The parts that several different texts have. A part of just one adds nothing to it."""
    parts = {text: parts_of(text) for text in counts if len(text) <= _LONGEST}
    texts = Counter(chain.from_iterable(parts.values()))
    repeated = ([*each] * min(counts[text], least) for text, each in parts.items())
    total = Counter(chain.from_iterable(repeated))
    return (Pattern(*part) for part in texts if texts[part] > 1 and total[part] >= least)


def _shapes(text: str) -> set[_Part]:
    r"""`£150p` gives `£\d{3}p`, `£\d*`, `*\dp*`, and `*\d*` up to `*\d{3}*`."""
    shape = text.translate(_DIGITS)
    longest_run = max(map(len, re.findall(f"{ANY_DIGIT}+", shape)))
    runs = [ANY_DIGIT * length for length in range(1, min(longest_run, 12) + 1)]
    edges = re.findall(f"(?=([^{ANY_DIGIT}]{ANY_DIGIT}|{ANY_DIGIT}[^{ANY_DIGIT}]))", shape)
    # A wildcard is of use only beside a word character.
    parts = {
        (part, is_word_character(part[0]), is_word_character(part[-1])) for part in runs + edges
    }
    tokens = _TOKEN.findall(text)
    for start, size in product(range(len(tokens)), (1, 2, 3, 5)):
        if _DIGIT.search(piece := "".join(tokens[start : start + size])):
            parts.add((piece.translate(_DIGITS), False, False))
    return parts


def _fragments(word: str) -> set[_Part]:
    return {
        *((word[:size], False, True) for size in (3, 4, 5, 6) if size <= len(word)),
        *((word[-size:], True, False) for size in (3, 4, 5) if size <= len(word)),
        *((word[start : start + 4], True, True) for start in range(len(word) - 3)),
    }


def _appeal(pattern: Pattern) -> float:
    if not _READABLE.fullmatch(pattern.text.replace(ANY_DIGIT, "0")):
        return UNREADABLE
    if ANY_DIGIT in pattern.text or not (pattern.open_start or pattern.open_end):
        return WHOLE
    if len(pattern.text) < 4 or re.search(r"[\d_]", pattern.text):
        return UNREADABLE
    return INNER_PART if pattern.open_start and pattern.open_end else WORD_END


def _reads_back(pattern: Pattern, case_sensitive: bool) -> bool:
    """Whether, written to the list, it would be legible and mean the same."""
    text = pattern.text.replace(ANY_DIGIT, "0")
    if len(text) > _LONGEST or not text.isprintable() or "\ufffd" in text:
        return False
    return text.isascii() or (normalize(text, case_sensitive) == text and not _MARK.match(text))


def _clearest_first(pattern: Pattern) -> tuple[bool, bool, int, Pattern]:
    """Of patterns in the same messages: `.com`, the shortest whole one, the longest fragment."""
    is_fragment, size = pattern.open_start or pattern.open_end, len(pattern.text)
    is_domain = pattern.text[0] == "." and pattern.text[1:].isalpha()
    return not is_domain, is_fragment, -size if is_fragment else size, pattern
