"""Chooses keywords jointly: each is the one that most helps the list so far.

"Helps" means that it lowers the log loss of naive Bayes on the training messages. Ranking
keywords one by one does far worse, because the best all catch the same spam.
Three things keep the choice from fitting noise:

- A message is scored with its own counts left out, so a keyword cannot vouch for its source.
- Log odds are divided by a temperature. Bayes is far too sure of itself, and would otherwise
  soon see nothing left to improve. A long message has more chance hits, so its temperature is
  higher: TEMPERATURE × (length / median length) ^ LENGTH_EXPONENT.
- A weight w counts as w - DISTRUST × w² where it points the right way, and as w + DISTRUST × w²
  where it misleads, so that no verdict comes to rest on one keyword.

Samples of mail hold few short good messages, so the loss also covers some made-up ham: the
opening of each long good message, and one empty message.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyword_filter.analysis.candidates import UNREADABLE, candidates
from keyword_filter.arrays import Floats, Ints, Mask
from keyword_filter.errors import FilterError
from keyword_filter.matching.joined import join_in_chunks
from keyword_filter.matching.keywords import Keyword, Pattern
from keyword_filter.matching.matcher import Matcher
from keyword_filter.progress import Progress
from keyword_filter.scoring.weights import bernoulli, prior_log_odds, sigmoid, towards_spam
from keyword_filter.settings import Settings

TEMPERATURE = 2.5
LENGTH_EXPONENT = 0.3
DISTRUST = 0.07
# A keyword's gain is divided by 1 + CROWDING × Σ overlap⁴, over the keywords already listed.
CROWDING = 3.0
MOST_OVERLAP = 0.9
LEAST_GAIN = 0.05
# One pass over all candidates yields a shortlist, which is rescored after every pick.
SHORTLIST = 300
PICKS_PER_PASS = 50
MOST_UNREADABLE = 0.08  # as a share of the list
OPENING_LENGTH = 80
_LONG_HAM = 2 * OPENING_LENGTH
OPENING_IMPORTANCE = 0.07  # beside a sample's
EMPTY_IMPORTANCE = 0.01  # beside that of all the ham

# Sums run over this many keywords at a time, which keeps their scratch space small.
_KEYWORDS_AT_ONCE = 4096
_MOST_CHARACTERS_DRAWN_FROM = 10**7


class Presence(NamedTuple):
    """Which messages contain which keyword.

    Keyword k's ham messages lie between edges 2k and 2k + 1, and its spam up to 2k + 2.
    """

    messages: NDArray[np.int32]
    edges: Ints

    def ham_and_spam(self, keyword: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        start, middle, end = self.edges[2 * keyword : 2 * keyword + 3]
        return self.messages[start:middle], self.messages[middle:end]

    def of_keywords(self, keywords: Sequence[int]) -> "Presence":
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


class Chooser:
    """Counts all candidates once, and then chooses among them for any set of training samples."""

    def __init__(
        self, messages: Sequence[str], is_spam: Mask, settings: Settings, progress: Progress
    ):
        if settings.match != "word":
            raise FilterError("suggested keywords are in word syntax; leave out --match")
        long_ham = [n for n in np.flatnonzero(~is_spam).tolist() if len(messages[n]) > _LONG_HAM]
        self._messages = [*messages, *(messages[n][:OPENING_LENGTH] for n in long_ham), ""]
        self._is_spam = np.pad(is_spam, (0, len(long_ham) + 1))
        self._long_ham, self._settings, self._progress = long_ham, settings, progress
        self._is_distinct = np.zeros(len(self._messages), bool)
        self._is_distinct[list({text: n for n, text in enumerate(messages)}.values())] = True
        # How many different messages must contain a candidate.
        characters = sum(map(len, messages))
        size = max(len(messages) // 2000, characters // 600_000)
        self._least = 2 if len(messages) < 200 else max(3, size)
        # What is common enough to matter turns up in a part of very many samples too.
        step = 1 + characters // _MOST_CHARACTERS_DRAWN_FROM
        least = max(self._least // step, 2)
        self._pool = candidates(messages[::step], settings.case_sensitive, least, progress)
        self._presence = self._count(list(self._pool))

    def choose(
        self,
        trains: Sequence[Mask],
        given: Sequence[Pattern],
        count: int,
        unwanted: Sequence[Pattern] = (),
    ) -> list[list[Pattern]]:
        """For each training set, up to `count` keywords to follow the given ones."""
        patterns, listed = list(self._pool), self._count([*given, *unwanted])
        lengths = np.array(list(map(len, self._messages)))

        def choose_for(train: Mask) -> list[Pattern]:
            openings = train[self._long_ham]
            growing = _GrowingList(self._is_spam, train, openings, lengths, self._settings)
            others = growing.weigh(listed)
            for number in range(len(given) + len(unwanted)):
                growing.add(others, number, is_counted=number < len(given))
            # The pool was drawn from all samples. This leaves what training alone would have drawn.
            support = self._presence.sums((growing.train & self._is_distinct).astype(np.int32))
            appeal = np.fromiter(self._pool.values(), float) * (support.sum(axis=0) >= self._least)
            chosen = growing.extend(growing.weigh(self._presence), appeal, count)
            return [patterns[number] for number in chosen]

        choices: list[list[Pattern]] = []
        with ThreadPoolExecutor(2) as threads:  # numpy's sums run side by side.
            for choice in threads.map(choose_for, trains):
                choices.append(choice)
                self._progress("Choosing keywords", len(choices) / len(trains))
        return choices

    def _count(self, patterns: Sequence[Pattern]) -> Presence:
        matcher = Matcher([Keyword("", pattern) for pattern in patterns], self._settings)
        parts, done = [], 0
        for batch in join_in_chunks(self._messages) if patterns else ():
            found = matcher.count_joined(batch)
            message = found.messages + done
            parts.append((2 * found.keywords + self._is_spam[message]) << 32 | message)
            done += len(found.message_lengths)
            self._progress("Counting candidates", done / len(self._messages))
        # Each part is freed once copied, so that two copies never exist.
        pairs, end = np.empty(sum(map(len, parts)), np.int64), 0
        while parts:
            start, end = end, end + len(parts[-1])
            pairs[start:end] = parts.pop()
        pairs.sort()
        edges = pairs.searchsorted(np.arange(2 * len(patterns) + 1) << 32)
        return Presence(pairs.astype(np.int32), edges)


class _Weighed(NamedTuple):
    """Keywords, with what each adds to the log odds of a training message."""

    presence: Presence
    present: Floats  # to a ham message (row 0) or a spam message (row 1) that contains it
    absent: Floats

    def only(self, keywords: Ints) -> "_Weighed":
        presence = self.presence.of_keywords(keywords.tolist())
        return _Weighed(presence, self.present[:, keywords], self.absent[keywords])


class _GrowingList:
    """One list in the making, and how it scores the training messages so far."""

    def __init__(
        self, is_spam: Mask, train: Mask, openings: Mask, lengths: Ints, settings: Settings
    ):
        """The messages are the samples, the openings, and last the empty one."""
        self._is_spam, self._alpha = is_spam, settings.alpha
        self.train = np.pad(train, (0, len(openings) + 1))
        self._samples = np.bincount(is_spam[self.train], minlength=2).reshape(2, 1)
        empty = EMPTY_IMPORTANCE * self._samples[0]
        self._importance: Floats = np.concatenate([train, OPENING_IMPORTANCE * openings, empty])
        # As in scoring, absence tells nothing of an opening. The empty message keeps its sum small.
        self._absence_counts = np.concatenate([train, np.zeros_like(openings), [True]])
        prior = prior_log_odds(self._samples, settings)
        self._log_odds = np.full(len(is_spam), prior)
        relative_lengths = (lengths + 10) / np.median(lengths[self.train] + 10)
        self._temperature = TEMPERATURE * relative_lengths**LENGTH_EXPONENT
        # For each listed keyword, the training messages that contain it, a bit each.
        self._bits = np.empty((0, (len(train) + 63) // 64), np.uint64)
        self._supports = np.empty(0, np.intp)

    def weigh(self, presence: Presence) -> _Weighed:
        def weights(without: list[list[int]]) -> list[Floats]:
            counts = np.maximum(messages - without, 0)
            return list(map(towards_spam, bernoulli(counts, self._samples, self._alpha)))

        messages = presence.sums(self.train.astype(np.int32))
        absent = weights([[0], [0]])[1] * messages.any(axis=0)
        steps = np.array([weights([[1], [0]])[0], weights([[0], [1]])[0]]) - absent
        return _Weighed(presence, absent + steps + [[DISTRUST], [-DISTRUST]] * steps**2, absent)

    def extend(self, pool: _Weighed, appeal: Floats, count: int) -> list[int]:
        """Those with no appeal are passed over."""
        chosen: list[int] = []
        # Appeal × novelty. Novelty is costly and only falls, so only the front runner's is renewed.
        scale, is_readable = appeal.copy(), appeal > UNREADABLE

        def open_gains(keywords: _Weighed, places: Ints | slice) -> Floats:
            unreadable = len(chosen) - is_readable[chosen].sum()
            has_room = unreadable + 1 <= MOST_UNREADABLE * (len(chosen) + 1)
            return np.where(is_readable[places] | has_room, self._gains(keywords), 0)

        while len(chosen) < count:
            gains = open_gains(pool, slice(None)) * scale
            if gains.max(initial=0) <= LEAST_GAIN:
                break
            places = np.flatnonzero((gains >= np.sort(gains)[-SHORTLIST:][0]) & (gains > 0))
            shortlist = pool.only(places)
            # The first picks change the picture the most, so they come a few to a pass.
            for _ in range(min(count - len(chosen), PICKS_PER_PASS, 1 + len(self._bits) // 4)):
                gains, renewed = open_gains(shortlist, places), None
                while (best := int((gains * scale[places]).argmax())) != renewed:
                    place, renewed = places[best], best
                    if scale[place]:
                        scale[place] = appeal[place] * self._novelty(shortlist, best)
                if gains[best] * scale[place] <= LEAST_GAIN:
                    break
                scale[place] = 0
                chosen.append(int(place))
                self.add(shortlist, best)
        return chosen

    def add(self, keywords: _Weighed, number: int, is_counted: bool = True) -> None:
        """One that is not counted only keeps its near-duplicates out."""
        bits = self._bits_of(keywords, number)
        self._bits = np.vstack([self._bits, bits])
        self._supports = np.append(self._supports, int(np.bitwise_count(bits).sum()))
        if is_counted:
            weights = keywords.absent[number] * self._absence_counts
            for label, messages in enumerate(keywords.presence.ham_and_spam(number)):
                weights[messages] = keywords.present[label, number]
            self._log_odds += weights

    def _gains(self, keywords: _Weighed) -> Floats:
        """How far each keyword would lower the loss, to second order.

        A message whose log odds move by d gains slope × d - curve × d² / 2.
        """
        probability = sigmoid(self._log_odds / self._temperature)
        slope = self._importance * (self._is_spam - probability) / self._temperature
        curve = self._importance * probability * (1 - probability) / self._temperature**2
        # As one complex number, both are summed in one pass.
        both: NDArray[Any] = np.empty(len(slope), np.complex64)
        both.real, both.imag = slope, curve
        hit = keywords.presence.sums(both)
        everywhere = complex(both[self._absence_counts].sum())
        present, absent = keywords.present, keywords.absent
        if_all_absent = everywhere.real * absent - everywhere.imag * absent**2 / 2
        where_present = hit.real * (present - absent) - hit.imag * (present**2 - absent**2) / 2
        return np.asarray(if_all_absent + where_present.sum(axis=0))

    def _novelty(self, keywords: _Weighed, number: int) -> float:
        """From 1, if no listed keyword is in the same messages, to 0 for a near-duplicate."""
        bits = self._bits_of(keywords, number)
        shared = np.bitwise_count(self._bits & bits).sum(axis=1)
        overlap = shared / (self._supports + np.bitwise_count(bits).sum() - shared)
        if overlap.max(initial=0) > MOST_OVERLAP:
            return 0.0
        return float(1 / (1 + CROWDING * (overlap**4).sum()))

    def _bits_of(self, keywords: _Weighed, number: int) -> NDArray[np.uint64]:
        contains = np.zeros(len(self.train) + 64, bool)
        for messages in keywords.presence.ham_and_spam(number):
            contains[messages] = self.train[messages]
        return np.packbits(contains[: 64 * self._bits.shape[1]]).view(np.uint64)
