"""Splits an mbox into its mails. `mailbox.mbox` can neither read a pipe nor tell their lines."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from itertools import pairwise
from typing import NamedTuple

from keyword_filter.basics.limits import MAX_MAIL_BYTES
from keyword_filter.errors import refusal
from keyword_filter.messages.decoding import BLOCK_BYTES
from keyword_filter.messages.mail.syntax import HEADER_NAME
from keyword_filter.notices import option_term

# A mail starts with an envelope line, and then a header. The envelope has a sender or nothing
# after its "From ", or else has a time. A body line such as "From now on" has neither.
_MAIL_START = re.compile(rf"\nFrom (?=(?:\S*+[^\S\n]*+|(?>.*\d:\d\d).*+)\n{HEADER_NAME})".encode())
# Thunderbird marks a mail as deleted by bit 8 of a header. That stands above any header that a
# sender can write.
_DELETED = re.compile(rb"From .*\n(?:X-.*\n)*?X-Mozilla-Status: ...[89a-fA-F]")


class RawMail(NamedTuple):
    """The bytes of a mail, and the line of its file that it starts on."""

    line: int
    data: bytes


def split_mbox(file: BufferedIOBase, source: str) -> Iterator[RawMail]:
    """Each mail that is not marked as deleted."""
    for mail in _all_mails(file, source):
        if not _DELETED.match(mail.data):
            yield mail


def _all_mails(file: BufferedIOBase, source: str) -> Iterator[RawMail]:
    envelope = _first_envelope(file, source)
    if envelope is None:
        return
    first_line, mail = envelope
    next_line = first_line + 1
    for piece in _whole_lines(file):
        starts = [found.start() for found in _MAIL_START.finditer(b"\n" + piece)]
        for index, (start, end) in enumerate(pairwise([0, *starts, len(piece)])):
            if index > 0:
                yield _unescaped(first_line, mail)
                first_line = next_line
                mail = b""
            next_line += piece.count(b"\n", start, end)
            # A mail that is too large is refused when it is read, so its rest is not needed.
            if len(mail) <= MAX_MAIL_BYTES:
                mail += piece[start:end]
    yield _unescaped(first_line, mail)


def _whole_lines(file: BufferedIOBase) -> Iterator[bytes]:
    """Large pieces of the file. None ends between an envelope and the header that confirms it."""
    while piece := file.read(BLOCK_BYTES) + file.readline(MAX_MAIL_BYTES):
        start_of_last_line = piece.rfind(b"\n", 0, -1) + 1
        if piece.startswith(b"From ", start_of_last_line):
            piece += file.readline(MAX_MAIL_BYTES)
        yield piece


def _unescaped(line: int, mail: bytes) -> RawMail:
    return RawMail(line, mail.replace(b"\n>From ", b"\nFrom "))


def _first_envelope(file: BufferedIOBase, source: str) -> tuple[int, bytes] | None:
    """The number and the text of the first line that is not blank."""
    lines = iter(partial(file.readline, MAX_MAIL_BYTES), b"")
    for number, line in enumerate(lines, 1):
        envelope = line.removeprefix(codecs.BOM_UTF8).lstrip()
        if not envelope:
            continue
        if not envelope.startswith(b"From ") or b"\r" in envelope.rstrip():
            raise refusal(
                'an mbox starts with a "From " line; give another {input_format}',
                input_format=option_term("input_format"),
            ).at(source, number)
        return number, envelope
    return None
