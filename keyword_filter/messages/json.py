"""JSON Lines, JSON arrays and chat exports to batches."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from keyword_filter.errors import FilterError, error_at
from keyword_filter.messages.delimited import TEXT_NAMES, Columns, Request, comparable
from keyword_filter.messages.text import Batch, Block, PendingBatch, Row

# An array; or an object that is spread over lines, or is alone and holds "messages".
_DOCUMENT = re.compile(rb'\s*(?:\[|\{\s*(?:\n|\Z)|\{.*"messages"\s*:\s*\[.*+(?!\s*\{.*\}$))', re.M)
_PUNCTUATION = re.compile(r"\s*[,:]?\s*")
_RECORDS_AT_ONCE = 2000
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_NO_MESSAGES = 'expected one array, or an object with a "messages" array; `jq -c` makes JSON Lines'

Numbered = tuple[int, Any]  # a line, and the record that starts on it or a FilterError


class JsonRecords:
    """Reads one file. Its fields are chosen once, from the first records."""

    def __init__(self, source: str, request: Request) -> None:
        self._source, self._request = source, request
        self._columns: Columns | None = None
        self._names: list[str] = []

    def batches(self, blocks: Iterator[Block], is_stream: bool) -> Iterator[PendingBatch]:
        first = next((block for block in blocks if block.data.strip()), None)
        if first and _DOCUMENT.match(first.data):
            text = "\n".join(block.text() for block in chain([first], blocks))
            records = self._document(text, first.lines[0])
            while group := list(islice(records, _RECORDS_AT_ONCE)):
                self._choose(group)
                yield partial(Batch.of, list(self._rows(group)))
        elif first:
            for block in chain([first], blocks):
                try:
                    self._choose(_parsed(block.batch()))
                except FilterError as error:
                    if not is_stream:
                        raise
                    yield partial(Batch, problems=list(error.args))  # A later record may have text.
                yield partial(self._batch, block)

    def _batch(self, block: Block) -> Batch:
        lines = block.batch()
        return Batch.of([FilterError(*lines.problems), *self._rows(_parsed(lines))])

    def _document(self, text: str, line: int) -> Iterator[Numbered]:
        """Record by record, as `json.loads` would tell no lines."""

        def after(place: int) -> int:
            return _PUNCTUATION.match(text, place).end()  # type: ignore[union-attr]

        place, counted, is_export = after(0), 0, text.lstrip().startswith("{")
        is_on_one_line = "\n" not in text.strip()
        try:
            if is_export:
                key, place = _DECODER.raw_decode(text, after(place + 1))
                while key != "messages":
                    place = _DECODER.raw_decode(text, after(place))[1]
                    key, place = _DECODER.raw_decode(text, after(place))
            if text[(place := after(place))] != "[":
                raise ValueError
            place += 1
            while text[(place := after(place))] != "]":
                line, counted = line + text.count("\n", counted, place), place
                record, place = _DECODER.raw_decode(text, place)
                yield line, record
                if is_on_one_line:  # Then the records are numbered, to tell them apart.
                    line += 1
            if '"messages"' in text[place:] or (not is_export and text[place + 1 :].strip()):
                raise ValueError
        except (ValueError, IndexError, RecursionError):
            problem = f"cannot read the JSON from here on; {_NO_MESSAGES}"
            yield line + text.count("\n", counted, place), FilterError(problem)

    def _choose(self, numbered: Iterable[Numbered]) -> None:
        if self._columns:
            return
        records = [_as_object(record) for _, record in numbered if isinstance(record, dict | str)]
        if records:
            reading = self._request.reading
            self._names = list(dict.fromkeys(chain.from_iterable(records)))
            for path in reading.column, reading.label_column:
                if "." in str(path) and any(_field(each, str(path)) for each in records):
                    self._names.append(str(path))
            rows = [
                [str(each.get(name, "")) for name in self._names[:100]] for each in records[:200]
            ]
            try:
                self._columns = Columns(self._names, rows, self._request)
                for name in self._request.keep:
                    if all(_field(each, name) is None for each in records) and len(records) > 1:
                        self._columns.find(name)
            except FilterError as error:
                raise FilterError(f"{self._source}: {error}") from None

    def _rows(self, numbered: Iterable[Numbered]) -> Iterator[Row | FilterError]:
        columns, keep = self._columns, self._request.keep
        for line, record in numbered:
            try:
                record, label = _as_object(record), None
                text = self._text(record, self._names[columns.text]) if columns else ""
                if columns and columns.label is not None and text.strip():
                    label = columns.read_label(_field(record, self._names[columns.label]))
                yield self._source, line, text, label, keep and [_field(record, n) for n in keep]
            except FilterError as error:
                yield error_at(self._source, line, error)

    def _text(self, record: dict[str, Any], name: str) -> str:
        value = _field(record, name)
        if isinstance(value, str):
            return value
        if value is None and self._request.reading.column is None:
            for other in record:
                if comparable(other) in TEXT_NAMES and record[other]:
                    raise FilterError(f'the text is in "{other}", but in "{name}" elsewhere')
        with suppress(TypeError, KeyError):
            if isinstance(value, list):  # A chat export's pieces: plain, or a link or the like.
                return "".join(each if isinstance(each, str) else each["text"] for each in value)
        if isinstance(value, dict | list):
            raise FilterError(f'"{name}" holds no plain text; choose a --column that does')
        return "" if value is None else str(value)


def _parsed(lines: Batch) -> Iterator[Numbered]:
    for number, line in zip(lines.lines, lines.messages, strict=True):
        try:
            yield number, _DECODER.decode(line)
        except RecursionError:
            yield number, FilterError("this JSON is nested too deeply to read; flatten it")
        except ValueError:
            yield number, FilterError("this is not JSON; put one whole object on each line")


def _as_object(record: Any) -> dict[str, Any]:
    if isinstance(record, dict):
        return record
    if isinstance(record, str):
        return {"text": record}
    raise record if isinstance(record, FilterError) else FilterError("this is not a JSON object")


def _field(record: Any, name: str) -> Any:
    """A field in any letter case. `author.name` is a field of a field."""
    if not isinstance(record, dict):
        return None
    if name in record:
        return record[name]
    if keys := [key for key in record if comparable(key) == comparable(name)]:
        return record[keys[0]]
    outer, dot, inner = name.partition(".")
    return _field(record.get(outer), inner) if dot else None
