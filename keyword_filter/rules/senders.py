"""Rules about a sender or another field of a message, such as `<from> pest@annoy.example`.

A block rule needs one address of the field to fit. An allow rule needs them all to be allowed.
A field with no address in it is taken whole.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from keyword_filter.basics.message_fields import DecodedHeader, Fields
from keyword_filter.rules.domains import comparable_value
from keyword_filter.rules.field_tests import FieldTest, Position
from keyword_filter.rules.syntax import FieldRule
from keyword_filter.settings import Label

# Senders come again and again, and parsing an address is slow.
_VALUES_REMEMBERED = 2**13
_LONGEST_REMEMBERED = 500


class SenderRules:
    """Finds the hits of `rules`, which are given by their numbers."""

    def __init__(self, rules: Mapping[int, FieldRule]) -> None:
        rules_by_name: dict[str, dict[int, FieldRule]] = {}
        for number, rule in rules.items():
            rules_by_name.setdefault(rule.test.name, {})[number] = rule
        self._by_name = {name: _RulesOfField(own) for name, own in rules_by_name.items()}

    def find(self, fields_by_message: Sequence[Fields]) -> Iterator[tuple[int, int]]:
        """The number of the message and of the rule, for each hit."""
        for name, rules in self._by_name.items():
            for message, fields in enumerate(fields_by_message):
                for rule in rules.hits(fields(name)):
                    yield message, rule


class _RulesOfField:
    """The rules about one field."""

    def __init__(self, rules: Mapping[int, FieldRule]) -> None:
        def tests(label: Label, are_exceptions: bool) -> _Tests:
            own = {number: rule for number, rule in rules.items() if rule.label == label}
            return _Tests(
                {
                    number: rule.test
                    for number, rule in own.items()
                    if (rule.kind == "exception") == are_exceptions
                }
            )

        self._rules = rules
        self._block = tests("spam", are_exceptions=False)
        self._spared = tests("spam", are_exceptions=True)
        self._allow = tests("ham", are_exceptions=False)
        self._not_allowed = tests("ham", are_exceptions=True)
        self._remembered_hits = lru_cache(_VALUES_REMEMBERED)(self._hits_in_text)

    def hits(self, value: object) -> list[int]:
        if value is None or isinstance(value, dict):
            return []
        if isinstance(value, list):
            return self._hits_in_list(value)
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # pandas makes floats of ids, if any is missing.
        shown = str(value)
        as_sent = value.as_sent if isinstance(value, DecodedHeader) else shown
        is_short = len(as_sent) <= _LONGEST_REMEMBERED
        return (self._remembered_hits if is_short else self._hits_in_text)(shown, as_sent)

    def _hits_in_list(self, items: list[object]) -> list[int]:
        """A JSON array has a value in each item. If they are addresses, it is like a header."""
        if all(isinstance(item, str) and "@" in item for item in items):
            return self.hits(", ".join(map(str, items)))
        return [rule for item in items for rule in self.hits(item)]

    def _hits_in_text(self, shown: str, as_sent: str) -> list[int]:
        from keyword_filter.rules import addresses as parser  # It is slow to import.

        whole = comparable_value(shown)
        addresses = parser.addresses_in(as_sent)
        last_word = parser.last_word_of(as_sent) if "@" in whole[1:] else None
        names = parser.names_in(shown) if self._block.has_wildcards else []
        values = addresses or [whole]
        # A header that the parser cannot make out must neither escape a block nor be allowed.
        if last_word is None or last_word in addresses:
            return self._blocking(values, whole, names) + self._allowing(values)
        if "@" in last_word and not as_sent.endswith('"'):
            values = [*values, last_word]
        return self._blocking(values, whole, names)

    def _blocking(self, values: list[str], whole: str, names: list[str]) -> list[int]:
        suspects = [value for value in values if not self._spared.passed_by(value)]
        rules = [rule for value in suspects for rule in self._block.passed_by(value)]
        if not suspects:
            return []
        by_name = [rule for name in names for rule in self._block.passed_by(comparable_value(name))]
        rules += [rule for rule in by_name if self._rules[rule].test.has_wildcard]
        return rules + self._block.passed_by(whole)

    def _allowing(self, values: list[str]) -> list[int]:
        rules_by_value = [self._allow.passed_by(value) for value in values]
        if not all(rules_by_value) or any(map(self._not_allowed.passed_by, values)):
            return []
        return [rule for rules in rules_by_value for rule in rules]


class _Tests:
    """Finds which of some tests a value passes. They are given by the numbers of their rules."""

    def __init__(self, tests: Mapping[int, FieldTest]) -> None:
        self.has_wildcards = any(test.has_wildcard for test in tests.values())
        self._rules: dict[tuple[Position, str], list[int]] = {}
        for number, test in tests.items():
            self._rules.setdefault((test.position, test.text), []).append(number)
        # Of a value, only the starts and ends of these lengths need to be looked up.
        self._shapes = {
            (position, len(text)) for position, text in self._rules if position != "anywhere"
        }
        self._inner_texts = [text for position, text in self._rules if position == "anywhere"]

    def passed_by(self, value: str) -> list[int]:
        keys: list[tuple[Position, str]]
        keys = [(position, _part_of(value, position, length)) for position, length in self._shapes]
        keys += [("anywhere", text) for text in self._inner_texts if text in value]
        return [rule for key in dict.fromkeys(keys) for rule in self._rules.get(key, [])]


def _part_of(value: str, position: Position, length: int) -> str:
    if position == "whole":
        return value
    return value[:length] if position == "start" else value[-length:]
