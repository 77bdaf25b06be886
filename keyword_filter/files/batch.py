"""What every reader yields: messages, and where each came from."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError, at
from keyword_filter.files.sample_lines import sample_of_line
from keyword_filter.files.text import Block
from keyword_filter.records import Record
from keyword_filter.settings import Label

# What JSON leaves of an emoji that was cut in two. UTF-8 cannot hold it.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass
class Batch:
    """Records in columns. `problems` name what could not be read; the rest is still good."""

    sources: Sequence[str] = ()
    lines: Sequence[int] = ()
    messages: Sequence[str] = ()
    labels: Sequence[Label | None] = ()
    problems: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Record]:
        labels = self.labels or [None] * len(self.messages)
        return map(Record, self.sources, self.lines, self.messages, labels)

    def where(self, chosen: Sequence[object]) -> "Batch":
        return Batch(
            list(compress(self.sources, chosen)),
            list(compress(self.lines, chosen)),
            list(compress(self.messages, chosen)),
        )

    @classmethod
    def of(cls, items: Iterable[Record | FilterError]) -> "Batch":
        records: list[Record] = []
        problems: list[str] = []
        for item in items:
            if isinstance(item, FilterError):
                problems += item.args
            elif len(item.message) > MAX_MESSAGE_LENGTH:
                problems.append(at(item.source, item.line, MESSAGE_TOO_LONG))
            elif item.message.strip():
                if not item.message.isascii():
                    item = item._replace(message=_HALF_CHARACTER.sub("\ufffd", item.message))
                records.append(item)
        sources, lines, messages, labels = zip(*records, strict=True) if records else [()] * 4
        return cls(sources, lines, messages, labels, problems)

    @classmethod
    def of_lines(cls, source: str, block: Block, samples: bool = False) -> "Batch":
        messages = block.text.split("\n")
        if samples:
            messages = list(map(sample_of_line, messages))
        lines = range(block.first_line, block.first_line + len(messages))
        batch = cls([source] * len(messages), lines, messages)
        return batch if all(filled := list(map(str.strip, messages))) else batch.where(filled)


# A batch still to be parsed. It is cheap to send to another process, which can do the parsing.
Parcel = Callable[[], Batch]


def failed(error: FilterError) -> Parcel:
    return partial(Batch, problems=list(error.args))
