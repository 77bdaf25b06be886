"""Takes the text, the label and the other fields from JSON records."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from keyword_filter.basics.message_fields import field_of
from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.json.chat_fields import (
    JsonObject,
    column_of_update,
    is_plain,
    is_text_field,
    is_update,
    message_of_update,
    with_attached_text,
    with_real_characters,
)
from keyword_filter.messages.json.finding_records import ParsedRecords
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.records import Batch
from keyword_filter.messages.tables.cells_and_labels import ANY_TEXT_NAMES, TEXT_NAMES, comparable
from keyword_filter.messages.tables.columns import Columns
from keyword_filter.notices import option_term

NOT_AN_OBJECT = 'this is not a JSON object; write it like {"text": "hello"}'

_RECORDS_TO_JUDGE_BY = 200
_FIELDS_TO_JUDGE_BY = 100


class RecordReader:
    """The text and label fields of a file, which are chosen as a table's columns are."""

    def __init__(self, source: str, objects: Sequence[JsonObject], options: ReadOptions) -> None:
        self._source = source
        if any(map(is_update, objects)):
            options = options.with_given(column=column_of_update(options.reading.column))
        self._is_text_chosen = options.reading.column is not None
        names = _field_names(objects, options)
        rows = [_as_row(record, names) for record in objects[:_RECORDS_TO_JUDGE_BY]]
        try:
            self._columns = Columns(names, rows, options)
        except FilterError as error:
            raise error.at(source) from None
        self._text_name = names[self._columns.text]
        label = self._columns.label
        self._label_name = None if label is None else names[label]
        self._has_usual_name = comparable(self._text_name) in ANY_TEXT_NAMES
        # Then the text's field was taken only for want of any other.
        self.is_guess = not (self._is_text_chosen or self._has_usual_name)

    def batch_of(self, parsed: ParsedRecords) -> Batch:
        batch = Batch(problems=list(parsed.problems))
        for line, value in parsed.records:
            try:
                self._add_record(batch, line, _as_object(value))
            except FilterError as error:
                batch.add_problem(self._source, line, error)
        batch.has_guessed_ham = self._columns.has_guessed_ham
        return batch

    def _add_record(self, batch: Batch, line: int, record: JsonObject) -> None:
        text = None if self.is_guess else record.get(self._text_name)
        # Most records are this simple, and skipping the rest saves a third of the time.
        if not (text and isinstance(text, str) and is_plain(record)):
            record = with_real_characters(record)
            text = self._text_of(record)
        label = None
        if self._label_name is not None and text.strip():
            label = self._columns.read_label(field_of(record, self._label_name))
        batch.add(self._source, line, text, label, partial(field_of, record))

    def _text_of(self, record: JsonObject) -> str:
        name = self._name_of_text(record)
        value = field_of(record, name)
        text = _plain_text(value, name)
        is_chat = self._has_usual_name or not self._is_text_chosen
        if is_chat and not self._columns.is_own_output:
            return with_attached_text(text, value, record)
        return text

    def _name_of_text(self, record: JsonObject) -> str:
        """The file's field for the text, unless this record has its text under a usual name."""
        if self._is_text_chosen or (self._has_usual_name and record.get(self._text_name)):
            return self._text_name
        usual = (name for name, value in record.items() if value and comparable(name) in TEXT_NAMES)
        return next(usual, self._text_name)


def objects_in(parsed: ParsedRecords) -> list[JsonObject]:
    return [_as_object(value) for _, value in parsed.records if isinstance(value, dict | str)]


def _as_object(value: Any) -> JsonObject:
    if isinstance(value, dict):
        return message_of_update(value) if is_update(value) else value
    if isinstance(value, str):
        return {"text": value}
    raise FilterError(NOT_AN_OBJECT)


def _field_names(objects: Sequence[JsonObject], options: ReadOptions) -> list[str]:
    """The names of all fields, and of any field of a field that the user has chosen."""
    names = list(dict.fromkeys(chain.from_iterable(objects)))
    for choice in map(str, [options.reading.column, options.reading.label_column]):
        is_nested = "." in choice and choice not in names
        if is_nested and any(field_of(record, choice) is not None for record in objects):
            names.append(choice)
    # Photos with captions are messages, though none of them has a field for text.
    has_text_name = not ANY_TEXT_NAMES.isdisjoint(map(comparable, names))
    if not has_text_name and any(map(is_text_field, names)):
        names.append("text")
    return names


def _as_row(record: JsonObject, names: Sequence[str]) -> list[str]:
    values = map(record.get, names[:_FIELDS_TO_JUDGE_BY])
    return ["" if value is None else str(value) for value in values]


def _plain_text(value: Any, name: str) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        # A chat export gives a text in pieces. Each is plain, or is a link or the like.
        with suppress(TypeError, KeyError):
            pieces = [piece if isinstance(piece, str) else piece["text"] for piece in value]
            return "".join(pieces)
    if isinstance(value, dict | list):
        raise refusal(
            '"{name}" holds no plain text; choose a {column} that does',
            name=name,
            column=option_term("column"),
        )
    return str(value)
