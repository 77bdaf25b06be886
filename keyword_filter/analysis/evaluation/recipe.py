"""How a keyword list was made, so that each fold can make its own in the same way."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Mask
from keyword_filter.matching.entries import distinct
from keyword_filter.matching.keyword_list import KeywordList
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.matching.suggestion_notes import SuggestionNote
from keyword_filter.workspace.files.fingerprints import checksum_of
from keyword_filter.workspace.loading.samples import Samples
from keyword_filter.workspace.loading.snapshot import Snapshot


class Suggestions(NamedTuple):
    """All that `suggest` has written to a list. They are taken to have been chosen at one time."""

    keywords: Sequence[Keyword]  # A person may have rejected some of them since.
    known: Sequence[Keyword]  # These were on the list already.
    deleted_count: int  # So many more were chosen, and then deleted in an editor.
    is_seen: Mask | None  # This marks the samples that they saw. It is None if nothing says.


class Recipe(NamedTuple):
    """Take a person's keywords, add the suggestions, and drop any that are rejected."""

    handwritten: Sequence[Keyword]
    suggestions: Suggestions | None
    rejected: Sequence[Keyword]
    real_keywords: Sequence[Keyword]  # These are what the list really holds.


def present_recipe(snapshot: Snapshot) -> Recipe:
    return recipe_of(snapshot.keyword_list, snapshot.samples, snapshot.seen_fingerprints)


def recipe_of(keyword_list: KeywordList, samples: Samples, fingerprints: Set[str]) -> Recipe:
    keywords = distinct(keyword_list.listed)
    handwritten = [keyword for keyword in keywords if not keyword.is_suggested]
    suggested = [keyword for keyword in keywords if keyword.is_suggested]
    if not suggested:
        return Recipe(handwritten, None, keyword_list.rejected, keywords)

    ever_suggested = distinct(suggested + keyword_list.rejected)
    notes = keyword_list.notes
    last_line = max([*notes, *(keyword.line for keyword in ever_suggested)])
    noted_count = sum(note.suggestion_count for note in notes.values())
    suggestions = Suggestions(
        ever_suggested,
        known=[keyword for keyword in handwritten if keyword.line < last_line],
        deleted_count=max(noted_count - len(ever_suggested), 0),
        is_seen=_is_seen(notes[max(notes)] if notes else None, samples, fingerprints),
    )
    return Recipe(handwritten, suggestions, keyword_list.rejected, keywords)


def _is_seen(note: SuggestionNote | None, samples: Samples, fingerprints: Set[str]) -> Mask | None:
    if note and note.first_samples:
        return samples.is_among_first(*note.first_samples)
    if not fingerprints or (note and note.checksum != checksum_of(fingerprints)):
        return None
    return np.array([sample in fingerprints for sample in samples.fingerprints], bool)
