"""Which row of a table is its header. A row that may be data is no header, so that it is kept."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from keyword_filter.messages.cells import (
    ID_NAME,
    LABEL_NAMES,
    NUMBER,
    TEXT_NAMES,
    Row,
    comparable,
    filled_cells,
    holds_numbers,
)
from keyword_filter.messages.labels import label_columns
from keyword_filter.settings import Reading

# Fewer cells than this may agree by chance.
_SEVERAL = 5
# A name is one or two short words, or nothing.
_COULD_BE_NAME = re.compile(r"(?:[\w#().:/-]{1,40}(?: |$)){0,2}")
_OTHER_USUAL_NAMES = {
    *("author", "user", "sender", "from", "name", "subject", "source", "verdict"),
    *(LABEL_NAMES - {"spam"}),
}


class Header(NamedTuple):
    """The index of the header among the rows that are not empty, and its names."""

    row: int
    names: Row


def find_header(rows: Sequence[Row], reading: Reading) -> Header | None:
    """The first full row, or the one above it, if that looks like a header."""
    first = first_full_row(rows)
    if _is_header(rows[first], rows[first + 1 :], reading):
        return Header(first, rows[first])
    if first == 0:
        return None

    # A header is emptier than the data where it has no name for row numbers, or for text that
    # has spilled into further cells.
    names = rows[first - 1]
    data = rows[first:]
    if all(len(row) == len(names) + 1 for row in data) and holds_numbers(data, 0):
        names = ["", *names]  # R writes row numbers, and leaves their cell out of the header.
    if len(names) == 1 and first == 1:
        is_header = names_text_column(names, reading) and not holds_numbers(data, 0)
    else:
        is_header = _fullness(names) > 1 and _is_header(names, data, reading)
    return Header(first - 1, names) if is_header else None


def first_full_row(rows: Sequence[Row]) -> int:
    """The index of the first row that is as full as most are. Only rows above it can be titles."""
    fullness = list(map(_fullness, rows))
    # Of counts that are equally common, the one met first wins. That should be the data's.
    ((usual, _),) = Counter(reversed(fullness)).most_common(1)
    return next(index for index, filled in enumerate(fullness) if filled >= usual)


def names_text_column(names: Row, reading: Reading) -> bool:
    """Whether one of the names is a usual one for the text, or is the one given by `--column`."""
    wanted = {*TEXT_NAMES, comparable(reading.column or "text")}
    return any(comparable(name) in wanted for name in names)


def _fullness(row: Row) -> int:
    return sum(map(bool, row))


def _is_header(row: Row, data: Sequence[Row], reading: Reading) -> bool:
    """The first test that applies decides. The surest come first."""
    names = list(map(comparable, row))
    if _has_given_name(names, reading):
        return True
    if _looks_like_data(names, data, reading):
        return False
    columns_of_labels = label_columns(data, reading.spam_label, any_spelling=True)
    columns_of_labels = [column for column in columns_of_labels if column < len(names)]
    if _has_usual_names(names, data, columns_of_labels):
        return True
    if not _could_be_names(names, data):
        return False
    return _stands_above_both_labels(names, data, columns_of_labels) or _stands_above_texts(
        names, data, reading
    )


def _has_given_name(names: Row, reading: Reading) -> bool:
    given = {comparable(choice) for choice in (reading.column, reading.label_column) if choice}
    return any(name in given and not name.isdecimal() for name in names)


def _looks_like_data(names: Row, data: Sequence[Row], reading: Reading) -> bool:
    """Whether the row has a number, or has a label where the rows below have theirs."""
    if any(map(NUMBER.fullmatch, names)):
        return True
    own_labels = label_columns([names], reading.spam_label)
    return not set(own_labels).isdisjoint(label_columns(data, reading.spam_label))


def _has_usual_names(names: Row, data: Sequence[Row], columns_of_labels: Sequence[int]) -> bool:
    """Whether the row has two usual names, or has one that the data below bears out.

    Examples are `author,text`; `id` above numbers; `spam` above 1 and 0; and `text` beside any
    word that stands above several numbers.
    """
    has_text_name = not TEXT_NAMES.isdisjoint(names)
    usual = [column for column, name in enumerate(names) if _is_usual_name(name)]
    if len(usual) > 1 or (usual and has_text_name):
        return True
    numeric = [column for column, name in enumerate(names) if name and holds_numbers(data, column)]
    if not set(usual).isdisjoint(numeric):
        return True
    if any(names[column] in LABEL_NAMES for column in columns_of_labels):
        return True
    numbers_below_words = sum(len(filled_cells(data, column)) for column in numeric)
    return has_text_name and numbers_below_words >= _SEVERAL


def _is_usual_name(name: str) -> bool:
    return name in _OTHER_USUAL_NAMES or bool(ID_NAME.fullmatch(name))


def _could_be_names(names: Row, data: Sequence[Row]) -> bool:
    """Whether each cell is shaped as a name, and does not come again in its column."""
    return all(
        _COULD_BE_NAME.fullmatch(name) and name not in _different_cells(data, column)
        for column, name in enumerate(names)
    )


def _stands_above_both_labels(
    names: Row, data: Sequence[Row], columns_of_labels: Sequence[int]
) -> bool:
    """Whether a cell has both labels below it and is none itself, as `v1` above spam and ham."""
    for column in columns_of_labels:
        labels_used = _different_cells(data, column) & {"spam", "ham", "0", "1"}
        if len(names) > 1 and names[column] and len(labels_used) > 1:
            return True
    return False


def _stands_above_texts(names: Row, data: Sequence[Row], reading: Reading) -> bool:
    """Whether the row's one name for a text has real texts below it.

    In `sms,hello`, the first cell may be a channel. Real texts are varied, or the longest cells.
    """
    text_columns = [column for column, name in enumerate(names) if name in TEXT_NAMES]
    if len(text_columns) != 1:
        return False
    (text,) = text_columns
    if reading.column and str(reading.column) != str(text + 1):
        return False
    are_varied = len(_different_cells(data, text)) > max(_SEVERAL - 1, len(data) / 2)
    sizes = [sum(map(len, filled_cells(data, column))) for column in range(len(names))]
    are_longest = sizes[text] == max(sizes) and sizes[text] > 0
    return are_varied or are_longest


def _different_cells(rows: Sequence[Row], column: int) -> set[str]:
    return set(map(comparable, filled_cells(rows, column)))
