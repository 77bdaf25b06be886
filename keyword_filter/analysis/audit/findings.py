"""Finds the keywords and rules that a filter would be better without."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Literal, NamedTuple, get_args

import numpy as np
import regex

from keyword_filter.analysis.audit.removal_effects import RemovalEffects
from keyword_filter.analysis.evaluation.cross_validation import (
    CountedSamples,
    HeldOutScores,
    split_into_folds,
)
from keyword_filter.analysis.evaluation.metrics import measure_bayes
from keyword_filter.analysis.evaluation.recipe import present_recipe
from keyword_filter.analysis.evaluation.stand_ins import StandIns
from keyword_filter.basics.arrays import Ints
from keyword_filter.basics.progress import Progress
from keyword_filter.errors import FilterError
from keyword_filter.matching.entries import Entry, distinct
from keyword_filter.matching.keyword_hints import seems_meant_as_regex
from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Keyword, Pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.rules.hints import why_it_never_hits
from keyword_filter.rules.rule_set import RuleSet
from keyword_filter.rules.syntax import FieldRule
from keyword_filter.settings import OTHER_LABEL, Label, Settings
from keyword_filter.workspace.loading.samples import Samples, has_both_classes
from keyword_filter.workspace.loading.snapshot import Snapshot

# The gravest comes first.
Flaw = Literal[
    "blocks ham",
    "allows spam",
    "in both classes",
    "harmful",
    "never hits",
    "malformed",
    "duplicate",
    "redundant",
    "unused",
    "marginal",
]
_GRAVEST_FIRST = get_args(Flaw)

_HASH_NOTE = re.compile(r"\s#+\s")
# A tab is harmless, and U+FE0F belongs to many emoji.
_INVISIBLE = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\p{Cc}]--[\t\ufe0f]]")
# This Ethiopic letter stands for whatever a wildcard may match. Hardly any keyword has it.
_ANY_LETTER = "ሀ"
_MOST_EXAMPLES = 2
# Two keywords may be in the same few samples by chance, and one or two errors come and go too.
_LEAST_SHARED_SAMPLES = 5
_LEAST_HARMFUL_ERRORS = 3


class Finding(NamedTuple):
    """One problem of one keyword or rule, or of a sample, whose text is then the `keyword`."""

    line: int
    keyword: str
    problem: Flaw
    detail: str
    examples: tuple[str, ...] = ()
    source: str = ""

    @property
    def is_minor(self) -> bool:
        """Whether it is seldom worth acting on."""
        return self.problem in ("redundant", "unused", "marginal")

    @property
    def label_of_examples(self) -> Label:
        return "spam" if self.problem == "allows spam" else "ham"


def audit(snapshot: Snapshot, progress: Progress) -> list[Finding]:
    """All findings, the gravest first."""
    if not snapshot.rules:  # Rules can be checked with no samples, but keywords cannot.
        snapshot.require_samples()
        if not snapshot.keyword_list.listed:
            raise FilterError(snapshot.why_no_model())
    findings = list(_rules_that_hit_the_wrong_class(snapshot.rules, snapshot.samples))
    findings += _rules_that_never_hit(snapshot)
    findings += _with_note_inside(snapshot)
    findings += _in_both_classes(snapshot.samples)
    if has_both_classes(snapshot.samples.is_spam):
        findings += _keyword_findings(snapshot, progress)
    return sorted(findings, key=lambda found: (_GRAVEST_FIRST.index(found.problem), found.line))


def _rules_that_hit_the_wrong_class(rules: RuleSet, samples: Samples) -> Iterator[Finding]:
    for rule, numbers in rules.messages_hit(samples.messages, samples.fields).items():
        records = [samples.records[number] for number in numbers]
        wrong = [record.message for record in records if record.label != rule.label]
        if wrong:
            problem: Flaw = "blocks ham" if rule.label == "spam" else "allows spam"
            detail = f"hits {len(wrong):,} of the {OTHER_LABEL[rule.label]} samples"
            yield _finding(rule, problem, detail, wrong)


def _rules_that_never_hit(snapshot: Snapshot) -> Iterator[Finding]:
    for rule in snapshot.listed_rules:
        if cause := why_it_never_hits(rule):
            yield _finding(rule, "never hits", str(cause))


def _in_both_classes(samples: Samples) -> Iterator[Finding]:
    """A merge, or an edit by hand, may leave a moved sample in its old class too."""
    for spam, ham in samples.in_both_classes():
        place = f"{PurePath(ham.source).name}, line {ham.line}"
        detail = f"the same as {place}; delete the wrong one, or learn it again"
        yield Finding(spam.line, spam.message, "in both classes", detail, source=spam.source)


def _with_note_inside(snapshot: Snapshot) -> Iterator[Finding]:
    """`#` starts a comment only at the start of a line of rules, which is easy to forget."""
    entries: list[Entry] = [
        rule
        for rule in snapshot.listed_rules
        if isinstance(rule, FieldRule) or rule.match != "regex"
    ]
    if snapshot.settings.match == "word":
        entries += [keyword for keyword in snapshot.keyword_list.listed if not keyword.is_suggested]
    for entry in entries:
        if _HASH_NOTE.search(entry.written):
            detail = "what follows the # is part of the entry; put the note on a line of its own"
            yield _finding(entry, "malformed", detail)


def _keyword_findings(snapshot: Snapshot, progress: Progress) -> Iterator[Finding]:
    keywords = distinct(snapshot.keyword_list.listed)
    folds = split_into_folds(snapshot.samples)
    trials = StandIns(snapshot, folds, progress).trials_for(present_recipe(snapshot))
    # The real keywords come first, so each has the same number in the counts as in the list.
    lists = [keywords, *(trial.keywords for trial in trials)]
    counted = CountedSamples(snapshot.samples, lists, snapshot.settings)
    messages_by_keyword = counted.counts.messages_by_keyword()[: len(keywords)]
    held_out = counted.run(trials)

    yield from _harmful(keywords, messages_by_keyword, held_out, snapshot.samples)
    yield from _miswritten(snapshot.keyword_list.listed, snapshot.settings)
    yield from _redundant(keywords, messages_by_keyword, snapshot.settings)
    for keyword, messages in zip(keywords, messages_by_keyword, strict=True):
        if not len(messages):
            yield _finding(keyword, "unused", "in no sample, so it has no weight")


def _harmful(
    keywords: Sequence[Keyword],
    messages_by_keyword: Sequence[Ints],
    held_out: HeldOutScores,
    samples: Samples,
) -> Iterator[Finding]:
    """Keywords whose removal lowers the errors, both among the messages that they hit and overall.

    The first test keeps out the many that merely nudge a borderline message by being absent.
    """
    errors = measure_bayes(held_out.methods, samples.is_spam).errors
    effects = [RemovalEffects(trial, samples.is_spam) for trial in held_out.trials]
    saved_where_hit = np.zeros(len(keywords))
    for effect in effects:
        saved_where_hit += effect.errors_saved_where_hit()[: len(keywords)]

    for number in np.flatnonzero(saved_where_hit > 0).tolist():
        saved = sum(effect.errors_saved(number) for effect in effects)
        if saved <= 0:
            continue
        # Over a replayed month, removing suggestions for this gained nothing. A refresh does.
        is_harmful = saved >= _LEAST_HARMFUL_ERRORS and not keywords[number].is_suggested
        problem: Flaw = "harmful" if is_harmful else "marginal"
        detail = f"without it, held-out errors fall from {errors:,} to {errors - saved:,}"
        containing = messages_by_keyword[number]
        ham = containing[~samples.is_spam[containing]]
        most_like_spam = ham[np.argsort(-held_out.methods.log_odds[ham])]
        examples = [samples.messages[sample] for sample in most_like_spam.tolist()]
        yield _finding(keywords[number], problem, detail, examples)


def _miswritten(listed: Sequence[Keyword], settings: Settings) -> Iterator[Finding]:
    first_by_pattern: dict[Pattern, Keyword] = {}
    for keyword in listed:
        first = first_by_pattern.setdefault(keyword.pattern, keyword)
        if first is not keyword:
            yield _finding(keyword, "duplicate", f"the same as {_cite(first)}")
        if seems_meant_as_regex(keyword, settings):
            yield _finding(keyword, "malformed", "looks like a regex, but is matched literally")
        if invisible := _INVISIBLE.search(keyword.written):
            yield _finding(keyword, "malformed", f"holds the invisible U+{ord(invisible[0]):04X}")


def _redundant(
    keywords: Sequence[Keyword], messages_by_keyword: Sequence[Ints], settings: Settings
) -> Iterator[Finding]:
    covering = {} if settings.match == "regex" else _covering_keywords(keywords, settings)
    first_by_messages: dict[bytes, Keyword] = {}
    for keyword, messages in zip(keywords, messages_by_keyword, strict=True):
        if keyword.is_suggested:
            # `suggest` knew of the overlap, and found that the keyword helps all the same.
            first_by_messages.setdefault(messages.tobytes(), keyword)
        elif keyword in covering:
            detail = f"{_cite(covering[keyword])} hits wherever it does"
            yield _finding(keyword, "redundant", detail)
        elif len(messages) >= _LEAST_SHARED_SAMPLES:
            first = first_by_messages.setdefault(messages.tobytes(), keyword)
            if first is not keyword:
                yield _finding(keyword, "redundant", f"in just the same samples as {_cite(first)}")


def _covering_keywords(keywords: Sequence[Keyword], settings: Settings) -> dict[Keyword, Keyword]:
    """For a keyword such as `winner`, the first other one that matches it, such as `win*`."""
    matcher = Matcher(keywords, settings)

    def matches_with(digit: str) -> set[tuple[int, int]]:
        examples = [_example_of(keyword.pattern, digit) for keyword in keywords]
        counts = matcher.count(examples)
        return set(
            zip(counts.message_numbers.tolist(), counts.keyword_numbers.tolist(), strict=True)
        )

    covering: dict[Keyword, Keyword] = {}
    # What matches a `\d` as two different digits does not depend on which digit it is.
    for number, other_number in sorted(matches_with("3") & matches_with("8")):
        keyword = keywords[number]
        other = keywords[other_number]
        if other is not keyword and not keyword.pattern.is_named and not other.pattern.is_named:
            covering.setdefault(keyword, other)
    return covering


def _example_of(pattern: Pattern, digit: str) -> str:
    """A text that the pattern hits, with no more in it than every hit has."""
    before = _ANY_LETTER if pattern.open_start else ""
    after = _ANY_LETTER if pattern.open_end else ""
    return before + pattern.text.replace(ANY_DIGIT, digit) + after


def _finding(entry: Entry, problem: Flaw, detail: str, examples: Sequence[str] = ()) -> Finding:
    shown = tuple(examples[:_MOST_EXAMPLES])
    return Finding(entry.line, entry.written, problem, detail, shown, entry.source)


def _cite(keyword: Keyword) -> str:
    return f'"{keyword.written}" (line {keyword.line})'
