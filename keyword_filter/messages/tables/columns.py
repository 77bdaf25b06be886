"""Which column of a table holds the text, and which the label. JSON's fields count as columns."""

from collections.abc import Collection, Sequence

from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.own_output import VERDICT_COLUMNS, is_own_output
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.tables.cells_and_labels import (
    ID_NAME,
    LABEL_NAMES,
    LESSER_TEXT_NAMES,
    TEXT_NAMES,
    LabelReader,
    Row,
    comparable,
    filled_cells,
    holds_numbers,
    is_label,
    label_columns,
    may_be_labels,
)
from keyword_filter.notices import Notice, learn_term, notice, option_term
from keyword_filter.settings import Label

_MOST_NAMES_LISTED = 40
_UNCLEAR_TEXT = notice(
    "cannot tell which column holds the text; choose one with {column}",
    column=option_term("column"),
)
_UNCLEAR_LABEL = notice(
    "cannot tell which column holds the label; with none, use {learn_spam} or {learn_ham}, "
    "or else give {label_column}",
    learn_spam=learn_term("spam"),
    learn_ham=learn_term("ham"),
    label_column=option_term("label_column"),
)


class Columns:
    """The choice for one file, made from its column names and its first rows.

    `text` and `label` are indexes into the names. `label` is None if no labels are to be read.
    """

    def __init__(self, names: Row, rows: Sequence[Row], options: ReadOptions) -> None:
        self._names = names
        self._rows = rows
        self._reading = options.reading
        self._is_lenient = options.labels == "if readable"
        self.is_own_output = is_own_output(names)
        self._may_lack_label = self.is_own_output or options.labels == "if clear"

        # A column that is named as the text is no label. A label, in turn, is no text.
        texts = self._texts_by_name()
        labels = self._label_candidates(texts)
        if self._reading.column is None:
            texts = self._texts_by_content(texts, labels)
        if len(texts) != 1:
            raise self._error(_UNCLEAR_TEXT)
        self.text = texts[0]

        self.label = self._label_column(labels, options)
        first_labels = [] if self.label is None else filled_cells(rows, self.label)
        self._label_reader = LabelReader(options.reading.spam_label, first_labels)

    @property
    def has_guessed_ham(self) -> bool:
        return self._label_reader.has_guessed_ham

    def find(self, choice: str | int) -> int:
        """The index of the column that a user has chosen, by its name or its number from 1."""
        column = self.look_up(choice)
        if column is None:
            raise self._error(f'there is no column "{choice}"; choose one by name or number')
        return column

    def look_up(self, choice: str | int) -> int | None:
        """The same, but None if there is no such column."""
        if named := self._with_names([comparable(choice)]):
            return named[0]
        if str(choice).isdecimal() and 1 <= int(choice) <= len(self._names):
            return int(choice) - 1
        return None

    def read_label(self, cell: object) -> Label | None:
        """The label in a cell. In our own output, a row may have been left undecided."""
        if self._may_lack_label and (cell is None or comparable(cell) in ("", "unsure")):
            return None
        try:
            return self._label_reader.read(cell)
        except FilterError:
            if self._is_lenient:
                return None
            raise

    def _label_column(self, candidates: list[int], options: ReadOptions) -> int | None:
        if options.labels == "required" or (options.labels == "optional" and candidates):
            if len(candidates) != 1:
                raise self._error(_UNCLEAR_LABEL)
            return candidates[0]
        if options.labels in ("optional", "ignored") or len(candidates) != 1:
            return None
        (column,) = candidates
        if comparable(self._names[column]) == "verdict":
            return None
        filled_rows = [[cell] for cell in filled_cells(self._rows, column)]
        is_clear = bool(label_columns(filled_rows, self._reading.spam_label, any_spelling=True))
        return column if is_clear or self._is_lenient else None

    def _texts_by_name(self) -> list[int]:
        if self._reading.column is not None:
            return [self.find(self._reading.column)]
        if self.is_own_output:
            return self._with_names(["message"])
        return self._with_names(TEXT_NAMES) or self._with_names(LESSER_TEXT_NAMES)

    def _texts_by_content(self, named: list[int], labels: list[int]) -> list[int]:
        """The columns with a usual name, or else the only one beside the label.

        A column of ids or numbers is passed over, unless the table has nothing else.
        """
        others = [
            column for column, name in enumerate(self._names) if name and column not in labels
        ]
        without_ids = [column for column in others if not self._holds_ids(column)]
        if named and without_ids:
            return [column for column in named if column in without_ids]
        if named:
            return named
        if len(others) == 1:
            return without_ids
        return []

    def _label_candidates(self, texts: list[int]) -> list[int]:
        """The columns with a usual name for a label, or else those that hold spam and ham."""
        if self._reading.label_column is not None:
            return [self.find(self._reading.label_column)]
        spam_label = self._reading.spam_label
        if self.is_own_output:
            return self._labels_by_a_person(texts) or self._with_names(["verdict"])
        named = self._with_names(LABEL_NAMES)
        if not named:
            with_labels = label_columns(self._rows, spam_label)
            return [column for column in with_labels if column not in texts]
        if len(named) == 1:
            return named
        # Beside `label`, a column named `category` holds something else.
        with_labels = label_columns(self._rows, spam_label, any_spelling=True)
        return [column for column in named if column in with_labels] or named

    def _labels_by_a_person(self, texts: list[int]) -> list[int]:
        """The columns of our own output that hold labels, even in only some of the rows."""
        columns = []
        for column, name in enumerate(map(comparable, self._names)):
            if name in VERDICT_COLUMNS or column in texts:
                continue
            cells = filled_cells(self._rows, column)
            is_named_so = name == "label" or (name in LABEL_NAMES and any(map(is_label, cells)))
            if is_named_so or may_be_labels(cells, self._reading.spam_label):
                columns.append(column)
        return columns

    def _holds_ids(self, column: int) -> bool:
        has_id_name = ID_NAME.fullmatch(comparable(self._names[column]))
        return bool(has_id_name) or holds_numbers(self._rows, column)

    def _with_names(self, wanted: Collection[str]) -> list[int]:
        return [column for column, name in enumerate(self._names) if comparable(name) in wanted]

    def _error(self, problem: Notice | str) -> FilterError:
        """An error that lists the columns, so that the user can choose among them."""
        numbered = enumerate(self._names[:_MOST_NAMES_LISTED], 1)
        listed = ", ".join(f'{number} "{name[:30]}"' for number, name in numbered)
        return refusal("{problem}: {columns}", problem=problem, columns=listed)
