"""Tells a file's format by its name or, where the name is silent, by how it starts."""

import re
from pathlib import PurePath

from keyword_filter.files.columns import TEXT_NAMES
from keyword_filter.settings import InputFormat

_BY_SUFFIX: dict[str, InputFormat] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".eml": "eml",
    ".mbox": "mbox",
    ".mbx": "mbox",
}
_HEADER_BLOCK = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++(?:\n|.*\Z)")
_MAIL_HEADER = re.compile(r"(?im)^(?:from|subject|received|message-id|content-type):")
_MBOX = re.compile(r"From \S+ .*\d:\d\d.*\n[!-9;-~]+:")
_LABELLED_LINE = re.compile(r"(?im)^(?:spam|ham)\t|\t(?:spam|ham)$")
HEAD_BYTES = 2**13


def format_by_name(path: str) -> InputFormat | None:
    return _BY_SUFFIX.get(PurePath(path).suffix.lower())


def is_text_name(path: str) -> bool:
    return path.lower().endswith(".txt")


def format_by_content(head: bytes, may_be_mail: bool, encoding: str | None) -> InputFormat:
    text = head.decode(encoding or "utf-8", "replace").lstrip("\ufeff\r\n")
    text = re.sub(r"\r\n?", "\n", text)
    if _MBOX.match(text):
        return "mbox"
    headers = _HEADER_BLOCK.match(text)
    ends_well = headers and (headers[0].endswith("\n\n") or len(head) >= HEAD_BYTES)
    if may_be_mail and headers and ends_well and _MAIL_HEADER.search(headers[0]):
        return "eml"
    if 2 * len(_LABELLED_LINE.findall(text)) > len(re.findall(r"(?m)^.*\S", text)):
        return "tsv"
    names = text.partition("\n")[0].casefold().split("\t")
    return "tsv" if len(names) > 1 and TEXT_NAMES.intersection(names) else "lines"
