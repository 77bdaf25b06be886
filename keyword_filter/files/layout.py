"""Works out how a table is laid out, from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse, islice
from typing import TYPE_CHECKING, NamedTuple

from keyword_filter.files.columns import LABEL_NAMES, LABELS, TEXT_NAMES, Row, label_columns, plain
from keyword_filter.settings import Reading

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 30
_ROWS_TO_JUDGE_BY = 200
_NUMBER = re.compile(r"[-+]?\d[-\d.,:/ T]*")


class Dialect(NamedTuple):
    delimiter: str
    quoted: bool = True
    padded: bool = False  # a space follows each delimiter

    def rows(self, lines: Iterable[str], strict: bool = True) -> "Reader":
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )


class Layout(NamedTuple):
    dialect: Dialect
    names: Row
    sample: list[Row]
    rows_before_data: int  # titles and the header, not counting empty rows
    evidence: tuple[bool, bool, float]  # the better this dialect fits, the greater


def find_layout(head: Sequence[str], usual_delimiter: str, reading: Reading) -> Layout:
    """`head` is the file's first lines, with their line feeds."""
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', head[0], re.IGNORECASE):
        layout = _layout(head[1:], declared[1], reading)
        return layout._replace(rows_before_data=layout.rows_before_data + 1)
    usual_first = dict.fromkeys(usual_delimiter + _DELIMITERS)
    layouts = [_layout(head, delimiter, reading) for delimiter in usual_first]
    return max(layouts, key=lambda layout: layout.evidence)


def is_empty(row: Row) -> bool:
    return not "".join(row).strip()


def _layout(head: Sequence[str], delimiter: str, reading: Reading) -> Layout:
    divided = [line for line in head if delimiter in line]
    padded = bool(divided) and all(line.partition(delimiter)[2][:1] == " " for line in divided)
    dialect = Dialect(delimiter, delimiter != "\t" or _quotes_pair_up(head), padded)
    rows: list[Row] = []
    with suppress(csv.Error):  # Reading proper reports it, with its line.
        filled = filterfalse(is_empty, dialect.rows(head, strict=False))
        rows.extend([cell.strip() for cell in row] for row in islice(filled, _ROWS_TO_JUDGE_BY))
    if not rows:
        return Layout(dialect, [], [], 0, (False, False, 0))

    first = _named_header(rows, reading)
    named = first is not None
    if first is None:
        is_table = 2 * sum(_filled(row) > 1 for row in rows) >= len(rows)
        first = next(index for index, row in enumerate(rows) if _filled(row) > is_table)
    has_header = named or _stands_out(rows[first], rows[first + 1 :], reading)
    names = rows[first] if has_header else [cell and f"({cell})" for cell in rows[first]]
    data = rows[first + has_header :]

    width, rows_of_width = Counter(map(len, rows[first:])).most_common(1)[0]
    fit = rows_of_width / len(rows) if width > 1 else 0
    labelled = width > 1 and bool(label_columns(data, reading))
    evidence = named and len(names) > 1, labelled, fit if 2 * fit >= 1 else 0
    dialect = dialect._replace(padded=padded and len(names) > 1)
    return Layout(dialect, names, data, first + has_header, evidence)


def _quotes_pair_up(head: Sequence[str]) -> bool:
    """Spreadsheets quote tab-separated cells, but in most such files `"` is only a character."""
    if not any(line.startswith('"') or '\t"' in line for line in head):
        return False
    rows: list[Row] = []
    try:
        rows.extend(Dialect("\t").rows(head))
    except csv.Error as error:
        # The head of a long file may well end inside a cell.
        if "end of data" not in str(error) or len(head) < _ROWS_TO_JUDGE_BY:
            return False
    # A stray quote swallows whole rows, tabs and all.
    return not any("\t" in cell.partition("\n")[2] for row in rows for cell in row)


def _named_header(rows: Sequence[Row], reading: Reading) -> int | None:
    """The row that names a column as expected, above all rows that hold a label."""
    top = []
    for row in rows[:_MOST_TITLE_ROWS]:
        cells = set(map(plain, row)) - {""}
        if cells & (LABELS.keys() - {"spam"}):
            break
        top.append(cells)
    given = (plain(name) for name in (reading.column, reading.label_column) if name)
    for names in TEXT_NAMES | {name for name in given if not name.isdecimal()}, LABEL_NAMES:
        found = [index for index, cells in enumerate(top) if cells & names]
        # `spam,text` is a header only if no more spam and ham stand under `spam`.
        found = [index for index in found if not _is_labelled(rows[index], rows[index:], reading)]
        if found:
            return max(found[:2], key=lambda index: len(top[index]))
    return None


def _is_labelled(row: Row, rows: Sequence[Row], reading: Reading) -> bool:
    return bool(set(label_columns([row], reading)) & set(label_columns(rows, reading)))


def _stands_out(row: Row, below: Sequence[Row], reading: Reading) -> bool:
    """Whether a row has a name where the rows below have labels or numbers."""
    if label_columns([row], reading, numeric=True):
        return False
    if label_columns(below, reading, numeric=True):
        return True
    return any(
        cell and not _NUMBER.fullmatch(cell) and all(map(_NUMBER.fullmatch, column))
        for cell, *column in zip(row, *below, strict=False)
        if column and len(row) > 1
    )


def _filled(row: Row) -> int:
    return sum(map(bool, row))
