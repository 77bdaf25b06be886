"""The ways in which tables write spam and ham."""

from collections.abc import Sequence

from keyword_filter.errors import FilterError
from keyword_filter.messages.tables.cells import Row, comparable, filled_cells
from keyword_filter.settings import LABELS, Label

_SPELLINGS: dict[str, Label] = {
    **dict.fromkeys(["spam", "1", "1.0", "true", "y", "yes"], "spam"),
    **dict.fromkeys(["ham", "not spam", "0", "0.0", "false", "n", "no"], "ham"),
}
# This allows for a typo or two, which are then reported.
_MOST_DIFFERENT_LABELS = 5


class LabelReader:
    """Reads the labels of one file. With `--spam-label`, the file's one other label is ham."""

    def __init__(self, spam_label: str | None) -> None:
        self._spam_label = comparable(spam_label) if spam_label else None
        self.guessed_ham_label = ""

    def read(self, cell: object) -> Label:
        spelling = "" if cell is None else comparable(cell)
        if not spelling:
            raise FilterError('unknown label ""; fill it in, or delete the row')
        if self._spam_label is None or spelling in LABELS:
            if spelling in _SPELLINGS:
                return _SPELLINGS[spelling]
            raise _unknown_label(cell, "use spam/ham, yes/no, 1/0 or true/false, or --spam-label")

        if spelling == self._spam_label:
            return "spam"
        self.guessed_ham_label = self.guessed_ham_label or spelling
        if spelling == self.guessed_ham_label:
            return "ham"
        raise _unknown_label(
            cell,
            f'beside "{self._spam_label}" there may be one other, '
            f'and "{self.guessed_ham_label}" came first',
        )


def label_columns(
    rows: Sequence[Row], spam_label: str | None, any_spelling: bool = False
) -> list[int]:
    """The columns that hold the words spam and ham; with `any_spelling`, also 1/0 and the like.

    More than half of the rows is enough, so that a stray label is later reported as such.
    """
    spellings: set[str] = set(_SPELLINGS if any_spelling else LABELS)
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
    words = {*LABELS, "not spam", comparable(spam_label or "spam")}
    return len(values) <= _MOST_DIFFERENT_LABELS and not values.isdisjoint(words)


def _unknown_label(cell: object, remedy: str) -> FilterError:
    return FilterError(f'unknown label "{str(cell)[:40]}"; {remedy}')
