"""Undoes a part's transfer encoding as mail programs do, which read past any damage."""

import binascii
import re
import string
from collections.abc import Callable

_BASE64_ALPHABET = (string.ascii_letters + string.digits + "+/=").encode()
_NOT_BASE64 = bytes(byte for byte in range(256) if byte not in _BASE64_ALPHABET)
# A mailing list or a virus scanner may add a footer in plain text below the encoded body.
_FOOTER = re.compile(
    rb"""(?x)
    \n (?: --\ ?\r?\n | [-_]{3}                             # It starts with a divider.
    | (?: (?<==\n) | (?<==\r\n) | (?<=\n\n) | (?<=\n\r\n) ) # Or, after padding or a blank line,
      (?! (?:[A-Za-z0-9+/=]{4})*+ [\ \t\r]*+ (?:\n|\Z) )    # with a line that is no base64.
    )"""
)
# A server on the way may have put spaces after the `=` that joins two lines.
_PADDED_LINE_JOIN = re.compile(rb"=[ \t]+(?=\r?\n)")


def _from_base64(data: bytes) -> bytes:
    data = data.lstrip()
    footer = _FOOTER.search(data)
    if not footer:
        return _from_base64_runs(data)
    return _from_base64_runs(data[: footer.start()]) + data[footer.start() :]


def _from_base64_runs(data: bytes) -> bytes:
    """Padding should come only at the end, but some senders encode each line on its own."""
    decoded = []
    for run in data.translate(None, _NOT_BASE64).split(b"="):
        has_stray_character = len(run) % 4 == 1
        whole = run[:-1] if has_stray_character else run
        decoded.append(binascii.a2b_base64(whole + b"=="))
    return b"".join(decoded)


def _from_quoted_printable(data: bytes) -> bytes:
    return binascii.a2b_qp(_PADDED_LINE_JOIN.sub(b"=", data))


def _from_uuencode(data: bytes) -> bytes:
    lines = [
        line for line in data.splitlines() if line and not line.startswith((b"begin ", b"end"))
    ]
    try:
        return b"".join(map(binascii.a2b_uu, lines))
    except binascii.Error:
        return data


TRANSFER_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "base64": _from_base64,
    "quoted-printable": _from_quoted_printable,
    **dict.fromkeys(["uuencode", "x-uuencode", "uue", "x-uue"], _from_uuencode),
}
