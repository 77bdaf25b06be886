"""What the cells of a table hold: names, numbers, or the labels spam and ham."""

import re
from collections.abc import Sequence

from keyword_filter.errors import FilterError, refusal
from keyword_filter.notices import Notice, notice, option_term
from keyword_filter.settings import Label

Row = Sequence[str]

# These are the usual names of the column that holds the text, and of the one with the label.
TEXT_NAMES = frozenset(["text", "message", "body", "content", "sms"])
# These name the text only where none of those does. Beside `text`, a `comment` is someone's note.
LESSER_TEXT_NAMES = frozenset(["comment", "comment_text", "comment text", "message_text", "tweet"])
ANY_TEXT_NAMES = TEXT_NAMES | LESSER_TEXT_NAMES
LABEL_NAMES = frozenset(
    ["label", "class", "category", "spam", "spam?", "is_spam", "is spam", "is spam?"]
)
# This is the name of a column of ids or times, such as `id` or `sent_date`.
ID_NAME = re.compile(r"(?:.*[ _.-])?(?:id|uuid|date|time|timestamp)")
# A date, a time or a telephone number is a number too.
NUMBER = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")

_WORDS_FOR_HAM = frozenset(
    [
        "ham",
        "not spam",
        "not_spam",
        "not-spam",
        "notspam",
        "non-spam",
        "nonspam",
        "non spam",
        "no spam",
    ]
)
# These mean a label wherever they stand. The other spellings do only in a column of labels.
_LABEL_WORDS = _WORDS_FOR_HAM | {"spam"}
_SPELLINGS: dict[str, Label] = {
    **dict.fromkeys(["spam", "1", "1.0", "true", "y", "yes"], "spam"),
    **dict.fromkeys([*_WORDS_FOR_HAM, "0", "0.0", "false", "n", "no"], "ham"),
}
_USUAL_LABELS = notice(
    "use spam/ham, yes/no, 1/0 or true/false, or {spam_label}", spam_label=option_term("spam_label")
)
# This allows for a typo or two, which are then reported.
_MOST_DIFFERENT_LABELS = 5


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


class LabelReader:
    """Reads the labels of one file. With `--spam-label`, the file's one other label is ham."""

    def __init__(self, spam_label: str | None, first_cells: Sequence[str]) -> None:
        self._spam_label = comparable(spam_label) if spam_label else None
        says_ham = not _WORDS_FOR_HAM.isdisjoint(map(comparable, first_cells))
        self._ham_label = "ham" if says_ham else ""

    @property
    def has_guessed_ham(self) -> bool:
        return self._ham_label not in ("", "ham")

    def read(self, cell: object) -> Label:
        spelling = "" if cell is None else comparable(cell)
        if not spelling:
            raise FilterError('unknown label ""; fill it in, or delete the row')
        if self._spam_label is None:
            if spelling in _SPELLINGS:
                return _SPELLINGS[spelling]
            raise _unknown_label(cell, _USUAL_LABELS)

        if spelling in (self._spam_label, "spam"):
            return "spam"
        other_label = "ham" if spelling in _WORDS_FOR_HAM else spelling
        self._ham_label = self._ham_label or other_label
        if other_label == self._ham_label:
            return "ham"
        raise _unknown_label(
            cell,
            f'beside "{self._spam_label}" there may be one other, and that is "{self._ham_label}"',
        )


def label_columns(
    rows: Sequence[Row], spam_label: str | None, any_spelling: bool = False
) -> list[int]:
    """The columns that hold the words spam and ham; with `any_spelling`, also 1/0 and the like.

    More than half of the rows is enough, so that a stray label is later reported as such.
    """
    spellings: set[str] = set(_SPELLINGS if any_spelling else _LABEL_WORDS)
    if spam_label:
        spellings.add(comparable(spam_label))
    width = max(map(len, rows[:5]), default=0)
    columns = []
    for column in range(width):
        labels = [cell for cell in filled_cells(rows, column) if comparable(cell) in spellings]
        if len(labels) > len(rows) / 2:
            columns.append(column)
    return columns


def is_label(cell: str) -> bool:
    return comparable(cell) in _SPELLINGS


def may_be_labels(cells: Sequence[str], spam_label: str | None) -> bool:
    """Whether a column has just a few different values, and a word for spam or ham among them."""
    values = set(map(comparable, cells))
    words = {*_LABEL_WORDS, comparable(spam_label or "spam")}
    return len(values) <= _MOST_DIFFERENT_LABELS and not values.isdisjoint(words)


def _unknown_label(cell: object, remedy: Notice | str) -> FilterError:
    return refusal('unknown label "{label}"; {remedy}', label=str(cell)[:40], remedy=remedy)
