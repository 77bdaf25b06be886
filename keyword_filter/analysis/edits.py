"""What adding, removing or suggesting keywords comes to."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from keyword_filter.analysis.cross_validation import Samples
from keyword_filter.analysis.evaluation import Comparison
from keyword_filter.matching.keywords import Keyword, distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.scoring.explanation import MatrixRow, matrix_rows
from keyword_filter.scoring.model import Model
from keyword_filter.settings import Settings

Outcome = Literal["added", "already listed", "removed", "not listed", "suggested"]

_CONTEXT_BEFORE, _CONTEXT_AFTER = 16, 80


class KeywordChange(NamedTuple):
    keyword: str
    outcome: Outcome
    row: MatrixRow | None  # None until there are samples of both classes
    example: str = ""  # a hit in its context, from the class that the keyword points to


class Edit(NamedTuple):
    keywords: list[KeywordChange]
    held_out: Comparison | None
    written: bool


def describe(
    outcomes: dict[Keyword, Outcome],
    listed: Sequence[Keyword],
    samples: Samples,
    settings: Settings,
) -> list[KeywordChange]:
    """Each keyword's evidence, as a member of the list."""
    if not samples.has_both_classes():
        return [KeywordChange(each.written, outcome, None) for each, outcome in outcomes.items()]
    keywords = distinct([*listed, *outcomes])
    matcher = Matcher(keywords, settings)
    counts = matcher.count(samples.messages)
    model = Model(counts, samples.is_spam, settings)
    place_of = {keyword.pattern: place for place, keyword in enumerate(keywords)}
    places = [place_of[keyword.pattern] for keyword in outcomes]
    rows, changes = matrix_rows(keywords, model, places), []
    messages_with = counts.messages_by_keyword()
    for place, row, outcome in zip(places, rows, outcomes.values(), strict=True):
        containing = messages_with[place]
        typical = containing[samples.is_spam[containing] == (row.bayes_weight > 0)].tolist()
        example = min((samples.messages[index] for index in typical), key=len, default="")
        start = next((span.start for span in matcher.spans(example) if span.keyword == place), 0)
        changes.append(KeywordChange(row.keyword, outcome, row, _around(example, start)))
    return changes


def _around(message: str, hit: int) -> str:
    start = max(hit - _CONTEXT_BEFORE, 0)
    if start:
        start = message.find(" ", start, hit) + 1 or start
    return "…" * bool(start) + message[start : hit + _CONTEXT_AFTER]
