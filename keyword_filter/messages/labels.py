"""The ways in which tables write spam and ham."""

from collections.abc import Sequence

from keyword_filter.errors import FilterError
from keyword_filter.messages.cells import Row, comparable, filled_cells
from keyword_filter.settings import LABELS, Label

_SPELLINGS: dict[str, Label] = {
    **dict.fromkeys(["spam", "1", "1.0", "true"], "spam"),
    **dict.fromkeys(["ham", "0", "0.0", "false"], "ham"),
}


class LabelReader:
    """Reads the labels of one file. With `--spam-label`, the file's one other label is ham."""

    def __init__(self, spam_label: str | None) -> None:
        self._spam_label = comparable(spam_label) if spam_label else None
        self._ham_label = ""

    def read(self, cell: object) -> Label:
        spelling = comparable(cell)
        if self._spam_label is None:
            if spelling in _SPELLINGS:
                return _SPELLINGS[spelling]
            raise _unknown_label(cell, "use spam/ham, 1/0 or true/false, or give --spam-label")

        if spelling in (self._spam_label, "spam"):
            return "spam"
        if not self._ham_label:
            self._ham_label = spelling
        if spelling and spelling == self._ham_label:
            return "ham"
        raise _unknown_label(
            cell,
            f'beside "{self._spam_label}" there may be one other, '
            f'and "{self._ham_label}" came first',
        )


def label_columns(
    rows: Sequence[Row], spam_label: str | None, any_spelling: bool = False
) -> list[int]:
    """The columns that hold the words spam and ham; with `any_spelling`, also 1/0 or true/false.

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


def _unknown_label(cell: object, remedy: str) -> FilterError:
    return FilterError(f'unknown label "{str(cell)[:40]}"; {remedy}')
