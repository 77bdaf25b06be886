"""JSON Lines, JSON arrays and chat exports to batches."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, dropwhile, islice

from keyword_filter.basics.message_fields import has_field
from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.decoding import Block
from keyword_filter.messages.json.finding_records import (
    ParsedRecords,
    is_spread_over_lines,
    parse_document,
    parse_lines,
)
from keyword_filter.messages.json.record_reader import NOT_AN_OBJECT, RecordReader, objects_in
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.records import Batch, PendingBatch, pending_problems
from keyword_filter.notices import option_term

_RECORDS_IN_BATCH = 2000


class JsonFile:
    """Reads one file or stream. Its fields are chosen from its first records."""

    def __init__(self, source: str, options: ReadOptions, is_stream: bool) -> None:
        self._source = source
        self._options = options
        self._is_stream = is_stream
        column = options.reading.column
        self._column = None if column is None else str(column)
        self._reader: RecordReader | None = None
        self._kept_but_unseen = list(options.keep)

    def read(
        self, blocks: Iterator[Block], has_record_on_each_line: bool
    ) -> Iterator[PendingBatch]:
        """A file that lacks a field of `--keep` gives no rows, so batches wait until it is seen."""
        waiting = []
        for pending in self._batches(blocks, has_record_on_each_line):
            waiting.append(pending)
            if self._is_stream or not self._kept_but_unseen:
                yield from waiting
                waiting.clear()
        if waiting:
            name = self._kept_but_unseen[0]
            raise refusal(
                'no record has a field "{name}"; check {keep}', name=name, keep=option_term("keep")
            ).at(self._source)

    def _batches(
        self, blocks: Iterator[Block], has_record_on_each_line: bool
    ) -> Iterator[PendingBatch]:
        blocks = dropwhile(lambda block: not block.data.strip(), blocks)
        # A stream is not waited on, so there is no telling whether its first line is its last.
        first_blocks = list(islice(blocks, 1 if self._is_stream else 2))
        if not first_blocks:
            return
        first = first_blocks[0]
        is_one_line = len(first_blocks) == 1 and b"\n" not in first.data.strip()
        may_be_one_line = not (self._is_stream or has_record_on_each_line)
        blocks = chain(first_blocks, blocks)
        if is_spread_over_lines(first.data) or (is_one_line and may_be_one_line):
            text = "\n".join(block.text() for block in blocks)
            yield from self._read_document(text, first.first_line)
        else:
            for block in blocks:
                yield from self._read_lines(block)

    def _read_document(self, text: str, first_line: int) -> Iterator[PendingBatch]:
        records = parse_document(text, self._source, first_line, self._column)
        for start in range(0, len(records), _RECORDS_IN_BATCH):
            numbered = enumerate(records[start : start + _RECORDS_IN_BATCH], start + 1)
            group = ParsedRecords(list(numbered), problems=[])
            if self._needs_choice() or self._kept_but_unseen:
                self._look_at(group)
            yield partial(_batch_of_records, self._source, self._reader, group)

    def _read_lines(self, block: Block) -> Iterator[PendingBatch]:
        if self._needs_choice() or self._kept_but_unseen:
            try:
                self._look_at(parse_lines(block, self._column))
            except FilterError as error:
                if not self._is_stream:
                    raise
                yield pending_problems(error.problems)  # A later record may still have text.
        yield partial(_batch_of_block, self._reader, block, self._column)

    def _needs_choice(self) -> bool:
        """A stream may open with a greeting, so a guess holds only for the records at hand."""
        return self._reader is None or (self._is_stream and self._reader.is_guess)

    def _look_at(self, parsed: ParsedRecords) -> None:
        objects = objects_in(parsed)
        for name in list(self._kept_but_unseen):
            if any(has_field(record, name) for record in objects):
                self._kept_but_unseen.remove(name)
        if objects and self._needs_choice():
            self._reader = None  # It stays so if no choice can be made.
            self._reader = RecordReader(self._source, objects, self._options)


def _batch_of_block(reader: RecordReader | None, block: Block, column: str | None) -> Batch:
    return _batch_of_records(block.source, reader, parse_lines(block, column))


def _batch_of_records(source: str, reader: RecordReader | None, parsed: ParsedRecords) -> Batch:
    """With no reader, no field is known to hold text."""
    if reader:
        return reader.batch_of(parsed)
    batch = Batch(problems=parsed.problems)
    for line, value in parsed.records:
        if isinstance(value, dict):
            batch.add(source, line, "")
        else:
            batch.add_problem(source, line, FilterError(NOT_AN_OBJECT))
    return batch
