"""CSV and TSV files to batches."""

from collections.abc import Iterator
from functools import partial

from keyword_filter.basics.escaping import from_spreadsheet
from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.decoding import Block
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.records import Batch, PendingBatch
from keyword_filter.messages.tables.cells_and_labels import filled_cells, holds_numbers, is_empty
from keyword_filter.messages.tables.columns import Columns
from keyword_filter.messages.tables.layout import Layout, find_layout
from keyword_filter.messages.tables.rows import RowGroup, RowSplitter

_DELIMITERS = (",", ";", "\t", "|")
_USUALLY = 0.9


def read_delimited(
    blocks: Iterator[Block], source: str, likely_delimiter: str, options: ReadOptions
) -> Iterator[PendingBatch]:
    splitter = RowSplitter(blocks, source)
    delimiters = sorted(_DELIMITERS, key=lambda delimiter: delimiter != likely_delimiter)
    layout = find_layout(splitter.first_lines(), delimiters, options.reading)
    if not layout.names:
        return
    try:
        row_reader = _RowReader(source, layout, options)
    except FilterError as error:
        raise error.at(source) from None

    rows_to_skip = layout.rows_before_data
    for group in splitter.groups(layout.dialect):
        while rows_to_skip and group.rows:
            first_row = group.rows.pop(next(iter(group.rows)))
            if not is_empty(first_row):
                rows_to_skip -= 1
        yield partial(row_reader.batch_of, group)


def _own_columns(layout: Layout, text_column: int) -> list[int]:
    """The columns that hold something of their own, and not text that has spilled over.

    With no header to say so, those are the ones with numbers, or with a cell in nearly every row.
    """
    named = [column for column, name in enumerate(layout.names) if name]
    if layout.has_header:
        return named
    rows = layout.first_rows
    for column in range(text_column + 1, len(layout.names)):
        is_usually_filled = len(filled_cells(rows, column)) > _USUALLY * len(rows)
        if is_usually_filled or holds_numbers(rows, column):
            return named
    return [text_column]


class _RowReader:
    """Takes the text, the label and the other fields from the rows of one table."""

    def __init__(self, source: str, layout: Layout, options: ReadOptions) -> None:
        self._source = source
        self._delimiter = layout.dialect.delimiter
        self._padding = " " if layout.dialect.is_padded else ""
        self._columns = Columns(layout.names, layout.first_rows, options)
        self._column_by_name: dict[str, int | None] = {}
        kept = [self._columns.find(name) for name in options.keep]
        used = [self._columns.text, self._columns.label or 0, *kept]
        self._width = max(_own_columns(layout, self._columns.text) + used) + 1

    def batch_of(self, group: RowGroup) -> Batch:
        batch = Batch()
        for line in sorted([*group.rows, *group.problems]):
            try:
                if line in group.problems:
                    raise FilterError(group.problems[line])
                self._add_row(batch, line, group.rows[line])
            except FilterError as error:
                batch.add_problem(self._source, line, error)
        batch.has_guessed_ham = self._columns.has_guessed_ham
        return batch

    def _add_row(self, batch: Batch, line: int, row: list[str]) -> None:
        if is_empty(row):
            return
        if len(row) != self._width:
            row = self._fitted(row)
        columns = self._columns
        text = row[columns.text]
        if columns.is_own_output:
            text = from_spreadsheet(text)
        label = None
        if columns.label is not None and text.strip():
            label = columns.read_label(row[columns.label])
        batch.add(self._source, line, text, label, partial(self._cell, row))

    def _cell(self, row: list[str], name: str) -> str | None:
        """The cell of a row in the column with this name or number, if there is one."""
        if name not in self._column_by_name:
            self._column_by_name[name] = self._columns.look_up(name)
        column = self._column_by_name[name]
        return row[column] if column is not None and column < len(row) else None

    def _fitted(self, row: list[str]) -> list[str]:
        """A row that is wider or narrower than the header, made to fit it."""
        text_column = self._columns.text
        has_extra_cells = not is_empty(row[self._width :])
        if has_extra_cells and text_column == self._width - 1:
            # Text with an unquoted delimiter in it has spilled into unnamed columns.
            separator = self._delimiter + self._padding
            text = separator.join(row[text_column:]).rstrip(separator)
            return [*row[:text_column], text]
        if not has_extra_cells and text_column < len(row):
            return row + [""] * (self._width - len(row))
        raise refusal(
            "expected {expected} cells and found {found}; "
            "quote text that holds {delimiter!r} or a line break",
            expected=self._width,
            found=len(row),
            delimiter=self._delimiter,
        )
