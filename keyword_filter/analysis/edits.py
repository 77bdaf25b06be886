"""Works out what `add`, `remove` and `suggest` would do to a list. Nothing is written here."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from keyword_filter.analysis.comparison import Comparison, compare
from keyword_filter.analysis.cross_validation import CountedSamples, split_into_folds
from keyword_filter.analysis.keyword_report import KeywordReport, Outcome, report_on_keywords
from keyword_filter.analysis.recipe import Recipe, recipe_of
from keyword_filter.analysis.stand_ins import StandIns
from keyword_filter.errors import bad_option
from keyword_filter.matching.keywords import Entry, Keyword, distinct, parse_argument
from keyword_filter.matching.rule_syntax import parse_rule_argument
from keyword_filter.matching.rules import RuleSet
from keyword_filter.progress import Progress
from keyword_filter.scoring.model import MethodScores
from keyword_filter.settings import ListName
from keyword_filter.workspace.document import Document
from keyword_filter.workspace.lists import ListChange, parse_entries
from keyword_filter.workspace.samples import has_both_classes
from keyword_filter.workspace.snapshot import Snapshot
from keyword_filter.workspace.workspace import RULE_LABELS

Action = Literal["add", "remove"]

_USUAL_SUGGESTION_COUNT = 20


class Edit(NamedTuple):
    """What an edit came to. Rules, and edits that change nothing, have no `held_out`."""

    keywords: list[KeywordReport]
    held_out: Comparison | None
    written: bool = False


class Proposal(NamedTuple):
    """What an edit would come to, and the change that makes it, if there is one worth making."""

    edit: Edit
    change: ListChange | None


def propose_keywords(
    snapshot: Snapshot, action: Action, texts: Sequence[str], progress: Progress
) -> Proposal:
    listed = snapshot.keyword_list.listed
    keywords = [parse_argument(text, snapshot.settings) for text in texts]
    outcomes, change = _plan(action, keywords, listed, "keywords")
    if not has_both_classes(snapshot.samples.is_spam):
        reports = [KeywordReport(keyword.written, outcomes[keyword]) for keyword in outcomes]
        return Proposal(Edit(reports, held_out=None), change)

    recipes = []
    if change:
        before = recipe_of(snapshot.keyword_list)
        # Each fold keeps its stand-ins. A new choice would drown the edit's effect in noise.
        after = _recipe_after(change, snapshot)._replace(known_to_suggest=before.known_to_suggest)
        recipes = [before, after]
    stand_ins = StandIns(snapshot, split_into_folds(snapshot.samples), progress)
    reports, scores = _measure(snapshot, outcomes, listed, recipes, stand_ins)
    held_out = compare(snapshot.samples, *scores) if change else None
    return Proposal(Edit(reports, held_out), change)


def propose_rules(
    snapshot: Snapshot, action: Action, texts: Sequence[str], list_name: ListName
) -> Proposal:
    match = snapshot.settings.rule_match
    rules = [parse_rule_argument(text, RULE_LABELS[list_name], match) for text in texts]
    lines = snapshot.workspace.files[list_name].lines()
    listed = parse_entries(lines, list_name, snapshot.workspace)
    outcomes, change = _plan(action, rules, listed, list_name)

    exceptions = [rule for rule in snapshot.rules.rules if rule.kind == "exception"]
    messages_hit = RuleSet([*outcomes, *exceptions], match).messages_hit(snapshot.samples.messages)
    reports = []
    for rule, outcome in outcomes.items():
        samples = [snapshot.samples.records[number] for number in messages_hit[rule]]
        reports.append(KeywordReport(rule.written, outcome, samples=samples))
    return Proposal(Edit(reports, held_out=None), change)


def propose_suggestions(
    snapshot: Snapshot, count: int | None, replace: bool, progress: Progress
) -> Proposal:
    """Keywords that do not lower the held-out errors are reported, but make no change."""
    if count is not None and count < 1:
        raise bad_option("--count", count, "1 or more")
    snapshot.require_samples()
    listed = snapshot.keyword_list.listed
    staying = [keyword for keyword in listed if not (replace and keyword.is_suggested)]
    replaced_count = len(listed) - len(staying)
    count = count or replaced_count or _USUAL_SUGGESTION_COUNT

    stand_ins = StandIns(snapshot, split_into_folds(snapshot.samples), progress)
    suggestions = _choose(snapshot, stand_ins, staying, count)
    change = ListChange("keywords", added=suggestions, drops_suggestions=replace)

    before = recipe_of(snapshot.keyword_list)
    # Suggestions that replace others need only do better than having none.
    to_beat = Recipe(before.handwritten) if replace else before
    recipes = [before, to_beat, _recipe_after(change, snapshot)]
    outcomes: dict[Keyword, Outcome] = dict.fromkeys(suggestions, "suggested")
    reports, scores = _measure(snapshot, outcomes, staying, recipes, stand_ins)
    scores_before, scores_to_beat, scores_after = scores

    helps = bool(suggestions) and compare(snapshot.samples, scores_to_beat, scores_after).gain > 0
    edit = Edit(reports, compare(snapshot.samples, scores_before, scores_after))
    return Proposal(edit, change if helps else None)


def _plan(
    action: Action, entries: Sequence[Entry], listed: Sequence[Keyword], list_name: ListName
) -> tuple[dict[Entry, Outcome], ListChange | None]:
    """What becomes of each different entry, and the change to the list, if there is any."""
    identities = {entry.identity for entry in listed}
    outcomes: dict[Entry, Outcome] = {}
    for entry in distinct(entries):
        is_listed = entry.identity in identities
        if action == "add":
            outcomes[entry] = "already listed" if is_listed else "added"
        else:
            outcomes[entry] = "removed" if is_listed else "not listed"
    added = [entry for entry in outcomes if outcomes[entry] == "added"]
    removed = [entry for entry in outcomes if outcomes[entry] == "removed"]
    return outcomes, ListChange(list_name, added, removed) if added or removed else None


def _choose(
    snapshot: Snapshot, stand_ins: StandIns, staying: Sequence[Keyword], count: int
) -> list[Keyword]:
    """The suggestions for the real list, which are chosen from all the samples."""
    (patterns,) = stand_ins.chooser.choose(
        [np.ones(len(snapshot.samples), bool)],
        given=[keyword.pattern for keyword in distinct(staying)],
        count=count,
        unwanted=[keyword.pattern for keyword in distinct(snapshot.keyword_list.rejected)],
    )
    return [Keyword(pattern.spell(), pattern, is_suggested=True) for pattern in patterns]


def _recipe_after(change: ListChange, snapshot: Snapshot) -> Recipe:
    """The recipe that `evaluate` will read from the file once the change is saved."""
    document = Document.of_lines(snapshot.keyword_lines)
    change.apply(document, snapshot.workspace)
    return recipe_of(snapshot.parse_keywords(document.lines))


def _measure(
    snapshot: Snapshot,
    outcomes: Mapping[Keyword, Outcome],
    others: Sequence[Keyword],
    recipes: Sequence[Recipe],
    stand_ins: StandIns,
) -> tuple[list[KeywordReport], list[MethodScores]]:
    """A report on each keyword of an edit, beside the `others`; and each recipe's scores."""
    whole_list = [*others, *outcomes]
    lists_by_recipe = [stand_ins.lists_for(recipe) for recipe in recipes]
    fold_lists = [keywords for lists in lists_by_recipe for keywords in lists]
    counted = CountedSamples(snapshot.samples, [whole_list, *fold_lists], snapshot.settings)
    reports = report_on_keywords(outcomes, whole_list, counted, snapshot.settings)
    scores = [counted.cross_validate(stand_ins.folds, lists).methods for lists in lists_by_recipe]
    return reports, scores
