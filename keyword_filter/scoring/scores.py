"""Scored messages: a batch as arrays, and one message as plain values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, Mask, sigmoid
from keyword_filter.matching.counts import Counts
from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.model import VERDICTS, Judgement, Model
from keyword_filter.settings import Selection


class Score(NamedTuple):
    heuristic: float
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    log_odds: float
    keywords: dict[str, int]


@dataclass
class Scores:
    judgement: Judgement
    counts: Counts
    keywords: Sequence[Keyword]

    def __len__(self) -> int:
        return self.counts.shape[0]

    def __iter__(self) -> Iterator[Score]:
        heuristic, heuristic_verdict, log_odds, bayes_verdict, _ = self.judgement
        return map(
            Score,
            heuristic.tolist(),
            map(VERDICTS.__getitem__, heuristic_verdict.tolist()),
            self.probability.tolist(),
            map(VERDICTS.__getitem__, bayes_verdict.tolist()),
            log_odds.tolist(),
            self._hits(),
        )

    @property
    def probability(self) -> Floats:
        return sigmoid(self.judgement.log_odds)

    def where(self, selection: Selection) -> Mask:
        if selection == "disagree":
            return np.asarray(self.judgement.heuristic_verdict != self.judgement.bayes_verdict)
        return np.asarray(self.judgement.bayes_verdict == VERDICTS.index(selection))

    def of_messages(self, chosen: Mask) -> "Scores":
        judgement = Judgement._make(column[chosen] for column in self.judgement)
        return Scores(judgement, self.counts.of_messages(chosen), self.keywords)

    def _hits(self) -> Iterator[dict[str, int]]:
        written = [self.keywords[index].written for index in self.counts.keyword.tolist()]
        pairs = zip(written, self.counts.hits.tolist(), strict=True)
        sizes = np.bincount(self.counts.message, minlength=len(self)).tolist()
        return (dict(islice(pairs, size)) for size in sizes)


class Scorer(NamedTuple):
    """All that scoring needs, without the samples: light enough to send to another process."""

    matcher: Matcher
    model: Model

    def score(self, messages: Sequence[str]) -> Scores:
        counts = self.matcher.count(messages)
        return Scores(self.model.judge(counts), counts, self.matcher.keywords)
