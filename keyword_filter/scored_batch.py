"""Reads one batch of messages and scores it. Every file that is scored goes through here."""

from collections.abc import Iterator
from dataclasses import dataclass

from keyword_filter.arrays import Mask
from keyword_filter.messages.records import Batch, PendingBatch, Record
from keyword_filter.scoring.scorer import Score, Scorer, Scores


@dataclass(frozen=True)
class ScoredBatch:
    """Some records and their scores, side by side."""

    batch: Batch
    scores: Scores

    def __iter__(self) -> Iterator[tuple[Record, Score]]:
        return zip(self.batch, self.scores, strict=True)

    def where(self, is_chosen: Mask) -> "ScoredBatch":
        if is_chosen.all():
            return self
        return ScoredBatch(self.batch.where(is_chosen.tolist()), self.scores[is_chosen])


def read_and_score(pending: PendingBatch, scorer: Scorer) -> ScoredBatch:
    batch = pending()
    return ScoredBatch(batch, scorer.score(batch.messages))
