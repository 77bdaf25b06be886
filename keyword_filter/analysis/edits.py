"""Changes to a list, and what they come to."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from keyword_filter.analysis.cross_validation import CrossValidation, HeldOutScores, Recipe
from keyword_filter.analysis.evaluation import Metrics, measure_both
from keyword_filter.matching.keyword_list import REJECTED_MARK, SUGGESTED_MARK, parse_keyword_list
from keyword_filter.matching.keywords import Keyword, distinct, parse_argument
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.rule_syntax import Rule, parse_rule_argument, parse_rules
from keyword_filter.matching.rules import RuleSet
from keyword_filter.messages.records import Record
from keyword_filter.progress import Progress
from keyword_filter.scoring.matrix_rows import MatrixRow, matrix_rows
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.verdicts import VERDICT_NAMES
from keyword_filter.settings import Label, ListName, Settings, require
from keyword_filter.workspace.editing import Document
from keyword_filter.workspace.store import Samples, Snapshot

Outcome = Literal["added", "already listed", "removed", "not listed", "suggested"]

_USUAL_SUGGESTIONS = 20
_CONTEXT_BEFORE, _CONTEXT_AFTER = 16, 80


class KeywordChange(NamedTuple):
    keyword: str
    outcome: Outcome
    row: MatrixRow | None = None  # None for a rule, and until there are samples of both classes
    example: str = ""  # a hit in its context, from the class that the keyword points to
    samples: Sequence[Record] = ()  # those that a rule hits


class VerdictChange(NamedTuple):
    source: str
    line: int
    label: str | None
    before: str
    after: str
    message: str


class Comparison(NamedTuple):
    """Held-out results before and after a change."""

    heuristic: tuple[Metrics, Metrics]
    bayes: tuple[Metrics, Metrics]
    changes: list[VerdictChange]

    @property
    def gain(self) -> int:
        """How many fewer errors Bayes makes."""
        return self.bayes[0].errors - self.bayes[1].errors


class Edit(NamedTuple):
    keywords: list[KeywordChange]
    held_out: Comparison | None
    written: bool = False


# What an edit would come to, and how to make it in the file, if there is anything to make.
Proposal = tuple[Edit, Callable[[Document], None] | None]


def change_keywords(
    now: Snapshot, adding: bool, texts: Sequence[str], progress: Progress
) -> Proposal:
    listed, before = now.keyword_list.listed, Recipe.of(now.keyword_list)
    patterns = {keyword.pattern for keyword in listed}
    given = distinct(parse_argument(text, now.settings) for text in texts)
    outcomes = {each: _outcome(adding, each.pattern in patterns) for each in given}
    rewrite = partial(_rewrite, outcomes, now.settings, False)
    is_change = bool({"added", "removed"} & set(outcomes.values()))
    # Each fold keeps its own suggestions: a new choice would drown the edit in noise.
    after = _recipe_after(now, rewrite)._replace(given=before.given)
    recipes = [before, after] if is_change else [Recipe([])]
    changes, comparisons = _try(outcomes, listed, recipes, CrossValidation.of(now, progress))
    return Edit(changes, comparisons[0] if comparisons else None), rewrite if is_change else None


def suggest(now: Snapshot, count: int | None, replace: bool, progress: Progress) -> Proposal:
    """Keywords that do not lower the held-out errors are shown, but not to be written."""
    require(count is None or count >= 1, "--count", count, "1 or more")
    now.require_samples()
    (listed, rejected), validation = now.keyword_list, CrossValidation.of(now, progress)
    kept = [keyword for keyword in listed if not (keyword.is_suggested and replace)]
    count = count or len(listed) - len(kept) or _USUAL_SUGGESTIONS
    given, unwanted = ([each.pattern for each in distinct(group)] for group in (kept, rejected))
    everything = np.ones_like(now.samples.is_spam)
    (chosen,) = validation.chooser.choose([everything], given, count, unwanted)
    outcomes: dict[Keyword, Outcome] = {Keyword(each.spell(), each): "suggested" for each in chosen}
    rewrite = partial(_rewrite, outcomes, now.settings, replace)
    recipes = [Recipe.of(now.keyword_list), _recipe_after(now, rewrite)]
    if replace:  # The new suggestions need only beat having none.
        recipes.insert(1, Recipe(recipes[0].written))
    changes, comparisons = _try(outcomes, kept, recipes, validation)
    return Edit(changes, comparisons[0]), rewrite if chosen and comparisons[-1].gain > 0 else None


def change_rules(now: Snapshot, adding: bool, texts: Sequence[str], name: ListName) -> Proposal:
    source, match = now.workspace.files[name], now.settings.rule_match
    label: Label = "spam" if name == "block" else "ham"
    given = {(rule := parse_rule_argument(text, label, match)).identity: rule for text in texts}

    def listed_in(lines: Sequence[str]) -> list[Rule]:
        rules = parse_rules(lines, label, match, source.name)
        return [rule for rule in rules if rule.identity in given]

    def rewrite(document: Document) -> None:
        listed = listed_in(document.lines)
        if adding:
            known = {rule.identity for rule in listed}
            document.append(rule.written for key, rule in given.items() if key not in known)
        else:
            document.remove({rule.line for rule in listed})

    known = {rule.identity for rule in listed_in(source.lines())}
    exceptions = [rule for rule in now.rules.rules if rule.kind == "exception"]
    rules = RuleSet([*given.values(), *exceptions], match)
    hit, changes = rules.messages_hit(now.samples.messages), []
    for identity, rule in given.items():
        outcome = _outcome(adding, identity in known)
        samples = [now.samples.records[number] for number in hit[rule]]
        changes.append(KeywordChange(rule.written, outcome, samples=samples))
    is_change = len(known) < len(given) if adding else bool(known)
    return Edit(changes, None), rewrite if is_change else None


def _recipe_after(now: Snapshot, rewrite: Callable[[Document], None]) -> Recipe:
    (document := Document("")).append(now.keyword_lines)
    rewrite(document)
    return Recipe.of(now.parse(document.lines))


def _outcome(adding: bool, is_listed: bool) -> Outcome:
    if adding:
        return "already listed" if is_listed else "added"
    return "removed" if is_listed else "not listed"


def _rewrite(
    outcomes: dict[Keyword, Outcome], settings: Settings, replace: bool, document: Document
) -> None:
    """With `replace`, the earlier suggestions go. One that is removed by name is marked as such."""
    listed = parse_keyword_list(document.lines, settings, "").listed
    removed = {keyword.pattern for keyword, outcome in outcomes.items() if outcome == "removed"}
    stale = set()
    for keyword in listed:
        if keyword.is_suggested and keyword.pattern in removed:
            document.lines[keyword.line - 1] = f"; {REJECTED_MARK} {keyword.written}"
        elif keyword.pattern in removed or (keyword.is_suggested and replace):
            stale.add(keyword.line)
    document.remove(stale)
    patterns = {keyword.pattern for keyword in listed if keyword.line not in stale}
    document.append(
        f"{keyword.written} ; {SUGGESTED_MARK}" if outcome == "suggested" else keyword.written
        for keyword, outcome in outcomes.items()
        if outcome in ("added", "suggested") and keyword.pattern not in patterns
    )


def _try(
    outcomes: dict[Keyword, Outcome],
    listed: Sequence[Keyword],
    recipes: Sequence[Recipe],
    validation: CrossValidation,
) -> tuple[list[KeywordChange], list[Comparison]]:
    """Each keyword's evidence as a member of the list, and the last recipe beside each other."""
    samples, keywords = validation.samples, distinct([*listed, *outcomes])
    if not samples.has_both_classes():
        return [KeywordChange(each.written, outcome) for each, outcome in outcomes.items()], []
    *earlier, last = validation.score(*recipes, also=keywords)
    found = last.found.of_keywords(np.arange(len(last.keywords)) < len(keywords))
    place_of = {keyword.pattern: place for place, keyword in enumerate(keywords)}
    places = [place_of[keyword.pattern] for keyword in outcomes]
    rows = matrix_rows(keywords, Model(found, samples.is_spam, validation.settings), places)
    matcher, containing = Matcher(list(outcomes), validation.settings), found.messages_by_keyword()

    changes = []
    for number, outcome in enumerate(outcomes.values()):
        place, row = places[number], rows[number]
        typical = containing[place][samples.is_spam[containing[place]] == (row.bayes_weight > 0)]
        example = (
            samples.messages[typical[found.message_lengths[typical].argmin()]]
            if len(typical)
            else ""
        )
        hit = next((span.start for span in matcher.spans(example) if span.keyword == number), 0)
        changes.append(KeywordChange(row.keyword, outcome, row, _around(example, hit)))
    return changes, [_compare(samples, each, last) for each in earlier]


def _compare(samples: Samples, before: HeldOutScores, after: HeldOutScores) -> Comparison:
    old, new = (VERDICT_NAMES[each.judgement.bayes_verdicts] for each in (before, after))
    changes = []
    for index in np.flatnonzero(old != new):
        source, line, message, label = samples.records[index]
        changes.append(VerdictChange(source, line, label, old[index], new[index], message))
    heuristic, bayes = zip(measure_both(before, samples), measure_both(after, samples), strict=True)
    return Comparison(heuristic, bayes, changes)


def _around(message: str, hit: int) -> str:
    if hit <= _CONTEXT_BEFORE:
        return message[: hit + _CONTEXT_AFTER]
    start = message.find(" ", hit - _CONTEXT_BEFORE, hit) + 1 or hit - _CONTEXT_BEFORE
    return "…" + message[start : hit + _CONTEXT_AFTER]
