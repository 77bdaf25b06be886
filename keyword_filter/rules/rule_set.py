"""Which block or allow rule decides a message."""

from collections.abc import Iterator, Sequence

import numpy as np

from keyword_filter.basics.arrays import Ints
from keyword_filter.basics.message_fields import Fields
from keyword_filter.matching.hits import Span
from keyword_filter.matching.text.joined_messages import JoinedMessages, join_in_chunks, join_one
from keyword_filter.rules.senders import FieldRules
from keyword_filter.rules.syntax import FieldRule, Rule, TextRule
from keyword_filter.rules.text_rules import TextRules

NO_RULE = -1


class RuleSet:
    """All the rules of a filter. Results name a rule by its number in `rules`.

    Of the rules that hit a message, the first decides. Block rules come first, so they beat
    allow rules. A set with no rules is false.

    A method that takes `fields` takes those of each message, or none at all.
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
        self._field_rules = FieldRules(
            {number: rule.test for number, rule in numbered if isinstance(rule, FieldRule)}
        )

    def __len__(self) -> int:
        return len(self.rules)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # The search engines cannot be pickled, so a copy builds its own.
        return RuleSet, (self.rules,)

    def decide_by_text(self, joined: JoinedMessages) -> Ints:
        """For each message, the number of the first rule that hits its text, or NO_RULE."""
        if not self.rules:
            return np.full(len(joined), NO_RULE)
        hits = self._text_rules.locate(joined, skip_blocked=True)
        past_the_last = len(self.rules)
        first_rule = np.full(len(joined), past_the_last)
        np.minimum.at(first_rule, joined.message_numbers(hits.starts), hits.keyword_numbers)
        return np.where(first_rule == past_the_last, NO_RULE, first_rule)

    def decide(self, by_text: Sequence[Ints], fields: Sequence[Fields]) -> Ints:
        """The rule that decides each message. `by_text` is `decide_by_text` of each chunk."""
        deciding = np.concatenate(by_text)
        for message, rule in self._field_hits(fields):
            if deciding[message] == NO_RULE or rule < deciding[message]:
                deciding[message] = rule
        return deciding

    def spans(self, message: str) -> list[Span]:
        """The hits of all rules in one message's text, from left to right."""
        return self._text_rules.locate(join_one(message)).as_list()

    def text_hit_by(self, number: int, message: str, fields: Fields) -> str:
        """The first text in a message that a rule hits, or else the value of the rule's field."""
        rule = self.rules[number]
        if isinstance(rule, FieldRule):
            return str(fields(rule.test.name))
        hit = next(span for span in self.spans(message) if span.keyword == number)
        return message[hit.start : hit.end]

    def messages_hit(
        self, messages: Sequence[str], fields: Sequence[Fields]
    ) -> dict[Rule, list[int]]:
        """For each rule, the numbers of all the messages that it hits, whichever rule decides."""
        hit_by_rule: list[set[int]] = [set() for _ in self.rules]
        messages_before = 0
        for joined in join_in_chunks(messages):
            hits = self._text_rules.locate(joined)
            numbers = messages_before + joined.message_numbers(hits.starts)
            for rule, number in zip(hits.keyword_numbers.tolist(), numbers.tolist(), strict=True):
                hit_by_rule[rule].add(number)
            messages_before += len(joined)
        for number, rule in self._field_hits(fields):
            hit_by_rule[rule].add(number)
        return {rule: sorted(hit) for rule, hit in zip(self.rules, hit_by_rule, strict=True)}

    def _field_hits(self, fields: Sequence[Fields]) -> Iterator[tuple[int, int]]:
        """The number of the message and of the rule, for each hit of a rule about a field."""
        if not self._field_rules:
            return
        for message, own_fields in enumerate(fields):
            for numbers in self._field_rules.find(own_fields):
                rules = [self.rules[number] for number in numbers]
                # `!<from> boss@shop.example` spares one address of a domain that is listed.
                excepted = {rule.label for rule in rules if rule.kind == "exception"}
                for number, rule in zip(numbers, rules, strict=True):
                    if rule.label not in excepted:
                        yield message, number
