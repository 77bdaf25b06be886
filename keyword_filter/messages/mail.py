"""Mail to text: the subject and the body as its reader would see them."""

import codecs
import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from html.parser import HTMLParser
from io import BufferedReader

from keyword_filter.errors import MAX_MAIL_BYTES, FilterError, at

_INLINE_TAG = re.compile("[abisu]|abbr|big|code|del|em|font|ins|mark|small|span|strong|su[bp]|wbr")
_UNSEEN_TAGS = frozenset(["script", "style", "title"])
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]+\?[bBqQ]\?[ ->@-~]*\?=(?: (?==\?))?){1,50}")
_TOO_LARGE = "a mail may be 64 MiB at most, with its attachments; leave it out"


def split_mbox(file: BufferedReader, source: str) -> Iterator[tuple[int, bytes]]:
    """Each mail with the line that it starts on, which `mailbox.mbox` does not tell."""
    start, mail = 1, bytearray()
    for number, line in enumerate(iter(lambda: file.readline(MAX_MAIL_BYTES + 1), b""), 1):
        if not mail:
            line = line.removeprefix(codecs.BOM_UTF8).lstrip()
            if line and (not line.startswith(b"From ") or b"\r" in line.rstrip()):
                problem = 'an mbox starts with a "From " line; give another --input-format'
                raise FilterError(at(source, number, problem))
        if line.startswith(b"From "):
            if mail:
                yield start, bytes(mail)
            start, mail = number, bytearray()
        mail += line.removeprefix(b">") if line.startswith(b">From ") else line
        if len(mail) > MAX_MAIL_BYTES:
            raise FilterError(at(source, start, _TOO_LARGE))
    if mail:
        yield start, bytes(mail)


def mail_text(raw: bytes, encoding: str | None) -> str:
    """`encoding` serves where the mail declares no usable charset."""
    if len(raw) > MAX_MAIL_BYTES:
        raise FilterError(_TOO_LARGE)
    if b"\0" in raw[:32]:
        raise FilterError("a NUL byte, so this is binary or UTF-16; export the mail as .eml again")
    try:
        mail = email.message_from_bytes(raw.removeprefix(codecs.BOM_UTF8).lstrip())
        texts = [_subject(mail, encoding), _body(mail, encoding)]
    except RecursionError:
        raise FilterError("its MIME parts are nested too deeply to read; leave it out") from None
    return re.sub(r"\r\n?", "\n", "\n".join(filter(None, map(str.strip, texts))))


def _subject(mail: Message, encoding: str | None) -> str:
    raw = next((value for name, value in mail.raw_items() if name.lower() == "subject"), "")
    subject = " ".join(_decode(raw.encode("utf-8", "surrogateescape"), None, encoding).split())
    # Word by word: `decode_header` takes quadratic time, and garbles raw text beside encoded.
    return _ENCODED_WORDS.sub(lambda words: _decode_words(words[0], encoding), subject)


def _decode_words(words: str, encoding: str | None) -> str:
    try:
        return "".join(_decode(data, charset, encoding) for data, charset in decode_header(words))
    except MessageError:
        return words


def _body(part: Message, encoding: str | None) -> str:
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart():
        texts = [
            _body(child, encoding) for child in part.get_payload() if isinstance(child, Message)
        ]
        texts = [text for text in texts if text.strip()]
        # Mail programs show the last alternative. Spam often hides behind a harmless first one.
        return "\n".join(texts[-1:] if part.get_content_subtype() == "alternative" else texts)
    # A multipart whose boundary is missing has not been split: its raw text is all there is.
    data = part.get_payload(decode=True)
    if part.get_content_maintype() not in ("text", "multipart") or not isinstance(data, bytes):
        return ""
    text = _decode(data, part.get_content_charset(), encoding)
    return _VisibleText.of(text) if part.get_content_subtype() == "html" else text


def _decode(data: bytes, charset: str | None, encoding: str | None) -> str:
    with suppress(LookupError, ValueError):
        # Punycode is no charset for mail, and takes quadratic time to decode.
        if charset and codecs.lookup(charset).name != "punycode":
            return data.decode(charset, "replace")
    return data.decode(encoding or "utf-8", "replace")


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._unseen = False
        self._link = ""

    @classmethod
    def of(cls, html: str) -> str:
        parser = cls()
        # The parser raises on an unknown `<![`, and `close` is quadratic in unclosed tags.
        parser.feed(html.replace("<![", "<!-[") + "\n</a>")
        return " ".join("".join(parser._pieces).split())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        self._unseen = tag in _UNSEEN_TAGS
        self._link = dict(attrs).get("href") or "" if tag in ("a", "area") else self._link

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        if tag in ("a", "area") and self._link:
            self._pieces.append(f" {self._link} ")
            self._link = ""
        # `fr<b>ee</b>` reads as one word.
        if not _INLINE_TAG.fullmatch(tag):
            self._pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._pieces.append(data)
