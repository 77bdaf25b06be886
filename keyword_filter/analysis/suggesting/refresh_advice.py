"""Tells when a list's suggested keywords have fallen behind the samples."""

import numpy as np

from keyword_filter.analysis.evaluation.recipe import present_recipe
from keyword_filter.notices import REFRESH, Notice, notice
from keyword_filter.workspace.loading.samples import SampleCounts
from keyword_filter.workspace.loading.snapshot import Snapshot

# A list has fallen behind when either class has grown by this share, and by this many samples.
# With less, a new list is seldom measurably better.
_SHARE_OF_NEW_SAMPLES = 0.2
_LEAST_NEW_SAMPLES = 10


def refresh_advice(snapshot: Snapshot) -> list[Notice]:
    """What the user should be told about the age of the list. Usually that is nothing."""
    suggestions = present_recipe(snapshot).suggestions
    if not suggestions:
        return []
    if suggestions.is_seen is None:
        return [
            notice(
                "{file} is missing or belongs to another list. So the suggested keywords are taken "
                "to have seen all the samples, which may flatter them. {refresh} renews it.",
                file=snapshot.workspace.files["seen"].name,
                refresh=REFRESH,
            )
        ]
    seen = snapshot.samples.of_numbers(np.flatnonzero(suggestions.is_seen)).class_counts()
    present = snapshot.samples.class_counts()
    if not _has_fallen_behind(seen, present):
        return []
    return [
        notice(
            "The keywords were chosen from {seen.spam:,} spam and {seen.ham:,} ham, and there are "
            "now {present.spam:,} and {present.ham:,}. {refresh} chooses them afresh.",
            seen=seen,
            present=present,
            refresh=REFRESH,
        )
    ]


def _has_fallen_behind(seen: SampleCounts, present: SampleCounts) -> bool:
    return any(
        now - then >= max(_SHARE_OF_NEW_SAMPLES * then, _LEAST_NEW_SAMPLES)
        for then, now in zip(seen, present, strict=True)
    )
