"""Splits a mail into its parts, and a part into its headers and its body.

The `email` package does this line by line, and parses every header. That would be half the time
of scoring a mail, so it is given only the Content-Type.
"""

import re
from collections.abc import Iterator
from email.message import Message
from functools import lru_cache
from typing import NamedTuple

from keyword_filter.errors import FilterError
from keyword_filter.messages.mail.syntax import HEADER_NAME, HEADER_VALUE
from keyword_filter.messages.mail.transfer_encodings import TRANSFER_DECODERS

_DEEPEST_NESTING = 100
# `email` takes quadratic time over endless parameters.
_LONGEST_CONTENT_TYPE = 2000

# The headers end with a blank line, or before the first line that cannot be one of them.
_HEADERS = re.compile(
    rf"(?P<headers>(?:(?:{HEADER_NAME}|[: \t]|From ).*+\n?)*+)(?:\r?\n)?".encode()
)
_VALUE = re.compile(HEADER_VALUE.encode())
# A comment is in brackets. Those in a quoted text or in a boundary start none.
_COMMENT = re.compile(r"""(?P<kept>"[^"]*"?|boundary=[^\s;"]+)|\([^()]*\)""", re.IGNORECASE)
_BLANK_LINE = re.compile(rb"\n\r?\n|\Z")
# After a damaged line, these are taken for headers still. Any other line may be the body's.
_SURE_NAME = (
    r"(?:x|content|mime|message|reply|return|list)-[\w -]*+|from|to|cc|subject|date|received"
)
_SURE_HEADER = re.compile(rf"(?im)^(?:{_SURE_NAME}):{HEADER_VALUE}\n?".encode())
# Some senders put the type in quotes, or leave out the semicolon after it.
_TYPE_NAME = re.compile(r"""^["']?\s*([\w.+-]+/[\w.+-]+)["']?""")
_MAIL_TYPES = ("message/rfc822", "message/global", "message/news")
_MAIL_FILE_NAME = re.compile(r"""(?i)name\*?=[^;]*\.eml["']?\s*(?:;|$)""")
_POSSIBLE_BOUNDARY = re.compile(rb"\n--(?P<rest>.*+)")


class Headers:
    """The headers of a part, as they were sent. One is looked for only when it is wanted."""

    def __init__(self, block: bytes) -> None:
        self._block = b"\n" + block
        self._in_lower_case = self._block.lower()

    def raw(self, name: str) -> bytes | None:
        """The value of the first header with this name."""
        start_of_line = f"\n{name.lower()}:".encode(errors="replace")
        position = self._in_lower_case.find(start_of_line)
        if position < 0:
            return None
        value = _VALUE.match(self._block, position + len(start_of_line))
        return value[0] if value else b""

    def setting(self, name: str) -> str:
        """The value of a header that is meant for programs: on one line, and with no comments."""
        raw = self.raw(name) or b""
        value = raw.translate(None, b"\r\n").decode("latin-1")
        if "(" in value:
            value = _COMMENT.sub(r"\g<kept>", value)
        return value.strip()


class ContentType(NamedTuple):
    """What a Content-Type header says."""

    name: str  # Such as "text/plain".
    charset: str | None
    boundary: str | None
    joins_lines: bool  # In this form of flowed text, a space at a line's end joins it to the next.


class Part:
    """A whole mail, or a part of one. It has either `children` or a `content` of its own."""

    def __init__(self, raw: memoryview, depth: int = 0, usual_type: str = "text/plain") -> None:
        if depth > _DEEPEST_NESTING:
            raise FilterError("this mail's parts are nested too deeply to read; leave it out")
        header_block, self.stray_lines, body_start = _split_at_headers(raw)
        self.headers = Headers(header_block)
        declared_type = self.headers.setting("content-type")[:_LONGEST_CONTENT_TYPE]
        self.type = _parse_content_type(declared_type or usual_type)
        self._body = raw[body_start:]

        self.children: list[Part] = []
        self.holds_mail = self.type.name in _MAIL_TYPES or self._is_file_of_mail()
        if self.holds_mail:
            is_encoded = self._transfer_encoding() in TRANSFER_DECODERS
            self.children = [
                Part(memoryview(self.content()) if is_encoded else self._body, depth + 1)
            ]
        elif self.type.name.startswith("multipart/") and self.type.boundary is not None:
            usual_type = "message/rfc822" if self.type.name == "multipart/digest" else "text/plain"
            # The first boundary needs the line feed before it, which is the last of the headers.
            pieces = _between_boundaries(raw[body_start - 1 :], self.type.boundary)
            self.children = [Part(piece, depth + 1, usual_type) for piece in pieces]

    @property
    def is_attachment(self) -> bool:
        disposition, _, _ = self.headers.setting("content-disposition").partition(";")
        return disposition.strip().lower() == "attachment"

    def content(self) -> bytes:
        """The body, with its transfer encoding undone."""
        return TRANSFER_DECODERS.get(self._transfer_encoding(), bytes)(bytes(self._body))

    def leaves(self) -> list["Part"]:
        """The parts with a content, at any depth."""
        if not self.children:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]

    def _transfer_encoding(self) -> str:
        return self.headers.setting("content-transfer-encoding").lower().strip('"; ')

    def _is_file_of_mail(self) -> bool:
        """Some programs attach a mail as they would any file."""
        if self.type.name != "application/octet-stream":
            return False
        names = (
            f"{self.headers.setting('content-type')};{self.headers.setting('content-disposition')}"
        )
        return bool(_MAIL_FILE_NAME.search(names[: 2 * _LONGEST_CONTENT_TYPE]))


@lru_cache(maxsize=1000)
def _parse_content_type(value: str) -> ContentType:
    message = Message()
    message["Content-Type"] = _TYPE_NAME.sub(r"\1;", value)
    try:
        return ContentType(
            name=message.get_content_type(),
            charset=message.get_content_charset(),
            boundary=message.get_boundary(),
            joins_lines=_says(message, "format", "flowed") and _says(message, "delsp", "yes"),
        )
    except (ValueError, TypeError, LookupError):  # This is how `email` fails on bad parameters.
        return ContentType(message.get_content_type(), None, None, joins_lines=False)


def _says(message: Message, parameter: str, value: str) -> bool:
    return str(message.get_param(parameter)).lower() == value


def _split_at_headers(raw: memoryview) -> tuple[bytes, bytes, int]:
    """The headers, any damaged lines among them, and the position of the body."""
    top = _HEADERS.match(raw)
    assert top, "it also matches nothing"
    has_blank_line = top.end() > top.end("headers")
    has_boundary = bytes(raw[top.end() : top.end() + 2]) == b"--"
    if has_blank_line or has_boundary:
        return top["headers"], b"", top.end()
    # Either the body starts with no blank line before it, or a header is damaged.
    blank_line = _BLANK_LINE.search(raw, top.end())
    assert blank_line, "it also matches the end"
    doubtful = bytes(raw[top.end() : blank_line.start()])
    if not _SURE_HEADER.search(doubtful):
        return top["headers"], b"", top.end()
    return top["headers"] + doubtful, _SURE_HEADER.sub(b"", doubtful), blank_line.end()


def _between_boundaries(body: memoryview, boundary: str) -> Iterator[memoryview]:
    """The parts of a multipart body. Text before the first or after the last is not shown."""
    separator = boundary.encode("latin-1", "replace")
    terminator = separator + b"--"
    start = None
    for line in _POSSIBLE_BOUNDARY.finditer(body):
        mark = line["rest"].rstrip()
        if mark not in (separator, terminator):
            continue
        if start is not None:
            has_return = body[line.start() - 1] == ord("\r")
            yield body[start : line.start() - has_return]
        if mark == terminator:
            return
        start = line.end() + 1
    if start is not None:
        yield body[start:]
