"""Bytes to lines of text, a block at a time."""

import codecs
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError, at

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 2**18


class Block(NamedTuple):
    """Whole lines, joined by line feeds."""

    first_line: int
    text: str


@contextmanager
def opened(path: str) -> Iterator[io.BufferedReader]:
    try:
        with open(
            sys.stdin.fileno() if path == STDIN else path, "rb", closefd=path != STDIN
        ) as file:
            yield file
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
            raise undecodable(error, source, line, encoding) from None
        if "\0" in text:
            raise _binary(source, line + text.count("\n", 0, text.index("\0")))
        if line == 1 and not pending:
            text = text.removeprefix(BOM)
        lines, line_feed, rest = text.rpartition("\n")
        if len(pending) + (text.index("\n") if line_feed else len(text)) > MAX_MESSAGE_LENGTH:
            raise FilterError(at(source, line, MESSAGE_TOO_LONG))
        if line_feed:
            yield Block(line, pending + lines)
            line, pending = line + lines.count("\n") + 1, ""
        pending += rest
    if pending:
        yield Block(line, pending)


def lines_of(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield from block.text.split("\n")


def read_lines(path: Path | str, encoding: str | None) -> list[str]:
    with opened(str(path)) as file:
        return list(lines_of(read_blocks(file, str(path), encoding)))


def undecodable(error: UnicodeError, source: str, line: int, encoding: str | None) -> FilterError:
    if isinstance(error, UnicodeDecodeError):
        if encoding is None and b"\0" in error.object:
            return _binary(source, line)
        before = error.object[: error.start].decode(encoding or "utf-8", "replace")
        line += before.replace("\r\n", "\n").replace("\r", "\n").count("\n")
    remedy = "save it as UTF-8, or name the file and give its --encoding (cp1252, latin-1, utf-16)"
    return FilterError(at(source, line, f"this is not {encoding or 'UTF-8'} text; {remedy}"))


def _binary(source: str, line: int) -> FilterError:
    problem = "this is binary or UTF-16, not UTF-8 text; give a text file, or --encoding utf-16"
    return FilterError(at(source, line, problem))
