"""Tells which format a file is in, by its name and by how it starts."""

import os
import re
from dataclasses import replace
from io import BufferedReader

from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.decoding import STDIN, source_name, text_of_head
from keyword_filter.messages.mail.syntax import HEADER_NAME, HEADER_VALUE
from keyword_filter.messages.own_output import options_for_own_output, own_names_in
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.sample_lines import LINE_END
from keyword_filter.messages.tables.layout import Layout, find_layout
from keyword_filter.notices import option_term
from keyword_filter.settings import InputFormat

FORMAT_BY_SUFFIX: dict[str, InputFormat] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".eml": "eml",
    ".emlx": "eml",
    ".mbox": "mbox",
    ".mbx": "mbox",
}

_HEAD_BYTES = 2**13

# These are the starts of files that hold no messages that we can read, with what to tell the user.
_UNREADABLE_STARTS = {
    re.compile(rb"PK\x03\x04"): "a spreadsheet or an archive; save it as CSV, or unpack it",
    re.compile(rb"\xd0\xcf\x11\xe0|!BDN"): (
        "an Excel or Outlook file; save it as CSV, or export .eml or mbox"
    ),
    re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd"): (
        "compressed; unpack it, or pipe it to -"
    ),
    re.compile(rb"%PDF-|\{\\rtf|SQLite format|PAR1"): (
        "a document or a database; export it as text or CSV"
    ),
}
# Markup starts with a declaration, or with a tag on each of its first two lines.
_MARKUP_START = re.compile(r"\s*<(?i:\?xml|!doctype|html\b|\w+[^<>\n]*>\s*\n\s*<\w)")

# An envelope line is "From " with a sender at most, or with a time. A header follows it.
_MBOX_START = re.compile(rf"From (?:\S* *\n(?=.)|\S+ .*\d:\d\d.*\n)(?:{HEADER_NAME}|\Z)")
_HEADERS = re.compile(rf"(?:{HEADER_NAME}{HEADER_VALUE}\n)++")
_SUBJECT_AND_BODY = re.compile(rf"(?i)subject:{HEADER_VALUE}\n\n")
_BASIC_HEADER = re.compile(r"(?im)^(?:from|subject|content-type):")
_USUAL_HEADER = re.compile(
    r"(?m)^(from|to|subject|date|received|return-path|delivered-to|message-id|mime-version"
    r"|content-type|dkim-signature|authentication-results):"
)
_TRANSPORT_HEADER = re.compile(
    r"(?im)^(?:(?:received|return-path|delivered-to|message-id|mime-version):|(?:from|to):.*\w@\w)"
)
_JSON_START = re.compile(
    r"""(?mx) \s* (?:
      \[ \s* \{ \s* "                     # An array of objects.
    | \[ \s* ".* (?:",|"\s*\]) \s* $      # An array of strings.
    | \{ \s* "[^"\n]*" \s* :              # An object.
    | [\[{] \s* \Z                        # A bracket, with the rest still to come.
    )"""
)


def options_for(path: str, file: BufferedReader, options: ReadOptions) -> ReadOptions:
    """The options to read an open file with. They change if it is this program's own output."""
    given = options.without_saved
    head = text_of_head(file.peek(_HEAD_BYTES)[:_HEAD_BYTES], given.encoding).lstrip()
    names = own_names_in(head, may_have_title=_suffix(path) in (".csv", ".tsv"))
    if not names:
        return options
    options = options_for_own_output(options, names)
    own_format = given.input_format or ("jsonl" if starts_as_json(head) else "csv")
    return replace(options, reading=replace(options.reading, input_format=own_format))


def format_of(
    path: str, file: BufferedReader, options: ReadOptions, in_folder: bool = False
) -> InputFormat:
    """The format of an open file. Nothing is taken from the file, and a stream is not waited on."""
    reading = options.reading
    if reading.input_format:
        return reading.input_format

    head = file.peek(_HEAD_BYTES)[:_HEAD_BYTES]
    text = text_of_head(head, reading.encoding)
    _refuse_unreadable(path, head, text, allow_markup=in_folder and bool(reading.html))
    suffix = _suffix(path)
    if suffix in FORMAT_BY_SUFFIX:
        return FORMAT_BY_SUFFIX[suffix]

    text = LINE_END.sub("\n", text).lstrip("\n")
    if _MBOX_START.match(text):
        return "mbox"
    if _starts_as_mail(text, may_be_samples=suffix == ".txt" and not in_folder):
        return "eml"
    if starts_as_json(text):
        return "json"
    is_prose = in_folder or suffix == ".txt"
    return _table_or_lines(path, text, options, is_prose)


def starts_as_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _refuse_unreadable(path: str, head: bytes, text: str, allow_markup: bool) -> None:
    for start, description in _UNREADABLE_STARTS.items():
        if start.match(head):
            raise FilterError(f"{source_name(path)} is {description}")
    if _MARKUP_START.match(text) and not allow_markup:
        raise refusal(
            "{source} is XML or HTML; convert it to CSV or JSON, or give {as_lines}",
            source=source_name(path),
            as_lines=option_term("input_format", "lines"),
        )


def _starts_as_mail(text: str, may_be_samples: bool) -> bool:
    headers = _HEADERS.match(text)
    if not headers:
        return False
    if _is_subject_and_body(text):
        return True
    rest = text[headers.end() :]
    have_ended = rest.startswith("\n")
    if may_be_samples:
        # Each line of such a file may be a whole mail, and start with `Subject:` or `From:`.
        names = set(_USUAL_HEADER.findall(headers[0].lower()))
        if len(names) < (2 if have_ended else 4):
            return False
    if have_ended and _BASIC_HEADER.search(headers[0]):
        return True
    # No chat starts with a header of transport, so this is a mail even if more headers may come.
    may_go_on = "\n" not in rest
    return (have_ended or may_go_on) and bool(_TRANSPORT_HEADER.search(headers[0]))


def _is_subject_and_body(text: str) -> bool:
    """If half of the later lines have a subject too, each line is a mail of its own."""
    start = _SUBJECT_AND_BODY.match(text)
    if not start:
        return False
    lines = [line for line in text[start.end() :].lower().split("\n") if line.strip()]
    return sum(line.startswith("subject:") for line in lines) < len(lines) / 2


def _table_or_lines(path: str, text: str, options: ReadOptions, is_prose: bool) -> InputFormat:
    """Any file may turn out to be TSV. But prose is full of commas, so some are never CSV."""
    must_be_table = _must_be_table(path, options)
    may_be_csv = must_be_table or bool(options.keep) or not is_prose
    if not may_be_csv and "\t" not in text:
        return "lines"

    lines = [line + "\n" for line in text.split("\n")]
    delimiters = ["\t", ",", ";", "|"] if may_be_csv else ["\t"]
    layout = find_layout(lines, delimiters, options.reading)
    if not must_be_table and not _looks_like_table(layout):
        return "lines"
    return "tsv" if layout.dialect.delimiter == "\t" else "csv"


def _must_be_table(path: str, options: ReadOptions) -> bool:
    # A saved column is for the tables that may come, and does not say that this is one.
    names_a_column = bool(options.without_saved.column or options.keep)
    return options.labels == "required" or (path == STDIN and names_a_column)


def _looks_like_table(layout: Layout) -> bool:
    if layout.regularity <= 0.5:
        return False
    # One line with a comma in it is more likely a sentence, such as "ham, please".
    is_one_sentence = layout.dialect.delimiter != "\t" and len(layout.first_rows) <= 1
    return layout.names_text_column or (layout.has_labels and not is_one_sentence)
