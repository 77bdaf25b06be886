"""CSV and TSV to batches."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, filterfalse, islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError, at
from keyword_filter.messages.text import BLOCK_BYTES, Batch, Block, PendingBatch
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


def read_table(
    blocks: Iterator[Block], source: str, delimiter: str, reading: Reading, use: LabelUse
) -> Iterator[PendingBatch]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_MESSAGE_LENGTH))
    lines = _Lines(blocks)
    head = lines.next_block()
    while len(head) < 2 and (more := lines.next_block()):
        head += more
    layout = find_layout(head or [""], delimiter, reading)
    if not layout.names:
        return
    try:
        columns = choose_columns(layout.names, layout.sample, reading, use)
    except FilterError as error:
        raise FilterError(f"{source}: {error}") from None
    cells, labels = _Cells(layout, columns), Labels(reading.spam_label)

    rows = layout.dialect.rows(chain(head, chain.from_iterable(iter(lines.next_block, []))))
    numbers: list[int] = []
    messages: list[str] = []
    found: list[Label | None] = []
    problems: list[str] = []
    line, size = 1, 0
    try:
        for _ in islice(filterfalse(is_empty, rows), layout.rows_before_data):
            line = rows.line_num + 1
        for row in rows:
            try:
                if (message := cells.text(row)).strip():
                    if columns.label is not None:
                        found.append(labels.read(cells.label(row)))
                    numbers.append(line)
                    messages.append(message)
                    size += len(message)
            except FilterError as error:
                problems.append(at(source, line, str(error)))
            line = rows.line_num + 1
            # Handing on what has been read before asking for more keeps a stream answered.
            if line > lines.loaded or size > BLOCK_BYTES:
                yield partial(Batch, [source] * len(numbers), numbers, messages, found, problems)
                numbers, messages, found, problems, size = [], [], [], [], 0
    except csv.Error as error:
        unpaired = 'a quote is not closed as CSV requires; pair it, and write "" for a " in a cell'
        problems.append(at(source, line, MESSAGE_TOO_LONG if "limit" in str(error) else unpaired))
    yield partial(Batch, [source] * len(numbers), numbers, messages, found, problems)


class _Lines:
    def __init__(self, blocks: Iterator[Block]) -> None:
        self._blocks = blocks
        self.loaded = 0

    def next_block(self) -> list[str]:
        block = next(self._blocks, None)
        lines = [line + "\n" for line in block.text.split("\n")] if block else []
        self.loaded += len(lines)
        return lines


class _Cells:
    """Takes the text and the label from a row, which may be wider or narrower than the header."""

    def __init__(self, layout: Layout, columns: Columns) -> None:
        self._text, self._label = columns.text, columns.label or 0
        self._width = max(index for index, name in enumerate(layout.names) if name) + 1
        self._width = max(self._width, self._text + 1, self._label + 1)
        self._delimiter = layout.dialect.delimiter

    def text(self, row: Row) -> str:
        if len(row) == self._width:
            return row[self._text]
        if is_empty(row):
            return ""
        if len(row) > self._text and is_empty(row[self._width :]):
            return row[self._text]
        if self._text == self._width - 1 < len(row):
            # Text with an unquoted delimiter in it has spilled into unnamed columns.
            return self._delimiter.join(row[self._text :]).rstrip(self._delimiter)
        remedy = f"quote text that holds {self._delimiter!r} or a line break"
        raise FilterError(f"expected {self._width} cells and found {len(row)}; {remedy}")

    def label(self, row: Row) -> str:
        return row[self._label] if self._label < len(row) else ""
