"""Mail to text: the subject and the body as a mail program would show them."""

import codecs
import email
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from io import BufferedReader
from typing import Any

import webencodings

from keyword_filter.errors import FilterError, error_at
from keyword_filter.limits import MAX_MAIL_BYTES

_VERDICT_HEADER = b"X-Keyword-Filter"
_MBOX_START = re.compile(rb"From (?:\S*\s*|.*\d:\d\d.*\s)")
_HEADER_LINE = re.compile(rb"[!-9;-~]+:")
# Thunderbird marks a mail as deleted in a header of its own, above any that a sender can write.
_DELETED = re.compile(rb"From .*\n(?:X-.*\n)*?X-Mozilla-Status: ...[89a-fA-F]")
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]+\?[bBqQ]\?[ ->@-~]*\?=(?: (?==\?))?){1,50}")
_SHOWN = re.compile("multipart/|text/(plain|html)$")
_META_CHARSET = re.compile(rb"""<meta[^<>]+charset\s*=\s*["']?([\w:-]+)""", re.IGNORECASE)

_INLINE_TAGS = frozenset(
    "a abbr b big code del em font i ins mark s small span strike strong sub sup u wbr".split()  # noqa: SIM905
)
_UNSEEN_TAGS = frozenset(["script", "style", "title", "-comment"])
_REMOVED = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|opacity\s*:\s*0?\.?0+\s*(?:;|!|$))")
_COLLAPSED = re.compile(r"(?=.*overflow\s*:\s*hidden).*(?<![\w-])(?:max-)?height\s*:\s*0(?![.\d])")
# Properties that hide text until an element further in sets them anew.
_INHERITED = re.compile(r"(?:^|;)\s*(visibility|font-size|color)\s*:\s*([^;!\s]+)")
_HIDING_VALUE = re.compile(r"hidden|collapse|transparent|0*\.?0+[a-z%]*")
# The parser's time grows with the square of the depth.
_MOST_OPEN_TAGS = 10_000
_NESTING_TAG = re.compile(r"<(/?)(?!(?:br|p|img|hr|li|t[dr]|meta|wbr)\b)([a-z]\w*)")


class _Policy(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        # Parameters take quadratic time to parse, and `base64 ` would not be known.
        return super().header_fetch_parse(name, value.strip()[:2000])


def split_mbox(file: BufferedReader, source: str) -> Iterator[tuple[int, bytes]]:
    """Each mail with the line that it starts on, which `mailbox.mbox` does not tell."""
    start, mail, last = 0, bytearray(), b""
    for number, line in enumerate(iter(lambda: file.readline(MAX_MAIL_BYTES), b""), 1):
        if not start:
            last = line.removeprefix(codecs.BOM_UTF8).lstrip()
            if last and (not last.startswith(b"From ") or b"\r" in last.rstrip()):
                problem = 'an mbox starts with a "From " line; give another --input-format'
                raise error_at(source, number, problem)
            start = number if last else 0
            continue
        is_envelope = last[:5] == b"From " and _MBOX_START.fullmatch(last)
        if mail and is_envelope and _HEADER_LINE.match(line):
            if not _DELETED.match(mail):
                yield start, bytes(mail)
            start, mail = number - 1, bytearray()
        if len(mail) <= MAX_MAIL_BYTES:
            mail += last[1:] if last[:6] == b">From " else last
        last = line
    if start and not _DELETED.match(mail := mail + last):
        yield start, bytes(mail)


def read_mail(raw: bytes, encoding: str | None, keep: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The text, and the headers to keep. `encoding` serves where no usable charset is declared."""
    if len(raw) > MAX_MAIL_BYTES:
        raise FilterError("a mail may be 64 MiB at most, with its attachments; leave it out")
    if b"\0" in raw[:32]:
        raise FilterError("a NUL byte, so this is binary or UTF-16; export the mail as .eml again")
    if size := re.match(rb"(\d{1,9}) *\n", raw):  # Apple Mail's length, for the mail that follows.
        raw = raw[size.end() : size.end() + int(size[1])]
    try:
        raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
        mail = email.message_from_bytes(raw, policy=_Policy())
        subject, *kept = (_header(mail, name, encoding) for name in ("subject", *keep))
        text = "\n".join(filter(None, [subject.strip(), _body(mail, encoding).strip()]))
    except RecursionError:
        raise FilterError("its MIME parts are nested too deeply to read; leave it out") from None
    except FilterError:
        raise
    except (ValueError, TypeError, LookupError):  # How `email` fails on malformed parameters.
        raise FilterError("its Content-Type cannot be read; mend it, or leave it out") from None
    return text.replace("\r\n", "\n").replace("\r", "\n"), kept


def with_verdict(raw: bytes, verdict: str | None) -> bytes:
    """The mail byte for byte, with our header in place of any that it came with."""
    envelope = re.match(rb"(?:From .*\n)?(?:[ \t].*\n)*", raw)[0]  # type: ignore[index]
    rest = raw[len(envelope) :]
    line_end = b"\r\n" if re.match(rb".*\r\n", rest) else b"\n"
    # To a delivery program, the headers of a mail with plain line feeds end only at two of them.
    blank = re.search(rb"(?m)^\r?\n" if line_end == b"\r\n" else rb"(?m)^\n", rest)
    size = blank.start() if blank else len(rest)
    headers = re.sub(rb"(?im)^%b[ \t]*:.*\n?(?:[ \t].*\n?)*" % _VERDICT_HEADER, b"", rest[:size])
    ours = b"%b: %b%b" % (_VERDICT_HEADER, verdict.encode(), line_end) if verdict else b""
    return envelope + ours + headers + rest[size:]


def html_text(html: str) -> str:
    """The text that a browser would show, with the target after each link."""
    from selectolax.lexbor import LexborHTMLParser  # Slow to import, and plain mail needs none.

    if html.count("<") > _MOST_OPEN_TAGS and _most_open_tags(html) > _MOST_OPEN_TAGS:
        raise FilterError("its HTML is nested too deeply to read; leave it out")
    pieces = []
    # Nodes still to visit, each with the properties that hide it; or text that follows a node.
    stack: list[tuple[Any, frozenset[str]]] = [(LexborHTMLParser(html).root, frozenset())]
    while stack:
        node, hidden_by = stack.pop()
        if isinstance(node, str) or node.tag == "-text":
            pieces.append("" if hidden_by else getattr(node, "text_content", node))
        elif node.tag not in _UNSEEN_TAGS and "hidden" not in (attributes := node.attributes):
            if style := attributes.get("style"):
                style = " ".join(style.lower().split())
                if _REMOVED.search(style) or _COLLAPSED.match(style):
                    continue
                for name, value in _INHERITED.findall(style):
                    hidden_by -= {name}
                    if _HIDING_VALUE.fullmatch(value):
                        hidden_by |= {name}
            gap = "" if node.tag in _INLINE_TAGS else " "  # `fr<b>ee</b>` reads as one word.
            link = node.tag in ("a", "area") and attributes.get("href")
            pieces.append(gap)
            stack.append((f" {link} " if link else gap, frozenset()))
            stack += [(child, hidden_by) for child in node.iter(include_text=True)][::-1]
    return " ".join("".join(pieces).split())


def _most_open_tags(html: str) -> int:
    open_tags, depth, deepest = Counter[str](), 0, 0
    for is_end, name in _NESTING_TAG.findall(html.lower()):
        step = -min(open_tags[name], 1) if is_end else 1
        open_tags[name] += step
        deepest = max(deepest, depth := depth + step)
    return deepest


def _header(mail: Message, name: str, encoding: str | None) -> str:
    raw = next((value for key, value in mail.raw_items() if key.lower() == name.lower()), "")
    data = raw.encode("utf-8", "surrogateescape")
    # Raw bytes in a header are UTF-8 by today's standard, and in older mail follow the body.
    is_utf_8 = "\ufffd" not in data.decode(errors="replace")
    charset = "utf-8" if is_utf_8 else next(filter(None, mail.get_charsets()), None)

    def decoded(words: re.Match[str]) -> str:
        with suppress(MessageError):
            return "".join(_decode(*piece, encoding) for piece in decode_header(words[0]))
        return words[0]

    # Word by word: `decode_header` takes quadratic time, and garbles raw text beside encoded.
    return _ENCODED_WORDS.sub(decoded, " ".join(_decode(data, charset, encoding).split()))


def _body(part: Any, encoding: str | None) -> str:
    kind, _, subtype = part.get_content_type().partition("/")
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart() and subtype == "alternative":
        # Mail programs show the last one that they can. Spam often hides behind a harmless first.
        shown = [each for each in part.get_payload() if _SHOWN.match(each.get_content_type())]
        return next(filter(str.strip, (_body(each, encoding) for each in reversed(shown))), "")
    if part.is_multipart():
        return "\n".join(filter(str.strip, (_body(each, encoding) for each in part.get_payload())))
    # A multipart whose boundary is missing has not been split: its raw text is all there is.
    if kind not in ("text", "multipart") or subtype == "calendar":
        return ""
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    if subtype != "html":
        return _decode(data, charset, encoding)
    if not charset and (declared := _META_CHARSET.search(data[:4096])):
        charset = re.sub("(?i)utf-16.*", "utf-8", declared[1].decode())  # It was legible as ASCII.
    return html_text(_decode(data, charset, encoding))


def _decode(data: bytes, charset: str | None, encoding: str | None) -> str:
    if known := webencodings.lookup(charset or ""):
        return str(known.codec_info.decode(data, "replace")[0])
    return data.decode(encoding or "utf-8", "replace")
