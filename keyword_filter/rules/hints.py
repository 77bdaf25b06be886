"""Hints for an entry that will not do what its author probably means."""

import re

from keyword_filter.notices import Notice, notice, option_term
from keyword_filter.rules.syntax import FieldRule, Rule, TextRule, parse_field_test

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
    if isinstance(rule, TextRule) and _MAIL_ADDRESS.fullmatch(rule.written):
        hint = notice(
            "That rule looks for {entry} in the text of a message. To {verb} its sender, "
            "add '<from> {entry}' instead.",
            entry=rule.written,
            verb="block" if rule.label == "spam" else "allow",
        )
        return [hint]
    if hits_a_sample:
        return []
    if cause := why_it_never_hits(rule):
        return [cause]
    if isinstance(rule, FieldRule):
        return [
            notice("spam.txt and ham.txt keep no senders, so they cannot show what this rule hits.")
        ]
    return []


def why_it_never_hits(rule: Rule) -> Notice | None:
    """Why a rule that is meant for a sender cannot hit one, and what to write in its place."""
    if isinstance(rule, TextRule):
        if rule.match == "word" or not parse_field_test(rule.written):
            return None
        return notice(
            "This list is read in {rule.match} mode, so {rule.written} is text, and no sender.",
            rule=rule,
        )
    test = rule.test
    if test.name == "from" and test.position == "whole" and _DOMAIN.fullmatch(test.text):
        return notice(
            "For every address at that domain, write '<from> @{test.text}' instead.", test=test
        )
    if "*" in test.text and r"\*" not in rule.written:
        return notice("A * is a wildcard only at the start or the end, and beside other text.")
    return None
