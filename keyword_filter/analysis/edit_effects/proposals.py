"""Works out what `add` and `remove` would do to a list. Nothing is written here."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from keyword_filter.analysis.edit_effects.before_and_after import (
    HeldOutEffect,
    ListScores,
    effect_on,
)
from keyword_filter.analysis.edit_effects.keyword_report import (
    KeywordReport,
    Outcome,
    report_on_keywords,
)
from keyword_filter.analysis.evaluation.cross_validation import CountedSamples, split_into_folds
from keyword_filter.analysis.evaluation.recipe import Recipe, present_recipe, recipe_of
from keyword_filter.analysis.evaluation.stand_ins import StandIns
from keyword_filter.basics.progress import Progress
from keyword_filter.errors import FilterError
from keyword_filter.matching.entries import AnyEntry, Entry, distinct
from keyword_filter.matching.keyword_hints import remedies_for_unseen
from keyword_filter.matching.keyword_syntax import Keyword, parse_argument
from keyword_filter.notices import Notice
from keyword_filter.rules.hints import hints_for_keyword, hints_for_rule
from keyword_filter.rules.rule_set import RuleSet
from keyword_filter.rules.syntax import Rule, parse_rule_argument
from keyword_filter.settings import ListName, Settings
from keyword_filter.workspace.editing.lists import ListChange, parse_entries
from keyword_filter.workspace.files.editable_lines import Document
from keyword_filter.workspace.loading.samples import has_both_classes
from keyword_filter.workspace.loading.snapshot import Snapshot

Action = Literal["add", "remove"]


class Edit(NamedTuple):
    """What an edit came to. Rules, and edits that change nothing, have no `held_out`."""

    keywords: list[KeywordReport]
    held_out: HeldOutEffect | None
    written: bool = False
    why_not_written: Notice | None = None  # This is for suggestions that are not worth writing.

    @property
    def objection(self) -> str:
        return str(self.why_not_written or "")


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
        return Proposal(
            Edit(_with_hints(reports, outcomes, snapshot.settings), held_out=None), change
        )

    recipes = []
    if change:
        before = present_recipe(snapshot)
        # Each fold keeps its stand-ins. A new choice would drown the edit's effect in noise.
        after = recipe_after(change, snapshot)
        if after.suggestions:
            after = after._replace(suggestions=before.suggestions)
        recipes = [before, after]
    stand_ins = StandIns(snapshot, split_into_folds(snapshot.samples), progress)
    reports, scores = measure_edit(snapshot, outcomes, listed, recipes, stand_ins)
    held_out = effect_on(snapshot.samples, *scores) if change else None
    return Proposal(Edit(_with_hints(reports, outcomes, snapshot.settings), held_out), change)


def propose_rules(
    snapshot: Snapshot, action: Action, texts: Sequence[str], list_name: ListName
) -> Proposal:
    workspace = snapshot.workspace
    file, label, match = workspace.own_rule_file(list_name)
    if file.path == workspace.files["keywords"].path:
        raise FilterError(f"{file.name} is the keyword list, so it cannot hold rules; rename it")
    rules = [parse_rule_argument(text, label, match) for text in texts]
    listed = parse_entries(file.lines(), list_name, workspace)
    outcomes, change = _plan(action, rules, listed, list_name)

    samples = snapshot.samples
    exceptions = [rule for rule in snapshot.listed_rules if rule.kind == "exception"]
    messages_hit = RuleSet([*outcomes, *exceptions]).messages_hit(samples.messages, samples.fields)
    reports = []
    for rule, outcome in outcomes.items():
        places = _in_other_lists(rule, snapshot, file.name)
        if outcome == "not listed" and places:
            outcome = "in another list"
        hit = [samples.records[number] for number in messages_hit[rule]]
        hints = hints_for_rule(rule, hits_a_sample=bool(hit)) if action == "add" else []
        reports.append(
            KeywordReport(rule.written, outcome, samples=hit, elsewhere=places, hints=hints)
        )
    return Proposal(Edit(reports, held_out=None), change)


def _with_hints(
    reports: Sequence[KeywordReport], keywords: Iterable[Keyword], settings: Settings
) -> list[KeywordReport]:
    hinted = []
    for report, keyword in zip(reports, keywords, strict=True):
        hints = []
        if report.outcome in ("added", "already listed"):
            hints = hints_for_keyword(keyword.written)
            if not (report.row and report.row.is_seen):
                hints += remedies_for_unseen([keyword], settings)
        hinted.append(report._replace(hints=hints))
    return hinted


def _in_other_lists(rule: Rule, snapshot: Snapshot, own_source: str) -> list[str]:
    """Where the same rule stands in lists that commands do not edit."""
    written = rule.written.replace(r"\;", ";").casefold()
    places = []
    for other in snapshot.listed_rules:
        is_same = other.identity == rule.identity or other.written.casefold() == written
        if is_same and other.label == rule.label and other.source != own_source:
            places.append(f"{other.source}, line {other.line}")
    return places


def _plan(
    action: Action, entries: Sequence[AnyEntry], listed: Sequence[Entry], list_name: ListName
) -> tuple[dict[AnyEntry, Outcome], ListChange | None]:
    """What becomes of each different entry, and the change to the list, if there is any."""
    identities = {entry.identity for entry in listed}
    outcomes: dict[AnyEntry, Outcome] = {}
    for entry in distinct(entries):
        is_listed = entry.identity in identities
        if action == "add":
            outcomes[entry] = "already listed" if is_listed else "added"
        else:
            outcomes[entry] = "removed" if is_listed else "not listed"
    added = [entry for entry in outcomes if outcomes[entry] == "added"]
    removed = [entry for entry in outcomes if outcomes[entry] == "removed"]
    return outcomes, ListChange(list_name, added, removed) if added or removed else None


def recipe_after(change: ListChange, snapshot: Snapshot) -> Recipe:
    """The recipe that `evaluate` will read from the file once the change is saved."""
    document = Document.of_lines(snapshot.keyword_lines)
    change.apply(document, snapshot.workspace)
    fingerprints = change.seen or snapshot.seen_fingerprints
    return recipe_of(snapshot.parse_keywords(document.lines), snapshot.samples, fingerprints)


def measure_edit(
    snapshot: Snapshot,
    outcomes: Mapping[Keyword, Outcome],
    others: Sequence[Keyword],
    recipes: Sequence[Recipe],
    stand_ins: StandIns,
) -> tuple[list[KeywordReport], list[ListScores]]:
    """A report on each keyword of an edit, beside the `others`; and each recipe's scores."""
    whole_list = [*others, *outcomes]
    real_lists = [recipe.real_keywords for recipe in recipes]
    trials_by_recipe = [stand_ins.trials_for(recipe) for recipe in recipes]
    trial_lists = [trial.keywords for trials in trials_by_recipe for trial in trials]
    counted = CountedSamples(
        snapshot.samples, [whole_list, *real_lists, *trial_lists], snapshot.settings
    )
    reports = report_on_keywords(outcomes, whole_list, counted, snapshot.settings)
    scores = [
        ListScores(counted.run(trials).methods, counted.model_of(keywords).cut)
        for trials, keywords in zip(trials_by_recipe, real_lists, strict=True)
    ]
    return reports, scores
