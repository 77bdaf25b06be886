"""Chooses keywords jointly: each is the one that most helps the list so far.

"Helps" means that it lowers the log loss of Bernoulli naive Bayes on the training messages.
Ranking keywords one by one does far worse, because the best all catch the same spam.
Three things keep the choice from fitting noise:

- A message is scored with its own counts left out, so a keyword cannot vouch for its source.
- Log odds are divided by a temperature. Bayes is far too sure of itself, and would otherwise
  soon see nothing left to improve. Long messages pile up more noise, and run hotter.
- A weight counts for less when it points the right way and for more when it misleads, so that
  no verdict comes to rest on one keyword.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyword_filter.analysis.candidates import candidates
from keyword_filter.analysis.cross_validation import Progress, Samples
from keyword_filter.arrays import Floats, Ints, Mask, sigmoid
from keyword_filter.errors import FilterError
from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.matcher import Matcher, in_batches
from keyword_filter.scoring.weights import (
    ClassCounts,
    CountMatrix,
    bernoulli,
    logit,
    prior_log_odds,
)
from keyword_filter.settings import Settings

# Sums run over this many keywords at a time, which keeps their scratch space small.
_KEYWORDS_AT_ONCE = 1024


@dataclass
class Presence:
    """Keyword k's ham messages lie between edges 2k and 2k + 1, and its spam up to 2k + 2."""

    messages: NDArray[np.int32]
    edges: Ints

    @classmethod
    def of(cls, samples: Samples, matcher: Matcher, progress: Progress) -> "Presence":
        parts, done = [], 0
        for batch in in_batches(samples.messages):
            counts = matcher.count_batch(batch)
            message = counts.message + done
            parts.append((2 * counts.keyword + samples.is_spam[message]) << 32 | message)
            done += len(batch)
            progress("Counting candidates", done / len(samples.messages))
        # Each part is freed once copied, so that two copies never exist.
        pairs, end = np.empty(sum(map(len, parts)), np.int64), 0
        while parts:
            start, end = end, end + len(parts[-1])
            pairs[start:end] = parts.pop()
        pairs.sort()
        edges = pairs.searchsorted(np.arange(2 * len(matcher.keywords) + 1) << 32)
        return cls(pairs.astype(np.int32), edges)

    def ham_and_spam(self, keyword: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        start, middle, end = self.edges[2 * keyword : 2 * keyword + 3]
        return self.messages[start:middle], self.messages[middle:end]

    def of_keywords(self, keywords: Ints) -> "Presence":
        lists = [messages for keyword in keywords for messages in self.ham_and_spam(keyword)]
        return Presence(np.concatenate(lists), np.cumsum([0, *map(len, lists)]))

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """For ham (row 0) and spam (row 1), the sum of values over each keyword's messages."""
        sums = np.zeros(len(self.edges) - 1, values.dtype)
        for first in range(0, len(sums), 2 * _KEYWORDS_AT_ONCE):
            edges = self.edges[first : first + 2 * _KEYWORDS_AT_ONCE + 1]
            filled = np.flatnonzero(edges[1:] > edges[:-1])
            spread = values.take(self.messages[edges[0] : edges[-1]], mode="wrap")
            sums[first + filled] = np.add.reduceat(spread, edges[filled] - edges[0])
        return sums.reshape(-1, 2).T


TEMPERATURE = 2.5
LENGTH_EXPONENT = 0.3
DISTRUST = 0.07
# A keyword's gain is divided by 1 + CROWDING × Σ overlap⁴, over the keywords already listed.
CROWDING = 3.0
MOST_OVERLAP = 0.9
LEAST_GAIN = 0.05
# One pass over all candidates yields a shortlist, which is rescored after every pick.
SHORTLIST = 200
PICKS_PER_PASS = 25


class GreedySelection:
    def __init__(
        self, presence: Presence, is_spam: Mask, train: Mask, lengths: Ints, settings: Settings
    ) -> None:
        self._presence, self._is_spam, self._train = presence, is_spam, train
        in_ham, in_spam = presence.sums(train.astype(np.intp))
        self._support = in_ham + in_spam
        spam = ClassCounts(int((train & is_spam).sum()), in_spam, in_spam)
        ham = ClassCounts(int((train & ~is_spam).sum()), in_ham, in_ham)
        prior = prior_log_odds(CountMatrix(spam, ham), settings)
        _, self._absent = bernoulli(CountMatrix(spam, ham), settings.alpha)

        # What a hit adds to a ham message (row 0), and to a spam message (row 1).
        without_own = CountMatrix(spam, _one_fewer(ham)), CountMatrix(_one_fewer(spam), ham)
        steps = np.array([bernoulli(matrix, settings.alpha)[0] for matrix in without_own])
        steps -= self._absent
        self._steps = steps + [[DISTRUST], [-DISTRUST]] * steps**2

        self._log_odds = np.full(len(train), prior - logit(settings.threshold))
        self._temperature = TEMPERATURE * (lengths / np.median(lengths[train])) ** LENGTH_EXPONENT
        self._listed: list[int] = []
        self._listed_bits = np.empty((0, (len(train) + 63) // 64), np.uint64)

    def choose(self, given: Sequence[int], appeal: Floats, count: int) -> list[int]:
        """Up to `count` keywords to follow the given ones. Those with no appeal are passed over."""
        seen = [keyword for keyword in given if self._support[keyword]]
        room = len(seen) + min(count, len(appeal))
        self._listed_bits = np.empty((room, self._listed_bits.shape[1]), np.uint64)
        for keyword in seen:
            self._add(keyword)
        worth = appeal.copy()
        while (wanted := room - len(self._listed)) > 0:
            gains = self._gains(self._presence, slice(None)) * worth
            if gains.max(initial=0) <= LEAST_GAIN:
                break
            bar = np.sort(gains)[-SHORTLIST:][0]
            shortlist = np.flatnonzero((gains >= bar) & (gains > 0))
            # The first picks change the picture the most, so they come a few to a pass.
            picks = min(wanted, PICKS_PER_PASS, 1 + len(self._listed) // 4)
            self._pick_from(shortlist, picks, appeal, worth)
        return self._listed[len(seen) :]

    def _pick_from(self, shortlist: Ints, picks: int, appeal: Floats, worth: Floats) -> None:
        """`worth` is appeal less crowding. It is brought up to date only for the front runner."""
        presence = self._presence.of_keywords(shortlist)
        for _ in range(picks):
            gains = self._gains(presence, shortlist)
            checked = None
            while (best := int((gains * worth[shortlist]).argmax())) != checked:
                keyword, checked = int(shortlist[best]), best
                if worth[keyword]:
                    worth[keyword] = appeal[keyword] * self._novelty(keyword)
            if gains[best] * worth[keyword] <= LEAST_GAIN:
                return
            worth[keyword] = 0
            self._add(keyword)

    def _gains(self, presence: Presence, keywords: Ints | slice) -> Floats:
        """How far each keyword would lower the loss, to second order."""
        probability = sigmoid(self._log_odds / self._temperature)
        slope = self._train * (self._is_spam - probability) / self._temperature
        curve = self._train * probability * (1 - probability) / self._temperature**2
        # As one complex number, both are summed in one pass.
        sums = presence.sums(slope + 1j * curve)
        steps, absent = self._steps[:, keywords], self._absent[keywords]
        where_present = steps * (sums.real - sums.imag * (steps / 2 + absent))
        everywhere = absent * (slope.sum() - curve.sum() * absent / 2)
        return np.asarray(where_present.sum(axis=0) + everywhere)

    def _novelty(self, keyword: int) -> float:
        """From 1, if no listed keyword is in the same messages, to 0 for a near-duplicate."""
        listed_bits = self._listed_bits[: len(self._listed)]
        shared = np.bitwise_count(listed_bits & self._bits(keyword)).sum(axis=1)
        overlap = shared / (self._support[self._listed] + self._support[keyword] - shared)
        if overlap.max(initial=0) > MOST_OVERLAP:
            return 0.0
        return float(1 / (1 + CROWDING * (overlap**4).sum()))

    def _add(self, keyword: int) -> None:
        self._log_odds += self._absent[keyword]
        classes = self._presence.ham_and_spam(keyword)
        for messages, step in zip(classes, self._steps[:, keyword], strict=True):
            self._log_odds[messages] += step
        self._listed_bits[len(self._listed)] = self._bits(keyword)
        self._listed.append(keyword)

    def _bits(self, keyword: int) -> np.ndarray:
        """The training messages that contain a keyword, a bit each."""
        present = np.zeros(64 * self._listed_bits.shape[1], bool)
        for messages in self._presence.ham_and_spam(keyword):
            present[messages] = self._train[messages]
        return np.packbits(present).view(np.uint64)


def _one_fewer(counts: ClassCounts) -> ClassCounts:
    return counts._replace(messages=np.maximum(counts.messages - 1, 0))


class Chooser:
    def __init__(
        self, samples: Samples, listed: Sequence[Keyword], settings: Settings, progress: Progress
    ) -> None:
        if settings.match != "word":
            raise FilterError("suggested keywords are in word syntax; leave out --match")
        self._samples, self._settings = samples, settings
        # How many different messages must contain a candidate.
        self._least = 2 if len(samples.all) < 200 else max(3, len(samples.all) // 2000)
        pool = candidates(samples.messages, settings, self._least, progress)

        # Listed keywords are counted too, but have no appeal: some were chosen from all samples,
        # and a fold may pick them only if it finds them for itself.
        self._keywords = [*listed, *(candidate.keyword for candidate in pool)]
        self._appeal = np.array([0.0] * len(listed) + [candidate.appeal for candidate in pool])
        self._places = {keyword.pattern: place for place, keyword in enumerate(listed)}
        self._presence = Presence.of(samples, Matcher(self._keywords, settings), progress)
        self._lengths = np.array([len(message) + 10 for message in samples.messages])
        self._is_distinct = np.zeros(len(samples.all), bool)
        places = {message: place for place, message in enumerate(samples.messages)}
        self._is_distinct[list(places.values())] = True

    def choose(self, train: Mask, given: Sequence[Keyword], count: int) -> list[Keyword]:
        # The pool was drawn from all samples. This leaves what training alone would have drawn.
        support = self._presence.sums((train & self._is_distinct).astype(np.intp)).sum(axis=0)
        appeal = self._appeal * (support >= self._least)
        is_spam = self._samples.is_spam
        selection = GreedySelection(self._presence, is_spam, train, self._lengths, self._settings)
        places = [self._places[keyword.pattern] for keyword in given]
        return [self._keywords[place] for place in selection.choose(places, appeal, count)]
