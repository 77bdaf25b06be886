"""Which block or allow rule decides a message."""

from collections.abc import Sequence

import numpy as np

from keyword_filter.arrays import Ints, Mask
from keyword_filter.matching.characters import VISIBLE_CHARACTER
from keyword_filter.matching.disguise_search import DisguiseSearch
from keyword_filter.matching.hits import Span, Spans
from keyword_filter.matching.joined import JoinedMessages, join_in_chunks, join_one
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.rule_syntax import Rule
from keyword_filter.settings import MatchMode, Settings

NO_RULE = -1


class RuleSet:
    """All the rules of a filter. Results name a rule by its number in `rules`.

    Of the rules that hit a message, the first decides. Block rules come first, so they beat
    allow rules. A set with no rules is false.
    """

    def __init__(self, rules: Sequence[Rule], match: MatchMode) -> None:
        self.rules = sorted(rules, key=lambda rule: rule.label != "spam")
        self._match = match
        self._matcher = Matcher(self.rules, Settings(match=match))

        # Each of these arrays is by the rule's number.
        self.is_block_rule = np.array([rule.label == "spam" for rule in self.rules], bool)
        self._is_exception = np.array([rule.kind == "exception" for rule in self.rules], bool)
        self._needs_whole = np.array([rule.kind == "whole message" for rule in self.rules], bool)
        # NO_RULE is -1, so it finds the empty citation at the end.
        self.citations = np.array([*(rule.citation for rule in self.rules), ""], object)

        self._disguises = None
        disguisable = np.flatnonzero(self.is_block_rule & ~self._is_exception).tolist()
        if match == "word" and disguisable:
            patterns = {number: self.rules[number].pattern for number in disguisable}
            self._disguises = DisguiseSearch(patterns)

    def __len__(self) -> int:
        return len(self.rules)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # The search engines cannot be pickled, so a copy builds its own.
        return RuleSet, (self.rules, self._match)

    def decide(self, joined: JoinedMessages) -> Ints:
        """For each message, the number of the rule that decides it, or NO_RULE."""
        if not self.rules:
            return np.full(len(joined), NO_RULE)
        hits = self._locate(joined, skip_blocked=True)
        past_the_last = len(self.rules)
        first_rule = np.full(len(joined), past_the_last)
        np.minimum.at(first_rule, joined.message_numbers(hits.starts), hits.keywords)
        return np.where(first_rule == past_the_last, NO_RULE, first_rule)

    def spans(self, message: str) -> list[Span]:
        """The hits of all rules in one message, from left to right."""
        return self._locate(join_one(message)).as_list()

    def messages_hit(self, messages: Sequence[str]) -> dict[Rule, list[int]]:
        """For each rule, the numbers of all the messages that it hits, whichever rule decides."""
        hit_by_rule: list[set[int]] = [set() for _ in self.rules]
        messages_before = 0
        for joined in join_in_chunks(messages):
            hits = self._locate(joined)
            numbers = messages_before + joined.message_numbers(hits.starts)
            for rule, number in zip(hits.keywords.tolist(), numbers.tolist(), strict=True):
                hit_by_rule[rule].add(number)
            messages_before += len(joined)
        return {rule: sorted(hit) for rule, hit in zip(self.rules, hit_by_rule, strict=True)}

    def _locate(self, joined: JoinedMessages, skip_blocked: bool = False) -> Spans:
        """The hits that count, plain or disguised.

        With `skip_blocked`, no disguise is sought in a message that is blocked plainly. The
        search is slow, and could not change the verdict.
        """
        plain = self._matcher.locate(joined)
        exceptions = plain.where(self._is_exception[plain.keywords])
        plain = self._valid_hits(plain, exceptions, joined)
        if not self._disguises:
            return plain

        is_skipped = np.zeros(len(joined), bool)
        if skip_blocked:
            blocking = plain.where(self.is_block_rule[plain.keywords])
            is_skipped[joined.message_numbers(blocking.starts)] = True
        disguised = Spans.of(self._disguises.find(joined, is_skipped))
        disguised = self._valid_hits(disguised, exceptions, joined)
        return Spans.concatenate([plain, disguised])

    def _valid_hits(self, hits: Spans, exceptions: Spans, joined: JoinedMessages) -> Spans:
        """Drop hits inside an exception, and hits of `=` rules that are not the whole message."""
        is_valid = ~self._is_excepted(hits, exceptions)
        for index in np.flatnonzero(is_valid & self._needs_whole[hits.keywords]):
            is_valid[index] = _fills_its_message(hits.starts[index], hits.ends[index], joined)
        return hits.where(is_valid)

    def _is_excepted(self, hits: Spans, exceptions: Spans) -> Mask:
        """Which hits lie inside an exception of their own side, block or allow.

        An exception lies inside itself, so its own hits never count.
        """
        if not len(exceptions.starts):
            return np.zeros(len(hits.starts), bool)
        exception_blocks = self.is_block_rule[exceptions.keywords]
        return np.where(
            self.is_block_rule[hits.keywords],
            _lie_inside(hits, exceptions.where(exception_blocks)),
            _lie_inside(hits, exceptions.where(~exception_blocks)),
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
