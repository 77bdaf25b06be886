"""JSON Lines to batches."""

import json
from collections.abc import Iterator

from keyword_filter.errors import FilterError, at
from keyword_filter.files.batch import Batch
from keyword_filter.files.columns import Columns, Labels, choose_columns
from keyword_filter.files.text import Block
from keyword_filter.records import Record
from keyword_filter.settings import Label, Reading


class JsonLines:
    def __init__(self, source: str, reading: Reading, wanted: bool | None) -> None:
        self._source, self._reading, self._wanted = source, reading, wanted
        self._labels = Labels(reading.spam_label)
        self._keys: list[str] | None = None
        self._columns = Columns(0, None)

    def read(self, block: Block) -> Batch:
        return Batch.of(self._records(block))

    def _records(self, block: Block) -> Iterator[Record | FilterError]:
        for number, line in enumerate(block.text.split("\n"), block.first_line):
            try:
                if line.strip():
                    yield Record(self._source, number, *self._parse(line))
            except FilterError as error:
                yield FilterError(at(self._source, number, str(error)))

    def _parse(self, line: str) -> tuple[str, Label | None]:
        try:
            record = json.loads(line)
        except RecursionError:
            raise FilterError("this JSON is nested too deeply to read; flatten it") from None
        except ValueError:
            raise FilterError("this is not JSON; put one whole object on each line") from None
        if isinstance(record, str):
            record = {"text": record}
        if not isinstance(record, dict):
            raise FilterError("this is not a JSON object; put one object on each line")

        keys, values = list(record), list(record.values())
        if keys != self._keys:
            cells = [value if isinstance(value, str | int) else "" for value in values]
            row = list(map(str, cells))
            self._columns = choose_columns(keys, [row], self._reading, self._wanted)
            self._keys = keys
        text, label = self._columns
        if isinstance(values[text], dict | list):
            raise FilterError(f'"{keys[text]}" holds no plain text; choose a --column that does')
        message = "" if values[text] is None else str(values[text])
        return message, None if label is None else self._labels.read(str(values[label]))
