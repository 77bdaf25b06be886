"""Picks keywords one after another, each time the one that most helps the list so far.

Ranking each keyword on its own does far worse, because the best all catch the same spam.
A candidate's merit is its gain (`loss.py`) × its appeal (`candidates.py`) × its novelty
(`novelty.py`).
"""

import numpy as np

from keyword_filter.analysis.suggesting.candidates import UNREADABLE_APPEAL
from keyword_filter.analysis.suggesting.loss import Loss, WeighedKeywords
from keyword_filter.analysis.suggesting.novelty import Novelty
from keyword_filter.basics.arrays import Floats, Ints

# A candidate with no more merit than this does not help.
LEAST_MERIT = 0.05
MOST_UNREADABLE_SHARE = 0.08
# Finding the gain of every candidate is slow. So one pass over them all gives a shortlist, and
# several picks are made from that.
SHORTLIST_LENGTH = 300
MOST_PICKS_PER_PASS = 50


class GrowingList:
    """Picks from `candidates`, which go by their numbers. One with no appeal is never picked.

    `loss` and `novelty` hold the list so far, and each pick is added to both.
    """

    def __init__(
        self, loss: Loss, novelty: Novelty, candidates: WeighedKeywords, appeals: Floats
    ) -> None:
        self._loss = loss
        self._novelty = novelty
        self._candidates = candidates
        self._appeals = appeals
        self._is_readable = appeals > UNREADABLE_APPEAL
        # Each factor is appeal × novelty, as it was when it was last worked out. Novelty is slow
        # to find and only ever falls, so only a front runner's is brought up to date.
        self._factors = appeals.copy()
        self._picked: list[int] = []

    def grow(self, count: int) -> list[int]:
        """Pick up to `count` candidates, and stop sooner if no more would help."""
        while len(self._picked) < count:
            shortlist = self._shortlist()
            if not len(shortlist):
                break
            # The first picks change the picture the most, so they come a few to a pass.
            picks = min(1 + self._novelty.listed_count // 4, MOST_PICKS_PER_PASS)
            self._pick_from(shortlist, min(picks, count - len(self._picked)))
        return self._picked

    def _shortlist(self) -> Ints:
        """The candidates with the most merit. It is empty if even the best has too little."""
        everyone = np.arange(len(self._factors))
        merits = self._allowed_gains(self._candidates, everyone) * self._factors
        if merits.max(initial=0) <= LEAST_MERIT:
            return np.empty(0, np.intp)
        lowest_merit = np.sort(merits)[-SHORTLIST_LENGTH:][0]
        return np.flatnonzero((merits >= lowest_merit) & (merits > 0))

    def _pick_from(self, shortlist: Ints, picks: int) -> None:
        shortlisted = self._candidates.only(shortlist)
        for _ in range(picks):
            gains = self._allowed_gains(shortlisted, shortlist)
            index = self._front_runner(shortlist, gains)
            candidate = int(shortlist[index])
            if gains[index] * self._factors[candidate] <= LEAST_MERIT:
                return
            self._picked.append(candidate)
            self._factors[candidate] = 0
            self._loss.add(self._candidates, candidate)
            self._novelty.add(self._candidates.presence, candidate)

    def _front_runner(self, shortlist: Ints, gains: Floats) -> int:
        """The index of the candidate that still leads when its factor is up to date."""
        last_updated = None
        while True:
            index = int((gains * self._factors[shortlist]).argmax())
            if index == last_updated:
                return index
            candidate = int(shortlist[index])
            if self._factors[candidate]:
                novelty = self._novelty.of(self._candidates.presence, candidate)
                self._factors[candidate] = self._appeals[candidate] * novelty
            last_updated = index

    def _allowed_gains(self, keywords: WeighedKeywords, numbers: Ints) -> Floats:
        """Their gains, but 0 for those that read badly while the list has its share of them."""
        gains = self._loss.gains(keywords)
        unreadable = np.count_nonzero(~self._is_readable[self._picked])
        if unreadable + 1 <= MOST_UNREADABLE_SHARE * (len(self._picked) + 1):
            return gains
        return np.where(self._is_readable[numbers], gains, 0)
