"""One mail to text: its subject and its body, as a mail program would show them."""

import codecs
import email
import re
from collections.abc import Sequence
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from functools import partial
from typing import Any, NamedTuple

import webencodings

from keyword_filter.errors import FilterError
from keyword_filter.fields import Fields
from keyword_filter.limits import MAX_MAIL_BYTES
from keyword_filter.messages.html_text import html_to_text

# Apple Mail puts the length of the mail before it, and a list of properties after it.
_APPLE_LENGTH_LINE = re.compile(rb"(\d{1,9}) *\n")
# An encoded word is `=?charset?B?text?=`. A character may be split between two neighbours, so
# they are decoded together; but only fifty at a time, as `decode_header` takes quadratic time.
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]+\?[bBqQ]\?[ ->@-~]*\?=(?: (?==\?))?){1,50}")
_SHOWABLE_TYPE = re.compile("multipart/|text/(plain|html)$")
_META_CHARSET = re.compile(rb"""<meta[^<>]+charset\s*=\s*["']?([\w:-]+)""", re.IGNORECASE)
_LONGEST_PARSED_HEADER = 2000


class Mail(NamedTuple):
    """The text of a mail, and its headers."""

    text: str
    headers: Fields


class _Policy(Compat32):
    """Trims each header before `email` parses it.

    Untrimmed, `base64 ` would not be known, and endless parameters would take quadratic time.
    """

    def header_fetch_parse(self, name: str, value: str) -> Any:
        return super().header_fetch_parse(name, value.strip()[:_LONGEST_PARSED_HEADER])


def read_mail(raw: bytes, encoding: str | None) -> Mail:
    """Decode a mail. `encoding` serves where the mail declares no charset that is known."""
    if len(raw) > MAX_MAIL_BYTES:
        raise FilterError("a mail may be 64 MiB at most, with its attachments; leave it out")
    if b"\0" in raw[:32]:
        raise FilterError("a NUL byte, so this is binary or UTF-16; export the mail as .eml again")
    try:
        parsed = email.message_from_bytes(_unwrapped(raw), policy=_Policy())
        charset = next(filter(None, parsed.get_charsets()), None)
        headers = partial(_header, list(parsed.raw_items()), charset, encoding)
        subject = (headers("subject") or "").strip()
        body = _body(parsed, encoding).strip()
    except RecursionError:
        raise FilterError("its MIME parts are nested too deeply to read; leave it out") from None
    except FilterError:
        raise
    except (ValueError, TypeError, LookupError):  # This is how `email` fails on bad parameters.
        raise FilterError("its Content-Type cannot be read; mend it, or leave it out") from None
    text = f"{subject}\n{body}".strip()
    return Mail(text.replace("\r\n", "\n").replace("\r", "\n"), headers)


def _unwrapped(raw: bytes) -> bytes:
    """The mail without what a program that saved it has put around it."""
    if length := _APPLE_LENGTH_LINE.match(raw):
        raw = raw[length.end() : length.end() + int(length[1])]
    return raw.removeprefix(codecs.BOM_UTF8).lstrip()


def _header(
    headers: Sequence[tuple[str, str]], body_charset: str | None, encoding: str | None, name: str
) -> str | None:
    """The decoded value of the first header with this name, on one line."""
    raw = next((value for key, value in headers if key.lower() == name.lower()), None)
    if raw is None:
        return None
    data = raw.encode("utf-8", "surrogateescape")
    # Raw bytes in a header are UTF-8 by today's standard. In older mail they follow the body.
    is_utf_8 = "\ufffd" not in data.decode(errors="replace")
    charset = "utf-8" if is_utf_8 else body_charset
    value = " ".join(_decode(data, charset, encoding).split())
    # `decode_header` gets only the encoded words, because it garbles raw text beside them.
    return _ENCODED_WORDS.sub(lambda words: _decode_words(words[0], encoding), value)


def _decode_words(encoded_words: str, encoding: str | None) -> str:
    try:
        pieces = decode_header(encoded_words)
    except MessageError:
        return encoded_words
    return "".join(_decode(data, charset, encoding) for data, charset in pieces)


def _body(part: Any, encoding: str | None) -> str:
    """The text that is shown of a mail, or of one of its parts."""
    if part.get_content_disposition() == "attachment":
        return ""
    if not part.is_multipart():
        return _text_of_single_part(part, encoding)
    if part.get_content_subtype() == "alternative":
        return _last_alternative(part.get_payload(), encoding)
    texts = [_body(child, encoding) for child in part.get_payload()]
    return "\n".join(text for text in texts if text.strip())


def _last_alternative(alternatives: Sequence[Message], encoding: str | None) -> str:
    """Mail programs show the last one that they can. Spam often hides behind a harmless first."""
    for part in reversed(alternatives):
        if _SHOWABLE_TYPE.match(part.get_content_type()):
            text = _body(part, encoding)
            if text.strip():
                return text
    return ""


def _text_of_single_part(part: Any, encoding: str | None) -> str:
    subtype = part.get_content_subtype()
    # A multipart whose boundary is missing has not been split. Its raw text is all there is.
    if part.get_content_maintype() not in ("text", "multipart") or subtype == "calendar":
        return ""
    data = part.get_payload(decode=True)
    charset = part.get_content_charset()
    if subtype == "html":
        return html_to_text(_decode(data, charset or _charset_in_html(data), encoding))
    return _decode(data, charset, encoding)


def _charset_in_html(html: bytes) -> str | None:
    declared = _META_CHARSET.search(html[:4096])
    if not declared:
        return None
    charset = declared[1].decode()
    # If the page really were UTF-16, its declaration could not have been read as ASCII.
    return "utf-8" if charset.lower().startswith("utf-16") else charset


def _decode(data: bytes, charset: str | None, encoding: str | None) -> str:
    """Decode by the charset's label as a browser reads it, or else by the user's encoding."""
    if known := webencodings.lookup(charset or ""):
        text, _ = known.codec_info.decode(data, "replace")
        return str(text)
    return data.decode(encoding or "utf-8", "replace")
