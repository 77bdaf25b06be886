"""Measures a filter, by cross-validation on its samples or on a test set."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from keyword_filter.analysis.evaluation.cross_validation import (
    CountedSamples,
    Trial,
    split_into_folds,
)
from keyword_filter.analysis.evaluation.metrics import measure_bayes
from keyword_filter.analysis.evaluation.recipe import present_recipe
from keyword_filter.analysis.evaluation.result import Evaluation
from keyword_filter.analysis.evaluation.stand_ins import StandIns
from keyword_filter.analysis.suggesting.refresh_advice import refresh_advice
from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.basics.progress import Progress
from keyword_filter.errors import FilterError
from keyword_filter.matching.keyword_list import all_words
from keyword_filter.matching.text.joined_messages import join_in_chunks
from keyword_filter.messages.records import Record
from keyword_filter.notices import GET_KEYWORDS, Notice, notice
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
    all_words_scores = _score_all_words(samples, folds, snapshot.settings)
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
    caveats = _caveats_about_list(snapshot)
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


def evaluate_on_test_set(snapshot: Snapshot, records: Sequence[Record]) -> Evaluation:
    """No suggestion has seen a test set, so the list is used as it stands."""
    snapshot.require_samples()
    listed = snapshot.keyword_list.listed
    if not records:
        raise FilterError("the test set is empty; give files that hold some messages")
    tested = Samples(records)
    # The test set is one fold, beside the samples.
    both = Samples([*snapshot.samples.records, *records])
    is_tested = np.arange(len(both)) >= len(snapshot.samples)

    caveats = _caveats_about_list(snapshot)
    sample_texts = set(map(str.casefold, snapshot.samples.messages))
    if also_samples := sum(message.casefold() in sample_texts for message in tested.messages):
        caveats.append(
            notice(
                "{count:,} of the test messages are also samples, which flatters these figures.",
                count=also_samples,
            )
        )

    scores = _score(both, [Trial(listed, ~is_tested, is_tested)], snapshot.settings)
    all_words_scores = _score_all_words(both, [is_tested], snapshot.settings)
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


def _caveats_about_list(snapshot: Snapshot) -> list[Notice]:
    if not snapshot.keyword_list.listed:
        return [
            notice(
                "There are no keywords, so both methods are at chance; {remedy}.",
                remedy=GET_KEYWORDS,
            )
        ]
    return refresh_advice(snapshot)


def _score(samples: Samples, trials: Sequence[Trial], settings: Settings) -> MethodScores:
    lists = [trial.keywords for trial in trials]
    return CountedSamples(samples, lists, settings).run(trials).methods


def _score_all_words(samples: Samples, folds: Sequence[Mask], settings: Settings) -> MethodScores:
    """The classic filter: multinomial naive Bayes on every word."""
    # Its heuristic is not shown, so a fixed cut saves learning one.
    classic = replace(settings, match="word", all_words=True, bayes="multinomial", cut=0)
    words = all_words(samples.messages, classic)
    trials = [Trial(words, ~fold, fold) for fold in folds]
    return CountedSamples(samples, [words], classic).run(trials).methods


def _deciding_rules(rules: RuleSet, samples: Samples) -> Ints:
    by_text = [rules.decide_by_text(joined) for joined in join_in_chunks(samples.messages)]
    return rules.decide(by_text, samples.fields)
