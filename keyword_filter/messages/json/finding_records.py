"""Finds the records in JSON: one on each line, or all in an array."""

import re
from typing import Any, NamedTuple

from keyword_filter.basics.message_fields import field_of
from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import Block
from keyword_filter.messages.json.chat_fields import has_text, is_text_field
from keyword_filter.messages.json.decoding_json import decode_json
from keyword_filter.messages.plain_text import decodable_lines
from keyword_filter.notices import Notice

# A document that is spread over lines starts with an array, or has a bracket left open.
_SPREAD_START = re.compile(rb"\s*(?:\[.*[^\]\s]|\[|\{(?:.*[\[{,])?)[ \t]*(?:\n|\Z)")


class ParsedRecords(NamedTuple):
    """Some records, each with its line or its number, and what could not be parsed."""

    records: list[tuple[int, Any]]
    problems: list[Notice]


def is_spread_over_lines(data: bytes) -> bool:
    """Whether these bytes start one JSON document of several lines, and not JSON Lines."""
    return bool(_SPREAD_START.match(data))


def parse_document(text: str, source: str, first_line: int, column: str | None) -> list[Any]:
    """The records of an array or an export. Any other value is one record."""
    try:
        document = decode_json(text)
    except ValueError as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        problem = (
            "this is not JSON from here on; give one whole array or object, or one on each line"
        )
        raise FilterError(problem).at(source, line) from None

    if isinstance(field_of(document, "chats.list"), list):
        raise FilterError(
            f"{source} is a whole Telegram account; "
            "export one chat, with Export chat history in its menu"
        )
    arrays = _arrays_with_text(document, column)
    if not arrays and not has_text(document, column):
        arrays = _arrays_of_objects(document)
    if len(arrays) > 1:
        names = ", ".join(f'"{name[:30]}"' for name in arrays)
        raise FilterError(f"{source} has several arrays ({names}); pick one with `jq .NAME`")
    return next(iter(arrays.values()), [document])


def parse_lines(block: Block, column: str | None) -> ParsedRecords:
    """A record for each line. A line with no text of its own may hold an array of them."""
    lines, problems = decodable_lines(block)
    records = []
    for number, line in enumerate(lines, block.first_line):
        if not line.strip():
            continue
        try:
            value = decode_json(line)
        except ValueError:
            problem = "this is not JSON; put one whole object on each line"
            problems += FilterError(problem).at(block.source, number).problems
        else:
            if has_text(value, column):
                records.append((number, value))
            else:
                records += [(number, record) for record in _records_inside(value, column)]
    return ParsedRecords(records, problems)


def _records_inside(value: Any, column: str | None) -> list[Any]:
    arrays = _arrays_with_text(value, column)
    if not arrays:
        return [value]
    return [record for array in arrays.values() for record in array]


def _arrays_with_text(value: Any, column: str | None) -> dict[str, list[Any]]:
    """The arrays that hold messages, by name. One that is named "messages" is the only one."""
    if isinstance(value, list):
        return {"": value}
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        return {"messages": value["messages"]}
    if value == {"ok": True, "result": []}:  # This tells a Telegram bot that nothing has come.
        return {"result": []}
    arrays = _arrays_of_objects(value)
    return {name: array for name, array in arrays.items() if _any_has_text(array, column)}


def _any_has_text(records: list[Any], column: str | None) -> bool:
    return any(has_text(record, column) for record in records)


def _arrays_of_objects(value: Any) -> dict[str, list[Any]]:
    """The fields that hold objects, and are no part of one message."""
    if not isinstance(value, dict):
        return {}
    arrays = {}
    for name, array in value.items():
        holds_objects = isinstance(array, list) and array and isinstance(array[0], dict)
        if holds_objects and not is_text_field(name):
            arrays[name] = array
    return arrays
