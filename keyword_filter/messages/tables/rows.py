"""Splits the lines of a CSV or TSV file into rows, and carries on after a broken one."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from keyword_filter.basics.limits import MESSAGE_TOO_LONG
from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import Block
from keyword_filter.messages.tables.layout import Dialect, has_swallowed_rows

# After a broken row, reading goes back to its second line. In a file that is full of open quotes
# that would take for ever, so there is a limit.
_MOST_LINES_READ_AGAIN = 10**6
_UNPAIRED_QUOTE = 'a quote is not closed as CSV requires; pair it, and write "" for a " in a cell'


class RowGroup(NamedTuple):
    """Some rows, by the line that each starts on, and what is wrong with any broken ones."""

    rows: dict[int, list[str]]
    problems: dict[int, str]


class RowSplitter:
    """Takes blocks of lines only as it needs them, so that a stream is not kept waiting."""

    def __init__(self, blocks: Iterator[Block], source: str) -> None:
        self._blocks = blocks
        self._source = source
        # These are the lines that have been loaded and are not yet handed on as rows.
        self._lines: list[str] = []
        self._first_line = 1
        # `csv.reader` takes lines one at a time from `_lines_from`, which counts them here. So
        # after each row, this is the index at which the next one starts.
        self._next_index = 0
        self._lines_read_again = 0

    def first_lines(self) -> list[str]:
        """Enough lines to judge the layout by: two at least, if the file has them."""
        while len(self._lines) < 2 and self._load_block():
            pass
        return self._lines

    def groups(self, dialect: Dialect) -> Iterator[RowGroup]:
        """The rows of the whole file, in a group for each block."""
        while self._lines or self._load_block():
            yield self._split_loaded_lines(dialect)

    def _split_loaded_lines(self, dialect: Dialect) -> RowGroup:
        """The rows that start in the loaded lines. The last may run on into further blocks."""
        group = RowGroup(rows={}, problems={})
        by_tabs = dialect.delimiter == "\t"
        loaded = len(self._lines)
        parser = dialect.parse(self._lines_from(0))
        start = 0
        while start < loaded:
            line = self._first_line + start
            try:
                group.rows[line] = self._next_row(parser, start, by_tabs)
                start = self._next_index
            except csv.Error as error:
                problem = MESSAGE_TOO_LONG if "limit" in str(error) else _UNPAIRED_QUOTE
                self._count_lines_to_read_again(start, problem)
                if by_tabs:  # Then the quote was only a character.
                    group.rows[line] = self._lines[start].removesuffix("\n").split("\t")
                else:
                    group.problems[line] = problem
                start += 1
                parser = dialect.parse(self._lines_from(start))
        del self._lines[:start]
        self._first_line += start
        return group

    def _next_row(self, parser: Iterator[list[str]], start: int, by_tabs: bool) -> list[str]:
        """Raises csv.Error for an open quote, also for one that a later row happens to close."""
        row = next(parser)
        has_several_lines = self._next_index > start + 1
        if by_tabs and has_several_lines and has_swallowed_rows(row):
            raise csv.Error("a quote has taken in other rows")
        return row

    def _lines_from(self, index: int) -> Iterator[str]:
        self._next_index = index
        while self._next_index < len(self._lines) or self._load_block():
            self._next_index += 1
            yield self._lines[self._next_index - 1]

    def _load_block(self) -> bool:
        """Load more lines, and say whether there were any."""
        block = next(self._blocks, None)
        if block is None:
            return False
        self._lines += [line + "\n" for line in block.lines()]
        return True

    def _count_lines_to_read_again(self, start: int, problem: str) -> None:
        self._lines_read_again += self._next_index - start - 1
        if self._lines_read_again > _MOST_LINES_READ_AGAIN + 10 * len(self._lines):
            raise FilterError(problem).at(self._source, self._first_line + start) from None
