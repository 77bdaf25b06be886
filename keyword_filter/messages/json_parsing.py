"""Finds the records in JSON: one on each line, or all in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from keyword_filter.messages.records import Batch

# JSON has no NaN or Infinity, though some programs write them. They are read as null.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_DOCUMENT_START = re.compile(
    rb"""(?mx) \s* (?:
      \[                                                  # An array.
    | \{ \s* (?:\n|\Z)                                    # An object that is spread over lines.
    | \{ .* "messages" \s*:\s* \[ .*+ (?! \s* \{.*\}$ )   # An export on one line, with no other.
    )"""
)
_PUNCTUATION = re.compile(r"\s*[,:]?\s*")
_BAD_DOCUMENT = (
    "cannot read the JSON from here on; "
    'expected one array, or an object with a "messages" array; `jq -c` makes JSON Lines'
)


class ParsedRecords(NamedTuple):
    """Some records, each with the line that it starts on, and likewise what could not be parsed."""

    records: list[tuple[int, Any]]
    problems: list[tuple[int, str]]


def starts_document(data: bytes) -> bool:
    """Whether these bytes start one JSON document, and not JSON Lines."""
    return bool(_DOCUMENT_START.match(data))


def parse_lines(batch: Batch) -> ParsedRecords:
    parsed = ParsedRecords(records=[], problems=[])
    for number, line in zip(batch.lines, batch.messages, strict=True):
        try:
            parsed.records.append((number, _DECODER.decode(line)))
        except RecursionError:
            parsed.problems.append((number, "this JSON is nested too deeply to read; flatten it"))
        except ValueError:
            parsed.problems.append((number, "this is not JSON; put one whole object on each line"))
    return parsed


def parse_document(text: str, first_line: int, group_size: int) -> Iterator[ParsedRecords]:
    """The records of an array, or of the "messages" array of a chat export, in groups."""
    cursor = _Cursor(text, first_line)
    group = ParsedRecords(records=[], problems=[])
    try:
        for record in _records(cursor):
            group.records.append(record)
            if len(group.records) == group_size:
                yield group
                group = ParsedRecords(records=[], problems=[])
    except (ValueError, IndexError, RecursionError):
        group.problems.append((cursor.line(), _BAD_DOCUMENT))
    yield group


class _Cursor:
    """Steps through a document value by value, because `json.loads` would tell no lines."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._position = 0
        self._line = first_line
        self._line_counted_to = 0
        self._is_on_one_line = "\n" not in text.strip()

    def next_character(self) -> str:
        """Move past white space and a comma or colon, and tell what comes then."""
        punctuation = _PUNCTUATION.match(self._text, self._position)
        assert punctuation, "it also matches nothing"
        self._position = punctuation.end()
        return self._text[self._position]

    def skip_bracket(self) -> None:
        self._position += 1

    def read_value(self) -> Any:
        self.next_character()
        value, self._position = _DECODER.raw_decode(self._text, self._position)
        return value

    def read_record(self) -> tuple[int, Any]:
        """The next value with its line. On one long line, records are numbered instead."""
        record = self.line(), self.read_value()
        if self._is_on_one_line:
            self._line += 1
        return record

    def line(self) -> int:
        self._line += self._text.count("\n", self._line_counted_to, self._position)
        self._line_counted_to = self._position
        return self._line

    def rest(self) -> str:
        return self._text[self._position :]


def _records(cursor: _Cursor) -> Iterator[tuple[int, Any]]:
    is_export = cursor.next_character() == "{"
    if is_export:
        cursor.skip_bracket()
        while cursor.read_value() != "messages":
            cursor.read_value()
    if cursor.next_character() != "[":
        raise ValueError("the messages are no array")
    cursor.skip_bracket()
    while cursor.next_character() != "]":
        yield cursor.read_record()
    cursor.skip_bracket()

    rest = cursor.rest()
    if '"messages"' in rest or (rest.strip() and not is_export):
        raise ValueError("more messages may follow")
