"""JSON Lines, JSON arrays and chat exports to batches."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from keyword_filter.errors import FilterError
from keyword_filter.fields import field_of
from keyword_filter.messages.cells import TEXT_NAMES, comparable
from keyword_filter.messages.columns import Columns
from keyword_filter.messages.decoding import Block
from keyword_filter.messages.json_parsing import (
    ParsedRecords,
    parse_document,
    parse_lines,
    starts_document,
)
from keyword_filter.messages.plain_text import batch_of_lines
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.records import Batch, PendingBatch, pending_problems

_RECORDS_IN_BATCH = 2000
_RECORDS_TO_JUDGE_BY = 200
_FIELDS_TO_JUDGE_BY = 100

JsonObject = dict[str, Any]


class JsonReader:
    """Reads one file. Its text and label fields are chosen once, from the first records."""

    def __init__(self, source: str, options: ReadOptions) -> None:
        self._source = source
        self._options = options
        self._names: list[str] = []
        self._columns: Columns | None = None

    def read(self, blocks: Iterator[Block], is_stream: bool) -> Iterator[PendingBatch]:
        first = next((block for block in blocks if block.data.strip()), None)
        if first is None:
            return
        blocks = chain([first], blocks)
        if starts_document(first.data):
            text = "\n".join(block.text() for block in blocks)
            for parsed in parse_document(text, first.first_line, _RECORDS_IN_BATCH):
                if not self._columns:
                    self._choose_fields(parsed)
                yield partial(self._batch_of_records, parsed)
        else:
            yield from self._read_lines(blocks, is_stream)

    def _read_lines(self, blocks: Iterator[Block], is_stream: bool) -> Iterator[PendingBatch]:
        for block in blocks:
            try:
                if not self._columns:
                    self._choose_fields(parse_lines(batch_of_lines(block)))
            except FilterError as error:
                if not is_stream:
                    raise
                yield pending_problems(error.problems)  # A later record may still have text.
            yield partial(self._batch_of_block, block)

    def _choose_fields(self, parsed: ParsedRecords) -> None:
        """Lay the records out as a table, and choose its columns."""
        objects = [_as_object(value) for _, value in parsed.records if _is_record(value)]
        if not objects:
            return
        self._names = self._field_names(objects)
        rows = [self._as_row(record) for record in objects[:_RECORDS_TO_JUDGE_BY]]
        try:
            self._columns = Columns(self._names, rows, self._options)
            for name in self._options.keep:
                if len(objects) > 1 and not _is_in_any(name, objects):
                    self._columns.find(name)  # This raises if it is not even a name.
        except FilterError as error:
            raise FilterError(f"{self._source}: {error}") from None

    def _field_names(self, objects: list[JsonObject]) -> list[str]:
        """The names of all fields, and of any field of a field that the user has chosen."""
        names = list(dict.fromkeys(chain.from_iterable(objects)))
        reading = self._options.reading
        choices = [str(reading.column), str(reading.label_column)]
        return names + [name for name in choices if "." in name and _is_in_any(name, objects)]

    def _as_row(self, record: JsonObject) -> list[str]:
        return [str(record.get(name, "")) for name in self._names[:_FIELDS_TO_JUDGE_BY]]

    def _batch_of_block(self, block: Block) -> Batch:
        lines = batch_of_lines(block)
        batch = self._batch_of_records(parse_lines(lines))
        batch.problems[:0] = lines.problems
        return batch

    def _batch_of_records(self, parsed: ParsedRecords) -> Batch:
        batch = Batch()
        problems = list(parsed.problems)
        for line, value in parsed.records:
            try:
                self._add_record(batch, line, _as_object(value))
            except FilterError as error:
                problems.append((line, str(error)))
        for line, problem in sorted(problems):
            batch.add_problem(self._source, line, problem)
        return batch

    def _add_record(self, batch: Batch, line: int, record: JsonObject) -> None:
        text = ""
        label = None
        if columns := self._columns:
            text = self._text_of(record, self._names[columns.text])
            if columns.label is not None and text.strip():
                label = columns.read_label(field_of(record, self._names[columns.label]))
        batch.add(self._source, line, text, label, partial(field_of, record))

    def _text_of(self, record: JsonObject, name: str) -> str:
        value = field_of(record, name)
        if isinstance(value, str):
            return value
        if value is None:
            if self._options.reading.column is None:
                _refuse_text_elsewhere(record, name)
            return ""
        if isinstance(value, list):
            # A chat export gives a text in pieces. Each is plain, or is a link or the like.
            with suppress(TypeError, KeyError):
                pieces = [piece if isinstance(piece, str) else piece["text"] for piece in value]
                return "".join(pieces)
        if isinstance(value, dict | list):
            raise FilterError(f'"{name}" holds no plain text; choose a --column that does')
        return str(value)


def _is_record(value: Any) -> bool:
    return isinstance(value, dict | str)


def _as_object(value: Any) -> JsonObject:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    raise FilterError("this is not a JSON object")


def _is_in_any(name: str, records: list[JsonObject]) -> bool:
    return any(field_of(record, name) is not None for record in records)


def _refuse_text_elsewhere(record: JsonObject, usual_name: str) -> None:
    for name, value in record.items():
        if comparable(name) in TEXT_NAMES and value:
            raise FilterError(f'the text is in "{name}", but in "{usual_name}" elsewhere')
