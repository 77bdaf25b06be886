"""How a CSV or TSV file is laid out, judged from its first lines: its dialect and its header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from keyword_filter.basics.limits import MAX_MESSAGE_CHARACTERS
from keyword_filter.messages.tables.cells_and_labels import (
    Row,
    filled_cells,
    is_empty,
    label_columns,
)
from keyword_filter.messages.tables.header_row import find_header, first_full_row, names_text_column
from keyword_filter.settings import Reading

_ROWS_TO_JUDGE_BY = 200
# Excel may name the delimiter in a first line of its own.
_DELIMITER_LINE = re.compile(r'"?sep=(?P<delimiter>.)"?[,;\t]*$', re.IGNORECASE)


class Dialect(NamedTuple):
    """How the cells of a row are written."""

    delimiter: str
    has_quoting: bool = True
    is_padded: bool = False  # Then a space follows each delimiter.

    def parse(self, lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        # The module's own limit on a cell is far lower than ours on a message.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_MESSAGE_CHARACTERS))
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.has_quoting else csv.QUOTE_NONE,
            skipinitialspace=self.is_padded,
            strict=strict,
        )


class Layout(NamedTuple):
    """One way to read a file as a table, with the signs that it is the right way."""

    dialect: Dialect
    names: Row  # With no header, these are the cells of the first full row, in brackets.
    first_rows: Sequence[Row]  # These are rows of data.
    rows_before_data: int = 0  # This counts titles and the header, but no empty rows.
    has_header: bool = False
    names_text_column: bool = False
    has_labels: bool = False
    regularity: float = 0  # The share of rows with the usual number of cells, if most have it.


def find_layout(first_lines: Sequence[str], delimiters: Sequence[str], reading: Reading) -> Layout:
    """The layout that fits best. Of delimiters that fit equally well, the first wins."""
    declared = _DELIMITER_LINE.match(first_lines[0]) if first_lines else None
    if declared:
        layout = _layout_with(declared["delimiter"], first_lines[1:], reading)
        return layout._replace(rows_before_data=layout.rows_before_data + 1)
    layouts = [_layout_with(delimiter, first_lines, reading) for delimiter in delimiters]
    return max(layouts, key=_fit)


def has_swallowed_rows(row: Row) -> bool:
    """Whether a quote in a tab-separated row has taken in the rows after it, tabs and all."""
    for cell in row:
        _, _, later_lines = cell.partition("\n")
        if "\t" in later_lines:
            return True
    return False


def _fit(layout: Layout) -> tuple[float, ...]:
    """The signs that a layout is right, the strongest first."""
    return (
        layout.names_text_column and len(layout.names) > 1,
        layout.has_labels,
        layout.regularity,
        not layout.dialect.is_padded,  # Commas in prose have a space after them too.
    )


def _layout_with(delimiter: str, lines: Sequence[str], reading: Reading) -> Layout:
    dialect = Dialect(
        delimiter,
        has_quoting=delimiter != "\t" or _quotes_pair_up(lines),
        is_padded=_is_padded(lines, delimiter),
    )
    rows = _first_rows(lines, dialect)
    if not rows:
        return Layout(dialect, names=[], first_rows=[])

    header = find_header(rows, reading)
    if header:
        top = header.row
        names = header.names
        data = rows[top + 1 :]
    else:
        top = first_full_row(rows)
        names = _names_from_data(rows[top], rows)
        data = rows

    ((usual_width, usual_rows),) = Counter(map(len, rows[top:])).most_common(1)
    has_columns = usual_width > 1
    is_regular = has_columns and usual_rows >= len(rows) / 2
    return Layout(
        dialect._replace(is_padded=dialect.is_padded and len(names) > 1),
        names,
        first_rows=data,
        rows_before_data=top + 1 if header else 0,
        has_header=header is not None,
        names_text_column=header is not None and names_text_column(names, reading),
        has_labels=has_columns and bool(label_columns(data, reading.spam_label)),
        regularity=usual_rows / len(rows) if is_regular else 0,
    )


def _first_rows(lines: Sequence[str], dialect: Dialect) -> list[Row]:
    """The first rows that are not empty, with their cells trimmed."""
    rows: list[Row] = []
    with suppress(csv.Error):  # It is reported, with its line, when the rows are really read.
        for row in dialect.parse(lines, strict=False):
            if not is_empty(row):
                rows.append([cell.strip() for cell in row])
            if len(rows) == _ROWS_TO_JUDGE_BY:
                break
    return rows


def _names_from_data(example: Row, rows: Sequence[Row]) -> Row:
    """Names by which errors can list the columns. A column that is always empty gets none."""
    return [
        f"({cell})" if filled_cells(rows, column) else "" for column, cell in enumerate(example)
    ]


def _is_padded(lines: Sequence[str], delimiter: str) -> bool:
    """Whether a space follows the first delimiter of every line that has one."""
    after_delimiter = [
        line.partition(delimiter)[2] for line in lines[:_ROWS_TO_JUDGE_BY] if delimiter in line
    ]
    return bool(after_delimiter) and all(text.startswith(" ") for text in after_delimiter)


def _quotes_pair_up(lines: Sequence[str]) -> bool:
    """Spreadsheets quote tab-separated cells, but in many such files `"` is only a character."""
    try:
        return not any(map(has_swallowed_rows, Dialect("\t").parse(lines)))
    except csv.Error as error:
        # The first lines of a long file may well end inside a cell.
        return "end of data" in str(error) and len(lines) >= _ROWS_TO_JUDGE_BY
