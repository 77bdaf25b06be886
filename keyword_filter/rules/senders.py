"""Rules about a field of a message, such as `<from> pest@annoy.example`. They are a look-up."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from keyword_filter.basics.message_fields import Fields

# In a mail header, a name may be in quotes and a comment in brackets. Neither is an address.
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|\([^()]*\)')
# The id of a mailing list is written as an address is, but has no @.
_ENDS_IN_ADDRESS = re.compile(r"<(?P<address>[^<>]*)>\s*$")
_BARE_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+")


class FieldTest(NamedTuple):
    """A field's name and the value that it must have, both without case."""

    name: str
    value: str  # One that starts with @ also stands for every address at that domain.


def field_test(name: str, value: str) -> FieldTest:
    """The test for a rule as it is written. The value may be a whole header, copied from a mail."""
    comparable_value, *_ = _comparable_values(value)
    return FieldTest(name.strip().casefold(), re.sub(r"^\*@", "@", comparable_value))


class FieldRules:
    """Finds which tests a message passes. They are given by the numbers of their rules."""

    def __init__(self, tests: Mapping[int, FieldTest]) -> None:
        self._rules_by_name: dict[str, dict[str, list[int]]] = {}
        for number, test in tests.items():
            rules_by_value = self._rules_by_name.setdefault(test.name, {})
            rules_by_value.setdefault(test.value, []).append(number)

    def __bool__(self) -> bool:
        return bool(self._rules_by_name)

    def find(self, fields: Fields) -> Iterator[list[int]]:
        """For each value in the fields that has rules, the numbers of those rules."""
        for name, rules_by_value in self._rules_by_name.items():
            for value in _comparable_values(fields(name)):
                _, at_sign, domain = value.rpartition("@")
                numbers = rules_by_value.get(value, [])
                if at_sign and not value.startswith("@"):
                    numbers = numbers + rules_by_value.get("@" + domain, [])
                if numbers:
                    yield numbers


def _comparable_values(value: object) -> list[str]:
    """The addresses in a field, or else its whole value. A JSON array has a value in each item."""
    if value is None or isinstance(value, dict):
        return []
    if isinstance(value, list):
        return [text for item in value for text in _comparable_values(item)]
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas makes floats of ids, if any is missing.
    text = " ".join(str(value).casefold().split())
    return _addresses_in(text) or [text]


def _addresses_in(header: str) -> list[str]:
    """`A <a@x.example>, b@x.example (B)` has two. An address that poses as a name is none."""
    if "@" not in header and "<" not in header:
        return []
    addresses = []
    for part in _QUOTED_OR_COMMENT.sub("", header).split(","):
        in_brackets = _ENDS_IN_ADDRESS.search(part)
        if in_brackets and re.search("[@.]", in_brackets["address"]):
            addresses.append(in_brackets["address"].strip())
        elif _BARE_ADDRESS.fullmatch(part.strip()):
            addresses.append(part.strip())
    return addresses
