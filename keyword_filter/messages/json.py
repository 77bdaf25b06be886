"""JSON Lines to batches."""

import json
import re
from collections.abc import Iterator
from functools import partial

from keyword_filter.errors import FilterError, at
from keyword_filter.messages.delimited import Columns, Labels, LabelUse, choose_columns
from keyword_filter.messages.text import Batch, Block, PendingBatch
from keyword_filter.records import Record
from keyword_filter.settings import Label, Reading

_WHOLE_DOCUMENT = re.compile(r"\s*(\[\s*[{\"]|\{\s*\n)")


class JsonLines:
    def __init__(self, source: str, reading: Reading, use: LabelUse) -> None:
        self._source, self._reading, self._use = source, reading, use
        self._labels = Labels(reading.spam_label)
        self._keys: list[str] | None = None
        self._columns = Columns(0, None)

    def parcels(self, blocks: Iterator[Block]) -> Iterator[PendingBatch]:
        for block in blocks:
            if block.first_line == 1 and _WHOLE_DOCUMENT.match(block.text):
                problem = "this is one JSON document; put one object on each line, as `jq -c` does"
                raise FilterError(at(self._source, 1, problem))
            yield partial(self._batch, block)

    def _batch(self, block: Block) -> Batch:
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
            self._columns = choose_columns(keys, [row], self._reading, self._use)
            self._keys = keys
        text, label = self._columns
        if isinstance(values[text], dict | list):
            raise FilterError(f'"{keys[text]}" holds no plain text; choose a --column that does')
        message = "" if values[text] is None else str(values[text])
        return message, None if label is None else self._labels.read(str(values[label]))
