"""Both methods side by side, and the effect of an edit."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from keyword_filter.analysis.metrics import Metrics, measure
from keyword_filter.analysis.samples import Samples
from keyword_filter.analysis.validation import Validation
from keyword_filter.arrays import Mask, sigmoid
from keyword_filter.records import Record
from keyword_filter.scoring.model import SPAM, VERDICTS, Scale

_THRESHOLDS = (0.1, 0.5, 0.9, 0.99, 0.999)


class Mistake(NamedTuple):
    source: str
    line: int
    label: str | None
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    message: str


class Evaluation(NamedTuple):
    heuristic: Metrics
    bayes: Metrics
    all_words: Metrics
    only_heuristic_right: int
    only_bayes_right: int
    thresholds: dict[float, Metrics]
    mistakes: list[Mistake]
    spam: int
    ham: int
    folds: int | None  # None for a test set
    chosen_afresh: int
    untrained: int  # test messages whose training samples lacked a class
    also_samples: int  # test-set messages that the model was trained on

    @property
    def methods(self) -> dict[str, Metrics]:
        return {"heuristic": self.heuristic, "bayes": self.bayes, "all_words": self.all_words}


class Change(NamedTuple):
    source: str
    line: int
    label: str | None
    before: str
    after: str
    message: str


class Comparison(NamedTuple):
    """Held-out results before and after a change to the list."""

    heuristic: tuple[Metrics, Metrics]
    bayes: tuple[Metrics, Metrics]
    changes: list[Change]  # of the Bayes verdict

    @property
    def gain(self) -> int:
        """How many fewer errors Bayes makes."""
        return self.bayes[0].errors - self.bayes[1].errors


def evaluate(
    samples: Samples, listed: Validation, all_words: Validation, folds: int | None, afresh: int
) -> Evaluation:
    judgement, is_spam = listed.judgement, listed.is_spam
    heuristic_wrong = (judgement.heuristic_verdict == SPAM) != is_spam
    bayes_wrong = (judgement.bayes_verdict == SPAM) != is_spam
    probability = sigmoid(judgement.log_odds)
    mistakes = [
        Mistake(
            sample.source,
            sample.line,
            sample.label,
            VERDICTS[judgement.heuristic_verdict[index]],
            float(probability[index]),
            VERDICTS[judgement.bayes_verdict[index]],
            sample.message,
        )
        for index, sample in _tested(samples, listed, heuristic_wrong | bayes_wrong)
    ]
    mistakes.sort(key=lambda mistake: -abs((mistake.label == "spam") - mistake.probability))

    def at_threshold(threshold: float) -> Metrics:
        verdicts = Scale.for_log_odds(threshold).verdicts(judgement.log_odds, judgement.has_hit)
        return measure(is_spam, verdicts, judgement.log_odds)

    trained_on = {message.casefold() for message in compress(samples.messages, ~listed.tested)}
    tested = compress(samples.messages, listed.tested)
    return Evaluation(
        heuristic=listed.heuristic,
        bayes=listed.bayes,
        all_words=all_words.bayes,
        only_heuristic_right=int((bayes_wrong & ~heuristic_wrong).sum()),
        only_bayes_right=int((heuristic_wrong & ~bayes_wrong).sum()),
        thresholds={threshold: at_threshold(threshold) for threshold in _THRESHOLDS},
        mistakes=mistakes,
        spam=int(is_spam.sum()),
        ham=int((~is_spam).sum()),
        folds=folds,
        chosen_afresh=afresh,
        untrained=len(is_spam) - sum(trial.counts.shape[0] for trial in listed.trials),
        also_samples=sum(message.casefold() in trained_on for message in tested),
    )


def compare(samples: Samples, before: Validation, after: Validation) -> Comparison:
    old, new = before.judgement.bayes_verdict, after.judgement.bayes_verdict
    changes = [
        Change(
            sample.source,
            sample.line,
            sample.label,
            VERDICTS[old[index]],
            VERDICTS[new[index]],
            sample.message,
        )
        for index, sample in _tested(samples, before, old != new)
    ]
    return Comparison((before.heuristic, after.heuristic), (before.bayes, after.bayes), changes)


def _tested(samples: Samples, run: Validation, chosen: Mask) -> Sequence[tuple[int, Record]]:
    return list(compress(enumerate(compress(samples.all, run.tested)), chosen))
