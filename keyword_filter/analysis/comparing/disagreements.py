"""The messages on which the methods disagree, each with its reason."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyword_filter.analysis.comparing.wording import (
    describe_baseline,
    describe_lesser_repeats,
    describe_repeats,
    describe_weights,
)
from keyword_filter.errors import FilterError
from keyword_filter.matching.hits import HitCounts
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.messages.records import Batch
from keyword_filter.scoring.matrix_rows import matrix_rows
from keyword_filter.scoring.model import MethodScores, Model
from keyword_filter.scoring.reasons import NO_KEYWORD, REASONS, Reason, find_causes, usual_weights
from keyword_filter.scoring.scorer import Scores
from keyword_filter.scoring.verdicts import SPAM, VERDICT_NAMES
from keyword_filter.scoring.weights import sigmoid
from keyword_filter.settings import Label


class Disagreement(NamedTuple):
    """One message that just one of the methods calls spam."""

    source: str
    line: int
    label: Label | None
    heuristic: float
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    message: str
    reason: Reason
    keyword: str | None  # This is the one most to blame. A baseline has none.
    explanation: str  # This gives the reason as a sentence, with the numbers.


class ScoredMessages(NamedTuple):
    """Some messages, the hits in them, and what one model of these keywords made of those."""

    batch: Batch
    counts: HitCounts
    methods: MethodScores
    model: Model
    keywords: Sequence[Keyword]

    @classmethod
    def of(cls, batch: Batch, scores: Scores) -> "ScoredMessages":
        scorer = scores.scorer
        if not scorer.model:
            raise FilterError("rules alone give no methods to compare; add samples and keywords")
        return cls(batch, scores.counts, scores.methods, scorer.model, scorer.matcher.keywords)


class Disagreements:
    """Those among some messages that one model has scored. Its arrays have an entry for each."""

    def __init__(self, scored: ScoredMessages, limit: int | None = None) -> None:
        is_kept = scored.methods.disagree
        if limit is not None:
            is_kept &= is_kept.cumsum() <= limit
        self._model = scored.model
        self._keywords = scored.keywords
        self._usual_weights = usual_weights(scored.model)
        self.batch = scored.batch.keeping(is_kept.tolist())
        self.methods = scored.methods.of_messages(is_kept)
        counts = scored.counts.of_messages(np.flatnonzero(is_kept))
        self.causes = find_causes(scored.model, counts, self.methods)
        self.probabilities = sigmoid(self.methods.log_odds)

    def __len__(self) -> int:
        return len(self.batch.messages)

    def reasons(self) -> list[Reason]:
        return [REASONS[number] for number in self.causes.reasons.tolist()]

    def blamed_keywords(self) -> list[str | None]:
        return list(map(self._written, self.causes.keyword_numbers.tolist()))

    def row(self, index: int) -> Disagreement:
        return Disagreement(
            source=self.batch.sources[index],
            line=self.batch.lines[index],
            label=self.batch.labels[index],
            heuristic=self.methods.heuristic[index].item(),
            heuristic_verdict=VERDICT_NAMES[self.methods.heuristic_verdicts[index]],
            probability=self.probabilities[index].item(),
            bayes_verdict=VERDICT_NAMES[self.methods.bayes_verdicts[index]],
            message=self.batch.messages[index],
            reason=REASONS[self.causes.reasons[index]],
            keyword=self._written(self.causes.keyword_numbers[index]),
            explanation=self._explanation(index),
        )

    def _written(self, keyword_number: int) -> str | None:
        return None if keyword_number == NO_KEYWORD else self._keywords[keyword_number].written

    def _explanation(self, index: int) -> str:
        heuristic_once = self.causes.heuristic_once[index]
        added_by_repeats = round(self.methods.heuristic[index] - heuristic_once, 3)
        heuristic_says_spam = self.methods.heuristic_verdicts[index] == SPAM
        repeats_widen_gap = added_by_repeats > 0 if heuristic_says_spam else added_by_repeats < 0
        if repeats_widen_gap and REASONS[self.causes.reasons[index]] != "repeats":
            return f"{self._reason_in_words(index)} {describe_lesser_repeats(heuristic_once)}"
        return self._reason_in_words(index)

    def _reason_in_words(self, index: int) -> str:
        causes = self.causes
        model = self._model
        reason = REASONS[causes.reasons[index]]
        if reason == "baseline":
            return describe_baseline(
                model,
                heuristic=self.methods.heuristic[index],
                log_odds=self.methods.log_odds[index],
                bayes_start=causes.bayes_start[index],
                bayes_says_spam=self.methods.bayes_verdicts[index] == SPAM,
            )
        (row,) = matrix_rows(self._keywords, model, [causes.keyword_numbers[index]])
        if reason == "repeats":
            return describe_repeats(model, row, causes.hits[index], causes.heuristic_once[index])
        return describe_weights(model, row, self._usual_weights)
