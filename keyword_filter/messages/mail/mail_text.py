"""One mail to text: its subject and its body, as a mail program would show them."""

import codecs
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from keyword_filter.basics.limits import MAX_MAIL_BYTES
from keyword_filter.basics.message_fields import Fields
from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import encoding_of
from keyword_filter.messages.html.visible_text import html_to_text
from keyword_filter.messages.mail.charsets import charset_in_html, decode
from keyword_filter.messages.mail.header_decoding import header_value
from keyword_filter.messages.mail.mime import Part

# Apple Mail puts the length of the mail before it, and a list of properties after it.
_APPLE_LENGTH_LINE = re.compile(rb"(\d{1,9}) *\n")
_SHOWABLE_TYPE = re.compile("multipart/|text/(plain|html)$")
# A multipart whose boundary is missing has not been split. Its raw text is all there is.
_TYPE_WITH_TEXT = re.compile("multipart/|text/(?!calendar$)|message/partial")


class Mail(NamedTuple):
    """The text of a mail, and its headers."""

    text: str
    headers: Fields


def read_mail(raw: bytes, encoding: str | None) -> Mail:
    """Decode a mail. `encoding` serves where the mail declares no charset that is known."""
    if len(raw) > MAX_MAIL_BYTES:
        raise FilterError("a mail may be 64 MiB at most, with its attachments; leave it out")
    if utf_16 := encoding_of(raw, None):
        raw = raw.decode(utf_16, "replace").encode()
    if b"\0" in raw[:32]:
        raise FilterError("this mail is binary or UTF-16; export it as .eml, or save it as UTF-8")
    mail = _read_part_as_mail(Part(memoryview(_unwrapped(raw))), encoding)
    return mail._replace(text=mail.text.replace("\r\n", "\n").replace("\r", "\n"))


def _read_part_as_mail(mail: Part, encoding: str | None) -> Mail:
    leaves = mail.leaves()
    charset = next((leaf.type.charset for leaf in leaves if leaf.type.charset), None)
    headers = partial(header_value, mail.headers, charset, encoding)

    subject = (headers("subject") or "").strip()
    body = _text_of(mail, encoding, shows_attachments=len(leaves) == 1)
    return Mail(f"{subject}\n{body.strip()}".strip(), headers)


def _unwrapped(raw: bytes) -> bytes:
    """The mail as it was sent, without the marks of a program that saved it."""
    if length := _APPLE_LENGTH_LINE.match(raw):
        raw = raw[length.end() : length.end() + int(length[1])]
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    return raw if b"\n" in raw else raw.replace(b"\r", b"\n")


def _text_of(part: Part, encoding: str | None, shows_attachments: bool = False) -> str:
    """The text that is shown of a mail, or of one of its parts.

    A mail's only part is shown, even if it calls itself an attachment. So is an attached mail,
    as that is how people report spam.
    """
    if part.holds_mail:
        texts = [_read_part_as_mail(part.children[0], encoding).text]
    elif part.is_attachment and not shows_attachments:
        return ""
    elif not part.children:
        texts = [_text_of_leaf(part, encoding)]
    elif part.type.name == "multipart/alternative" and len(part.children) > 1:
        texts = [_last_alternative(part.children, encoding)]
    else:
        texts = [_text_of(child, encoding, shows_attachments) for child in part.children]
    if part.stray_lines:
        texts.insert(0, decode(part.stray_lines, part.type.charset, encoding))
    return "\n".join(text for text in texts if text.strip())


def _last_alternative(alternatives: Sequence[Part], encoding: str | None) -> str:
    """Mail programs show the last one that they can. Spam often hides behind a harmless first."""
    for part in reversed(alternatives):
        if _SHOWABLE_TYPE.match(part.type.name):
            text = _text_of(part, encoding)
            if text.strip():
                return text
    return ""


def _text_of_leaf(part: Part, encoding: str | None) -> str:
    if not _TYPE_WITH_TEXT.match(part.type.name):
        return ""
    data = part.content()
    if part.type.name == "text/html":
        return html_to_text(decode(data, part.type.charset or charset_in_html(data), encoding))
    text = decode(data, part.type.charset, encoding)
    if part.type.joins_lines:
        return text.replace(" \r\n", "").replace(" \n", "")
    return text
