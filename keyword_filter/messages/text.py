"""Bytes to lines of text, and lines to batches of messages."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple, cast

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError, at
from keyword_filter.records import Record
from keyword_filter.settings import Label

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 2**18
_BLOCK_LINES = 2**13


class Block(NamedTuple):
    """Whole lines, joined by line feeds."""

    first_line: int
    text: str


def source_name(path: str) -> str:
    """What records call a file. Bytes that are not UTF-8 are escaped, so any output can hold it."""
    return "stdin" if path == STDIN else path.encode(errors="backslashreplace").decode()


@contextmanager
def opened(path: str) -> Iterator[io.BufferedReader]:
    try:
        with open(0 if path == STDIN else path, "rb", BLOCK_BYTES, closefd=path != STDIN) as file:
            yield cast(io.BufferedReader, file)
    except OSError as error:
        raise FilterError(f"{path}: {error.strerror}; check the name and permissions") from None


def read_blocks(file: io.BufferedReader, source: str, encoding: str | None) -> Iterator[Block]:
    """Decode a file. A block comes as soon as its bytes do, so a stream is not kept waiting."""
    codec = codecs.getincrementaldecoder(encoding or "utf-8")()
    decoder = io.IncrementalNewlineDecoder(codec, translate=True)
    line, pending, more = 1, "", True
    while more:
        more = bool(data := file.read1(BLOCK_BYTES))
        try:
            text = decoder.decode(data, final=not more)
        except UnicodeError as error:
            raise _undecodable(error, source, line, encoding) from None
        if line == 1 and not pending:
            text = text.removeprefix(BOM)
            # Real mail has a stray NUL now and then, but never this many.
            if text.count("\0") > 1 + len(text) // 50:
                remedy = "give a text file, or its --encoding, such as utf-16-le"
                raise FilterError(at(source, 1, f"this is a binary file, or UTF-16; {remedy}"))
        lines, line_feed, rest = text.rpartition("\n")
        if len(pending) + (text.index("\n") if line_feed else len(text)) > MAX_MESSAGE_LENGTH:
            raise FilterError(at(source, line, MESSAGE_TOO_LONG))
        if line_feed:
            count = lines.count("\n") + 1
            yield from _blocks(line, pending + lines, count)
            line, pending = line + count, ""
        pending += rest
    if pending:
        yield Block(line, pending)


def _blocks(first_line: int, text: str, count: int) -> Iterator[Block]:
    """Each line costs memory downstream, so very short ones come in several blocks."""
    if count <= _BLOCK_LINES:
        yield Block(first_line, text)
        return
    lines = text.split("\n")
    for start in range(0, count, _BLOCK_LINES):
        yield Block(first_line + start, "\n".join(lines[start : start + _BLOCK_LINES]))


def read_lines(path: Path | str, encoding: str | None) -> list[str]:
    with opened(str(path)) as file:
        blocks = read_blocks(file, str(path), encoding)
        return [line for block in blocks for line in block.text.split("\n")]


def _undecodable(error: UnicodeError, source: str, line: int, encoding: str | None) -> FilterError:
    if isinstance(error, UnicodeDecodeError):
        before = error.object[: error.start].decode(encoding or "utf-8", "replace")
        line += before.replace("\r\n", "\n").replace("\r", "\n").count("\n")
    remedy = "if it is text, save it as UTF-8 or name it with --encoding (cp1252, latin-1, utf-16)"
    return FilterError(at(source, line, f"this is not {encoding or 'UTF-8'} text; {remedy}"))


_LINE_BREAK = re.compile(r"\r\n|[\r\n\0]")
_COMMENT_OR_ESCAPED = re.compile(r"\\*; ")


def sample_of_line(line: str) -> str:
    """The message on a line, or nothing for a comment."""
    if _COMMENT_OR_ESCAPED.match(line):
        return line[1:] if line[0] == "\\" else ""
    return line


def line_of_sample(message: str) -> str:
    line = on_one_line(message)
    return "\\" + line if _COMMENT_OR_ESCAPED.match(line) else line


def on_one_line(message: str) -> str:
    return _LINE_BREAK.sub(" ", message)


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
PendingBatch = Callable[[], Batch]


def failed(error: FilterError) -> PendingBatch:
    return partial(Batch, problems=list(error.args))
