"""Regular expressions as keywords, kept within bounds of time and memory."""

import math
import re
from collections.abc import Iterator

import regex

from keyword_filter.errors import FilterError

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
