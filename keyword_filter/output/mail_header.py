"""Writes a mail back with our verdict in a header, for `--format mail`."""

import re

from keyword_filter.scoring.scorer import Score

_HEADER_NAME = b"X-Keyword-Filter"
# A header goes on in any indented lines after it.
_OUR_HEADER = re.compile(rb"(?im)^%b[ \t]*:.*\n?(?:[ \t].*\n?)*" % _HEADER_NAME)
# Our header goes below an mbox's envelope, and below any indented lines, which would join it.
_BEFORE_HEADERS = re.compile(rb"(?:From .*\n)?(?:[ \t].*\n)*")


def with_verdict_header(raw: bytes, score: Score | None) -> bytes:
    """The mail byte for byte, with our header in place of any that it came with.

    Without a score, forged headers are still removed, and none is added.
    """
    rest = _BEFORE_HEADERS.sub(b"", raw, count=1)
    envelope = raw.removesuffix(rest)
    line_end = b"\r\n" if re.match(rb".*\r\n", rest) else b"\n"
    body_start = _end_of_headers(rest, line_end)
    headers = _OUR_HEADER.sub(b"", rest[:body_start])
    if score:
        headers = _HEADER_NAME + b": " + _header_value(score).encode() + line_end + headers
    return envelope + headers + rest[body_start:]


def _end_of_headers(mail: bytes, line_end: bytes) -> int:
    # Where lines end in a plain LF, a delivery program does not take a lone CR for a blank line.
    blank_line = rb"(?m)^\r?\n" if line_end == b"\r\n" else rb"(?m)^\n"
    found = re.search(blank_line, mail)
    return found.start() if found else len(mail)


def _header_value(score: Score) -> str:
    parts = [score.verdict]
    if score.bayes_verdict:
        parts.append(f"probability={score.probability:.4f}")
    if score.rule:
        parts.append("rule=block" if score.verdict == "spam" else "rule=allow")
    return "; ".join(parts)
