"""CSV and TSV to batches."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import chain, filterfalse, islice

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError, at
from keyword_filter.files.batch import Batch, Parcel
from keyword_filter.files.columns import Columns, Labels, LabelUse, Row, choose_columns
from keyword_filter.files.layout import Layout, find_layout, is_empty
from keyword_filter.files.text import BLOCK_BYTES, Block
from keyword_filter.settings import Label, Reading


def read_table(
    blocks: Iterator[Block], source: str, delimiter: str, reading: Reading, use: LabelUse
) -> Iterator[Parcel]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_MESSAGE_LENGTH))
    lines = _Lines(blocks)
    head = lines.next_block()
    while len(head) < 2 and (more := lines.next_block()):
        head += more
    layout = find_layout(head or [""], delimiter, reading)
    if not layout.names:
        return
    try:
        columns = choose_columns(layout.names, layout.sample, reading, use)
    except FilterError as error:
        raise FilterError(f"{source}: {error}") from None
    cells, labels = _Cells(layout, columns), Labels(reading.spam_label)

    rows = layout.dialect.rows(chain(head, chain.from_iterable(iter(lines.next_block, []))))
    numbers: list[int] = []
    messages: list[str] = []
    found: list[Label | None] = []
    problems: list[str] = []
    line, size = 1, 0
    try:
        for _ in islice(filterfalse(is_empty, rows), layout.rows_before_data):
            line = rows.line_num + 1
        for row in rows:
            try:
                if (message := cells.text(row)).strip():
                    if columns.label is not None:
                        found.append(labels.read(cells.label(row)))
                    numbers.append(line)
                    messages.append(message)
                    size += len(message)
            except FilterError as error:
                problems.append(at(source, line, str(error)))
            line = rows.line_num + 1
            # Handing on what has been read before asking for more keeps a stream answered.
            if line > lines.loaded or size > BLOCK_BYTES:
                yield partial(Batch, [source] * len(numbers), numbers, messages, found, problems)
                numbers, messages, found, problems, size = [], [], [], [], 0
    except csv.Error as error:
        unpaired = 'a quote is not closed as CSV requires; pair it, and write "" for a " in a cell'
        problems.append(at(source, line, MESSAGE_TOO_LONG if "limit" in str(error) else unpaired))
    yield partial(Batch, [source] * len(numbers), numbers, messages, found, problems)


class _Lines:
    def __init__(self, blocks: Iterator[Block]) -> None:
        self._blocks = blocks
        self.loaded = 0

    def next_block(self) -> list[str]:
        block = next(self._blocks, None)
        lines = [line + "\n" for line in block.text.split("\n")] if block else []
        self.loaded += len(lines)
        return lines


class _Cells:
    """Takes the text and the label from a row, which may be wider or narrower than the header."""

    def __init__(self, layout: Layout, columns: Columns) -> None:
        self._text, self._label = columns.text, columns.label or 0
        self._width = max(index for index, name in enumerate(layout.names) if name) + 1
        self._width = max(self._width, self._text + 1, self._label + 1)
        self._delimiter = layout.dialect.delimiter

    def text(self, row: Row) -> str:
        if len(row) == self._width:
            return row[self._text]
        if is_empty(row):
            return ""
        if len(row) > self._text and is_empty(row[self._width :]):
            return row[self._text]
        if self._text == self._width - 1 < len(row):
            # Text with an unquoted delimiter in it has spilled into unnamed columns.
            return self._delimiter.join(row[self._text :]).rstrip(self._delimiter)
        remedy = f"quote text that holds {self._delimiter!r} or a line break"
        raise FilterError(f"expected {self._width} cells and found {len(row)}; {remedy}")

    def label(self, row: Row) -> str:
        return row[self._label] if self._label < len(row) else ""
