"""Reads one batch of messages and scores it. Every file that is scored goes through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from keyword_filter.basics.arrays import Mask
from keyword_filter.messages.records import Batch, PendingBatch, Record
from keyword_filter.scoring.scorer import Score, Scorer, Scores


class ScoreRow(NamedTuple):
    """One message as a table shows it."""

    record: Record
    score: Score
    kept: Sequence[str] = ()  # Each is a name and its value, such as "id: 7".
    earlier_verdict: str | None = None  # `--watch` sets this where the verdict has changed.


@dataclass(frozen=True)
class ScoredBatch:
    """Some records and their scores, side by side."""

    batch: Batch
    scores: Scores

    def __iter__(self) -> Iterator[tuple[Record, Score]]:
        return zip(self.batch, self.scores, strict=True)

    def table_rows(self, kept_names: Sequence[str]) -> list[ScoreRow]:
        rows = []
        for record, score in self:
            kept = [f"{name}: {record.fields(name)}" for name in kept_names]
            rows.append(ScoreRow(record, score, kept))
        return rows

    def where(self, is_chosen: Mask) -> "ScoredBatch":
        if is_chosen.all():
            return self
        return ScoredBatch(self.batch.where(is_chosen.tolist()), self.scores[is_chosen])


def read_and_score(pending: PendingBatch, scorer: Scorer) -> ScoredBatch:
    batch = pending()
    return ScoredBatch(batch, scorer.score(batch.messages, batch.fields))
