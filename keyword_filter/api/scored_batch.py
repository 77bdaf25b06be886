"""Reads one batch of messages and scores it. Every file that is scored goes through here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from keyword_filter.basics.arrays import Mask
from keyword_filter.messages.records import Batch, PendingBatch, Record
from keyword_filter.scoring.scorer import Score, Scorer, Scores

Summary = TypeVar("Summary")


class ScoreRow(NamedTuple):
    """One message as a table shows it."""

    record: Record
    score: Score
    disagrees: bool
    kept: Sequence[str] = ()  # Each is a name and its value, such as "id: 7".
    changes: Sequence[str] = ()  # These are set by `--watch`, such as "Bayes ham → spam".


@dataclass(frozen=True)
class ScoredBatch:
    """Some records and their scores, side by side."""

    batch: Batch
    scores: Scores

    def __iter__(self) -> Iterator[tuple[Record, Score]]:
        return zip(self.batch, self.scores, strict=True)

    def table_rows(self, kept_names: Sequence[str]) -> list[ScoreRow]:
        rows = []
        for (record, score), disagrees in zip(
            self, self.scores.where("disagree").tolist(), strict=True
        ):
            kept = [f"{name}: {record.fields(name)}" for name in kept_names]
            rows.append(ScoreRow(record, score, disagrees, kept))
        return rows

    def keeping(self, is_chosen: Mask) -> "ScoredBatch":
        if is_chosen.all():
            return self
        return ScoredBatch(self.batch.keeping(is_chosen.tolist()), self.scores[is_chosen])


def score_and_summarize(
    scorer: Scorer, summarize: Callable[[ScoredBatch], Summary], pending: PendingBatch
) -> Summary:
    """This is the part that workers do. A summary is far lighter to send back than a batch."""
    batch = pending()
    return summarize(ScoredBatch(batch, scorer.score(batch.messages, batch.fields)))
