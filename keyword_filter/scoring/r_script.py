"""The number that the R script prints, faults and all."""

from collections.abc import Sequence

import numpy as np

from keyword_filter.errors import FilterError, at
from keyword_filter.matching.keywords import Keyword, Pattern, compile_regex
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.weights import CountMatrix, heuristic_weights
from keyword_filter.settings import Settings

NamedLines = tuple[str, Sequence[str]]


def r_script(spam: NamedLines, ham: NamedLines, keywords: NamedLines, message: NamedLines) -> float:
    spam_lines, ham_lines, listed, message_lines = (
        _as_r_reads(lines) for _, lines in (spam, ham, keywords, message)
    )
    for (name, _), lines in (spam, spam_lines), (ham, ham_lines), (keywords, listed):
        if not lines:
            raise FilterError(f"{name} is empty to the R script, which stops; add a line to it")
    for line, text in listed.items():
        try:
            compile_regex(text)
        except FilterError as error:
            raise FilterError(at(keywords[0], line, str(error))) from None

    patterns = [Keyword(text, Pattern(text), line) for line, text in listed.items()]
    matcher = Matcher(patterns, Settings(match="regex"), keywords[0])
    samples = [*spam_lines.values(), *ham_lines.values()]
    matrix = CountMatrix.of(matcher.count(samples), np.arange(len(samples)) < len(spam_lines))
    weights = heuristic_weights(matrix)
    weights[-1] = 0  # The script's loop stops one keyword short.
    pooled = matcher.count(list(message_lines.values()))
    return 100 - 100 * abs(float(weights[pooled.keyword] @ pooled.hits))


def _as_r_reads(lines: Sequence[str]) -> dict[int, str]:
    """Lines by number, each cut at its first `;` and not trimmed."""
    return {number: text for number, line in enumerate(lines, 1) if (text := line.split(";")[0])}
