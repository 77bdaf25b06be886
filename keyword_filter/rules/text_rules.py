"""Finds the hits of rules in the text of messages."""

from collections.abc import Callable, Mapping

import numpy as np

from keyword_filter.basics.arrays import Mask
from keyword_filter.matching.hits import Spans
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.text.characters import VISIBLE_CHARACTER
from keyword_filter.matching.text.joined_messages import JoinedMessages
from keyword_filter.rules.allowed_links import is_genuine
from keyword_filter.rules.disguises.prose import runs_into_next_sentence
from keyword_filter.rules.disguises.search import DisguiseSearch
from keyword_filter.rules.syntax import TextRule
from keyword_filter.settings import MatchMode, Settings


class TextRules:
    """Finds `rules`, which are given by their numbers. Its hits carry those as keywords."""

    def __init__(self, rules: Mapping[int, TextRule]) -> None:
        self._rules = rules
        self._is_block_rule = self._marking(lambda rule: rule.label == "spam")
        self._is_exception = self._marking(lambda rule: rule.kind == "exception")
        self._needs_whole = self._marking(lambda rule: rule.kind == "whole message")
        decides_by_word = self._marking(lambda rule: rule.match == "word") & ~self._is_exception
        self._is_strict = decides_by_word & ~self._is_block_rule
        blocks_by_word = decides_by_word & self._is_block_rule
        self._is_blocked_phrase = blocks_by_word & self._marking(
            lambda rule: " " in rule.pattern.text
        )

        # Each list is read in its own way, and each way needs a matcher.
        numbers_by_mode: dict[MatchMode, list[int]] = {}
        for number, rule in rules.items():
            numbers_by_mode.setdefault(rule.match, []).append(number)
        self._matchers = []
        for mode, numbers in numbers_by_mode.items():
            keywords = [rules[number].as_keyword() for number in numbers]
            self._matchers.append((Matcher(keywords, Settings(match=mode)), np.array(numbers)))

        disguisable = np.flatnonzero(blocks_by_word).tolist()
        patterns = {number: rules[number].pattern for number in disguisable}
        self._disguises = DisguiseSearch(patterns) if patterns else None

    def locate(self, joined: JoinedMessages, skip_blocked: bool = False) -> Spans:
        """The hits that count, plain or disguised.

        With `skip_blocked`, no disguise is sought in a message that is blocked plainly. The
        search is slow, and could not change the verdict.
        """
        plain = self._plain_hits(joined)
        exceptions = plain.keeping(self._is_exception[plain.keyword_numbers])
        plain = self._valid_hits(plain, exceptions, joined)
        if not self._disguises:
            return plain

        is_skipped = np.zeros(len(joined), bool)
        if skip_blocked:
            blocking = plain.keeping(self._is_block_rule[plain.keyword_numbers])
            is_skipped[joined.message_numbers(blocking.starts)] = True
        disguised = Spans.of(self._disguises.find(joined, is_skipped))
        disguised = self._valid_hits(disguised, exceptions, joined)
        return Spans.concatenate([plain, disguised])

    def _marking(self, condition: Callable[[TextRule], bool]) -> Mask:
        """By the rule's number, whether it meets a condition."""
        marks = np.zeros(max(self._rules, default=0) + 1, bool)
        marks[list(self._rules)] = list(map(condition, self._rules.values()))
        return marks

    def _plain_hits(self, joined: JoinedMessages) -> Spans:
        groups = []
        for matcher, rule_numbers in self._matchers:
            hits = matcher.locate(joined)
            groups.append(hits._replace(keyword_numbers=rule_numbers[hits.keyword_numbers]))
        return Spans.concatenate(groups)

    def _valid_hits(self, hits: Spans, exceptions: Spans, joined: JoinedMessages) -> Spans:
        """The hits that lie in no exception, and meet what else their rules demand."""
        hits = hits.keeping(~self._is_excepted(hits, exceptions))
        is_valid = np.ones(len(hits.starts), bool)
        for index in np.flatnonzero(self._needs_whole[hits.keyword_numbers]):
            is_valid[index] = _fills_its_message(hits.starts[index], hits.ends[index], joined)
        for index in np.flatnonzero(is_valid & self._is_strict[hits.keyword_numbers]):
            rule = self._rules[hits.keyword_numbers[index]]
            is_valid[index] = is_genuine(rule, joined.text, hits.starts[index], hits.ends[index])
        for index in np.flatnonzero(is_valid & self._is_blocked_phrase[hits.keyword_numbers]):
            text = joined.text[hits.starts[index] : hits.ends[index]]
            is_valid[index] = not runs_into_next_sentence(text)
        return hits.keeping(is_valid)

    def _is_excepted(self, hits: Spans, exceptions: Spans) -> Mask:
        """Which hits lie inside an exception of their own side, block or allow.

        An exception lies inside itself, so its own hits never count.
        """
        if not len(exceptions.starts):
            return np.zeros(len(hits.starts), bool)
        exception_blocks = self._is_block_rule[exceptions.keyword_numbers]
        return np.where(
            self._is_block_rule[hits.keyword_numbers],
            _lie_inside(hits, exceptions.keeping(exception_blocks)),
            _lie_inside(hits, exceptions.keeping(~exception_blocks)),
        )


def _lie_inside(hits: Spans, others: Spans) -> Mask:
    """For each hit, whether one of the others starts no later and ends no sooner."""
    order = others.starts.argsort()
    # Entry n is the furthest that any of the first n others reaches.
    furthest_ends = np.concatenate([[-1], np.maximum.accumulate(others.ends[order])])
    others_begun = others.starts[order].searchsorted(hits.starts, "right")
    return np.asarray(furthest_ends[others_begun] >= hits.ends)


def _fills_its_message(start: int, end: int, joined: JoinedMessages) -> bool:
    """Whether nothing visible stands before or after a hit in its message."""
    message = joined.ends.searchsorted(start)
    message_end = joined.ends[message]
    message_start = message_end - joined.lengths[message]
    if VISIBLE_CHARACTER.search(joined.text, end, message_end):
        return False
    return not VISIBLE_CHARACTER.search(joined.text, message_start, start)
