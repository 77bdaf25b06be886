"""What the samples say about each keyword of an edit: its counts, its weights and an example."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from keyword_filter.analysis.evaluation.cross_validation import CountedSamples
from keyword_filter.basics.arrays import Ints
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.matching.matcher import Matcher
from keyword_filter.messages.records import Record
from keyword_filter.notices import Notice
from keyword_filter.scoring.matrix_rows import MatrixRow, matrix_rows
from keyword_filter.settings import Label, Settings

Outcome = Literal[
    "added", "already listed", "removed", "not listed", "in another list", "suggested"
]

_CHARACTERS_BEFORE_HIT = 16
_CHARACTERS_FROM_HIT = 80


class KeywordReport(NamedTuple):
    """One keyword or rule of an edit."""

    keyword: str
    outcome: Outcome
    row: MatrixRow | None = None  # A rule has none. Nor has a keyword, until there are samples.
    example: str = ""  # This is a hit in its context, from the class that the keyword points to.
    samples: Sequence[Record] = ()  # These are the samples that a rule hits.
    elsewhere: Sequence[str] = ()  # These are its places in other lists of rules.
    hints: Sequence[Notice] = ()  # These are for an entry that may not do what its author means.

    def samples_of(self, label: Label) -> list[Record]:
        return [sample for sample in self.samples if sample.label == label]


def report_on_keywords(
    outcomes: Mapping[Keyword, Outcome],
    whole_list: Sequence[Keyword],
    counted: CountedSamples,
    settings: Settings,
) -> list[KeywordReport]:
    """Report on some keywords, with the weights that they have as members of the whole list."""
    counts = counted.counts_of(whole_list)
    model = counted.model_of(whole_list)
    numbers = counted.numbers_of(list(outcomes))
    rows = matrix_rows(counted.keywords, model, numbers)
    messages_by_keyword = counts.messages_by_keyword()
    matcher = Matcher(list(outcomes), settings)

    reports = []
    for index, outcome in enumerate(outcomes.values()):
        row = rows[index]
        containing = messages_by_keyword[numbers[index]]
        message = _shortest(counted, containing, of_spam=row.bayes_weight > 0)
        hit_starts = [span.start for span in matcher.spans(message) if span.keyword == index]
        example = _around(message, min(hit_starts, default=0))
        reports.append(KeywordReport(row.keyword, outcome, row, example))
    return reports


def _shortest(counted: CountedSamples, numbers: Ints, of_spam: bool) -> str:
    """The shortest of these samples that is of one class, or nothing if none is."""
    of_class = numbers[counted.samples.is_spam[numbers] == of_spam]
    if not len(of_class):
        return ""
    shortest = int(of_class[counted.counts.message_lengths[of_class].argmin()])
    return counted.samples.messages[shortest]


def _around(message: str, hit_start: int) -> str:
    """The part of a message around a hit. It starts with a whole word if it can."""
    start = hit_start - _CHARACTERS_BEFORE_HIT
    end = hit_start + _CHARACTERS_FROM_HIT
    if start <= 0:
        return message[:end]
    first_space = message.find(" ", start, hit_start)
    if first_space >= 0:
        start = first_space + 1
    return "…" + message[start:end]
