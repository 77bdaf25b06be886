"""What a rule such as `<from> *.bad.test` asks of a field."""

import re
from typing import Literal, NamedTuple

from keyword_filter.rules.domains import comparable_value

# This says where the rule's text must stand in the value. "domain" is for `@shop.example`.
Position = Literal["whole", "start", "end", "anywhere", "domain"]

_POSITION_BY_STARS: dict[tuple[bool, bool], Position] = {
    (False, False): "whole",
    (False, True): "start",
    (True, False): "end",
    (True, True): "anywhere",
}
_STARS_AND_TEXT = re.compile(r"(?P<before>\*?)(?P<text>.*?[^*].*?)(?P<after>(?<!\\)\*)?")


class FieldTest(NamedTuple):
    """A field's name, and the text to look for in it, both without case."""

    name: str
    text: str
    position: Position

    @property
    def has_wildcard(self) -> bool:
        return self.position in ("start", "end", "anywhere")


def field_test(name: str, value: str) -> FieldTest:
    """The test for a rule as it is written. The value may be a whole header, copied from a mail."""
    name = name.strip().casefold()
    found = _STARS_AND_TEXT.fullmatch(value)
    if not found:  # Stars alone would match everything, so they stand for themselves.
        return FieldTest(name, value, "whole")
    position = _POSITION_BY_STARS[bool(found["before"]), bool(found["after"])]
    text = found["text"].replace(r"\*", "*")
    if position == "whole" and text.startswith("@"):
        position = "domain"
    if position == "whole":
        text = next(iter(_addresses(text)), text)
    return FieldTest(name, comparable_value(text), position)


def _addresses(text: str) -> list[str]:
    from keyword_filter.rules.addresses import addresses_in  # `email` is slow to import.

    return addresses_in(text)
