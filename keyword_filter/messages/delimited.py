"""CSV and TSV to batches: which column is which, how a table is laid out, and then its rows.

JSON has its fields chosen in the same way.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, filterfalse, islice
from typing import Any, Literal, NamedTuple

from keyword_filter.errors import FilterError, error_at
from keyword_filter.escaping import from_spreadsheet
from keyword_filter.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.messages.text import Batch, Block, PendingBatch, Row
from keyword_filter.settings import Label, Reading

TEXT_NAMES = frozenset(["text", "message", "body", "content", "sms"])
LABEL_NAMES = frozenset(["label", "class", "category", "spam", "is_spam"])
ID_NAME = re.compile(r"(?:.*[ _.-])?(?:id|uuid|date|time|timestamp)")
NUMBER = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")

_LABELS: dict[str, Label] = {
    **dict.fromkeys(["spam", "1", "1.0", "true"], "spam"),
    **dict.fromkeys(["ham", "0", "0.0", "false"], "ham"),
}

Cells = Sequence[str]
LabelUse = Literal["required", "optional", "ignored"]


class Request(NamedTuple):
    """What is wanted of a file, beside its messages."""

    reading: Reading
    labels: LabelUse
    keep: Sequence[str]


class Columns:
    """The choice for one file, made from its names and its first rows."""

    def __init__(self, names: Cells, rows: Sequence[Cells], request: Request) -> None:
        self._names, reading = names, request.reading
        self._spam = comparable(reading.spam_label) if reading.spam_label else None
        self._ham: str | None = None
        # `score` wrote this file, and a person has corrected its verdicts.
        self.is_review = {"bayes_verdict", "message", "verdict"} <= set(names)

        texts = self._named({"message"} if self.is_review else TEXT_NAMES)
        if reading.column is not None:
            texts = [self.find(reading.column)]
        labels = self._named({"verdict"} if self.is_review else LABEL_NAMES)
        if len(labels) > 1:  # Beside `label`, a `category` holds something else.
            plausible = label_columns(rows, reading, numeric=True)
            labels = [index for index in labels if index in plausible] or labels
        labels = labels or [index for index in label_columns(rows, reading) if index not in texts]
        if reading.label_column is not None:
            labels = [self.find(reading.label_column)]
        if reading.column is None:
            texts = self._likely_texts(texts, labels, rows)

        if len(texts) != 1:
            raise self._unclear("cannot tell which column holds the text; choose one with --column")
        has_labels = request.labels == "required" or (request.labels == "optional" and labels)
        if has_labels and len(labels) != 1:
            raise self._unclear("cannot tell which column holds the label; give --label-column")
        self.text, self.label = texts[0], labels[0] if has_labels else None

    def find(self, choice: str | int) -> int:
        if named := self._named({comparable(choice)}):
            return named[0]
        if str(choice).isdecimal() and 1 <= int(choice) <= len(self._names):
            return int(choice) - 1
        raise self._unclear(f'there is no column "{choice}"; choose one by name or number')

    def read_label(self, cell: object) -> Label | None:
        """With `--spam-label`, the file's one other label is ham. None is a verdict left unsure."""
        value = comparable(cell)
        if self.is_review and value == "unsure":
            return None
        if self._spam is None:
            if value in _LABELS:
                return _LABELS[value]
            remedy = "use spam/ham, 1/0 or true/false, or give --spam-label"
        elif value in (self._spam, "spam"):
            return "spam"
        else:
            self._ham = self._ham or value
            if value and value == self._ham:
                return "ham"
            remedy = f'beside "{self._spam}" there may be one other, and "{self._ham}" came first'
        raise FilterError(f'unknown label "{str(cell)[:40]}"; {remedy}')

    def _likely_texts(
        self, named: list[int], labels: list[int], rows: Sequence[Cells]
    ) -> list[int]:
        """Those with a usual name, or else the only one beside the label. Never ids or numbers."""
        others = [index for index, name in enumerate(self._names) if name and index not in labels]
        wordy = [
            index
            for index in others
            if not (holds_numbers(rows, index) or ID_NAME.fullmatch(comparable(self._names[index])))
        ]
        if named:  # Numbers, such as codes, are taken for messages only if nothing else fits.
            return [index for index in named if index in wordy or not wordy]
        return wordy if len(others) == 1 else []

    def _named(self, usual: frozenset[str] | set[str]) -> list[int]:
        return [index for index, name in enumerate(self._names) if comparable(name) in usual]

    def _unclear(self, problem: str) -> FilterError:
        listed = (f'{number} "{name[:30]}"' for number, name in enumerate(self._names[:40], 1))
        return FilterError(f"{problem}: {', '.join(listed)}")


def comparable(cell: object) -> str:
    return str(cell).strip().casefold()


def column(rows: Sequence[Cells], index: int) -> list[str]:
    """The cells that are filled."""
    return [row[index] for row in rows if index < len(row) and row[index]]


def holds_numbers(rows: Sequence[Cells], index: int) -> bool:
    cells = column(rows, index)
    return bool(cells) and all(map(NUMBER.fullmatch, cells))


def label_columns(rows: Sequence[Cells], reading: Reading, numeric: bool = False) -> list[int]:
    """Columns that hold mostly spam and ham. A stray label in one is then reported as such."""
    known = {*(_LABELS if numeric else ["spam", "ham"]), comparable(reading.spam_label or "spam")}
    return [
        index
        for index in range(max(map(len, rows[:5]), default=0))
        if 2 * sum(comparable(cell) in known for cell in column(rows, index)) > len(rows)
    ]


_DELIMITERS = ",;\t|"
_ROWS_TO_JUDGE_BY = 200
# After a broken row, reading goes back to its second line. Without end, that could take for ever.
_MOST_REREAD_LINES = 10**6
_NAME = re.compile(r"(?:[\w#().:/-]{1,40}(?: |$)){0,2}")
_USUAL_NAMES = {"author", "user", "sender", "from", "name", "subject", "source", "verdict"}
_USUAL_NAMES |= LABEL_NAMES - {"spam"}
_UNPAIRED = 'a quote is not closed as CSV requires; pair it, and write "" for a " in a cell'


class Dialect(NamedTuple):
    delimiter: str
    quoted: bool = True
    padded: bool = False  # a space follows each delimiter

    def rows(self, lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        options = {"quoting": quoting, "skipinitialspace": self.padded, "strict": strict}
        return csv.reader(lines, delimiter=self.delimiter, **options)


class Layout(NamedTuple):
    dialect: Dialect
    names: Cells  # with no header, the first row's cells in brackets
    sample: Sequence[Cells]
    rows_before_data: int = 0  # titles and the header, not counting empty rows
    names_text: bool = False
    is_labelled: bool = False
    regularity: float = 0  # the share of rows that have the usual number of cells

    def fit(self) -> tuple[float, ...]:
        """The greater, the likelier it is that this is the file's delimiter."""
        has_header = self.names_text and len(self.names) > 1
        return has_header, self.is_labelled, self.regularity, not self.dialect.padded


def find_layout(head: Sequence[str], delimiters: str, reading: Reading) -> Layout:
    """`head` is the file's first lines. Of delimiters that fit equally well, the first wins."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_MESSAGE_CHARACTERS))
    if head and (declared := re.match(r'"?sep=(.)"?[,;\t]*$', head[0], re.IGNORECASE)):
        layout = _layout(head[1:], declared[1], reading)
        return layout._replace(rows_before_data=layout.rows_before_data + 1)
    layouts = [_layout(head, delimiter, reading) for delimiter in dict.fromkeys(delimiters)]
    return max(layouts, key=Layout.fit)


def _layout(head: Sequence[str], delimiter: str, reading: Reading) -> Layout:
    divided = [line for line in head[:_ROWS_TO_JUDGE_BY] if delimiter in line]
    padded = bool(divided) and all(line.partition(delimiter)[2][:1] == " " for line in divided)
    dialect = Dialect(delimiter, delimiter != "\t" or _quotes_pair_up(head), padded)
    rows: list[Cells] = []
    with suppress(csv.Error):  # Reading proper reports it, with its line.
        filled = filterfalse(_is_empty, dialect.rows(head, strict=False))
        rows.extend([cell.strip() for cell in row] for row in islice(filled, _ROWS_TO_JUDGE_BY))
    if not rows:
        return Layout(dialect, [], [])

    # Only rows that are emptier than the data can be titles.
    fullness = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(fullness)).most_common(1)[0][0]
    first = next(number for number, full in enumerate(fullness) if full >= usual)
    names, data = rows[first], rows[first + 1 :]
    has_header = _is_header(names, data, reading)
    if not has_header and first:
        # A header is emptier too where it has no name for an index, or for text that has spilled.
        above, below = rows[first - 1], rows[first:]
        if {len(row) - len(above) for row in below} == {1} and holds_numbers(below, 0):
            above = ["", *above]  # R's row names
        if len(above) == 1 == first:
            has_header = _names_text(above, reading) and not holds_numbers(below, 0)
        else:
            has_header = fullness[first - 1] > 1 and _is_header(above, below, reading)
        if has_header:
            first, names, data = first - 1, above, below
    if not has_header:
        names, data = [f"({cell})" if column(rows, n) else "" for n, cell in enumerate(names)], rows

    width, rows_of_width = Counter(map(len, rows[first:])).most_common(1)[0]
    share = rows_of_width / len(rows) if width > 1 else 0
    return Layout(
        dialect._replace(padded=padded and len(names) > 1),
        names,
        data,
        rows_before_data=first + 1 if has_header else 0,
        names_text=has_header and _names_text(names, reading),
        is_labelled=width > 1 and bool(label_columns(data, reading)),
        regularity=share if 2 * share >= 1 else 0,
    )


def _names_text(row: Cells, reading: Reading) -> bool:
    wanted = {*TEXT_NAMES, comparable(reading.column or "text")}
    return not wanted.isdisjoint(map(comparable, row))


def _is_header(row: Cells, below: Sequence[Cells], reading: Reading) -> bool:
    """A row that may be data is no header, so that it is kept."""
    names = list(map(comparable, row))
    given = {comparable(name) for name in (reading.column, reading.label_column) if name}
    if any(name in given and not name.isdecimal() for name in names):
        return True
    labels = label_columns(below, reading)
    if any(map(NUMBER.fullmatch, names)) or set(label_columns([row], reading)) & set(labels):
        return False
    texts = [n for n, name in enumerate(names) if name in TEXT_NAMES]
    usual = [n for n, name in enumerate(names) if name in _USUAL_NAMES or ID_NAME.fullmatch(name)]
    labels = [n for n in label_columns(below, reading, numeric=True) if n < len(names)]
    if len(usual) + bool(texts) > 1 or any(holds_numbers(below, n) for n in usual):
        return True
    numbers = [column(below, n) for n, name in enumerate(names) if name and holds_numbers(below, n)]
    if any(names[n] in LABEL_NAMES for n in labels) or (texts and sum(map(len, numbers)) > 4):
        return True
    # What is left is weak evidence. It needs a row of names, none of which comes again below.
    cells = [set(map(comparable, column(below, n))) for n in range(len(names))]
    if not all(_NAME.fullmatch(name) and name not in cells[n] for n, name in enumerate(names)):
        return False
    has_both_labels = (len(cells[n] & {"spam", "ham", "0", "1"}) > 1 for n in labels if names[n])
    if len(names) > 1 and any(has_both_labels):
        return True
    if len(texts) != 1 or str(reading.column or texts[0] + 1) != str(texts[0] + 1):
        return False
    # In `sms,hello`, the first cell may be a channel. Real texts are varied, or the longest cells.
    sizes = [sum(map(len, column(below, n))) for n in range(len(names))]
    return len(cells[texts[0]]) > max(4, len(below) / 2) or sizes[texts[0]] == max(sizes) > 0


def _quotes_pair_up(head: Sequence[str]) -> bool:
    """Spreadsheets quote tab-separated cells, but in many such files `"` is only a character."""
    rows: list[Cells] = []
    try:
        rows.extend(Dialect("\t").rows(head))
    except csv.Error as error:
        # The head of a long file may well end inside a cell.
        if "end of data" not in str(error) or len(head) < _ROWS_TO_JUDGE_BY:
            return False
    return not any(map(_swallows_rows, rows))


def _swallows_rows(row: Cells) -> bool:
    return any("\t" in cell.partition("\n")[2] for cell in row)


def _is_empty(row: Cells) -> bool:
    return not "".join(row).strip()


class Table:
    """Reads one file's rows. Each batch is handed on before more is asked of a stream."""

    def __init__(self, blocks: Iterator[Block], source: str, delimiter: str, request: Request):
        self._blocks, self._source, self._request = blocks, source, request
        self._lines: list[str] = []  # from the start of the present row
        self._first_line, self._reread = 1, 0
        while len(self._lines) < 2 and self._load():
            pass
        self._layout = find_layout(self._lines, delimiter + _DELIMITERS, request.reading)

    def batches(self) -> Iterator[PendingBatch]:
        dialect, names, sample, to_skip, *_ = self._layout
        if not names:
            return
        try:
            columns = Columns(names, sample, self._request)
            kept = list(map(columns.find, self._request.keep))
        except FilterError as error:
            raise FilterError(f"{self._source}: {error}") from None
        named = (index for index, name in enumerate(names) if name)
        width = max(columns.text, columns.label or 0, *kept, *named) + 1

        while self._lines or self._load():
            found: list[Row | FilterError] = []
            for line, row in self._loaded_rows():
                try:
                    if isinstance(row, str):
                        raise FilterError(row)
                    if not (row and row[0].strip()) and _is_empty(row):
                        continue
                    if to_skip:
                        to_skip -= 1
                        continue
                    if len(row) != width:
                        row = _fitted(row, width, columns.text, dialect.delimiter)
                    text, label = row[columns.text], None
                    text = from_spreadsheet(text) if columns.is_review else text
                    if columns.label is not None and text.strip():
                        label = columns.read_label(row[columns.label])
                    found.append((self._source, line, text, label, kept and [row[n] for n in kept]))
                except FilterError as error:
                    found.append(error_at(self._source, line, error))
            yield partial(Batch.of, found)

    def _load(self) -> bool:
        if block := next(self._blocks, None):
            self._lines += [line + "\n" for line in block.text().split("\n")]
        return block is not None

    def _loaded_rows(self) -> Iterator[tuple[int, list[str] | str]]:
        """Each row that starts in the loaded lines, or what is wrong with it, with its line."""
        dialect, lines, loaded = self._layout.dialect, self._lines, len(self._lines)
        start = end = 0

        def feed(first: int) -> Iterator[str]:
            nonlocal end
            end = first
            while end < len(lines) or self._load():
                end += 1
                yield lines[end - 1]

        rows = dialect.rows(feed(0))
        while start < loaded:
            row: list[str] | str
            try:
                row = next(rows)
                if end > start + 1 and dialect.delimiter == "\t" and _swallows_rows(row):
                    raise csv.Error
            except csv.Error as error:
                row = MESSAGE_TOO_LONG if "limit" in str(error) else _UNPAIRED
                self._reread += end - start - 1
                if self._reread > _MOST_REREAD_LINES + 10 * len(lines):
                    raise error_at(self._source, self._first_line + start, row) from None
                if dialect.delimiter == "\t":  # Then the quote was only a character.
                    row = lines[start][:-1].split("\t")
                end, rows = start + 1, dialect.rows(feed(start + 1))
            yield self._first_line + start, row
            start = end
        del lines[:start]
        self._first_line += start


def _fitted(row: list[str], width: int, text: int, delimiter: str) -> list[str]:
    """A row that is wider or narrower than the header, made to fit it."""
    if text == width - 1 < len(row):
        # Text with an unquoted delimiter in it has spilled into unnamed columns.
        is_spilled = not _is_empty(row[width:])
        return [*row[:text], delimiter.join(row[text:]).rstrip(delimiter)] if is_spilled else row
    if len(row) > text and _is_empty(row[width:]):
        return list(islice(chain(row, [""] * width), width))
    remedy = f"quote text that holds {delimiter!r} or a line break"
    raise FilterError(f"expected {width} cells and found {len(row)}; {remedy}")
