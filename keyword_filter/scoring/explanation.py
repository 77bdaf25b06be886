"""One message's scores, taken apart into the share of each keyword."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Floats
from keyword_filter.basics.message_fields import Fields, no_fields
from keyword_filter.matching.hits import Span
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.rules.rule_set import NO_RULE
from keyword_filter.scoring.matrix_rows import MatrixRow, matrix_rows
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import Score, Scorer
from keyword_filter.scoring.weights import sigmoid

_ABSENCES_NAMED = 3


class Share(NamedTuple):
    """What the hits of one keyword add to each of the two scores."""

    row: MatrixRow
    hits: int
    heuristic: float
    log_odds: float


class Absence(NamedTuple):
    """What it adds to the log odds that the message lacks one keyword."""

    row: MatrixRow
    log_odds: float


class BayesRule(NamedTuple):
    """P(spam), and the natural logs of P(message | spam) and P(message | ham)."""

    prior: float
    given_spam: float
    given_ham: float


class Explanation(NamedTuple):
    """The shares add up to the heuristic score. With `prior` and `absent`, they give the log odds.

    Where there are rules and no model, only `message`, `score` and `rule_hit` say anything.
    """

    message: str
    score: Score
    spans: list[Span]
    shares: list[Share]  # The strongest comes first.
    prior: float = 0.0
    absent: float = 0.0
    absent_keywords: int = 0
    absence_credit: float = 1.0  # The share of the absent keywords' weight that is in `absent`.
    bayes_rule: BayesRule | None = None
    rule_hit: str = ""  # This is the text that the deciding rule hit, as it was written.
    heaviest_absent: Sequence[Absence] = ()  # These few are part of `absent`.


def explain_message(message: str, scorer: Scorer, fields: Fields = no_fields) -> Explanation:
    scores = scorer.score([message], [fields])
    (rule,) = scores.deciding_rules.tolist()
    rule_hit = "" if rule == NO_RULE else scorer.rules.text_hit_by(rule, message, fields)
    model = scorer.model
    if not model:
        return Explanation(message, scores[0], spans=[], shares=[], rule_hit=rule_hit)

    present = scores.counts.keyword_numbers
    hits = scores.counts.hits
    times_weighed = model.times_weighed(scores.counts)
    rows = matrix_rows(scorer.matcher.keywords, model, present.tolist())
    shares = [
        Share(row, count, heuristic=row.heuristic_weight * count, log_odds=row.bayes_weight * times)
        for row, count, times in zip(rows, hits.tolist(), times_weighed.tolist(), strict=True)
    ]

    # The variant that counts repeats takes no notice of what is absent.
    is_absent = model.matrix.is_seen & (not model.counts_repeats)
    is_absent[present] = False
    evidence = model.evidence(scores.counts)
    credit = model.absence_credit(evidence).item()

    present_by_class = model.likelihoods.present[:, present] @ times_weighed
    absent_by_class = model.likelihoods.absent[:, is_absent].sum(axis=1)
    given_ham, given_spam = (present_by_class + credit * absent_by_class).tolist()
    prior_probability = sigmoid(np.array(model.prior_log_odds)).item()

    return Explanation(
        message,
        scores[0],
        spans=scorer.matcher.spans(message),
        shares=sorted(shares, key=lambda share: -abs(share.log_odds)),
        prior=model.prior_log_odds,
        absent=credit * evidence.absent.item(),
        absent_keywords=int(is_absent.sum()),
        absence_credit=credit,
        bayes_rule=BayesRule(prior_probability, given_spam, given_ham),
        rule_hit=rule_hit,
        heaviest_absent=_heaviest(
            scorer.matcher.keywords, model, credit * model.absent_weights * is_absent
        ),
    )


def _heaviest(keywords: Sequence[Keyword], model: Model, absent_weights: Floats) -> list[Absence]:
    by_size = np.argsort(-np.abs(absent_weights), kind="stable")[:_ABSENCES_NAMED]
    numbers = [number for number in by_size.tolist() if absent_weights[number]]
    rows = matrix_rows(keywords, model, numbers)
    return list(map(Absence, rows, absent_weights[numbers].tolist()))
