"""From a file's bytes to blocks of whole lines, in UTF-8 and with one kind of line end."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

import numpy as np
import webencodings

from keyword_filter.basics.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.errors import FilterError, refusal
from keyword_filter.notices import notice, option_term

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 2**19

_NO_MARK = webencodings.lookup("latin1")
_ANSI_MESSAGES = option_term("encoding", "cp1252")
# Where the filter's own files are ANSI, the messages usually are too, and would be the next error.
_REMEDY_FOR_ANSI = {
    "encoding": _ANSI_MESSAGES,
    "model_encoding": notice(
        "{for_model} for the samples and lists, and {for_messages} for the messages",
        for_model=option_term("model_encoding", "cp1252"),
        for_messages=_ANSI_MESSAGES,
    ),
}

# Each message costs memory while it is scored, so very short lines come in smaller blocks.
_MOST_LINES_IN_BLOCK = 2**13
_LONGEST_LINE_BYTES = 4 * MAX_MESSAGE_CHARACTERS


def encoding_of(head: bytes, given: str | None) -> str | None:
    """The encoding of a file that starts so: that of its byte order mark, or else the given one.

    None is UTF-8. The encoding of a mark does not drop the mark, so an edit can keep it.
    """
    if given and codecs.lookup(given).name.startswith("utf-32"):
        return given  # Its mark starts as that of UTF-16 does, and browsers do not know it.
    _, marked = webencodings.decode(head[:3], _NO_MARK)
    if marked is _NO_MARK:
        return given
    return None if marked.name == "utf-8" else str(marked.name)


def text_of_head(head: bytes, given: str | None) -> str:
    """The start of a file as text, which is good enough to tell its format by."""
    return head.decode(encoding_of(head, given) or "utf-8", "replace").removeprefix(BOM)


class FileEncoding(NamedTuple):
    """The encoding of a file, where None is UTF-8, and the option with which a user names it."""

    name: str | None
    option: str

    def error(self, source: str, line: int, other_lines: int = 0) -> FilterError:
        """The error for a line that is not in this encoding."""
        others = f", nor are {other_lines:,} more lines near it" if other_lines else ""
        return refusal(
            "this is not {encoding} text{others}; save it as UTF-8, or name its encoding. "
            "For what Windows saves as ANSI, give {remedy}",
            encoding=self.name or "UTF-8",
            others=others,
            remedy=_REMEDY_FOR_ANSI[self.option],
        ).at(source, line)


class Block(NamedTuple):
    """Whole lines of a file, joined by line feeds. They are yet to be checked as UTF-8."""

    source: str
    first_line: int
    data: bytes
    encoding: FileEncoding

    def text(self) -> str:
        try:
            return self.data.decode()
        except UnicodeDecodeError as error:
            line = self.first_line + self.data.count(b"\n", 0, error.start)
            raise self.encoding.error(self.source, line) from None

    def lines(self) -> list[str]:
        return self.text().split("\n")


def source_name(path: object) -> str:
    """What records call a file. Bytes that are not UTF-8 are escaped, so any output can hold it."""
    if path == STDIN:
        return "stdin"
    return str(path).encode(errors="backslashreplace").decode()


@contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    """Open a file, or stdin. A failure to open it or to read it becomes a FilterError."""
    is_stdin = path == STDIN
    try:
        with open(0 if is_stdin else path, "rb", BLOCK_BYTES, closefd=not is_stdin) as file:
            yield cast(io.BufferedReader, file)
    except OSError as error:
        raise FilterError(f"{path}: {error.strerror}; check the name and permissions") from None


def read_blocks(
    file: io.BufferedReader,
    source: str,
    encoding: FileEncoding,
    longest_line: int = _LONGEST_LINE_BYTES,
) -> Iterator[Block]:
    """The lines of a file. A block comes as soon as its bytes do, so a stream is not kept waiting.

    That is why `open()` in text mode will not do: it can only wait for a line, or for a size.
    """
    encoding = encoding._replace(name=encoding_of(file.peek(), encoding.name))
    converter = _Converter(source, encoding)
    line = 1
    unfinished_line = bytearray()
    while data := file.read1(BLOCK_BYTES):
        whole_lines, line_feed, rest = converter.convert(data, line).rpartition(b"\n")
        if line_feed:
            lines = b"".join([unfinished_line, whole_lines])
            unfinished_line.clear()
            for part, line_count in _in_parts(lines):
                yield Block(source, line, part, encoding)
                line += line_count
        unfinished_line += rest
        if len(unfinished_line) > longest_line:
            raise FilterError(MESSAGE_TOO_LONG).at(source, line)
    converter.finish(line)
    if unfinished_line:
        yield Block(source, line, bytes(unfinished_line), encoding)


def _in_parts(lines: bytes) -> Iterator[tuple[bytes, int]]:
    """The lines in parts that are small enough for a block, each with its number of lines."""
    # This is six times as fast as `bytes.count`, in the one process that reads for all others.
    line_count = 1 + int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n")))
    if line_count <= _MOST_LINES_IN_BLOCK:
        yield lines, line_count
        return
    single_lines = lines.split(b"\n")
    for first in range(0, line_count, _MOST_LINES_IN_BLOCK):
        part = single_lines[first : first + _MOST_LINES_IN_BLOCK]
        yield b"\n".join(part), len(part)


class _Converter:
    """Turns the pieces of one file into UTF-8, with no BOM and with line feeds for line ends.

    A piece may end anywhere: inside a character, or between a CR and its LF.
    """

    def __init__(self, source: str, encoding: FileEncoding) -> None:
        self._source = source
        self._encoding = encoding
        # UTF-8 passes through undecoded, which leaves that work to whoever takes the block.
        self._decoder = codecs.getincrementaldecoder(encoding.name)() if encoding.name else None
        self._is_at_start = True
        self._ended_with_return = False

    def convert(self, data: bytes, line: int) -> bytes:
        """Convert the next piece. `line` is the line that it starts in, for errors."""
        data = self._to_utf_8(data, line)
        if self._is_at_start and data:
            self._is_at_start = False
            data = data.removeprefix(codecs.BOM_UTF8)
            self._refuse_binary(data)
        return self._with_line_feeds(data)

    def finish(self, line: int) -> None:
        """Raise if the file has ended inside a character."""
        if self._decoder:
            undecoded, _ = self._decoder.getstate()
            if undecoded:
                raise self._encoding.error(self._source, line)

    def _to_utf_8(self, data: bytes, line: int) -> bytes:
        if not self._decoder:
            return data
        try:
            return self._decoder.decode(data).encode(errors="surrogatepass")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].count(b"\n")
            raise self._encoding.error(self._source, line) from None

    def _refuse_binary(self, data: bytes) -> None:
        # Real mail has a stray NUL now and then, but never one in every fifty bytes.
        if data.count(0) > 1 + len(data) // 50:
            raise refusal(
                "this is a binary file, or UTF-16 with no byte order mark; "
                "give a text file, or its {option}, such as utf-16-le",
                option=option_term(self._encoding.option),
            ).at(self._source, 1)

    def _with_line_feeds(self, data: bytes) -> bytes:
        if not data:
            return data
        ends_with_return = data.endswith(b"\r")
        if self._ended_with_return:
            data = data.removeprefix(b"\n")
        self._ended_with_return = ends_with_return
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data
