"""Measures a filter, by cross-validation on its samples or on a test set."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from keyword_filter.analysis.evaluation.cross_validation import (
    CountedSamples,
    Trial,
    split_into_folds,
    trials_of,
)
from keyword_filter.analysis.evaluation.metrics import measure_bayes
from keyword_filter.analysis.evaluation.recipe import present_recipe
from keyword_filter.analysis.evaluation.result import Evaluation
from keyword_filter.analysis.evaluation.stand_ins import StandIns
from keyword_filter.analysis.evaluation.twins import Twins
from keyword_filter.analysis.suggesting.refresh_advice import refresh_advice
from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.basics.progress import Progress
from keyword_filter.errors import FilterError
from keyword_filter.matching.keyword_list import all_words
from keyword_filter.matching.text.joined_messages import join_in_chunks
from keyword_filter.messages.records import Record
from keyword_filter.notices import AUDIT, GET_KEYWORDS, Notice, notice
from keyword_filter.rules.rule_set import RuleSet
from keyword_filter.scoring.model import MethodScores
from keyword_filter.settings import Settings
from keyword_filter.workspace.loading.samples import Samples
from keyword_filter.workspace.loading.snapshot import Snapshot


def evaluate_by_folds(snapshot: Snapshot, fold_count: int, progress: Progress) -> Evaluation:
    snapshot.require_samples()
    samples = snapshot.samples
    folds = split_into_folds(samples, fold_count)
    trials, caveats = plan_trials(snapshot, folds, progress)
    classic = _classic_settings(snapshot.settings)
    words = all_words(samples.messages, classic)
    all_words_scores = _score(samples, trials_of(words, folds), classic)
    return Evaluation(
        tested=samples,
        scores=_score(samples, trials, snapshot.settings),
        rules=snapshot.rules,
        deciding_rules=_deciding_rules(snapshot.rules, samples),
        all_words=measure_bayes(all_words_scores, samples.is_spam),
        unsure_range=snapshot.settings.unsure_range,
        folds=fold_count,
        notices=caveats,
    )


def plan_trials(
    snapshot: Snapshot, folds: Sequence[Mask], progress: Progress
) -> tuple[list[Trial], list[Notice]]:
    """The trials that measure the list on these folds, and what a reader should know of them."""
    recipe = present_recipe(snapshot)
    caveats = _caveats_about_filter(snapshot)
    if recipe.suggestions:
        caveats.append(
            notice(
                "To keep the test fair, suggested keywords were chosen again "
                "without the samples being tested."
            )
        )
    if in_no_fold := len(snapshot.samples) - sum(map(np.count_nonzero, folds)):
        caveats.append(
            notice(
                "Too few samples: {count:,} could not be tested, as the others lack spam or ham.",
                count=in_no_fold,
            )
        )
    return StandIns(snapshot, folds, progress).trials_for(recipe), caveats


def evaluate_on_test_set(
    snapshot: Snapshot, records: Sequence[Record], progress: Progress
) -> Evaluation:
    """The filter is used as it stands. But a message that is also a sample is held out."""
    snapshot.require_samples()
    if not records:
        raise FilterError("the test set is empty; give files that hold some messages")
    samples = snapshot.samples
    tested = Samples(records)
    both = Samples([*samples.records, *records])
    is_tested = np.arange(len(both)) >= len(samples)
    twins = Twins(tested, samples)

    caveats = _caveats_about_filter(snapshot)
    folds = []
    held_out_trials = []
    if twins.count:
        caveats.append(
            notice(
                "{count:,} of the test messages are also samples, so each of those was scored "
                "by a model counted without it.",
                count=twins.count,
            )
        )
        folds = split_into_folds(samples)
        held_out_trials = StandIns(snapshot, folds, progress).trials_for(present_recipe(snapshot))

    trials = twins.trials(snapshot.keyword_list.listed, held_out_trials)
    scores = _score(both, trials, snapshot.settings)
    classic = _classic_settings(snapshot.settings)
    words = all_words(both.messages, classic)
    all_words_trials = twins.trials(words, trials_of(words, folds))
    all_words_scores = _score(both, all_words_trials, classic)
    return Evaluation(
        tested=tested,
        scores=scores.of_messages(is_tested),
        rules=snapshot.rules,
        deciding_rules=_deciding_rules(snapshot.rules, tested),
        all_words=measure_bayes(all_words_scores.of_messages(is_tested), tested.is_spam),
        unsure_range=snapshot.settings.unsure_range,
        folds=None,
        notices=caveats,
    )


def _caveats_about_filter(snapshot: Snapshot) -> list[Notice]:
    if not snapshot.keyword_list.listed:
        return [
            notice(
                "There are no keywords, so both methods are at chance; {remedy}.",
                remedy=GET_KEYWORDS,
            )
        ]
    return [*refresh_advice(snapshot), *_caveats_about_samples(snapshot.samples)]


def _caveats_about_samples(samples: Samples) -> list[Notice]:
    count = len(samples.in_both_classes())
    if not count:
        return []
    return [
        notice(
            "Texts that are both spam and ham: {count:,}. {audit} names them.",
            count=count,
            audit=AUDIT,
        )
    ]


def _score(samples: Samples, trials: Sequence[Trial], settings: Settings) -> MethodScores:
    lists = [trial.keywords for trial in trials]
    return CountedSamples(samples, lists, settings).run(trials).methods


def _classic_settings(settings: Settings) -> Settings:
    """The classic filter: multinomial naive Bayes on every word."""
    # Its heuristic is not shown, so a fixed cut saves learning one.
    return replace(settings, match="word", all_words=True, bayes="multinomial", cut=0)


def _deciding_rules(rules: RuleSet, samples: Samples) -> Ints:
    chunks = join_in_chunks(samples.messages)
    return np.concatenate([rules.decide(joined, samples.fields) for joined in chunks])
