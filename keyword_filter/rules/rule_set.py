"""Which block or allow rule decides a message."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from keyword_filter.basics.arrays import Ints
from keyword_filter.basics.message_fields import Fields, no_fields
from keyword_filter.matching.hits import Span
from keyword_filter.matching.text.joined_messages import JoinedMessages, join_in_chunks, join_one
from keyword_filter.rules.senders import SenderRules
from keyword_filter.rules.syntax import FieldRule, Rule, TextRule
from keyword_filter.rules.text_rules import TextRules

NO_RULE = -1


class RuleSet:
    """All the rules of a filter. Results name a rule by its number in `rules`.

    Of the rules that hit a message, the first decides. Block rules come first, so they beat
    allow rules. A set with no rules is false.

    A method that takes `fields` takes those of all the messages, and not just of a chunk; or none.
    """

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = sorted(rules, key=lambda rule: rule.label != "spam")
        self.is_block_rule = np.array([rule.label == "spam" for rule in self.rules], bool)
        # NO_RULE is -1, so it finds the empty citation at the end.
        self.citations = np.array([*(rule.citation for rule in self.rules), ""], object)
        numbered = list(enumerate(self.rules))
        self._text_rules = TextRules(
            {number: rule for number, rule in numbered if isinstance(rule, TextRule)}
        )
        self._field_rules = SenderRules(
            {number: rule for number, rule in numbered if isinstance(rule, FieldRule)}
        )

    def __len__(self) -> int:
        return len(self.rules)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # The search engines cannot be pickled, so a copy builds its own.
        return RuleSet, (self.rules,)

    @cached_property
    def first_rule_by_field(self) -> dict[str, FieldRule]:
        """For each field that rules are about, the first of those rules."""
        about_fields = [rule for rule in self.rules if isinstance(rule, FieldRule)]
        return {rule.test.name: rule for rule in reversed(about_fields)}

    def decide(self, joined: JoinedMessages, fields: Sequence[Fields]) -> Ints:
        """For each message of a chunk, the number of the first rule that hits it, or NO_RULE."""
        if not self.rules:
            return np.full(len(joined), NO_RULE)
        past_the_last = len(self.rules)
        first_rule = np.full(len(joined), past_the_last)
        messages, rules = self._hits(joined, fields, skip_blocked=True)
        np.minimum.at(first_rule, messages, rules)
        return np.where(first_rule == past_the_last, NO_RULE, first_rule)

    def spans(self, message: str, fields: Fields = no_fields) -> list[Span]:
        """The hits of all rules in one message's text, from left to right."""
        return self._text_rules.locate(join_one(message), [fields]).as_list()

    def text_hit_by(self, number: int, message: str, fields: Fields) -> str:
        """The first text in a message that a rule hits, or else the value of the rule's field."""
        rule = self.rules[number]
        if isinstance(rule, FieldRule):
            return str(fields(rule.test.name))
        hit = next(span for span in self.spans(message, fields) if span.keyword == number)
        return message[hit.start : hit.end]

    def messages_hit(
        self, messages: Sequence[str], fields: Sequence[Fields]
    ) -> dict[Rule, list[int]]:
        """For each rule, the numbers of all the messages that it hits, whichever rule decides."""
        hit_by_rule: list[set[int]] = [set() for _ in self.rules]
        for joined in join_in_chunks(messages):
            numbers, rules = self._hits(joined, fields)
            for rule, number in zip(rules.tolist(), numbers.tolist(), strict=True):
                hit_by_rule[rule].add(joined.first_number + number)
        return {rule: sorted(hit) for rule, hit in zip(self.rules, hit_by_rule, strict=True)}

    def _hits(
        self, joined: JoinedMessages, fields: Sequence[Fields], skip_blocked: bool = False
    ) -> tuple[Ints, Ints]:
        """For each hit in a chunk, the number of its message there, and that of its rule."""
        own_fields = fields[joined.first_number : joined.first_number + len(joined)]
        in_text = self._text_rules.locate(joined, own_fields, skip_blocked)
        in_fields = np.fromiter(self._field_rules.find(own_fields), (np.intp, 2))
        messages = np.append(joined.message_numbers(in_text.starts), in_fields[:, 0])
        return messages, np.append(in_text.keyword_numbers, in_fields[:, 1])
