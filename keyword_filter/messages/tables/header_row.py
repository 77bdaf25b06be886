"""Which row of a table is its header. The rule has three parts.

1. Only the first full row can be, or the one above it. Emptier rows above that are titles.
2. It is the header if it has a name that the user gave, and is not if it has a number or a label.
3. Otherwise it needs two usual names, or one name that fits the column below it.

A row that fails the rule is kept as data, so that no message is lost.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from keyword_filter.messages.tables.cells_and_labels import (
    ANY_TEXT_NAMES,
    ID_NAME,
    LABEL_NAMES,
    NUMBER,
    Row,
    comparable,
    filled_cells,
    holds_numbers,
    is_label,
    label_columns,
)
from keyword_filter.settings import Reading

# A name is one or two short words, or nothing.
_SHORT_NAME = re.compile(r"(?:[\w#().:/?-]{1,40}(?: |$)){0,2}")
_USUAL_NAMES = {
    *ANY_TEXT_NAMES,
    *LABEL_NAMES,
    *("author", "user", "sender", "from", "name", "subject", "source", "type", "verdict"),
}
# Fewer different cells than this may be a list of kinds, such as `sms` and `email`.
_SEVERAL = 5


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
    wanted = {*ANY_TEXT_NAMES, comparable(reading.column or "text")}
    return any(comparable(name) in wanted for name in names)


def _fullness(row: Row) -> int:
    return sum(map(bool, row))


def _is_header(row: Row, data: Sequence[Row], reading: Reading) -> bool:
    names = list(map(comparable, row))
    given = {comparable(choice) for choice in (reading.column, reading.label_column) if choice}
    if any(name in given and not name.isdecimal() for name in names):
        return True
    if _has_number_or_label(names, data, reading):
        return False
    return _has_two_usual_names(names) or _has_fitting_name(names, data, reading)


def _has_number_or_label(names: Row, data: Sequence[Row], reading: Reading) -> bool:
    """A label counts only where the rows below have theirs, as `spam` is also a column's name."""
    if any(map(NUMBER.fullmatch, names)):
        return True
    own_labels = label_columns([names], reading.spam_label)
    return not set(own_labels).isdisjoint(label_columns(data, reading.spam_label))


def _has_two_usual_names(names: Row) -> bool:
    usual = {name for name in names if name in _USUAL_NAMES or ID_NAME.fullmatch(name)}
    # A row of data may well say "spam", or hold two words such as "sms" and "text".
    other_names = usual - ANY_TEXT_NAMES - {"spam"}
    has_text_name = bool(usual & ANY_TEXT_NAMES)
    return len(other_names) >= (1 if has_text_name else 2)


def _has_fitting_name(names: Row, data: Sequence[Row], reading: Reading) -> bool:
    """Such as `id` above numbers, `v1` above labels, or `text` above texts."""
    above_labels = label_columns(data, reading.spam_label, any_spelling=True)
    are_short = all(map(_SHORT_NAME.fullmatch, names))
    for column, name in enumerate(names):
        cells = set(map(comparable, filled_cells(data, column)))
        if column in above_labels:
            is_other_word = bool(name) and not is_label(name) and len(cells) > 1
            fits = name in LABEL_NAMES or (is_other_word and are_short)
        elif name in ANY_TEXT_NAMES:
            fits = name not in cells and _holds_texts(data, column, are_short)
        else:
            fits = False
        if fits or (ID_NAME.fullmatch(name) and holds_numbers(data, column)):
            return True
    return False


def _holds_texts(data: Sequence[Row], column: int, among_short_names: bool) -> bool:
    """Real texts are varied. In a table too small to tell, they are the longest cells."""
    different = set(filled_cells(data, column))
    if len(different) >= max(_SEVERAL, len(data) / 2):
        return True
    width = max(map(len, data), default=0)
    worded = [other for other in range(width) if not holds_numbers(data, other)]
    sizes = {other: sum(map(len, filled_cells(data, other))) for other in worded}
    return among_short_names and sizes.get(column, -1) == max(sizes.values(), default=0)
