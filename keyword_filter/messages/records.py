"""What every reader makes: messages with the places that they came from, a batch at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from keyword_filter.basics.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.basics.message_fields import Fields, no_fields
from keyword_filter.errors import FilterError
from keyword_filter.notices import Notice
from keyword_filter.settings import Label

# A surrogate is half a character. JSON leaves one where an emoji was cut in two, and Python
# uses them for bytes that it could not decode.
SURROGATE = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    """A message, with its place, its other fields and, for a sample, its label."""

    source: str
    line: int
    message: str
    label: Label | None = None
    fields: Fields = no_fields


@dataclass
class Batch:
    """Some records, kept as a list for each field because they are scored and written that way.

    `problems` name what could not be read. The records are good all the same.
    """

    sources: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    labels: list[Label | None] = field(default_factory=list)
    fields: list[Fields] = field(default_factory=list)
    problems: list[Notice] = field(default_factory=list)
    # Then a label was taken for ham only because it is not the one given by `--spam-label`.
    has_guessed_ham: bool = False

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Batch":
        batch = cls()
        for record in records:
            batch.add(*record)
        return batch

    def __iter__(self) -> Iterator[Record]:
        return map(Record, self.sources, self.lines, self.messages, self.labels, self.fields)

    def add(
        self,
        source: str,
        line: int,
        message: str,
        label: Label | None = None,
        fields: Fields = no_fields,
    ) -> None:
        """Add a record. A message of white space alone becomes empty."""
        if len(message) > MAX_MESSAGE_CHARACTERS:
            self.add_problem(source, line, FilterError(MESSAGE_TOO_LONG))
            return
        if message.isspace():
            message = ""
        elif not message.isascii():
            message = SURROGATE.sub("\ufffd", message)
        self.sources.append(source)
        self.lines.append(line)
        self.messages.append(message)
        self.labels.append(label)
        self.fields.append(fields)

    def values_of(self, name: str) -> list[Any]:
        """One field of every record."""
        return [fields(name) for fields in self.fields]

    def add_problem(self, source: str, line: int, error: FilterError) -> None:
        self.problems += error.at(source, line).problems

    def extend(self, other: "Batch") -> None:
        self.sources += other.sources
        self.lines += other.lines
        self.messages += other.messages
        self.labels += other.labels
        self.fields += other.fields
        self.problems += other.problems
        self.has_guessed_ham |= other.has_guessed_ham

    def keeping(self, is_chosen: Sequence[bool]) -> "Batch":
        """The chosen records, with all of the problems."""
        return Batch(
            sources=list(compress(self.sources, is_chosen)),
            lines=list(compress(self.lines, is_chosen)),
            messages=list(compress(self.messages, is_chosen)),
            labels=list(compress(self.labels, is_chosen)),
            fields=list(compress(self.fields, is_chosen)),
            problems=self.problems,
        )


# A batch that is still to be parsed: calling it gives the batch. It can be pickled, so that one
# process can read a file while others do the parsing.
PendingBatch = Callable[[], Batch]


def pending_problems(problems: Sequence[Notice]) -> PendingBatch:
    """A batch with no records, that reports problems in their turn among the other batches."""
    return partial(Batch, problems=list(problems))
