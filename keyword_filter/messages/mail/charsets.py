"""The bytes of a mail to text, by the charset that its sender has named."""

import codecs
import re
from functools import lru_cache

import webencodings

from keyword_filter.messages.records import SURROGATE

# Python has codecs by these names, but no mail program takes them for charsets.
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
# Browsers read GBK as its superset, which the `webencodings` package does not.
_SUPERSETS = {"gbk": "gb18030"}
_PLAIN_ASCII = re.compile(rb"[\t\n\r -~]*")
_META_CHARSET = re.compile(rb"""<meta[^<>]+charset\s*=\s*["']?([\w:-]+)""", re.IGNORECASE)


def decode(data: bytes, charset: str | None, encoding: str | None) -> str:
    """Decode by the charset's label. Where that is of no use, by the user's `encoding`."""
    codec = _codec_of(charset or "")
    if codec is None or _would_garble(data, codec):
        codec = codecs.lookup(encoding or "utf-8")
    # A byte order mark overrules the label, as it does in a browser.
    text, _ = webencodings.decode(data, webencodings.Encoding(codec.name, codec), "replace")
    return str(text) if text.isascii() else SURROGATE.sub("\ufffd", text)


def charset_in_html(html: bytes) -> str | None:
    declared = _META_CHARSET.search(html[:4096])
    if not declared:
        return None
    charset = declared[1].decode()
    # If the page really were UTF-16, its declaration could not have been read as ASCII.
    return "utf-8" if charset.lower().startswith("utf-16") else charset


@lru_cache(maxsize=100)
def _codec_of(label: str) -> codecs.CodecInfo | None:
    """What a browser takes the label for, or else what Python does."""
    known = webencodings.lookup(label)
    # Browsers refuse a few charsets by replacing all of their text.
    if known and known.name != "replacement":
        superset = _SUPERSETS.get(known.name)
        return codecs.lookup(superset) if superset else known.codec_info
    try:
        b"a".decode(label, "replace")  # This refuses codecs that give no text, such as `zip`.
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(label)
    return None if codec.name in _NOT_CHARSETS else codec


def _would_garble(data: bytes, codec: codecs.CodecInfo) -> bool:
    """Whether plain ASCII is labelled as something that has no place for it, such as UTF-16."""
    letters, _ = codec.decode(b"ascii ", "replace")
    return letters != "ascii " and bool(_PLAIN_ASCII.fullmatch(data))
