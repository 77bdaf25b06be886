"""How a keyword list was made, so that each fold can make its own in the same way."""

from collections.abc import Sequence
from typing import NamedTuple

from keyword_filter.matching.entries import distinct
from keyword_filter.matching.keyword_list import KeywordList, SampleCounts, SampleNote
from keyword_filter.matching.keyword_syntax import Keyword


class Round(NamedTuple):
    """One run of `suggest` that wrote to the list."""

    keywords: Sequence[Keyword]  # It chose these. A person may have rejected some since.
    known: Sequence[Keyword]  # These were on the list already.
    seen: SampleCounts | None  # It is None if the list does not say.
    deleted_count: int  # So many more were chosen, and then deleted in an editor.


class Recipe(NamedTuple):
    """Take a person's keywords, add each round of suggestions, and drop any that are rejected."""

    handwritten: Sequence[Keyword]
    rounds: Sequence[Round]
    rejected: Sequence[Keyword]
    real_keywords: Sequence[Keyword]  # These are what the list really holds.


def recipe_of(keyword_list: KeywordList) -> Recipe:
    keywords = distinct(keyword_list.listed)
    handwritten = [keyword for keyword in keywords if not keyword.is_suggested]
    suggested = [keyword for keyword in keywords if keyword.is_suggested]
    ever_suggested = distinct(suggested + keyword_list.rejected) if suggested else []

    rounds = []
    start = 0
    for end, note in _round_ends(keyword_list, suggested, ever_suggested).items():
        chosen = [keyword for keyword in ever_suggested if start < keyword.line <= end]
        known = [keyword for keyword in handwritten if keyword.line < end]
        known += [keyword for keyword in ever_suggested if keyword.line <= start]
        if chosen and note:
            deleted_count = max(note.suggestion_count - len(chosen), 0)
            rounds.append(Round(chosen, known, note.seen, deleted_count))
        elif chosen:
            rounds.append(Round(chosen, known, seen=None, deleted_count=0))
        start = end
    return Recipe(handwritten, rounds, keyword_list.rejected, keywords)


def _round_ends(
    keyword_list: KeywordList, suggested: Sequence[Keyword], ever_suggested: Sequence[Keyword]
) -> dict[int, SampleNote | None]:
    """The last line of each round, with its note if it has one."""
    # `suggest` appends its keywords and then a note of the samples, so each note ends a round.
    ends: dict[int, SampleNote | None] = dict(keyword_list.sample_notes)
    last_note = max(ends, default=0)
    if any(keyword.line > last_note for keyword in suggested):
        ends[max(keyword.line for keyword in ever_suggested)] = None
    return ends
