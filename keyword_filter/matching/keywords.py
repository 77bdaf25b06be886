"""Keyword syntax: lines of a list to keywords, and keywords back to lines."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import regex

from keyword_filter.errors import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, FilterError, error_at
from keyword_filter.matching.encoding import shared_normalizer
from keyword_filter.matching.folding import UNSPACED, WORD, WORD_CHARACTER, fold
from keyword_filter.matching.named import NAMED
from keyword_filter.settings import Settings

# Stands for `\d`. No keyword holds a line feed, and folding leaves it alone.
ANY_DIGIT = "\n"
SUGGESTED, REJECTED = "suggested", "rejected:"

_BEFORE_COMMENT = re.compile(r"(?:[^\\;]+|\\.?)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([\\;*])|d(?:\{([0-9]+)\})?)")
VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}\u2800]")
_TOO_LONG = f"a keyword may be {MAX_KEYWORD_LENGTH:,} characters at most; shorten it"
_MAX_REPEATS = 100_000


class Pattern(NamedTuple):
    """What a keyword looks for. Keywords with equal patterns are the same keyword."""

    text: str
    open_start: bool = False
    open_end: bool = False
    is_named: bool = False

    def spell(self) -> str:
        """The keyword, in word syntax, that has this pattern."""
        text = re.sub(r"[\\;*]", r"\\\g<0>", self.text)
        text = re.sub(f"{ANY_DIGIT}{{2,}}", lambda run: rf"\d{{{len(run[0])}}}", text)
        text = "\\" + text if text.lower() in NAMED and not self.is_named else text
        return "*" * self.open_start + text.replace(ANY_DIGIT, r"\d") + "*" * self.open_end


class Keyword(NamedTuple):
    written: str
    pattern: Pattern
    line: int = 0
    source: str = ""
    suggested: bool = False


class KeywordList(NamedTuple):
    listed: list[Keyword]  # with any duplicates
    rejected: list[Keyword]  # suggested once, and then removed

    @classmethod
    def parse(cls, lines: Sequence[str], settings: Settings, source: str) -> "KeywordList":
        parsed = cls([], [])
        for number, line in enumerate(lines, 1):
            written, comment = split_comment(line, settings)
            if not is_blank(written):
                if len(parsed.listed) == MAX_KEYWORDS:
                    raise error_at(source, number, f"a list may hold {MAX_KEYWORDS:,} keywords")
                pattern = parse_at(written, settings, source, number)
                is_suggested = comment.lower().startswith(SUGGESTED)
                parsed.listed.append(Keyword(written, pattern, number, source, is_suggested))
            elif comment.lower().startswith(REJECTED):
                with suppress(FilterError):  # Then it is a comment like any other.
                    keyword = parse_given(comment[len(REJECTED) :], settings)
                    parsed.rejected.append(keyword._replace(line=number))
        return parsed


def parse_at(written: str, settings: Settings, source: str, line: int) -> Pattern:
    try:
        return _parse(written, settings)
    except FilterError as error:
        raise error_at(source, line, error) from None


def parse_given(text: str, settings: Settings) -> Keyword:
    """A keyword given on its own, where `;` starts no comment."""
    written = text.strip()
    if settings.match != "substring":
        written = re.sub(r"(\\.)|;", lambda found: found[1] or r"\;", written)
    try:
        if is_blank(written):
            raise FilterError("it is blank; give a word, phrase or symbol")
        return Keyword(written, _parse(written, settings))
    except FilterError as error:
        raise FilterError(f'keyword "{text[:40]}": {error}') from None


def all_words(messages: Sequence[str], settings: Settings) -> list[Keyword]:
    """A keyword for every word. In a script without spaces, each character is a word."""
    single = r"\S" if settings.symbols else UNSPACED
    chunks = {*chain.from_iterable(map(str.split, messages))}
    text = "\n".join(fold(chunk, settings.case_sensitive) for chunk in chunks)
    words = sorted(set(regex.findall(rf"(?V1){WORD_CHARACTER}+|{single}", text)))
    return [Keyword(word, Pattern(word)) for word in words]


def distinct(keywords: Iterable[Keyword]) -> list[Keyword]:
    first: dict[Pattern, Keyword] = {}
    for keyword in keywords:
        first.setdefault(keyword.pattern, keyword)
    return list(first.values())


def is_blank(written: str) -> bool:
    return not (written if written.isascii() else VISIBLE.search(written))


def split_comment(line: str, settings: Settings) -> tuple[str, str]:
    if ";" not in line or settings.match == "substring":
        return line.strip(), ""
    comment = _BEFORE_COMMENT.sub("", line, count=1)
    return line.removesuffix(comment).strip(), comment.lstrip("; \t")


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


def _parse(written: str, settings: Settings) -> Pattern:
    if len(written) > MAX_KEYWORD_LENGTH:
        raise FilterError(_TOO_LONG)
    if "\n" in written or "\r" in written or "\0" in written:
        raise FilterError("a keyword must be one line of text; use a space")
    if settings.match == "regex":
        compile_regex(written)
        return Pattern(written)
    normalizer = shared_normalizer(settings.match == "word", settings.case_sensitive)
    if settings.match == "substring":
        return Pattern(normalizer.fold(written))
    if written.lower() in NAMED:
        return Pattern(written.lower(), is_named=True)

    text, open_start, open_end = written, False, False
    if written.lower().removeprefix("\\") in NAMED:
        text = written[1:]
    elif "*" in written or "\\" in written:
        open_start, open_end = written[0] == "*", _ESCAPE.sub("_", written).endswith("*")
        text = _ESCAPE.sub(_unescape, written[open_start : len(written) - open_end])
    if len(text) > MAX_KEYWORD_LENGTH:
        raise FilterError(_TOO_LONG)
    folded = normalizer.fold(text).strip(" ")
    if not folded and (open_start or open_end):
        raise FilterError(rf"{written} would match everywhere; write \* for a star, or remove it")
    if not folded:  # Only marks that folding drops: no folded message holds this.
        return Pattern(text)
    # A wildcard beside a symbol changes nothing, so `£*` and `£` are one keyword.
    return Pattern(folded, open_start and in_word(folded[0]), open_end and in_word(folded[-1]))


def _unescape(escape: re.Match[str]) -> str:
    digits = int(escape[2] or 1)
    if not 1 <= digits <= MAX_KEYWORD_LENGTH:
        raise FilterError(rf"in \d{{n}}, n must be from 1 to {MAX_KEYWORD_LENGTH:,}")
    return escape[1] or ANY_DIGIT * digits


def in_word(character: str) -> bool:
    return character == ANY_DIGIT or bool(WORD.match(character))
