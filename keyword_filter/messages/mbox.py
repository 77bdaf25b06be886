"""Splits an mbox into its mails. `mailbox.mbox` can neither read a pipe nor tell their lines."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from typing import NamedTuple

from keyword_filter.errors import error_at
from keyword_filter.limits import MAX_MAIL_BYTES

# A mail starts with an envelope line, and then a header. The envelope has a sender or nothing
# after its "From ", or else has a time. A body line such as "From now on" has neither.
_ENVELOPE = re.compile(rb"From (?:\S*\s*|.*\d:\d\d.*\s)")
_HEADER_LINE = re.compile(rb"[!-9;-~]+:")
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
    lines = enumerate(iter(partial(file.readline, MAX_MAIL_BYTES), b""), 1)
    envelope = _first_envelope(lines, source)
    if envelope is None:
        return
    start, previous = envelope
    mail = bytearray()
    # A line is taken only when the next is known, since that tells whether it starts a mail.
    for number, line in lines:
        if previous.startswith(b"From ") and mail and _starts_mail(previous, line):
            yield RawMail(start, bytes(mail))
            start = number - 1
            mail.clear()
        # A mail that is too large is refused when it is read, so the rest of it is not needed.
        if len(mail) <= MAX_MAIL_BYTES:
            mail += previous[1:] if previous.startswith(b">From ") else previous
        previous = line
    yield RawMail(start, bytes(mail + previous))


def _first_envelope(lines: Iterator[tuple[int, bytes]], source: str) -> tuple[int, bytes] | None:
    """The number and the text of the first line that is not blank."""
    for number, line in lines:
        envelope = line.removeprefix(codecs.BOM_UTF8).lstrip()
        if not envelope:
            continue
        if not envelope.startswith(b"From ") or b"\r" in envelope.rstrip():
            problem = 'an mbox starts with a "From " line; give another --input-format'
            raise error_at(source, number, problem)
        return number, envelope
    return None


def _starts_mail(line: bytes, next_line: bytes) -> bool:
    return bool(_ENVELOPE.fullmatch(line) and _HEADER_LINE.match(next_line))
