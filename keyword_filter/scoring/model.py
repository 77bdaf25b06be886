"""From hits to scores and verdicts: by both methods, and then by the rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product, starmap
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from keyword_filter.arrays import Floats, Ints, Mask, sigmoid
from keyword_filter.errors import require_choice
from keyword_filter.matching.hits import HitCounts
from keyword_filter.matching.joined import join_in_chunks
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.rules import NO_RULE, RuleSet
from keyword_filter.scoring import weights
from keyword_filter.scoring.weights import CountMatrix
from keyword_filter.settings import Only, Settings

# A verdict is an index into this. A method gives none where there are only rules.
VERDICTS = np.array(["ham", "unsure", "spam", None], object)
HAM, UNSURE, SPAM, NO_VERDICT = range(4)
# Scores this close are equal but for rounding error.
TIE = 1e-9
_WORST_VERDICT = np.array([UNSURE, SPAM])  # without a hit, and with one
_IN_FULL = np.ones(1)


class Evidence(NamedTuple):
    """For each message, the log odds of the keywords that are present and of those absent."""

    present: Floats
    absent: Floats
    lengths: Ints
    has_hit: Mask


class Judgement(NamedTuple):
    """Both methods' scores and verdicts, one for each message."""

    heuristic: Floats
    heuristic_verdict: Ints
    log_odds: Floats
    bayes_verdict: Ints
    has_hit: Mask

    @classmethod
    def blank(cls, size: int, score: float, verdict: int) -> "Judgement":
        return cls._make(np.full(size, each) for each in (score, verdict, score, verdict, False))


class Model:
    """The weights of both methods, counted from the hits in the samples."""

    def __init__(self, found: HitCounts, is_spam: Mask, settings: Settings) -> None:
        self.settings, self.matrix = settings, CountMatrix.of(found, is_spam)
        self.heuristic = weights.heuristic_weights(self.matrix)
        self.likelihoods = weights.log_likelihoods(self.matrix, settings)
        self.present, self.absent = map(weights.towards_spam, self.likelihoods)
        self.prior = weights.prior_log_odds(self.matrix, settings)
        self._all_absent, self._seen = self.absent.sum(), self.matrix.seen.astype(float)
        self._median_length = max(np.sort(found.message_lengths)[len(is_spam) // 2], 1)
        if settings.cut is None:
            hit = _sum(found, self._seen) > 0
            self.cut = weights.best_cut(_sum(found, self.heuristic, True)[hit], is_spam[hit])
        else:
            self.cut = settings.cut

    @property
    def counts_repeats(self) -> bool:
        return self.settings.bayes_variant == "multinomial"

    def evidence(self, found: HitCounts) -> Evidence:
        present = _sum(found, self.present, self.counts_repeats)
        absent = self._all_absent - _sum(found, self.absent)
        return Evidence(present, absent, found.message_lengths, _sum(found, self._seen) > 0)

    def absence_credit(self, evidence: Evidence) -> Floats:
        if self.settings.bayes_variant != "cautious" or not np.count_nonzero(evidence.absent > 0):
            return _IN_FULL
        relative_length = evidence.lengths / self._median_length
        return weights.absence_credit(evidence.present, evidence.absent, relative_length)

    def log_odds(self, evidence: Evidence) -> Floats:
        """Bayes' rule. Scoring, explaining and auditing all come through here."""
        return self.prior + evidence.present + self.absence_credit(evidence) * evidence.absent

    def judge(self, found: HitCounts) -> Judgement:
        evidence, heuristic = self.evidence(found), _sum(found, self.heuristic, True)
        log_odds, has_hit = self.log_odds(evidence), evidence.has_hit
        by_heuristic = _verdicts(heuristic, self.cut + TIE, self.cut + TIE, has_hit)
        by_bayes = bayes_verdicts(log_odds, has_hit, self.settings.unsure_range)
        if np.count_nonzero(is_empty := found.message_lengths == 0):
            by_heuristic[is_empty] = by_bayes[is_empty] = UNSURE
        return Judgement(heuristic, by_heuristic, log_odds, by_bayes, has_hit)


def bayes_verdicts(log_odds: Floats, has_hit: Mask, edges: tuple[float, float]) -> Ints:
    low, high = map(weights.logit, edges)
    return _verdicts(log_odds, low - TIE, high + TIE, has_hit)


def overruled(verdicts: Ints, deciding: Ints, rules: RuleSet) -> Ints:
    """The verdicts that stand: the deciding rule's, where a message has one."""
    if not rules.rules:
        return verdicts
    by_rule = np.where(rules.blocks, SPAM, HAM)[deciding]
    otherwise = np.where(verdicts == NO_VERDICT, UNSURE, verdicts)
    return np.where(deciding == NO_RULE, otherwise, by_rule)


def _verdicts(scores: Floats, low: float, high: float, has_hit: Mask) -> Ints:
    # With no hit nothing speaks against a message, so it is unsure at worst.
    verdicts: Ints = np.array([low, high]).searchsorted(scores)
    np.minimum(verdicts, _WORST_VERDICT.take(has_hit), out=verdicts)
    return verdicts


def _sum(found: HitCounts, keyword_weights: Floats, every_hit: bool = False) -> Floats:
    terms = keyword_weights.take(found.keywords)
    if every_hit:
        terms *= found.hits
    return np.bincount(found.messages, terms, len(found.message_lengths)).astype(float, copy=False)


class Scorer(NamedTuple):
    """All that scoring needs, without the samples: light enough to send to another process."""

    matcher: Matcher
    model: Model | None
    rules: RuleSet

    def score(self, messages: Sequence[str]) -> "Scores":
        parts, deciding = [], []
        for batch in join_in_chunks(messages):
            parts.append(self.matcher.count_joined(batch))
            deciding.append(self.rules.decide(batch))
        found = HitCounts.concatenate(parts)
        if self.model:
            judged = self.model.judge(found)
        else:
            judged = Judgement.blank(len(messages), np.nan, NO_VERDICT)
        return Scores(self, found, judged, np.concatenate(deciding))


class Score(NamedTuple):
    """Where there are rules and no model, the first five fields are None."""

    heuristic: float
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    log_odds: float
    keywords: dict[str, int]
    verdict: str
    rule: str


class Verdicts(NamedTuple):
    """All that a summary tells apart about a message."""

    heuristic: str | None
    bayes: str | None
    standing: str
    by_rule: bool
    has_hit: bool


_ALL_VERDICTS = list(starmap(Verdicts, product(*[VERDICTS] * 3, *[(False, True)] * 2)))


class Scores(Sequence[Score]):
    """A sequence of `Score`, which also has each of its fields as an array."""

    def __init__(self, scorer: Scorer, found: HitCounts, judged: Judgement, deciding: Ints):
        self.scorer, self.found, self.judgement, self.deciding = scorer, found, judged, deciding
        self.standing = overruled(judged.bayes_verdict, deciding, scorer.rules)
        self.heuristic, self.log_odds = judged.heuristic, judged.log_odds
        self.probability = sigmoid(judged.log_odds)

    @property
    def heuristic_verdict(self) -> NDArray[np.object_]:
        return VERDICTS.take(self.judgement.heuristic_verdict)

    @property
    def bayes_verdict(self) -> NDArray[np.object_]:
        return VERDICTS.take(self.judgement.bayes_verdict)

    @property
    def verdict(self) -> NDArray[np.object_]:
        return VERDICTS.take(self.standing)

    @property
    def rule(self) -> NDArray[np.object_]:
        return self.scorer.rules.citations.take(self.deciding)

    @property
    def keywords(self) -> NDArray[np.object_]:
        listed, found = self.scorer.matcher.keywords, self.found
        written = [listed[index].written for index in found.keywords.tolist()]
        pairs = zip(written, found.hits.tolist(), strict=True)
        sizes = np.bincount(found.messages, minlength=len(self)).tolist()
        return np.fromiter([dict(islice(pairs, size)) for size in sizes], object)

    def where(self, *kinds: Only) -> Mask:
        """The messages of any of these kinds; with none, all."""
        chosen = np.full(len(self), not kinds)
        for kind in kinds:
            require_choice("--only", kind, Only)
            if kind == "disagree":
                chosen |= self.judgement.heuristic_verdict != self.judgement.bayes_verdict
            else:
                chosen |= self.standing == VERDICTS.tolist().index(kind)
        return chosen

    def tally(self) -> Counter[Verdicts]:
        judged = self.judgement
        kinds = (judged.heuristic_verdict * 4 + judged.bayes_verdict) * 4 + self.standing
        counts = np.bincount((kinds * 2 + (self.deciding != NO_RULE)) * 2 + judged.has_hit)
        return Counter({_ALL_VERDICTS[kind]: int(counts[kind]) for kind in counts.nonzero()[0]})

    def __len__(self) -> int:
        return len(self.deciding)

    def __iter__(self) -> Iterator[Score]:
        columns = [getattr(self, field).tolist() for field in Score._fields]
        if not self.scorer.model:
            columns[:5] = [[None] * len(self)] * 5
        return map(Score, *columns)

    @overload
    def __getitem__(self, index: int) -> Score: ...
    @overload
    def __getitem__(self, index: slice | Ints | Mask) -> "Scores": ...
    def __getitem__(self, index: Any) -> "Score | Scores":
        if isinstance(index, int | np.integer):
            return next(iter(self._take(np.array([range(len(self))[index]]))))
        return self._take(np.arange(len(self))[index])

    def _take(self, chosen: Ints) -> "Scores":
        judgement = Judgement._make(column[chosen] for column in self.judgement)
        return Scores(self.scorer, self.found.of_messages(chosen), judgement, self.deciding[chosen])
