"""Writes a mail back with our verdict in a header, for `--format mail`."""

import re

from keyword_filter.basics.numbers import decimals_needed
from keyword_filter.messages.mail.syntax import HEADER_VALUE
from keyword_filter.scoring.scorer import Score

_OUR_NAME = "X-Keyword-Filter"
_OUR_HEADER = re.compile(rf"(?im)^{_OUR_NAME}[ \t]*:{HEADER_VALUE}\n?".encode())
# Our header goes after a BOM, an mbox's envelope, and any indented lines, which would join it.
_BEFORE_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:[ \t].*\n)*")
_BLANK_LINE = re.compile(rb"(?m)^\r?\n")


def with_verdict_header(raw: bytes, verdict: str | None) -> bytes:
    """The mail byte for byte, with our header in place of any that it came with.

    Without a verdict, forged headers are still removed, and none is added.
    """
    rest = _BEFORE_HEADERS.sub(b"", raw, count=1)
    envelope = raw.removesuffix(rest)
    line_end = b"\r\n" if re.match(rb".*\r\n", rest) else b"\n"
    blank_line = _BLANK_LINE.search(rest)
    body_start = blank_line.start() if blank_line else len(rest)
    headers = _OUR_HEADER.sub(b"", rest[:body_start])
    body = rest[body_start:]
    if body.startswith(b"\r\n") and b"\r\n" not in headers and line_end == b"\n":
        body = _with_lookalikes_quoted(body)
    if verdict:
        headers = f"{_OUR_NAME}: {verdict}".encode() + line_end + headers
    return envelope + headers + body


def _with_lookalikes_quoted(body: bytes) -> bytes:
    """Where lines end in a plain LF, procmail reads on past a blank line that has a CR.

    What it would take for our header may be a line of the body, so that is quoted and not removed.
    """
    doubtful, blank_line, rest = body.partition(b"\n\n")
    return _OUR_HEADER.sub(rb">\g<0>", doubtful) + blank_line + rest


def header_value_of(score: Score, unsure_range: tuple[float, float]) -> str:
    parts = [score.verdict]
    if score.probability is not None:
        decimals = decimals_needed(score.probability, edges=unsure_range, least=4)
        parts.append(f"probability={score.probability:.{decimals}f}")
    if score.rule:
        parts.append("rule=block" if score.verdict == "spam" else "rule=allow")
    return "; ".join(parts)
