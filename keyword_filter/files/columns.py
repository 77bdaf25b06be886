"""Which column holds the text, which the label, and what a label means."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from keyword_filter.errors import FilterError
from keyword_filter.settings import Label, Reading

TEXT_NAMES = frozenset(["text", "message", "body", "content", "sms"])
LABEL_NAMES = frozenset(["label", "class", "category", "spam", "is_spam"])
LABELS: dict[str, Label] = {
    **dict.fromkeys(["spam", "1", "1.0", "true"], "spam"),
    **dict.fromkeys(["ham", "0", "0.0", "false"], "ham"),
}

Row = Sequence[str]
LabelUse = Literal["required", "optional", "ignored"]


class Columns(NamedTuple):
    text: int
    label: int | None


def plain(cell: object) -> str:
    return str(cell).strip().casefold()


def choose_columns(names: Row, rows: Sequence[Row], reading: Reading, use: LabelUse) -> Columns:
    texts = _named(names, TEXT_NAMES)
    if reading.column is not None:
        texts = [_given(names, reading.column)]

    by_content = [index for index in label_columns(rows, reading) if index not in texts]
    labels = _named(names, LABEL_NAMES)
    if len(labels) > 1:  # Beside `label`, a `category` holds something else.
        plausible = label_columns(rows, reading, numeric=True)
        labels = [index for index in labels if index in plausible] or labels
    labels = labels or by_content
    if reading.label_column is not None:
        labels = [_given(names, reading.label_column)]
    texts = texts or [index for index, name in enumerate(names) if name and index not in labels]

    if len(texts) != 1:
        raise _unclear("cannot tell which column holds the text; choose one with --column", names)
    if use == "ignored" or (use == "optional" and not labels):
        return Columns(texts[0], None)
    if len(labels) != 1:
        raise _unclear("cannot tell which column holds the label; give --label-column", names)
    return Columns(texts[0], labels[0])


def label_columns(rows: Sequence[Row], reading: Reading, numeric: bool = False) -> list[int]:
    """Columns that hold mostly spam and ham. A stray label in one is then reported as such."""
    known = {*(LABELS if numeric else ["spam", "ham"]), plain(reading.spam_label or "spam")}
    return [
        index
        for index in range(max(map(len, rows[:5]), default=0))
        if 2 * sum(plain(row[index]) in known for row in rows if index < len(row)) > len(rows)
    ]


def _named(names: Row, usual: frozenset[str]) -> list[int]:
    return [index for index, name in enumerate(names) if plain(name) in usual]


def _given(names: Row, choice: str | int) -> int:
    if named := _named(names, frozenset([plain(choice)])):
        return named[0]
    if str(choice).isdecimal() and 1 <= int(choice) <= len(names):
        return int(choice) - 1
    raise _unclear(f'there is no column "{choice}"; choose one by name or number', names)


def _unclear(problem: str, names: Row) -> FilterError:
    listed = ", ".join(f'{number} "{name[:30]}"' for number, name in enumerate(names[:40], 1))
    return FilterError(f"{problem}: {listed}")


class Labels:
    """Reads the labels of one file. With `--spam-label`, the file's one other label is ham."""

    def __init__(self, spam_label: str | None) -> None:
        self._spam = plain(spam_label) if spam_label else None
        self._ham: str | None = None

    def read(self, cell: str) -> Label:
        value = plain(cell)
        if self._spam is None:
            if value in LABELS:
                return LABELS[value]
            remedy = "use spam/ham, 1/0 or true/false, or give --spam-label"
        elif value in (self._spam, "spam"):
            return "spam"
        else:
            self._ham = self._ham or value
            if value and value == self._ham:
                return "ham"
            remedy = f'beside "{self._spam}" there may be one other, and "{self._ham}" came first'
        raise FilterError(f'unknown label "{cell[:40]}"; {remedy}')
