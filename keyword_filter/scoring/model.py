"""The scorer: one set of hits, scored by both methods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from keyword_filter.arrays import Floats, Ints, Mask, sigmoid
from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.matcher import Matcher, MessageHits
from keyword_filter.scoring.weights import (
    CountMatrix,
    bayes_weights,
    best_cut,
    heuristic_weights,
    logit,
)
from keyword_filter.settings import Selection, Settings

VERDICTS = ("ham", "unsure", "spam")
HAM, UNSURE, SPAM = range(3)
# Scores this close are equal but for rounding error.
TIE = 1e-9


class Judgement(NamedTuple):
    """Both methods' scores and verdicts, one for each message. A verdict indexes VERDICTS."""

    heuristic: Floats
    heuristic_verdict: Ints
    log_odds: Floats
    bayes_verdict: Ints
    has_hit: Mask


class Scale(NamedTuple):
    """Rising bounds on a score, and the verdict below, between and above them."""

    bounds: Floats
    zones: Ints

    @classmethod
    def for_log_odds(cls, threshold: float, unsure: tuple[float, float] | None = None) -> "Scale":
        low, high = unsure or (threshold, threshold)
        if low <= threshold <= high:
            bands, zones = [low, high], [HAM, UNSURE, SPAM]
        else:
            bands = sorted([low, high, threshold, threshold])
            zones = [HAM, UNSURE, SPAM if threshold < low else HAM, UNSURE, SPAM]
        return cls(
            np.add(list(map(logit, bands)), [-TIE, TIE] * (len(bands) // 2)), np.array(zones)
        )

    def verdicts(self, scores: Floats, has_hit: Mask) -> Ints:
        # With no hit nothing speaks against a message, so it is unsure at worst.
        zones: Ints = self.zones.take(self.bounds.searchsorted(scores))
        np.minimum(zones, has_hit + UNSURE, out=zones)
        return zones


class Model:
    def __init__(self, counts: MessageHits, is_spam: Mask, settings: Settings) -> None:
        self.settings = settings
        self.matrix = CountMatrix.of(counts, is_spam)
        self.heuristic = heuristic_weights(self.matrix)
        self.bayes = bayes_weights(self.matrix, settings)
        # A message starts with every keyword absent, and each hit trades absent for present.
        self.bias = self.bayes.prior + float(self.bayes.absent.sum())
        self.bayes_step = self.bayes.present - self.bayes.absent
        self._seen = self.matrix.seen.astype(float)

        if settings.cut is None:
            scores, _, has_hit = self._sums(counts)
            self.cut = best_cut(scores[has_hit], is_spam[has_hit])
        else:
            self.cut = settings.cut
        self._heuristic_scale = Scale(np.array([self.cut + TIE]), np.array([HAM, SPAM]))
        self.bayes_scale = Scale.for_log_odds(settings.threshold, settings.unsure)

    def judge(self, counts: MessageHits) -> Judgement:
        heuristic, log_odds, has_hit = self._sums(counts)
        return Judgement(
            heuristic,
            self._heuristic_scale.verdicts(heuristic, has_hit),
            log_odds,
            self.bayes_scale.verdicts(log_odds, has_hit),
            has_hit,
        )

    def _sums(self, counts: MessageHits) -> tuple[Floats, Floats, Mask]:
        message, keyword, hits, (size, _) = counts
        steps = self.bayes_step.take(keyword)
        if self.bayes.counts_repeats:
            steps *= hits
        heuristic = np.bincount(message, self.heuristic.take(keyword) * hits, size)
        return (
            heuristic.astype(float, copy=False),
            np.add(np.bincount(message, steps, size), self.bias),
            np.bincount(message, self._seen.take(keyword), size) > 0,
        )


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
    counts: MessageHits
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
