"""Bytes to lines of text, a block at a time, and the batches of messages that readers make."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import compress, count, repeat
from typing import Any, NamedTuple, cast

import numpy as np

from keyword_filter.arrays import Lines
from keyword_filter.errors import FilterError, error_at
from keyword_filter.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.settings import Label

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 2**19
LINE_END = re.compile(r"\r\n?|\n")

_BLOCK_LINES = 2**13
# The first two bytes of each kind of white space beyond ASCII.
_SPACE_STARTS = [0xC285, 0xC2A0, 0xE19A, 0xE280, 0xE281, 0xE380]
# What JSON leaves of an emoji that was cut in two, and decoding of a bad byte.
_SURROGATE = re.compile("[\ud800-\udfff]")
_COMMENT_OR_ESCAPED = re.compile(r"\\*; ")


class Record(NamedTuple):
    """A message, with its place and, for a sample, its label."""

    source: str
    line: int
    message: str
    label: Label | None = None


@dataclass
class Batch:
    """Records in columns. `problems` name what could not be read; the rest is still good."""

    sources: Sequence[str] = ()
    lines: Sequence[int] = ()
    messages: Sequence[str] = ()
    labels: Sequence[Label | None] = ()
    kept: Sequence[Sequence[Any]] = ()  # for each record, the values that `--keep` names
    problems: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Record]:
        labels = self.labels or [None] * len(self.messages)
        return map(Record, self.sources, self.lines, self.messages, labels)

    def items(self) -> Iterator["Row | FilterError"]:
        """What `of` would make this batch from."""
        yield FilterError(*self.problems)
        yield from (
            (*record, kept) for record, kept in zip(self, self.kept or repeat(()), strict=False)
        )

    def where(self, chosen: Sequence[int]) -> "Batch":
        def pick(column: Sequence[Any]) -> list[Any]:
            return list(map(list(column).__getitem__, chosen)) if chosen and column else []

        columns = pick(self.sources), pick(self.lines), pick(self.messages), pick(self.labels)
        return Batch(*columns, pick(self.kept), self.problems)

    @classmethod
    def of(cls, items: Iterable["Row | FilterError"]) -> "Batch":
        rows: list[Row] = []
        problems: list[str] = []
        for item in items:
            if isinstance(item, FilterError):
                problems += item.args
            elif len(item[2]) > MAX_MESSAGE_CHARACTERS:
                problems += error_at(item[0], item[1], MESSAGE_TOO_LONG).args
            else:
                rows.append(item)
        sources, lines, messages, labels, kept = zip(*rows, strict=True) if rows else [()] * 5
        return cls(sources, lines, list(map(_tidied, messages)), labels, kept, problems)


# The columns of a batch, for one record. A plain tuple is made many times faster than a named one.
Row = tuple[str, int, str, Label | None, Sequence[Any]]
# A batch still to be parsed. It is cheap to send to another process, which can do the parsing.
PendingBatch = Callable[[], Batch]


class Encoding(NamedTuple):
    name: str | None = None
    option: str = "--encoding"

    def refusal(self, source: str, line: int, others: int = 0) -> FilterError:
        problem = f"this is not {self.name or 'UTF-8'} text"
        problem += f", nor are {others:,} more lines near it" if others else ""
        remedy = f"save it as UTF-8, or name it with {self.option} (cp1252, latin-1, utf-16)"
        return error_at(source, line, f"{problem}; {remedy}")


class Block(NamedTuple):
    """Whole lines of a file, joined by line feeds. They are yet to be checked as UTF-8."""

    source: str
    lines: range
    data: bytes
    encoding: Encoding

    def text(self) -> str:
        try:
            return self.data.decode()
        except UnicodeDecodeError as error:
            line = self.lines[0] + self.data.count(b"\n", 0, error.start)
            raise self.encoding.refusal(self.source, line) from None

    def parts(self) -> Iterator["Block"]:
        """Each message costs memory downstream, so very short lines come in several blocks."""
        if len(self.lines) <= _BLOCK_LINES:
            yield self
            return
        lines = self.data.split(b"\n")
        for first in range(0, len(lines), _BLOCK_LINES):
            part = slice(first, first + _BLOCK_LINES)
            yield self._replace(lines=self.lines[part], data=b"\n".join(lines[part]))

    def batch(self, as_samples: bool = False) -> Batch:
        """A message for each line that is neither blank nor undecodable."""
        batch = Batch([self.source] * len(self.lines), self.lines)
        try:
            batch.messages = lines = Lines(self.text(), self.data, len(self.lines))
            is_short = len(lines.text) <= MAX_MESSAGE_CHARACTERS
            if is_short and not (as_samples or self._has_blank_line()):
                return batch
        except FilterError:
            texts = self.data.decode(errors="surrogateescape").split("\n")
            bad = list(compress(batch.lines, map(_SURROGATE.search, texts)))
            batch.problems += self.encoding.refusal(self.source, bad[0], len(bad) - 1).args
            batch.messages = ["" if _SURROGATE.search(text) else text for text in texts]
        if as_samples:
            batch.messages = list(map(sample_of_line, batch.messages))
        batch = batch.where(list(compress(count(), map(str.strip, batch.messages))))
        return Batch.of(batch.items()) if len(self.data) > MAX_MESSAGE_CHARACTERS else batch

    def _has_blank_line(self) -> bool:
        """Only lines that start as white space does are decoded."""
        data = np.frombuffer(b"\n%b\n." % self.data, np.uint8)
        edges = (data == ord("\n")).nonzero()[0]
        starts = data.take(edges[:-1] + 1).astype(np.intp) << 8 | data.take(edges[:-1] + 2)
        suspects = ((starts >> 8 <= ord(" ")) | np.isin(starts, _SPACE_STARTS)).nonzero()[0]
        return any(data[edges[n] : edges[n + 1]].tobytes().decode().isspace() for n in suspects)


def source_name(path: object) -> str:
    """What records call a file. Bytes that are not UTF-8 are escaped, so any output can hold it."""
    return "stdin" if path == STDIN else str(path).encode(errors="backslashreplace").decode()


@contextmanager
def opened(path: str) -> Iterator[io.BufferedReader]:
    try:
        with open(0 if path == STDIN else path, "rb", BLOCK_BYTES, closefd=path != STDIN) as file:
            yield cast(io.BufferedReader, file)
    except OSError as error:
        raise FilterError(f"{path}: {error.strerror}; check the name and permissions") from None


def read_blocks(
    file: io.BufferedIOBase,
    source: str,
    encoding: Encoding,
    longest: int = 4 * MAX_MESSAGE_CHARACTERS,
) -> Iterator[Block]:
    """A block comes as soon as its bytes do, so a stream is not kept waiting."""
    decoder = codecs.getincrementaldecoder(encoding.name)() if encoding.name else None
    line, pending, after_return = 1, bytearray(), False
    while data := file.read1(BLOCK_BYTES):
        try:
            data = decoder.decode(data).encode(errors="surrogatepass") if decoder else data
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise encoding.refusal(source, line + before.count(b"\n")) from None
        if line == 1 and len(pending) < len(codecs.BOM_UTF8):
            data, pending = (bytes(pending) + data).removeprefix(codecs.BOM_UTF8), bytearray()
            # Real mail has a stray NUL now and then, but never this many.
            if data.count(0) > 1 + len(data) // 50:
                remedy = f"give a text file, or its {encoding.option}, such as utf-16"
                raise error_at(source, 1, f"this is a binary file, or UTF-16; {remedy}")
        if data:
            data, after_return = data.removeprefix(b"\n" * after_return), data.endswith(b"\r")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        whole, line_feed, rest = data.rpartition(b"\n")
        if line_feed:
            size = 1 + int(np.count_nonzero(np.frombuffer(whole, np.uint8) == ord("\n")))
            data = b"".join([pending, whole])
            yield from Block(source, range(line, line + size), data, encoding).parts()
            line, pending = line + size, bytearray()
        pending += rest
        if len(pending) > longest:
            raise error_at(source, line, MESSAGE_TOO_LONG)
    if decoder and decoder.getstate()[0]:
        raise encoding.refusal(source, line)
    if pending:
        yield Block(source, range(line, line + 1), bytes(pending), encoding)


def sample_of_line(line: str) -> str:
    """The message on a line of spam.txt or ham.txt, or nothing for a comment."""
    if _COMMENT_OR_ESCAPED.match(line):
        return line[1:] if line[0] == "\\" else ""
    return line


def line_of_sample(message: str) -> str:
    line = LINE_END.sub(" ", message).replace("\0", " ")
    return "\\" + line if _COMMENT_OR_ESCAPED.match(line) else line


def _tidied(message: str) -> str:
    if message.isspace():
        return ""
    return message if message.isascii() else _SURROGATE.sub("\ufffd", message)
