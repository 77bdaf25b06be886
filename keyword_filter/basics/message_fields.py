"""What a message has beside its text: the columns of its row, its JSON fields or its headers."""

from collections.abc import Callable, Mapping
from typing import Any

# This gives the value of a field by its name, or None if the message has no such field.
Fields = Callable[[str], Any]


def no_fields(name: str) -> None:
    """The `Fields` of a message that is nothing but text."""


def field_of(record: object, name: str, default: Any = None) -> Any:
    """A field of a JSON object, in any letter case. `author.name` is a field of a field."""
    if not isinstance(record, Mapping):
        return default
    if name in record:
        return record[name]
    wanted = name.strip().casefold()
    for key, value in record.items():
        if str(key).strip().casefold() == wanted:
            return value
    outer, dot, inner = name.partition(".")
    return field_of(field_of(record, outer), inner, default) if dot else default


def has_field(record: object, name: str) -> bool:
    """Whether the field is there, even if it is null."""
    missing = object()
    return field_of(record, name, missing) is not missing


class DecodedHeader(str):
    """The value of a mail's header as it is shown, which also knows how it was sent.

    Addresses must be read from the latter. Once decoded, a name may look like an address.
    """

    as_sent: str
