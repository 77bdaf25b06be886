"""Works out what `suggest` would do to the list, and whether that is worth writing."""

import math
from collections.abc import Sequence

import numpy as np

from keyword_filter.analysis.edit_effects.before_and_after import HeldOutEffect, effect_on
from keyword_filter.analysis.edit_effects.keyword_report import Outcome
from keyword_filter.analysis.edit_effects.proposals import (
    Edit,
    Proposal,
    measure_edit,
    recipe_after,
)
from keyword_filter.analysis.evaluation.cross_validation import split_into_folds
from keyword_filter.analysis.evaluation.recipe import present_recipe
from keyword_filter.analysis.evaluation.stand_ins import StandIns
from keyword_filter.basics.progress import Progress
from keyword_filter.errors import bad_option
from keyword_filter.matching.entries import distinct
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.notices import ADD, Notice, learn_term, notice, option_term
from keyword_filter.workspace.editing.lists import ListChange
from keyword_filter.workspace.loading.samples import SampleCounts
from keyword_filter.workspace.loading.snapshot import Snapshot

# Beyond about this many suggestions, more lower the errors no further.
FULL_LIST = 500
# Where labels are random, the Matthews correlation of n verdicts has a standard deviation of
# about 1 / √n. A list has to be this many of those above zero.
_DEVIATIONS_ABOVE_CHANCE = 2.5
# With so many checked samples of each class, a useful list is nearly always found.
ENOUGH_SAMPLES = 30
# Ten ham samples, of which four are flagged, may well stand for real ham of which most is.
_MOST_WRONG_IN_SMALL_CLASS = {"spam": 1 / 2, "ham": 1 / 3}
_CHECK_LABELS = (
    "If you learned an unsorted pile as ham, it may be full of spam. "
    "In that case, start again from messages that you have checked."
)


def propose_suggestions(
    snapshot: Snapshot, count: int | None, replace: bool, progress: Progress
) -> Proposal:
    """With no `count`, as many as help, until the list has FULL_LIST suggestions."""
    if count is not None and count < 1:
        raise bad_option("count", count, "1 or more")
    snapshot.require_samples()
    listed = snapshot.keyword_list.listed
    staying = distinct(keyword for keyword in listed if not (replace and keyword.is_suggested))
    if count is None:
        count = FULL_LIST - sum(keyword.is_suggested for keyword in staying)
    if count <= 0:
        return _nothing(
            notice(
                "The list has its {count} suggestions. {replace} chooses them afresh.",
                count=FULL_LIST,
                replace=option_term("replace"),
            )
        )

    stand_ins = StandIns(snapshot, split_into_folds(snapshot.samples), progress)
    suggestions = _choose(snapshot, stand_ins, staying, count)
    if not suggestions:
        return _nothing(_with_causes("No keyword would help.", snapshot.samples.class_counts()))
    change = ListChange(
        "keywords",
        added=suggestions,
        replaces_suggestions=replace,
        seen=frozenset(snapshot.samples.fingerprints),
    )

    before = present_recipe(snapshot)
    recipes = [before, recipe_after(change, snapshot)]
    outcomes: dict[Keyword, Outcome] = dict.fromkeys(suggestions, "suggested")
    reports, scores = measure_edit(snapshot, outcomes, staying, recipes, stand_ins)
    effect = effect_on(snapshot.samples, *scores)
    is_refresh = replace and bool(before.suggestions)
    objection = _objection(effect, snapshot.samples.class_counts(), is_refresh)
    return Proposal(Edit(reports, effect, why_not_written=objection), None if objection else change)


def _nothing(objection: Notice) -> Proposal:
    return Proposal(Edit(keywords=[], held_out=None, why_not_written=objection), change=None)


def _choose(
    snapshot: Snapshot, stand_ins: StandIns, staying: Sequence[Keyword], count: int
) -> list[Keyword]:
    """The suggestions for the real list, which are chosen from all the samples."""
    everything = np.ones(len(snapshot.samples), bool)
    (patterns,) = stand_ins.chooser(snapshot.samples.in_order_of_text(everything)).choose(
        [everything],
        given=[keyword.pattern for keyword in staying],
        count=count,
        unwanted=[keyword.pattern for keyword in distinct(snapshot.keyword_list.rejected)],
    )
    return [Keyword(pattern.spell(), pattern, is_suggested=True) for pattern in patterns]


def _objection(effect: HeldOutEffect, counts: SampleCounts, is_refresh: bool) -> Notice | None:
    """Why the new list should not be written, or nothing.

    A refresh that does just as well is written, because it has seen more samples.
    """
    after = effect.bayes.after
    classes = [("spam", counts.spam, after.missed_spam), ("ham", counts.ham, after.false_alarms)]
    for label, size, wrong in classes:
        if size < ENOUGH_SAMPLES and wrong > size * _MOST_WRONG_IN_SMALL_CLASS[label]:
            return notice(
                "Held out, the new list gets {wrong} of the {size} {label} samples wrong. "
                "Add more {label} with {learn}, until there are {enough}. {labels}",
                wrong=wrong,
                size=size,
                label=label,
                learn=learn_term(label),
                enough=ENOUGH_SAMPLES,
                labels=_CHECK_LABELS,
            )
    if is_refresh and effect.gain < 0:
        return notice(
            "Held out, the present list does better, so it stays. Try again with more samples."
        )
    if not is_refresh and effect.gain <= 0:
        return _with_causes("Held out, they did not help.", counts)
    if after.mcc * math.sqrt(sum(counts)) < _DEVIATIONS_ABOVE_CHANCE:
        return _with_causes("Held out, they did not help more than chance would.", counts)
    return None


def _with_causes(outcome: str, counts: SampleCounts) -> Notice:
    """Running `suggest` again would change nothing, so the user needs to know what might."""
    if min(counts) >= ENOUGH_SAMPLES:
        return notice(
            "{outcome} The list may be as good as these samples allow. {labels}",
            outcome=outcome,
            labels=_CHECK_LABELS,
        )
    return notice(
        "{outcome} There are {counts.spam:,} spam and {counts.ham:,} ham samples, and it usually "
        "takes {enough} of each. "
        "Until then, write keywords yourself, or use {add}. {labels}",
        outcome=outcome,
        counts=counts,
        enough=ENOUGH_SAMPLES,
        add=ADD,
        labels=_CHECK_LABELS,
    )
