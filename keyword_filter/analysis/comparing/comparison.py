"""The result of `compare`. It is added up from parts: the batches of a file, or the folds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from keyword_filter.analysis.comparing.disagreements import (
    Disagreement,
    Disagreements,
    ScoredMessages,
)
from keyword_filter.analysis.comparing.mcnemar import Contest
from keyword_filter.analysis.comparing.scatter import LABELS_OR_NONE, Point, find_points
from keyword_filter.notices import Notice
from keyword_filter.scoring.reasons import REASONS, Reason
from keyword_filter.scoring.verdicts import SPAM
from keyword_filter.settings import Label

_LABEL_NUMBERS = {label: number for number, label in enumerate(LABELS_OR_NONE)}


class Case(NamedTuple):
    """A kind of disagreement."""

    reason: Reason
    bayes_says_spam: bool
    label: Label | None

    @classmethod
    def of(cls, row: Disagreement) -> "Case":
        return cls(row.reason, row.bayes_verdict == "spam", row.label)


@dataclass
class Comparison:
    """Where the two methods part, why, and which is right. Rules play no part in it."""

    points: Counter[Point] = field(default_factory=Counter, repr=False)
    cases: Counter[Case] = field(default_factory=Counter)
    disagreements: list[Disagreement] = field(default_factory=list, repr=False)
    folds: int | None = None  # It is None unless the messages are the samples, held out.
    notices: list[Notice] = field(default_factory=list)

    @property
    def message_count(self) -> int:
        return self.points.total()

    @property
    def label_counts(self) -> Counter[Label | None]:
        counts = Counter[Label | None]()
        for point, count in self.points.items():
            counts[point.label] += count
        return counts

    @property
    def reasons(self) -> dict[Reason, int]:
        """How many disagreements each reason has."""
        counts = dict.fromkeys(REASONS, 0)
        for case, count in self.cases.items():
            counts[case.reason] += count
        return counts

    @property
    def heuristic_right(self) -> int:
        return self.contest().heuristic_right

    @property
    def bayes_right(self) -> int:
        return self.contest().bayes_right

    @property
    def p_value(self) -> float:
        return self.contest().p_value

    @property
    def better(self) -> Literal["heuristic", "bayes"] | None:
        return self.contest().better

    @property
    def caveats(self) -> list[str]:
        return list(map(str, self.notices))

    def contest(self, reasons: Sequence[Reason] = REASONS) -> Contest:
        """Who was right, on the labelled disagreements that have these reasons."""
        bayes_is_right = Counter[bool]()
        for case, count in self.cases.items():
            if case.label and case.reason in reasons:
                bayes_is_right[case.bayes_says_spam == (case.label == "spam")] += count
        return Contest(heuristic_right=bayes_is_right[False], bayes_right=bayes_is_right[True])

    def add(self, other: "Comparison", example_count: int | None = None) -> None:
        """With `example_count`, only so many disagreements are kept, though all are counted."""
        self.points.update(other.points)
        self.cases.update(other.cases)
        self.disagreements += other.disagreements
        if example_count is not None:
            self.disagreements = self.examples(example_count)

    def examples(self, count: int) -> list[Disagreement]:
        """So many of the disagreements, in their order, with as many kinds as there is room for."""
        cases = map(Case.of, self.disagreements)
        return [self.disagreements[index] for index in _varied(cases, count)]


def compare_scores(scored: ScoredMessages, example_count: int | None = None) -> Comparison:
    """The comparison of some messages that one model has scored."""
    found = Disagreements(scored)
    bayes_says_spam = (found.methods.bayes_verdicts == SPAM).tolist()
    cases = list(map(Case, found.reasons(), bayes_says_spam, found.batch.labels))
    kept = range(len(found)) if example_count is None else _varied(cases, example_count)
    labels = scored.batch.labels
    label_numbers = np.fromiter(map(_LABEL_NUMBERS.get, labels), np.intp, len(labels))
    return Comparison(
        points=find_points(scored.model, scored.methods, label_numbers),
        cases=Counter(cases),
        disagreements=[found.row(index) for index in kept],
    )


def _varied(cases: Iterable[Case], count: int) -> list[int]:
    """The indexes of the first of each kind, then of the second of each, and so on."""
    seen = Counter[Case]()
    turns = []
    for case in cases:
        turns.append(seen[case])
        seen[case] += 1
    by_turn = sorted(range(len(turns)), key=turns.__getitem__)
    return sorted(by_turn[:count])
