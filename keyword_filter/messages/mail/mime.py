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
        top = _HEADERS.match(raw)
        assert top, "it also matches nothing"
        self.headers = Headers(top["headers"])
        declared_type = self.headers.setting("content-type")[:_LONGEST_CONTENT_TYPE]
        self.type = _parse_content_type(declared_type or usual_type)
        self._body = raw[top.end() :]

        self.children: list[Part] = []
        if self.type.name in ("message/rfc822", "message/global", "message/news"):
            self.children = [Part(self._body, depth + 1)]
        elif self.type.name.startswith("multipart/") and self.type.boundary is not None:
            usual_type = "message/rfc822" if self.type.name == "multipart/digest" else "text/plain"
            # The first boundary needs the line feed before it, which is the last of the headers.
            pieces = _between_boundaries(raw[top.end() - 1 :], self.type.boundary)
            self.children = [Part(piece, depth + 1, usual_type) for piece in pieces]

    @property
    def is_attachment(self) -> bool:
        disposition, _, _ = self.headers.setting("content-disposition").partition(";")
        return disposition.strip().lower() == "attachment"

    def content(self) -> bytes:
        """The body, with its transfer encoding undone."""
        scheme = self.headers.setting("content-transfer-encoding").lower().strip('"; ')
        return TRANSFER_DECODERS.get(scheme, bytes)(bytes(self._body))

    def leaves(self) -> list["Part"]:
        """The parts with a content, at any depth."""
        if not self.children:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]


@lru_cache(maxsize=1000)
def _parse_content_type(value: str) -> ContentType:
    message = Message()
    message["Content-Type"] = value
    try:
        return ContentType(
            name=message.get_content_type(),
            charset=message.get_content_charset(),
            boundary=message.get_boundary(),
            joins_lines=str(message.get_param("delsp")).lower() == "yes",
        )
    except (ValueError, TypeError, LookupError):  # This is how `email` fails on bad parameters.
        return ContentType(message.get_content_type(), None, None, joins_lines=False)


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
