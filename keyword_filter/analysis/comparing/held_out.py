"""Compares the methods on the samples, each of which is scored by a model that has not seen it."""

from keyword_filter.analysis.comparing.comparison import Comparison, compare_scores
from keyword_filter.analysis.comparing.disagreements import ScoredMessages
from keyword_filter.analysis.evaluation.cross_validation import CountedSamples, split_into_folds
from keyword_filter.analysis.evaluation.evaluate import plan_trials
from keyword_filter.basics.progress import Progress
from keyword_filter.messages.records import Batch
from keyword_filter.settings import DEFAULT_FOLD_COUNT
from keyword_filter.workspace.loading.snapshot import Snapshot


def compare_held_out(snapshot: Snapshot, progress: Progress) -> Comparison:
    snapshot.require_model()
    samples = snapshot.samples
    trials, notices = plan_trials(snapshot, split_into_folds(samples), progress)
    counted = CountedSamples(samples, [trial.keywords for trial in trials], snapshot.settings)
    held_out = counted.run(trials)

    comparison = Comparison(folds=DEFAULT_FOLD_COUNT, notices=notices)
    everything = Batch.of(samples.records)
    for trial in held_out.trials:
        batch = everything.keeping(trial.is_scored.tolist())
        methods = held_out.methods.of_messages(trial.is_scored)
        scored = ScoredMessages(batch, trial.counts, methods, trial.model, counted.keywords)
        comparison.add(compare_scores(scored))
    comparison.disagreements.sort(key=lambda row: (row.label != "spam", row.source, row.line))
    return comparison
