"""The keywords that are worth trying. They are drawn up by how common they are, and no more."""

import re
import string
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

import regex

from keyword_filter.basics.progress import Progress
from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Pattern, is_word_character
from keyword_filter.matching.named_keywords import NAMED_KEYWORDS
from keyword_filter.matching.text.characters import UNSPACED_CHARACTER, WORD, WORD_CHARACTER
from keyword_filter.matching.text.normalizing import normalize

# A candidate's gain is multiplied by its appeal, so it must clearly beat any that reads better.
WHOLE_WORD_APPEAL = 1.0
WORD_END_APPEAL = 0.8
INNER_PART_APPEAL = 0.6
UNREADABLE_APPEAL = 0.55

_MOST_CHARACTERS = 40
_MOST_TOKENS_WITH_SPACES = 3
_MOST_TOKENS = 5  # Longer phrases have no space in them, as in a link or in Chinese.
_MOST_DIGITS = 12

# This is a pattern's text, and whether its start and its end are open. It is quicker to make.
_Part = tuple[str, bool, bool]

# A token is a word or one other character. It keeps the space before it, if it has one.
_TOKEN = regex.compile(rf"(?V1) ?(?:{WORD_CHARACTER}+|{UNSPACED_CHARACTER}\p{{M}}*|[^ ])")
_DIGIT = re.compile("[0-9]")
_DIGITS_AS_ANY = str.maketrans(dict.fromkeys(string.digits, ANY_DIGIT))
# These pairs of a digit and its neighbour may overlap, hence the lookahead.
_EDGE_OF_NUMBER = re.compile(f"(?=([^{ANY_DIGIT}]{ANY_DIGIT}|{ANY_DIGIT}[^{ANY_DIGIT}]))")
_MARK = regex.compile(r"\p{M}")
_READABLE = regex.compile(
    r"""(?x)
      [\w']+ (?:[ -][\w']+)*                                 # Words.
    | [^.,]                                                  # One symbol that is easy to see.
    | \p{Sc}? \w*\d\w* (?:[-.,:/]\w+)* %?                    # A number.
    | www\. | https?://(?:www\.?)?                           # The start of a link.
    | (?:https?://)? [\w-]* (?:\.\p{L}{2,})+ (?:/\w*)?       # A link.
    """
)


def find_candidates(
    messages: Sequence[str], case_sensitive: bool, least_messages: int, progress: Progress
) -> dict[Pattern, float]:
    """The patterns that may be in enough different messages, each with its appeal.

    Of candidates that turn out to be equally good, the first is chosen. So the clearest come first.
    """
    different = list(dict.fromkeys(messages))
    tokens_by_message = []
    texts_with_digits = Counter[str]()
    for done, message in enumerate(different):
        progress("Reading the samples", done / len(different))
        text = normalize(message.replace("\n", " "), case_sensitive)
        # Interned, each different token takes memory only once.
        tokens_by_message.append(list(map(sys.intern, _TOKEN.findall(text))))
        texts_with_digits.update(filter(_DIGIT.search, set(text.split())))

    patterns = []
    for size in range(1, _MOST_TOKENS + 1):
        phrases = _count_phrases(tokens_by_message, size)
        patterns += [Pattern(text) for text, count in phrases.items() if count >= least_messages]
        if size == 1:
            words = {text: count for text, count in phrases.items() if WORD.fullmatch(text)}
            patterns += _shared_parts(words, _fragments, least_messages)
    patterns += _shared_parts(texts_with_digits, _digit_shapes, least_messages)

    appeals = {Pattern(name, is_named=True): WHOLE_WORD_APPEAL for name in NAMED_KEYWORDS}
    for pattern in sorted(patterns, key=_clearest_first):
        if _reads_back(pattern, case_sensitive):
            appeals[pattern] = _appeal(pattern)
    return appeals


def _count_phrases(tokens_by_message: Sequence[list[str]], size: int) -> Counter[str]:
    """In how many messages each phrase of so many tokens is."""
    counts = Counter[str]()
    for tokens in tokens_by_message:
        windows = zip(*(tokens[offset:] for offset in range(size)), strict=False)
        phrases = set(map(str.lstrip, map("".join, windows)))
        if size > _MOST_TOKENS_WITH_SPACES:
            phrases = {phrase for phrase in phrases if " " not in phrase}
        counts.update(phrases)
    return counts


def _shared_parts(
    counts: Mapping[str, int], parts_of: Callable[[str], set[_Part]], least_messages: int
) -> list[Pattern]:
    """The parts that several different texts have. `counts` says in how many messages each text is.

    A part of just one text adds nothing to it. Of parts that are in the same texts, one will do.
    """
    texts_by_part = defaultdict[_Part, list[str]](list)
    for text in counts:
        if len(text) <= _MOST_CHARACTERS:
            for part in parts_of(text):
                texts_by_part[part].append(text)

    alike = defaultdict[tuple[str, ...], list[Pattern]](list)
    for part, texts in texts_by_part.items():
        if len(texts) > 1 and sum(counts[text] for text in texts) >= least_messages:
            alike[tuple(texts)].append(Pattern(*part))
    return [min(parts, key=_most_appealing_first) for parts in alike.values()]


def _fragments(word: str) -> set[_Part]:
    """The starts, the ends and the inner parts of a word: `win*`, `*ner`, `*inne*` and so on."""
    starts = {(word[:size], False, True) for size in (3, 4, 5, 6) if size <= len(word)}
    ends = {(word[-size:], True, False) for size in (3, 4, 5) if size <= len(word)}
    inner_parts = {(word[start : start + 4], True, True) for start in range(len(word) - 3)}
    return starts | ends | inner_parts


def _digit_shapes(text: str) -> set[_Part]:
    r"""`£150p` gives `£\d{3}p`, `£\d*`, `*\dp*`, and `*\d*` up to `*\d{3}*`."""
    shape = text.translate(_DIGITS_AS_ANY)
    longest_run = max(map(len, re.findall(f"{ANY_DIGIT}+", shape)))
    runs = [ANY_DIGIT * length for length in range(1, min(longest_run, _MOST_DIGITS) + 1)]
    # A wildcard is of use only beside a word character.
    shapes = {
        (part, is_word_character(part[0]), is_word_character(part[-1]))
        for part in runs + _EDGE_OF_NUMBER.findall(shape)
    }

    tokens = _TOKEN.findall(text)
    for start in range(len(tokens)):
        for size in (1, 2, 3, 5):
            phrase = "".join(tokens[start : start + size])
            if _DIGIT.search(phrase):
                shapes.add((phrase.translate(_DIGITS_AS_ANY), False, False))
    return shapes


def _appeal(pattern: Pattern) -> float:
    if not _READABLE.fullmatch(pattern.text.replace(ANY_DIGIT, "0")):
        return UNREADABLE_APPEAL
    if ANY_DIGIT in pattern.text or not pattern.has_wildcard:
        return WHOLE_WORD_APPEAL
    if len(pattern.text) < 4 or re.search(r"[\d_]", pattern.text):
        return UNREADABLE_APPEAL
    return INNER_PART_APPEAL if pattern.open_start and pattern.open_end else WORD_END_APPEAL


def _reads_back(pattern: Pattern, case_sensitive: bool) -> bool:
    """Whether, written to the list, it would be legible and mean the same."""
    text = pattern.text.replace(ANY_DIGIT, "0")
    if len(text) > _MOST_CHARACTERS or not text.isprintable() or "\ufffd" in text:
        return False
    return text.isascii() or (normalize(text, case_sensitive) == text and not _MARK.match(text))


def _most_appealing_first(pattern: Pattern) -> tuple[object, ...]:
    return -_appeal(pattern), _clearest_first(pattern)


def _clearest_first(pattern: Pattern) -> tuple[bool, bool, int, Pattern]:
    """Domains such as `.com`; then whole words, the shortest first; then the longest fragments."""
    is_domain = pattern.text[0] == "." and pattern.text[1:].isalpha()
    length = len(pattern.text)
    return not is_domain, pattern.has_wildcard, -length if pattern.has_wildcard else length, pattern
