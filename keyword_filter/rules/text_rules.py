"""Finds the hits of rules in the text of messages."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.basics.message_fields import Fields
from keyword_filter.matching.hits import Span, Spans
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.text.characters import VISIBLE_CHARACTER
from keyword_filter.matching.text.joined_messages import JoinedMessages
from keyword_filter.rules.allowed_links import AllowedLinks, LinkRule
from keyword_filter.rules.disguises.prose import is_dressed_up
from keyword_filter.rules.disguises.search import DisguiseSearch
from keyword_filter.rules.syntax import TextRule
from keyword_filter.settings import Settings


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
        self._is_phrase = self._marking(
            lambda rule: rule.match == "word" and " " in rule.pattern.text
        )

        self._link_rules = _allowing_links(rules)
        excepted = {number for number in self._link_rules if self._is_exception[number]}
        self._allowed_links = AllowedLinks(
            allowed=[self._link_rules[number] for number in self._link_rules.keys() - excepted],
            excepted=[self._link_rules[number] for number in excepted],
        )
        self._matchers = _matchers_for(rules)

        disguisable = np.flatnonzero(blocks_by_word).tolist()
        patterns = {number: rules[number].pattern for number in disguisable}
        self._disguises = DisguiseSearch(patterns) if patterns else None

    def locate(
        self, joined: JoinedMessages, fields: Sequence[Fields], skip_blocked: bool = False
    ) -> Spans:
        """The hits that count, plain or disguised.

        With `skip_blocked`, no disguise is sought in a message that is blocked plainly. The
        search is slow, and could not change the verdict.
        """
        plain = self._plain_hits(joined)
        exceptions = plain.keeping(self._is_exception[plain.keyword_numbers])
        plain = self._valid_hits(plain, exceptions, joined, fields)
        if not self._disguises:
            return plain

        is_skipped = np.zeros(len(joined), bool)
        if skip_blocked:
            blocking = plain.keeping(self._is_block_rule[plain.keyword_numbers])
            is_skipped[joined.message_numbers(blocking.starts)] = True
        disguised = Spans.of(self._disguises.find(joined, is_skipped))
        disguised = self._valid_hits(disguised, exceptions, joined, fields)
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

    def _valid_hits(
        self, hits: Spans, exceptions: Spans, joined: JoinedMessages, fields: Sequence[Fields]
    ) -> Spans:
        """The hits that lie in no exception, and meet what else their rules demand."""
        hits = hits.keeping(~self._is_excepted(hits, exceptions))
        rules = hits.keyword_numbers
        messages = joined.message_numbers(hits.starts)
        is_valid = np.ones(len(rules), bool)
        for index in np.flatnonzero(self._needs_whole[rules]):
            is_valid[index] = _fills_its_message(hits.starts[index], hits.ends[index], joined)

        # A message may have many hits, and its links are found only once.
        allowed_links_in = cache(self._allowed_links.links_if_all_allowed)
        for index in np.flatnonzero(is_valid & self._is_strict[rules]):
            if link_rule := self._link_rules.get(rules[index]):
                links = allowed_links_in(joined.messages[messages[index]])
                is_valid[index] = any(map(link_rule.covers, links))
            else:
                written = joined.text[hits.starts[index] : hits.ends[index]]
                is_valid[index] = _is_written_plainly(self._rules[rules[index]], written)

        if fields:
            for index in np.flatnonzero(is_valid & self._is_phrase[rules]):
                hit = Span(hits.starts[index], hits.ends[index], rules[index])
                is_valid[index] = not _leaves_subject(hit, joined, messages[index], fields)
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


def _allowing_links(rules: Mapping[int, TextRule]) -> dict[int, LinkRule]:
    """The entries of the allow lists that are domains, links or addresses, by their numbers."""
    links = {number: rule.link for number, rule in rules.items() if rule.label == "ham"}
    return {number: link for number, link in links.items() if link}


def _matchers_for(rules: Mapping[int, TextRule]) -> list[tuple[Matcher, Ints]]:
    """A matcher for each way in which lists are read, with the rule's number for each keyword."""
    matchers = []
    for mode in dict.fromkeys(rule.match for rule in rules.values()):
        numbered = [
            (number, keyword)
            for number, rule in rules.items()
            if rule.match == mode
            for keyword in rule.as_keywords()
        ]
        numbers, keywords = zip(*numbered, strict=True)
        matchers.append((Matcher(keywords, Settings(match=mode)), np.array(numbers)))
    return matchers


def _is_written_plainly(rule: TextRule, written: str) -> bool:
    """It is the spammer who wants an allow rule to hit, so no imitation will do."""
    return written.casefold() in rule.written.casefold() or not is_dressed_up(written)


def _leaves_subject(
    hit: Span, joined: JoinedMessages, message: int, fields: Sequence[Fields]
) -> bool:
    """Whether a hit runs from a mail's subject into its body."""
    if "\r" not in joined.text[hit.start : hit.end]:  # In joined messages, a line ends in a CR.
        return False
    subject = str(fields[message]("subject") or "").strip()
    if not joined.messages[message].startswith(subject + "\n"):
        return False
    subject_end = joined.ends[message] - joined.lengths[message] + len(subject)
    return bool(hit.start < subject_end < hit.end)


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
