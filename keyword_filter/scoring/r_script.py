"""The number that the R script prints, faults and all."""

import re
from collections.abc import Sequence

import numpy as np
import regex

from keyword_filter.errors import FilterError, error_at
from keyword_filter.matching.keywords import Keyword, parse_pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.weights import CountMatrix, heuristic_weights
from keyword_filter.settings import Settings

NamedLines = tuple[str, Sequence[str]]

# R's stringr uses ICU, whose POSIX classes cover all of Unicode and need no outer brackets.
_CLASSES = {"punct": "P", "digit": "Nd", "alnum": "Alnum", "xdigit": "XDigit"}
_ICU_SYNTAX = re.compile(r"\\Q(.*?)(?:\\E|$)|\[:(\^?)(\w+):\]|\\.")
# What ICU and the regex package both accept, but read differently.
_UNLIKE = re.compile(r"\\[0gvKLmM]|\][-&]\[|\[.*(?:\|\||~~).*\]|\{(?!\d+(?:,\d*)?\})")
_REGEX = Settings(match="regex")


def r_script(spam: NamedLines, ham: NamedLines, keywords: NamedLines, message: NamedLines) -> float:
    spam_lines, ham_lines, listed, message_lines = (
        _as_r_reads(lines) for _, lines in (spam, ham, keywords, message)
    )
    for (name, _), lines in (spam, spam_lines), (ham, ham_lines), (keywords, listed):
        if not lines:
            raise FilterError(f"{name} is empty to the R script, which stops; add a line to it")
    matcher = Matcher([_from_icu(text, keywords[0], line) for line, text in listed.items()], _REGEX)
    samples = [*spam_lines.values(), *ham_lines.values()]
    matrix = CountMatrix.of(matcher.count(samples), np.arange(len(samples)) < len(spam_lines))
    weights = heuristic_weights(matrix)
    weights[-1] = 0  # The script's loop stops one keyword short.
    pooled = matcher.count(list(message_lines.values()))
    return 100 - 100 * abs(float(weights[pooled.keywords] @ pooled.hits))


def _as_r_reads(lines: Sequence[str]) -> dict[int, str]:
    """Lines by number, each cut at its first `;` and not trimmed."""
    return {number: text for number, line in enumerate(lines, 1) if (text := line.split(";")[0])}


def _from_icu(text: str, source: str, line: int) -> Keyword:
    def translated(found: re.Match[str]) -> str:
        quoted, negated, name = found.groups()
        if name:
            return rf"\{'P' if negated else 'p'}{{{_CLASSES.get(name, name)}}}"
        return found[0] if quoted is None else regex.escape(quoted)

    if unlike := _UNLIKE.search(re.sub(r"\\Q.*?(\\E|$)|\\[pPN]\{|\\[\W1-9]", "x", text)):
        raise error_at(source, line, f"R reads the {unlike[0]} in {text} otherwise; rewrite it")
    pattern = _ICU_SYNTAX.sub(translated, text)
    pattern = "(?V1)" + pattern if "[" in pattern or "(?" in pattern else pattern
    try:
        return Keyword(text, parse_pattern(pattern, _REGEX), line, source)
    except FilterError as error:
        raise error_at(source, line, error) from None
