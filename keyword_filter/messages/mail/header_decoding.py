"""The headers of a mail, decoded."""

import binascii
import re
from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from keyword_filter.basics.message_fields import DecodedHeader
from keyword_filter.messages.mail.charsets import decode
from keyword_filter.messages.mail.mime import Headers

# An encoded word is `=?charset?B?text?=` in base64, or has a Q for quoted-printable.
_ENCODED_WORD = re.compile(rb"=\?([!->@-~]+)\?([bBqQ])\?([^?]*+)\?=")
# The space between two encoded words is not shown.
_ENCODED_WORDS = re.compile(rb"(?:%b(?: (?==\?))?)+" % _ENCODED_WORD.pattern)
_WHITE_SPACE = re.compile(r"\s{2,}|[^\S ]")


def header_value(
    headers: Headers, body_charset: str | None, encoding: str | None, name: str
) -> DecodedHeader | None:
    """The decoded value of the first header with this name, on one line."""
    data = headers.raw(name)
    if data is None:
        return None
    data = b" ".join(data.split())
    # Raw bytes in a header are UTF-8 by today's standard. In older mail they follow the body.
    is_utf_8 = "\ufffd" not in data.decode(errors="replace")
    charset = "utf-8" if is_utf_8 else body_charset

    def as_text(raw: bytes) -> str:
        return _WHITE_SPACE.sub(" ", decode(raw, charset, encoding))

    pieces = []
    position = 0
    for words in _ENCODED_WORDS.finditer(data):
        pieces += [as_text(data[position : words.start()]), _decode_words(words[0], encoding)]
        position = words.end()
    pieces.append(as_text(data[position:]))
    value = DecodedHeader("".join(pieces))
    value.as_sent = as_text(data) if position else pieces[0]
    return value


def _decode_words(words: bytes, encoding: str | None) -> str:
    """`email.header` will not do: one bad word fails them all, and many take quadratic time."""
    pieces = map(_charset_and_bytes, _ENCODED_WORD.finditer(words))
    texts = []
    # A character may be split between two neighbours, so their bytes are joined first.
    for charset, neighbours in groupby(pieces, key=itemgetter(0)):
        joined = b"".join(data for _, data in neighbours)
        texts.append(decode(joined, charset, encoding))
    return "".join(texts)


def _charset_and_bytes(word: re.Match[bytes]) -> tuple[str, bytes]:
    """A word that cannot be decoded stays as it is, apart from its neighbours."""
    label, scheme, text = word.groups()
    charset, _, _language = label.decode().lower().partition("*")
    if scheme in b"qQ":
        return charset, binascii.a2b_qp(text, header=True)
    with suppress(binascii.Error):
        return charset, binascii.a2b_base64(text + b"==")
    return "ascii", b" %b " % word[0]
