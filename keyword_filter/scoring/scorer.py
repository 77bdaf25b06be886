"""Joins the matcher, the model and the rules, to give each message its final verdict."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from keyword_filter.basics.arrays import Floats, Ints, Mask
from keyword_filter.basics.message_fields import Fields
from keyword_filter.errors import require_choice
from keyword_filter.matching.hits import HitCounts
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.text.joined_messages import join_in_chunks
from keyword_filter.rules.rule_set import NO_RULE, RuleSet
from keyword_filter.scoring.model import MethodScores, Model
from keyword_filter.scoring.verdicts import HAM, NO_VERDICT, SPAM, UNSURE, VERDICT_NAMES
from keyword_filter.scoring.weights import sigmoid

# The kinds of message that can be picked out of a result.
Selection = Literal["spam", "ham", "unsure", "disagree"]


class Scorer(NamedTuple):
    """All that scoring needs. It holds no samples, so it is light to send to another process."""

    matcher: Matcher
    model: Model | None  # Without one, the rules judge alone.
    rules: RuleSet

    def score(self, messages: Sequence[str], fields: Sequence[Fields] = ()) -> "Scores":
        """`fields` are those of each message, if they have any. Only rules look at them."""
        counts_by_chunk = []
        rules_by_chunk = []
        for joined in join_in_chunks(messages):
            counts_by_chunk.append(self.matcher.count_joined(joined))
            rules_by_chunk.append(self.rules.decide(joined, fields))
        counts = HitCounts.concatenate(counts_by_chunk)
        if self.model:
            methods = self.model.score(counts)
        else:
            methods = MethodScores.filled(len(messages), np.nan, NO_VERDICT)
        return Scores(self, counts, methods, np.concatenate(rules_by_chunk))


def apply_rules(bayes_verdicts: Ints, deciding_rules: Ints, rules: RuleSet) -> Ints:
    """The final verdicts: that of the deciding rule where there is one, and otherwise Bayes's."""
    if not rules:
        return bayes_verdicts
    by_rule = np.where(rules.is_block_rule[deciding_rules], SPAM, HAM)
    without_rule = np.where(bayes_verdicts == NO_VERDICT, UNSURE, bayes_verdicts)
    return np.where(deciding_rules == NO_RULE, without_rule, by_rule)


class BothMethods(NamedTuple):
    """What the two methods make of one message."""

    heuristic: float
    heuristic_verdict: str
    probability: float
    bayes_verdict: str
    log_odds: float


class Score(NamedTuple):
    """The result for one message. With rules and no model, the first five fields are None."""

    heuristic: float | None
    heuristic_verdict: str | None
    probability: float | None
    bayes_verdict: str | None
    log_odds: float | None
    keywords: dict[str, int]  # The hits of each keyword that was found, as it is written.
    verdict: str
    rule: str

    @property
    def methods(self) -> BothMethods | None:
        """The first five fields, if there is a model to give them."""
        return None if self.heuristic is None else BothMethods._make(self[:5])


class Scores(Sequence[Score]):
    """The results for many messages: a sequence of `Score`, with each field also as an array."""

    def __init__(
        self, scorer: Scorer, counts: HitCounts, methods: MethodScores, deciding_rules: Ints
    ) -> None:
        self.scorer = scorer
        self.counts = counts
        self.methods = methods
        self.deciding_rules = deciding_rules
        self.final_verdicts = apply_rules(methods.bayes_verdicts, deciding_rules, scorer.rules)

    @property
    def heuristic(self) -> Floats:
        return self.methods.heuristic

    @property
    def heuristic_verdict(self) -> NDArray[np.object_]:
        return VERDICT_NAMES.take(self.methods.heuristic_verdicts)

    @property
    def probability(self) -> Floats:
        return sigmoid(self.methods.log_odds)

    @property
    def bayes_verdict(self) -> NDArray[np.object_]:
        return VERDICT_NAMES.take(self.methods.bayes_verdicts)

    @property
    def log_odds(self) -> Floats:
        return self.methods.log_odds

    @property
    def keywords(self) -> NDArray[np.object_]:
        listed = self.scorer.matcher.keywords
        names = [listed[number].written for number in self.counts.keyword_numbers.tolist()]
        entries = zip(names, self.counts.hits.tolist(), strict=True)
        # The entries come message by message, so each message takes the next few.
        entries_per_message = np.bincount(self.counts.message_numbers, minlength=len(self)).tolist()
        return np.fromiter([dict(islice(entries, size)) for size in entries_per_message], object)

    @property
    def verdict(self) -> NDArray[np.object_]:
        return VERDICT_NAMES.take(self.final_verdicts)

    @property
    def rule(self) -> NDArray[np.object_]:
        return self.scorer.rules.citations.take(self.deciding_rules)

    def where(self, *selections: Selection) -> Mask:
        """Which messages are of any of these kinds. With no kind named, all are."""
        is_chosen = np.full(len(self), not selections)
        for selection in selections:
            require_choice("selection", selection, Selection)
            if selection == "disagree":
                is_chosen |= self.methods.disagree
            else:
                is_chosen |= self.final_verdicts == VERDICT_NAMES.tolist().index(selection)
        return is_chosen

    def __len__(self) -> int:
        return len(self.deciding_rules)

    def __iter__(self) -> Iterator[Score]:
        columns = {field: getattr(self, field).tolist() for field in Score._fields}
        if not self.scorer.model:
            columns |= dict.fromkeys(BothMethods._fields, [None] * len(self))
        return map(Score, *columns.values())

    @overload
    def __getitem__(self, index: int) -> Score: ...

    @overload
    def __getitem__(self, index: slice | Ints | Mask) -> "Scores": ...

    def __getitem__(self, index: Any) -> "Score | Scores":
        if isinstance(index, int | np.integer):
            number = range(len(self))[index]  # This handles a negative index, and a bad one.
            (score,) = self._of_messages(np.array([number]))
            return score
        return self._of_messages(np.arange(len(self))[index])

    def _of_messages(self, chosen: Ints) -> "Scores":
        return Scores(
            self.scorer,
            self.counts.of_messages(chosen),
            self.methods.of_messages(chosen),
            self.deciding_rules[chosen],
        )
