"""Tells when a list's suggested keywords have fallen behind the samples."""

from keyword_filter.analysis.evaluation.recipe import recipe_of
from keyword_filter.matching.keyword_list import SampleCounts
from keyword_filter.notices import REFRESH, Notice, notice
from keyword_filter.workspace.loading.snapshot import Snapshot

# A list has fallen behind when either class has grown by this share, and by this many samples.
# With less, a new list is seldom measurably better.
_SHARE_OF_NEW_SAMPLES = 0.2
_LEAST_NEW_SAMPLES = 10


def refresh_advice(snapshot: Snapshot) -> list[Notice]:
    """What the user should be told about the age of the list. Usually that is nothing."""
    rounds = recipe_of(snapshot.keyword_list).rounds
    if not rounds:
        return []
    if any(suggest_round.seen is None for suggest_round in rounds):
        return [
            notice(
                "The list does not say which samples its suggestions saw, so they are taken to "
                "have seen all, which may flatter them. {refresh} renews it.",
                refresh=REFRESH,
            )
        ]
    seen = rounds[0].seen
    present = snapshot.samples.class_counts()
    if seen is None or not _has_fallen_behind(seen, present):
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
