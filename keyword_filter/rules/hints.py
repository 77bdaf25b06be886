"""Hints for an entry that has been added, but will not do what its author probably means."""

import re

from keyword_filter.notices import Notice, notice, option_term
from keyword_filter.rules.senders import FieldTest
from keyword_filter.rules.syntax import FieldRule, Rule, parse_field_test

_MAIL_ADDRESS = re.compile(r"[^\s@/<>]*@[\w-]+(?:\.[\w-]+)+")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+")


def hints_for_keyword(written: str) -> list[Notice]:
    if not parse_field_test(written):
        return []
    hint = notice(
        "As a keyword, {entry} is text. For a rule, give {block} or {allow}.",
        entry=written,
        block=option_term("list", "block"),
        allow=option_term("list", "allow"),
    )
    return [hint]


def hints_for_rule(rule: Rule, hits_a_sample: bool) -> list[Notice]:
    if isinstance(rule, FieldRule):
        return [] if hits_a_sample else [_hint_for_field(rule.test)]
    if _MAIL_ADDRESS.fullmatch(rule.written):
        hint = notice(
            "That rule looks for {entry} in the text of a message. To {verb} its sender, "
            "add '<from> {entry}' instead.",
            entry=rule.written,
            verb="block" if rule.label == "spam" else "allow",
        )
        return [hint]
    if parse_field_test(rule.written) and not hits_a_sample:
        hint = notice(
            "This list is read with {mode}, so {entry} is text, and no sender.",
            mode=option_term("rule_match", rule.match),
            entry=rule.written,
        )
        return [hint]
    return []


def _hint_for_field(test: FieldTest) -> Notice:
    if test.name == "from" and _DOMAIN.fullmatch(test.value):
        return notice(
            "For every address at that domain, add '<from> @{test.value}' instead.", test=test
        )
    if "*" in test.value:
        return notice(
            "In a rule about a field, * is no wildcard. The {test.name} must be just {test.value}.",
            test=test,
        )
    return notice("spam.txt and ham.txt keep no senders, so they cannot show what this rule hits.")
