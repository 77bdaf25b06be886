"""One mail to text: its subject and its body, as a mail program would show them."""

import codecs
import email
import re
from collections.abc import Sequence
from email.message import Message
from email.policy import Compat32
from functools import partial
from typing import Any, NamedTuple

from keyword_filter.errors import FilterError
from keyword_filter.fields import Fields
from keyword_filter.limits import MAX_MAIL_BYTES
from keyword_filter.messages.charsets import charset_in_html, decode
from keyword_filter.messages.html_text import html_to_text
from keyword_filter.messages.mail_headers import header_value
from keyword_filter.messages.transfer_encodings import TRANSFER_DECODERS

# Apple Mail puts the length of the mail before it, and a list of properties after it.
_APPLE_LENGTH_LINE = re.compile(rb"(\d{1,9}) *\n")
_SHOWABLE_TYPE = re.compile("multipart/|text/(plain|html)$")
# A comment is in brackets. Those in a quoted text or in a boundary start none.
_COMMENT = re.compile(r"""(?P<kept>"[^"]*"?|boundary=[^\s;"]+)|\([^()]*\)""", re.IGNORECASE)
_LONGEST_PARSED_HEADER = 2000


class Mail(NamedTuple):
    """The text of a mail, and its headers."""

    text: str
    headers: Fields


class _Policy(Compat32):
    """Cleans each header before `email` parses it.

    That would know neither `base64 (mime)` nor a folded boundary, and would take quadratic time
    over endless parameters.
    """

    def header_fetch_parse(self, name: str, value: str) -> Any:
        value = value.replace("\r", "").replace("\n", "")
        if "(" in value:
            value = _COMMENT.sub(r"\g<kept>", value)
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
        headers = partial(header_value, list(parsed.raw_items()), charset, encoding)
        subject = (headers("subject") or "").strip()
        body = _whole_body(parsed, encoding).strip()
    except RecursionError:
        raise FilterError("its MIME parts are nested too deeply to read; leave it out") from None
    except (ValueError, TypeError, LookupError):  # This is how `email` fails on bad parameters.
        raise FilterError("its Content-Type cannot be read; mend it, or leave it out") from None
    text = f"{subject}\n{body}".strip()
    return Mail(text.replace("\r\n", "\n").replace("\r", "\n"), headers)


def _unwrapped(raw: bytes) -> bytes:
    """The mail without what a program that saved it has put around it."""
    if length := _APPLE_LENGTH_LINE.match(raw):
        raw = raw[length.end() : length.end() + int(length[1])]
    return raw.removeprefix(codecs.BOM_UTF8).lstrip()


def _whole_body(mail: Message, encoding: str | None) -> str:
    """A mail's only part is shown, even if it calls itself an attachment."""
    parts = [part for part in mail.walk() if not part.is_multipart()]
    if len(parts) == 1:
        return _text_of_single_part(parts[0], encoding)
    return _body(mail, encoding)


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
    data = _payload(part)
    charset = part.get_content_charset()
    if subtype == "html":
        return html_to_text(decode(data, charset or charset_in_html(data), encoding))
    text = decode(data, charset, encoding)
    # In this form of flowed text, a space at the end of a line joins it to the next.
    if str(part.get_param("delsp")).lower() == "yes":
        return text.replace(" \r\n", "").replace(" \n", "")
    return text


def _payload(part: Any) -> bytes:
    """The bytes of a part. `email` gives up on damaged base64, so that is decoded here."""
    scheme = str(part["Content-Transfer-Encoding"]).lower().strip('"; ')
    if scheme not in TRANSFER_DECODERS:
        return bytes(part.get_payload(decode=True))
    del part["Content-Transfer-Encoding"]
    return TRANSFER_DECODERS[scheme](part.get_payload(decode=True))
