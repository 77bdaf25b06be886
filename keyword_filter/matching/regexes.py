"""The regular expressions of `--match regex`, with guards against those that would never end."""

import math
import re
from collections.abc import Iterator

import numpy as np
import regex

from keyword_filter.errors import FilterError
from keyword_filter.matching.hits import Places
from keyword_filter.matching.text.joined_messages import JoinedMessages

_SPECIAL_CHARACTER = re.compile(r"[\\.^$*+?{}\[\]|()]")
_COUNTED_REPEAT = re.compile(r"(?P<group_end>\))?\s*\{(?P<count>[0-9]+)")
_MOST_REPEATS = 100_000
# A search of one message may take this long, and a little more for each character.
_SECONDS_PER_MESSAGE = 2.0
_SECONDS_PER_CHARACTER = 1e-6


def is_plain_text(expression: str) -> bool:
    """Whether a regular expression matches just its own text, so that no engine is needed."""
    return not _SPECIAL_CHARACTER.search(expression)


def compile_regex(expression: str) -> regex.Pattern[str]:
    if _unrolled_size(expression) > _MOST_REPEATS:
        raise FilterError(
            f"{expression} repeats more than {_MOST_REPEATS:,} times; lower its counts"
        )
    try:
        return regex.compile(expression)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        remedy = r"put \ before a symbol that is meant literally"
        raise FilterError(f"{expression} is no regular expression ({error}); {remedy}") from None


def find_regex(expression: regex.Pattern[str], joined: JoinedMessages) -> Places:
    """Where an expression matches. Raises TimeoutError if one message takes too long."""
    spans = np.fromiter(_spans(expression, joined), (np.intp, 2))
    return Places(starts=spans[:, 0], ends=spans[:, 1])


def _spans(expression: regex.Pattern[str], joined: JoinedMessages) -> Iterator[tuple[int, int]]:
    # Each message is searched alone, so that `^` and `$` mean its own start and end.
    for offset, message in zip(joined.starts.tolist(), joined.messages, strict=True):
        timeout = _SECONDS_PER_MESSAGE + _SECONDS_PER_CHARACTER * len(message)
        for match in expression.finditer(message, timeout=timeout):
            yield offset + match.start(), offset + match.end()


def _unrolled_size(expression: str) -> int:
    """An upper bound on the copies that the compiler makes when it unrolls repeats like `{9}`.

    Groups may lie inside each other, so their counts multiply.
    """
    group_counts = []
    single_counts = [1]
    for repeat in _COUNTED_REPEAT.finditer(expression):
        count = int(repeat["count"])
        if repeat["group_end"]:
            group_counts.append(max(count, 1))
        else:
            single_counts.append(count)
    return math.prod(group_counts) * max(single_counts)
