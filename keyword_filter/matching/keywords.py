"""Keyword syntax: lines of a list to keywords, and keywords back to lines."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from keyword_filter.errors import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, FilterError, at
from keyword_filter.matching.encoding import shared_normalizer
from keyword_filter.matching.folding import INVISIBLE, UNSPACED, WORD, WORD_CHARACTER, fold
from keyword_filter.settings import Settings

_MAX_REPEATS = 100_000
_PATIENCE_SECONDS = 2.0
_SECONDS_PER_CHARACTER = 1e-6
_SYNTAX = re.compile(r"[\\.^$*+?{}\[\]|()]")


def is_literal(pattern: str) -> bool:
    return not _SYNTAX.search(pattern)


def compile_regex(pattern: str) -> regex.Pattern[str]:
    # The compiler unrolls counted repeats, and those of nested groups multiply.
    counts = [(end, int(count)) for end, count in re.findall(r"(\)?)\s*\{([0-9]+)", pattern)]
    of_groups = math.prod(count or 1 for end, count in counts if end)
    if of_groups * max([1] + [count for end, count in counts if not end]) > _MAX_REPEATS:
        raise FilterError(f"{pattern} repeats more than {_MAX_REPEATS:,} times; lower its counts")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        remedy = r"put \ before a symbol that is meant literally"
        raise FilterError(f"{pattern} is no regular expression ({error}); {remedy}") from None


def find_spans(pattern: regex.Pattern[str], message: str) -> Iterator[tuple[int, int]]:
    timeout = _PATIENCE_SECONDS + _SECONDS_PER_CHARACTER * len(message)
    try:
        for match in pattern.finditer(message, timeout=timeout):
            yield match.span()
    except (TimeoutError, MemoryError):
        remedy = "simplify it: a repeat inside a repeat is the usual cause"
        raise FilterError(f"{pattern.pattern} backtracks without end; {remedy}") from None


# Stands for `\d`. No keyword holds a line feed, and folding leaves it alone.
ANY_DIGIT = "\n"
SUGGESTED = "suggested"

_BEFORE_COMMENT = re.compile(r"(?:[^\\;]+|\\.?)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([\\;*])|d(?:\{([0-9]+)\})?)")
_TOO_LONG = f"a keyword may be {MAX_KEYWORD_LENGTH:,} characters at most; shorten it"


class Pattern(NamedTuple):
    """What a keyword looks for. Keywords with equal patterns are the same keyword."""

    text: str
    open_start: bool = False
    open_end: bool = False

    def spell(self) -> str:
        """The keyword, in word syntax, that has this pattern."""
        text = re.sub(r"[\\;*]", r"\\\g<0>", self.text)
        text = re.sub(f"{ANY_DIGIT}{{2,}}", lambda run: rf"\d{{{len(run[0])}}}", text)
        return "*" * self.open_start + text.replace(ANY_DIGIT, r"\d") + "*" * self.open_end


class Keyword(NamedTuple):
    written: str
    pattern: Pattern
    line: int = 0
    suggested: bool = False


def parse_list(lines: Sequence[str], settings: Settings, source: str) -> list[Keyword]:
    """Every keyword of a list, duplicates included."""
    keywords: list[Keyword] = []
    for number, line in enumerate(lines, 1):
        written, comment = (line, "") if settings.match == "substring" else _split_comment(line)
        written = written.strip()
        if _is_blank(written):
            continue
        try:
            if len(keywords) == MAX_KEYWORDS:
                raise FilterError(f"a list may hold {MAX_KEYWORDS:,} keywords at most; shorten it")
            pattern = _parse(written, settings)
        except FilterError as error:
            raise FilterError(at(source, number, str(error))) from None
        keywords.append(Keyword(written, pattern, number, comment.lower().startswith(SUGGESTED)))
    return keywords


def parse_given(text: str, settings: Settings) -> Keyword:
    """A keyword given on its own, where `;` starts no comment."""
    written = text.strip()
    if settings.match != "substring":
        written = re.sub(r"(\\.)|;", lambda found: found[1] or r"\;", written)
    try:
        if _is_blank(written):
            raise FilterError("it is blank; give a word, phrase or symbol")
        return Keyword(written, _parse(written, settings))
    except FilterError as error:
        raise FilterError(f'keyword "{text[:40]}": {error}') from None


def distinct(keywords: Iterable[Keyword]) -> list[Keyword]:
    first: dict[Pattern, Keyword] = {}
    for keyword in keywords:
        first.setdefault(keyword.pattern, keyword)
    return list(first.values())


def _is_blank(written: str) -> bool:
    return not (written if written.isascii() else INVISIBLE.sub("", written).strip())


def _split_comment(line: str) -> tuple[str, str]:
    if ";" not in line:
        return line, ""
    comment = _BEFORE_COMMENT.sub("", line, count=1)
    return line.removesuffix(comment), comment.lstrip("; \t")


def _parse(written: str, settings: Settings) -> Pattern:
    if len(written) > MAX_KEYWORD_LENGTH:
        raise FilterError(_TOO_LONG)
    if "\n" in written or "\r" in written or "\0" in written:
        raise FilterError("a keyword must be one line of text; use a space")
    if settings.match == "regex":
        compile_regex(written)
        return Pattern(written)
    fold = shared_normalizer(settings.match == "word", settings.case_sensitive).fold
    if settings.match == "substring":
        return Pattern(fold(written))

    if "*" not in written and "\\" not in written:
        return Pattern(fold(written).strip(" "))

    open_start = written.startswith("*")
    open_end = _ESCAPE.sub("_", written).endswith("*")
    text = _ESCAPE.sub(_unescape, written[open_start : len(written) - open_end])
    if len(text) > MAX_KEYWORD_LENGTH:
        raise FilterError(_TOO_LONG)
    text = fold(text).strip(" ")
    if not text:
        raise FilterError(rf"{written} would match everywhere; write \* for a star, or remove it")
    # A wildcard beside a symbol changes nothing, so `£*` and `£` are one keyword.
    return Pattern(text, open_start and _in_word(text[0]), open_end and _in_word(text[-1]))


def _unescape(escape: re.Match[str]) -> str:
    digits = int(escape[2] or 1)
    if not 1 <= digits <= MAX_KEYWORD_LENGTH:
        raise FilterError(rf"in \d{{n}}, n must be from 1 to {MAX_KEYWORD_LENGTH:,}")
    return escape[1] or ANY_DIGIT * digits


def _in_word(character: str) -> bool:
    return character == ANY_DIGIT or bool(WORD.match(character))


_WORD = regex.compile(rf"(?V1){WORD_CHARACTER}+|{UNSPACED}")
_TOKEN = regex.compile(rf"(?V1) ?(?:{WORD_CHARACTER}+|{UNSPACED}\p{{M}}*|[^ ])")


def all_words(messages: Sequence[str], case_sensitive: bool) -> list[Keyword]:
    """A keyword for every word. In a script without spaces, each character is a word."""
    words: set[str] = set()
    for chunk in {chunk for message in messages for chunk in message.split()}:
        words.update(_WORD.findall(fold(chunk, case_sensitive)))
    return [Keyword(word, Pattern(word)) for word in sorted(words)]


def tokens(messages: Sequence[str], case_sensitive: bool) -> Iterator[list[str]]:
    """Each message's words and symbols. A token keeps the space before it, if it has one."""
    for message in messages:
        yield _TOKEN.findall(fold(message.replace("\n", " "), case_sensitive))
