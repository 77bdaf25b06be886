"""Questions about the cells of a table, which both its header and its columns are found by."""

import re
from collections.abc import Sequence

Row = Sequence[str]

# These are the usual names of the column that holds the text, and of the one with the label.
TEXT_NAMES = frozenset(["text", "message", "body", "content", "sms"])
LABEL_NAMES = frozenset(
    ["label", "class", "category", "spam", "spam?", "is_spam", "is spam", "is spam?"]
)
# This is the name of a column of ids or times, such as `id` or `sent_date`.
ID_NAME = re.compile(r"(?:.*[ _.-])?(?:id|uuid|date|time|timestamp)")
# A date, a time or a telephone number is a number too.
NUMBER = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")


def comparable(cell: object) -> str:
    """The form in which names and labels are compared: trimmed, and without case."""
    return str(cell).strip().casefold()


def is_empty(row: Row) -> bool:
    return not "".join(row).strip()


def filled_cells(rows: Sequence[Row], column: int) -> list[str]:
    """The cells of a column that are not empty."""
    return [row[column] for row in rows if column < len(row) and row[column]]


def holds_numbers(rows: Sequence[Row], column: int) -> bool:
    cells = filled_cells(rows, column)
    return bool(cells) and all(map(NUMBER.fullmatch, cells))
