"""The totals of a scoring run, which its summary shows."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from keyword_filter.basics.arrays import Ints
from keyword_filter.rules.rule_set import NO_RULE
from keyword_filter.scoring.scorer import Scores
from keyword_filter.scoring.verdicts import UNSURE, VERDICT_NAMES


@dataclass
class Tally:
    """How many messages got which verdicts. Each counter is by the verdict's name."""

    heuristic: Counter[str] = field(default_factory=Counter)
    bayes: Counter[str] = field(default_factory=Counter)
    final: Counter[str] = field(default_factory=Counter)
    decided_by_rule: Counter[str] = field(default_factory=Counter)
    disagreements: int = 0
    unsure_without_hit: int = 0

    @classmethod
    def of(cls, scores: Scores) -> "Tally":
        by_heuristic = scores.methods.heuristic_verdicts
        by_bayes = scores.methods.bayes_verdicts
        is_unsure = (by_heuristic == UNSURE) | (by_bayes == UNSURE)
        return cls(
            heuristic=_count(by_heuristic),
            bayes=_count(by_bayes),
            final=_count(scores.final_verdicts),
            decided_by_rule=_count(scores.final_verdicts[scores.deciding_rules != NO_RULE]),
            disagreements=int(np.count_nonzero(scores.methods.disagree)),
            unsure_without_hit=int(np.count_nonzero(is_unsure & ~scores.methods.has_hit)),
        )

    @property
    def message_count(self) -> int:
        return self.final.total()

    def add(self, other: "Tally") -> None:
        self.heuristic += other.heuristic
        self.bayes += other.bayes
        self.final += other.final
        self.decided_by_rule += other.decided_by_rule
        self.disagreements += other.disagreements
        self.unsure_without_hit += other.unsure_without_hit


def _count(verdicts: Ints) -> Counter[str]:
    counts = np.bincount(verdicts, minlength=len(VERDICT_NAMES))
    return Counter(dict(zip(VERDICT_NAMES.tolist(), counts.tolist(), strict=True)))
