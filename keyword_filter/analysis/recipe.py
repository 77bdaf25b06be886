"""How a keyword list was made, so that each fold can make its own in the same way."""

from collections.abc import Sequence
from typing import NamedTuple

from keyword_filter.matching.keyword_list import KeywordList
from keyword_filter.matching.keywords import Keyword, distinct


class Recipe(NamedTuple):
    """Take a person's keywords, add so many suggestions, and drop any that are rejected."""

    handwritten: Sequence[Keyword]
    # These stand above the suggestions, so `suggest` took them into account.
    known_to_suggest: Sequence[Keyword] = ()
    suggestion_count: int = 0
    rejected: Sequence[Keyword] = ()


def recipe_of(keyword_list: KeywordList) -> Recipe:
    keywords = distinct(keyword_list.listed)
    handwritten = [keyword for keyword in keywords if not keyword.is_suggested]
    suggested = [keyword for keyword in keywords if keyword.is_suggested]
    ever_suggested = distinct(suggested + keyword_list.rejected)
    # `suggest` appends to the list, so whatever stands below its last line came later.
    last_line = max((keyword.line for keyword in ever_suggested), default=0)
    return Recipe(
        handwritten,
        known_to_suggest=[keyword for keyword in handwritten if keyword.line < last_line],
        suggestion_count=len(ever_suggested) if suggested else 0,
        rejected=keyword_list.rejected,
    )
