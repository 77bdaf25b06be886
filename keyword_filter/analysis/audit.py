"""Finds the keywords and rules that a filter would be better without."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
import regex

from keyword_filter.analysis.cross_validation import CrossValidation, Fold, HeldOutScores, Recipe
from keyword_filter.arrays import Ints, Mask
from keyword_filter.matching.keywords import ANY_DIGIT, Keyword, Pattern, distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.rules import RuleSet
from keyword_filter.progress import Progress
from keyword_filter.scoring.model import Evidence
from keyword_filter.scoring.verdicts import SPAM, bayes_verdicts
from keyword_filter.scoring.weights import shift_on_removal
from keyword_filter.settings import Settings
from keyword_filter.workspace.store import Samples, Snapshot

# The gravest first. From "redundant" on, they are seldom worth acting on.
Problem = Literal[
    "blocks ham",
    "allows spam",
    "harmful",
    "malformed",
    "duplicate",
    "redundant",
    "unused",
    "marginal",
]
PROBLEMS: tuple[Problem, ...] = get_args(Problem)

_LIKE_REGEX = re.compile(
    r"\.[*+?].|.\.[*+]|\[.+-.+\]|\\[bwsDWS.]|\\d[+?]|\{\d*,\d*\}|\w\|\w|^\^\w|[^\W\d]\$$"
)
_HIDDEN = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\p{Cc}]--[\t\ufe0f]]")
# An Ethiopic letter, standing for whatever a wildcard may match.
_ANY_LETTER = "ሀ"
_NO_WEIGHT = "in no sample, so it has no weight"
_EXAMPLES = 2
_LEAST_SHARED_SAMPLES = 5
_LEAST_HARM = 3  # One or two errors come and go by chance.


class Finding(NamedTuple):
    line: int
    keyword: str
    problem: Problem
    detail: str
    examples: tuple[str, ...] = ()
    source: str = ""

    @property
    def is_minor(self) -> bool:
        return PROBLEMS.index(self.problem) >= PROBLEMS.index("redundant")


def audit(now: Snapshot, progress: Progress) -> list[Finding]:
    """The gravest first."""
    samples, listed = now.samples, now.keyword_list.listed
    if not (now.rules.rules and samples.records):
        now.require_samples()
    findings = list(_misplaced_rules(now.rules, samples))
    if samples.has_both_classes():
        validation, keywords = CrossValidation.of(now, progress), distinct(listed)
        (held_out,) = validation.score(Recipe.of(now.keyword_list), also=keywords)
        containing = held_out.found.messages_by_keyword()[: len(keywords)]
        findings += _harmful(keywords, containing, held_out, samples)
        findings += _miswritten(listed, now.settings)
        findings += _redundant(keywords, containing, now.settings)
        unused = (each for each, hit in zip(keywords, containing, strict=True) if not len(hit))
        findings += [_finding(each, "unused", _NO_WEIGHT) for each in unused]
    return sorted(findings, key=lambda each: (PROBLEMS.index(each.problem), each.line))


def _misplaced_rules(rules: RuleSet, samples: Samples) -> Iterator[Finding]:
    for rule, hit in rules.messages_hit(samples.messages).items():
        if wrong := [samples.messages[n] for n in hit if samples.records[n].label != rule.label]:
            problem: Problem = "blocks ham" if rule.label == "spam" else "allows spam"
            detail = f"hits {len(wrong):,} of the {problem.split()[1]} samples"
            yield _finding(rule, problem, detail, wrong)


def _miswritten(listed: Sequence[Keyword], settings: Settings) -> Iterator[Finding]:
    first: dict[Pattern, Keyword] = {}
    for keyword in listed:
        if (original := first.setdefault(keyword.pattern, keyword)) is not keyword:
            yield _finding(keyword, "duplicate", f"the same as {_cite(original)}")
        is_literal = settings.match != "regex" and not keyword.is_suggested
        if is_literal and _LIKE_REGEX.search(keyword.written):
            yield _finding(keyword, "malformed", "looks like a regex, but is matched literally")
        if hidden := _HIDDEN.search(keyword.written):
            yield _finding(keyword, "malformed", f"holds the invisible U+{ord(hidden[0]):04X}")


def _redundant(
    keywords: list[Keyword], containing: list[Ints], settings: Settings
) -> Iterator[Finding]:
    covered = {} if settings.match == "regex" else _covered(Matcher(keywords, settings))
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
    patterns = [keyword.pattern for keyword in matcher.keywords]

    def hits_with(digit: str) -> set[tuple[int, int]]:
        found = matcher.count(
            [
                _ANY_LETTER * open_start + text.replace(ANY_DIGIT, digit) + _ANY_LETTER * open_end
                for text, open_start, open_end, _ in patterns
            ]
        )
        return set(zip(found.messages.tolist(), found.keywords.tolist(), strict=True))

    return {
        index: matcher.keywords[other]
        for index, other in sorted(hits_with("3") & hits_with("8"), reverse=True)
        if other != index and not (patterns[index].is_named or patterns[other].is_named)
    }


def _harmful(
    keywords: list[Keyword], containing: list[Ints], held_out: HeldOutScores, samples: Samples
) -> Iterator[Finding]:
    """Keywords whose removal lowers the errors, both among the messages that they hit and overall.

    The first test keeps out the many that merely nudge a borderline message by being absent.
    """
    judgement, is_spam, size = held_out.judgement, samples.is_spam, len(held_out.keywords)
    errors = int(((judgement.bayes_verdicts == SPAM) != is_spam).sum())
    removals = [_Removal(fold, is_spam[fold.test]) for fold in held_out.folds]
    saved_where_hit = sum((each.saved_where_hit() for each in removals), np.zeros(size))
    for index in np.flatnonzero(saved_where_hit[: len(keywords)] > 0).tolist():
        if (fewer := sum(each.saved_overall(index) for each in removals)) > 0:
            detail = f"without it, held-out errors fall from {errors:,} to {errors - fewer:,}"
            ham = containing[index][~is_spam[containing[index]]]
            worst = [samples.messages[n] for n in ham[np.argsort(-judgement.log_odds[ham])]]
            problem: Problem = "harmful" if fewer >= _LEAST_HARM else "marginal"
            yield _finding(keywords[index], problem, detail, worst)


class _Removal:
    """How many fewer errors Bayes makes in one fold without a keyword. No refit is needed."""

    def __init__(self, fold: Fold, is_spam: Mask) -> None:
        self._model, self._is_spam, model = fold.model, is_spam, fold.model
        self._found = found = fold.found.of_keywords(model.matrix.is_seen)
        self._evidence = model.evidence(found)
        self._was_wrong = (model.score(found).bayes_verdicts == SPAM) != is_spam
        self._times = found.hits if model.counts_repeats else np.ones_like(found.hits)
        self._all_times = np.bincount(found.messages, self._times, len(is_spam))
        self._shifts = shift_on_removal(model.likelihoods, model.settings) * model.matrix.is_seen

    def saved_where_hit(self) -> Ints:
        saved = self._saved(self._found.messages, self._found.keywords, self._times)
        return np.bincount(self._found.keywords, saved, self._found.keyword_count)

    def saved_overall(self, keyword: int) -> int:
        times, is_own = np.zeros(len(self._is_spam), np.intp), self._found.keywords == keyword
        times[self._found.messages[is_own]] = self._times[is_own]
        return int(self._saved(np.arange(len(times)), keyword, times).sum())

    def _saved(self, message: Ints, keyword: Ints | int, times: Ints) -> Ints:
        """1, 0 or -1 for each message, which holds its keyword so many times."""
        model, others = self._model, self._all_times[message] - times
        present, absent, lengths = Evidence._make(each[message] for each in self._evidence)
        present = present - times * model.present_weights[keyword] + others * self._shifts[keyword]
        absent = absent - np.where(times, 0, model.absent_weights[keyword])
        log_odds = model.log_odds(Evidence(present, absent, lengths))
        says_spam = bayes_verdicts(log_odds, others > 0, model.settings.unsure_range) == SPAM
        is_wrong = says_spam != self._is_spam[message]
        return np.asarray(self._was_wrong[message].astype(np.intp) - is_wrong)


def _finding(
    keyword: Keyword, problem: Problem, detail: str, examples: Sequence[str] = ()
) -> Finding:
    shown = tuple(examples[:_EXAMPLES])
    return Finding(keyword.line, keyword.written, problem, detail, shown, keyword.source)


def _cite(keyword: Keyword) -> str:
    return f'"{keyword.written}" (line {keyword.line})'
