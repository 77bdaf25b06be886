"""Finds the keywords that a list would be better without."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import regex

from keyword_filter.analysis.cross_validation import Fold, HeldOutScores, Samples
from keyword_filter.arrays import Ints
from keyword_filter.matching.keywords import ANY_DIGIT, Keyword, Pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.model import SPAM
from keyword_filter.scoring.weights import shift_without
from keyword_filter.settings import Settings

Problem = Literal["harmful", "duplicate", "malformed", "redundant", "unused"]

_LIKE_REGEX = re.compile(
    r"\.[*+?].|.\.[*+]|\[.+-.+\]|\\[bwsDWS.]|\\d[+?]|\{\d*,\d*\}|\w\|\w|^\^\w|[^\W\d]\$$"
)
_HIDDEN = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\p{Cc}]--[\t\ufe0f]]")
# An Ethiopic letter, standing for whatever a wildcard may match.
_ANY_LETTER = "ሀ"
_EXAMPLES = 2
_LEAST_SHARED_SAMPLES = 5


class Finding(NamedTuple):
    line: int
    keyword: str
    problem: Problem
    detail: str
    examples: tuple[str, ...] = ()


def audit(
    listed: Sequence[Keyword],
    matcher: Matcher,
    samples: Samples,
    validation: HeldOutScores,
    settings: Settings,
) -> list[Finding]:
    """`listed` is the list with its duplicates, and the matcher holds it without them."""
    containing = matcher.count(samples.messages).messages_by_keyword()
    findings = [
        *_harmful(matcher.keywords, containing, samples, validation),
        *_miswritten(listed, settings),
        *_redundant(matcher, containing, settings),
    ]
    for keyword, messages in zip(matcher.keywords, containing, strict=True):
        if not len(messages):
            findings.append(_finding(keyword, "unused", "in no sample, so it has no weight"))
    return sorted(findings, key=lambda finding: finding.line)


def _miswritten(listed: Sequence[Keyword], settings: Settings) -> Iterator[Finding]:
    first: dict[Pattern, Keyword] = {}
    for keyword in listed:
        if (original := first.setdefault(keyword.pattern, keyword)) is not keyword:
            yield _finding(keyword, "duplicate", f"the same as {_cite(original)}")
        if settings.match != "regex" and _LIKE_REGEX.search(keyword.written):
            yield _finding(keyword, "malformed", "looks like a regex, but is matched literally")
        if hidden := _HIDDEN.search(keyword.written):
            yield _finding(keyword, "malformed", f"holds the invisible U+{ord(hidden[0]):04X}")


def _redundant(matcher: Matcher, containing: list[Ints], settings: Settings) -> Iterator[Finding]:
    keywords = matcher.keywords
    covered = {} if settings.match == "regex" else _covered(matcher)
    first_with: dict[bytes, int] = {}
    for index, (keyword, messages) in enumerate(zip(keywords, containing, strict=True)):
        if index in covered:
            yield _finding(keyword, "redundant", f"{_cite(covered[index])} hits wherever it does")
        elif len(messages) >= _LEAST_SHARED_SAMPLES:
            twin = first_with.setdefault(messages.tobytes(), index)
            if twin != index:
                detail = f"in just the same samples as {_cite(keywords[twin])}"
                yield _finding(keyword, "redundant", detail)


def _covered(matcher: Matcher) -> dict[int, Keyword]:
    """Keywords whose own text another keyword matches, as `win*` does `winner`."""

    def hits_with(digit: str) -> set[tuple[int, int]]:
        counts = matcher.count(
            [
                _ANY_LETTER * open_start + text.replace(ANY_DIGIT, digit) + _ANY_LETTER * open_end
                for _, (text, open_start, open_end), _, _ in matcher.keywords
            ]
        )
        return set(zip(counts.message.tolist(), counts.keyword.tolist(), strict=True))

    hits = sorted(hits_with("3") & hits_with("8"), reverse=True)
    return {index: matcher.keywords[other] for index, other in hits if other != index}


def _harmful(
    keywords: Sequence[Keyword], containing: list[Ints], samples: Samples, validation: HeldOutScores
) -> Iterator[Finding]:
    """Keywords whose removal lowers the errors, overall and among the messages that they hit.

    The second test keeps out the many that merely nudge a borderline message by being absent.
    """
    saved = np.zeros((len(validation.keywords), 2), np.intp)
    for trial in validation.trials:
        for index, overall, where_hit in _errors_saved(trial, samples):
            saved[index] += overall, where_hit
    by_pattern = dict(zip((each.pattern for each in validation.keywords), saved, strict=True))
    errors = validation.bayes.errors
    for keyword, messages in zip(keywords, containing, strict=True):
        fewer, fewer_where_hit = by_pattern.get(keyword.pattern, (0, 0))
        if fewer > 0 and fewer_where_hit > 0:
            detail = f"without it, held-out errors fall from {errors:,} to {errors - fewer:,}"
            ham = messages[~samples.is_spam[messages]]
            most_like_spam = ham[np.argsort(-validation.judgement.log_odds[ham])[:_EXAMPLES]]
            examples = tuple(samples.messages[index] for index in most_like_spam)
            yield _finding(keyword, "harmful", detail)._replace(examples=examples)


def _errors_saved(trial: Fold, samples: Samples) -> Iterator[tuple[int, int, int]]:
    """For each keyword, how many fewer errors Bayes makes without it. No refit is needed."""
    model, test, counts = trial
    counts, is_spam = counts.of_keywords(model.matrix.seen), samples.is_spam[test]
    judgement = model.judge(counts)
    was_wrong = ((judgement.bayes_verdict == SPAM) != is_spam).astype(np.intp)
    weighed = counts.hits if model.bayes.counts_repeats else np.ones_like(counts.hits)
    all_hits = np.bincount(counts.message, weighed, len(is_spam))
    shifts = shift_without(model.matrix, model.settings)
    places = counts.places_by_keyword()
    for index in np.flatnonzero(model.matrix.seen).tolist():
        own_hits = np.zeros(len(is_spam))
        own_hits[counts.message[places[index]]] = weighed[places[index]]
        other_hits = all_hits - own_hits
        log_odds = judgement.log_odds - model.bayes.absent[index]
        log_odds += other_hits * shifts[index] - own_hits * model.bayes_step[index]
        verdicts = model.bayes_scale.verdicts(log_odds, other_hits > 0)
        saved = was_wrong - ((verdicts == SPAM) != is_spam)
        yield index, int(saved.sum()), int(saved[own_hits > 0].sum())


def _finding(keyword: Keyword, problem: Problem, detail: str) -> Finding:
    return Finding(keyword.line, keyword.written, problem, detail)


def _cite(keyword: Keyword) -> str:
    return f'"{keyword.written}" (line {keyword.line})'
