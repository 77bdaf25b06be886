"""The number that the R script prints, faults and all. docs/methods.md lists the faults."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from keyword_filter.errors import FilterError
from keyword_filter.matching.keyword_syntax import Keyword, parse_pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.matrix import build_matrix
from keyword_filter.scoring.weights import heuristic_weights
from keyword_filter.settings import Settings

_AS_REGEX = Settings(match="regex")

# R's stringr reads regular expressions with the ICU library, whose dialect differs from ours.
# Its POSIX classes cover all of Unicode, and need no outer brackets.
_UNICODE_PROPERTIES = {"punct": "P", "digit": "Nd", "alnum": "Alnum", "xdigit": "XDigit"}
_ICU_SYNTAX = re.compile(
    r"""(?x)
      \\Q (?P<quoted>.*?) (?:\\E|$)           # Literal text.
    | \[: (?P<negated>\^?) (?P<name>\w+) :\]  # A POSIX class.
    | \\.                                     # Any other escape, which hides what follows it.
    """
)
# Both dialects accept these, but read them differently.
_READ_DIFFERENTLY = re.compile(
    r"""(?x)
      \\[0gvKLmM]                 # Some escapes.
    | \][-&]\[                    # One - or & between two sets.
    | \[ .* (?:\|\||~~) .* \]     # || or ~~ inside a set.
    | \{ (?! \d+ (?:,\d*)? \} )   # A brace that starts no ordinary repeat.
    """
)
# These may look like the above, but are read alike: literal text, properties and escaped symbols.
_READ_ALIKE = re.compile(r"\\Q.*?(\\E|$)|\\[pPN]\{|\\[\W1-9]")


class InputFile(NamedTuple):
    """One of the script's four files."""

    name: str
    lines: Sequence[str]


def run_r_script(spam: InputFile, ham: InputFile, keywords: InputFile, message: InputFile) -> float:
    # Load.
    for file in (spam, ham, keywords):
        if not _as_r_reads(file):
            raise FilterError(
                f"{file.name} is empty to the R script, which stops; add a line to it"
            )
    spam_samples = list(_as_r_reads(spam).values())
    ham_samples = list(_as_r_reads(ham).values())
    listed = [_keyword(text, keywords.name, line) for line, text in _as_r_reads(keywords).items()]
    matcher = Matcher(listed, _AS_REGEX)

    # Build the matrix.
    is_spam = np.array([True] * len(spam_samples) + [False] * len(ham_samples))
    matrix = build_matrix(matcher.count(spam_samples + ham_samples), is_spam)
    weights = heuristic_weights(matrix)
    weights[-1] = 0  # The script's loop stops one keyword short.

    # Count the message's keywords, and score. The script pools all the lines of the file.
    counts = matcher.count(list(_as_r_reads(message).values()))
    total = float(weights[counts.keyword_numbers] @ counts.hits)
    return 100 - 100 * abs(total)


def _as_r_reads(file: InputFile) -> dict[int, str]:
    """The lines by number. Each is cut at its first `;`, and dropped only if nothing is left."""
    texts = [line.partition(";")[0] for line in file.lines]
    return {number: text for number, text in enumerate(texts, 1) if text}


def _keyword(text: str, source: str, line: int) -> Keyword:
    try:
        return Keyword(text, parse_pattern(_from_icu(text), _AS_REGEX), line, source)
    except FilterError as error:
        raise error.at(source, line) from None


def _from_icu(expression: str) -> str:
    """An expression in R's dialect, rewritten in ours."""
    if different := _READ_DIFFERENTLY.search(_READ_ALIKE.sub("x", expression)):
        raise FilterError(f"R reads the {different[0]} in {expression} otherwise; rewrite it")
    rewritten = _ICU_SYNTAX.sub(_rewrite_icu_syntax, expression)
    if "[" in rewritten or "(?" in rewritten:
        return "(?V1)" + rewritten  # This version reads nested sets and flags as ICU does.
    return rewritten


def _rewrite_icu_syntax(found: re.Match[str]) -> str:
    if found["name"]:
        escape = r"\P" if found["negated"] else r"\p"
        unicode_property = _UNICODE_PROPERTIES.get(found["name"], found["name"])
        return escape + "{" + unicode_property + "}"
    if found["quoted"] is not None:
        return regex.escape(found["quoted"])
    return found[0]
