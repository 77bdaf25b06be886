"""The one way in for messages: any file, folder or stream, to batches."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from keyword_filter.errors import FilterError, error_at
from keyword_filter.limits import MAX_MAIL_BYTES, MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.messages.delimited import LabelUse, Request, Table, find_layout
from keyword_filter.messages.json import JsonRecords
from keyword_filter.messages.text import (
    BLOCK_BYTES,
    BOM,
    LINE_END,
    STDIN,
    Batch,
    Encoding,
    PendingBatch,
    Record,
    Row,
    opened,
    read_blocks,
    source_name,
)
from keyword_filter.settings import InputFormat, Reading

SUFFIXES: dict[str, InputFormat] = {
    ".csv": "csv",
    **dict.fromkeys([".tsv", ".tab"], "tsv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".eml", ".emlx"], "eml"),
    **dict.fromkeys([".mbox", ".mbx"], "mbox"),
}
# How files start that hold no lines of messages, and what to do with each.
_FOREIGN = {
    rb"PK\x03\x04": "a spreadsheet or an archive; save it as CSV, or unpack it",
    rb"\xd0\xcf\x11\xe0|!BDN": "an Excel or Outlook file; save it as CSV, or export .eml or mbox",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed; unpack it, or pipe it to -",
    rb"%PDF-|\{\\rtf|SQLite format|PAR1": "a document or a database; export it as text or CSV",
    rb"(?:\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html\b|\w+[^<>\n]*>\s*\n\s*<\w)": "XML or HTML; "
    "convert it to CSV or JSON, or give --input-format lines",
}
_FOREIGN_START = re.compile(b"|".join(b"(%b)" % start for start in _FOREIGN))
_HEAD_BYTES = 2**13
_HEADER_BLOCK = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++")
_MAIL_HEADER = re.compile(r"(?im)^(?:from|subject|content-type):")
# No chat starts like this, so a stream that does is a mail even before its headers have ended.
_TRANSPORT_HEADER = re.compile(
    r"(?im)^(?:(?:received|return-path|delivered-to|message-id|mime-version):|(?:from|to):.*\w@\w)"
)
_MBOX = re.compile(r"From (?:\S* *\n(?=.)|\S+ .*\d:\d\d.*\n)(?:[!-9;-~]+:|\Z)")
_JSON = re.compile(
    r'\s*(?:\[\s*\{\s*"|\[\s*".*(?:",|"\s*\])\s*$|\{\s*"[^"\n]*"\s*:|[\[{]\s*\Z)', re.M
)
_NOT_MESSAGES = re.compile(
    r"(?i)\..*|thumbs\.db|desktop\.ini|__macosx|table_of_contents|info\.plist|dovecot[-.].*"
    r"|.*\.msf|(msgfilterrules|popstate|rules|hostinfo|training)\.dat|(filter|junk)log\.html"
    r"|.*[:;!]2,[a-z]*(?-i:T)[a-z]*"  # A Maildir's mail that is marked as trashed.
)
_LONGEST_JSON_LINE = 2**30  # A whole export is often on one.
_MOST_MAIL_BLOCKS = MAX_MAIL_BYTES // BLOCK_BYTES + 1
_MOST_PROBLEMS = 50
Paths = Iterable[str | Path]
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Reader:
    reading: Reading
    labels: LabelUse = "ignored"
    keep: Sequence[str] = ()
    as_samples: bool = False  # whether a file of lines may hold comments
    encoding_option: str = "--encoding"

    def records(self, paths: Paths, texts: Sequence[str] = ()) -> list[Record]:
        """Everything in the files, or an error that names each problem."""
        batches = [pending() for pending in self.batches(paths, texts)]
        records = list(chain.from_iterable(batches))
        problems = [problem for batch in batches for problem in batch.problems]
        if (more := len(problems) - _MOST_PROBLEMS) > 0:
            problems[_MOST_PROBLEMS:] = [f"and {more:,} more problems"]
        spam_label = self.labels == "required" and self.reading.spam_label
        if spam_label and {record.label for record in records} - {None} == {"ham"}:
            problems.append(f'no message is labelled "{spam_label}"; check --spam-label')
        if problems:
            raise FilterError(*problems)
        return records

    def batches(self, paths: Paths, texts: Sequence[str] = ()) -> Iterator[PendingBatch]:
        if rows := [("text", number, text, None, ()) for number, text in enumerate(texts, 1)]:
            given = partial(Batch.of, rows)
            yield partial(_from_html, given) if self.reading.html else given
        for path in map(str, paths):
            if path == STDIN or not os.path.isdir(path):
                yield from self._file(path)
                continue
            for group in _in_groups(files_in(path, set())):
                if len(group) == 1:
                    yield from self._file(group[0], in_folder=True)
                else:
                    yield partial(self._small_files, group)

    def format_of(self, path: str, file: BufferedReader, in_folder: bool = False) -> InputFormat:
        reading, suffix = self.reading, os.path.splitext(path)[1].lower()
        if reading.input_format:
            return reading.input_format
        head = file.peek(_HEAD_BYTES)[:_HEAD_BYTES]  # Only what has come: a stream never waits.
        if foreign := _FOREIGN_START.match(head):
            what = list(_FOREIGN.values())[(foreign.lastindex or 1) - 1]
            if not (in_folder and reading.html and "HTML" in what):
                raise FilterError(f"{source_name(path)} is {what}")
        if suffix in SUFFIXES:
            return SUFFIXES[suffix]
        text = LINE_END.sub("\n", head.decode(reading.encoding or "utf-8", "replace"))
        text = text.lstrip(BOM + "\n")
        if _MBOX.match(text):
            return "mbox"
        if (in_folder or suffix != ".txt") and (headers := _HEADER_BLOCK.match(text)):
            rest = text[headers.end() :]
            if rest[:1] == "\n" and _MAIL_HEADER.search(headers[0]):
                return "eml"
            if (rest[:1] == "\n" or "\n" not in rest) and _TRANSPORT_HEADER.search(headers[0]):
                return "eml"
        return "json" if _JSON.match(text) else self._table_format(text, path, in_folder)

    def _table_format(self, text: str, path: str, in_folder: bool) -> InputFormat:
        """Tabs may make a table of any file, but commas not of a .txt."""
        is_asked_for = path == STDIN and bool(self.reading.column or self.keep)
        is_asked_for |= self.labels == "required"
        may_be_csv = is_asked_for or self.keep or not (in_folder or path.lower().endswith(".txt"))
        if not (may_be_csv or "\t" in text):
            return "lines"
        lines = [line + "\n" for line in text.split("\n")]
        layout = find_layout(lines, "\t,;" if may_be_csv else "\t", self.reading)
        kind: InputFormat = "tsv" if layout.dialect.delimiter == "\t" else "csv"
        # One line with a comma in it is more likely a sentence, such as "ham, please".
        is_labelled = layout.is_labelled and (kind == "tsv" or len(layout.sample) > 1)
        is_table = (layout.names_text or is_labelled) and layout.regularity > 0.5
        return kind if is_table or is_asked_for else "lines"

    def _file(self, path: str, in_folder: bool = False) -> Iterator[PendingBatch]:
        try:
            with opened(path) as file:
                kind = self.format_of(path, file, in_folder)
                is_html = self.reading.html and kind not in ("eml", "mbox")
                for pending in self._contents(file, source_name(path), kind, in_folder):
                    yield partial(_from_html, pending) if is_html else pending
        except FilterError as error:
            yield partial(Batch.of, [error])

    def _contents(
        self, file: BufferedReader, source: str, kind: InputFormat, in_folder: bool
    ) -> Iterator[PendingBatch]:
        request = Request(self.reading, self.labels, self.keep)
        encoding = Encoding(request.reading.encoding, self.encoding_option)
        blocks = read_blocks(file, source, encoding)
        match kind:
            case "csv" | "tsv":
                yield from Table(blocks, source, "," if kind == "csv" else "\t", request).batches()
            case "json" | "jsonl":
                blocks = read_blocks(file, source, encoding, _LONGEST_JSON_LINE)
                yield from JsonRecords(source, request).batches(blocks, not file.seekable())
            case _ if request.labels == "required":
                raise FilterError(f"{source} has no labels; use `learn spam` or `learn ham` for it")
            case "eml":
                # By the block: one read of the most that is allowed would set it all aside.
                pieces = islice(iter(partial(file.read, BLOCK_BYTES), b""), _MOST_MAIL_BLOCKS)
                yield partial(self._mails, source, [(1, b"".join(pieces))])
            case "mbox":
                from keyword_filter.messages.mail import split_mbox  # `email` is slow to import.

                sized = ((mail, len(mail[1])) for mail in split_mbox(file, source))
                yield from (partial(self._mails, source, mails) for mails in _in_groups(sized))
            case "lines" if request.keep:
                raise FilterError(f"{source} is read as lines, so --keep finds no column in it")
            case "lines" if in_folder and not request.reading.input_format:
                message = ""
                for block in blocks:
                    if len(message := message + block.text() + "\n") > MAX_MESSAGE_CHARACTERS + 1:
                        raise error_at(source, 1, MESSAGE_TOO_LONG)
                yield partial(Batch.of, [(source, 1, message.strip("\n"), None, ())])
            case "lines":
                yield from (partial(block.batch, self.as_samples) for block in blocks)

    def _mails(self, source: str, mails: list[tuple[int, bytes]]) -> Batch:
        from keyword_filter.messages.mail import read_mail

        def row(line: int, raw: bytes) -> Row | FilterError:
            try:
                text, kept = read_mail(raw, self.reading.encoding, self.keep)
            except FilterError as error:
                return error_at(source, line, error)
            return source, line, text, None, kept

        return Batch.of(row(line, raw) for line, raw in mails)

    def _small_files(self, paths: list[str]) -> Batch:
        batches = [pending() for path in paths for pending in self._file(path, in_folder=True)]
        return Batch.of(chain.from_iterable(map(Batch.items, batches)))


def _from_html(pending: PendingBatch) -> Batch:
    from keyword_filter.messages.mail import html_text

    def shown(item: Row | FilterError) -> Row | FilterError:
        if isinstance(item, FilterError):
            return item
        try:
            return *item[:2], html_text(item[2]), *item[3:]
        except FilterError as error:
            return error_at(*item[:2], error)

    return Batch.of(map(shown, pending().items()))


def files_in(folder: str, visited: set[str]) -> Iterator[tuple[str, int]]:
    """The message files under a folder, in order of name, with their sizes."""
    if (real := os.path.realpath(folder)) in visited:  # Links may lead round in a circle.
        return
    visited.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder, 0  # Opening it reports the cause.
        return
    names = {entry.name for entry in entries}
    if {"cur", "new"} <= names:  # A Maildir: the rest is not mail.
        entries = [entry for entry in entries if entry.name in ("cur", "new")]
    is_thunderbird = any(name.endswith(".msf") for name in names)
    for entry in entries:
        if _NOT_MESSAGES.fullmatch(entry.name) or (is_thunderbird and entry.name.endswith(".dat")):
            continue
        if entry.is_symlink() and not os.path.exists(entry):
            yield entry.path, 0
        elif entry.is_dir():
            yield from files_in(entry.path, visited)
        elif entry.is_file() and (entry.stat().st_size or not is_thunderbird):
            yield entry.path, entry.stat().st_size


def _in_groups(sized: Iterable[tuple[_Item, int]]) -> Iterator[list[_Item]]:
    """Groups of about a block's size. An item that is larger comes alone."""
    group: list[_Item] = []
    total = 0
    for item, size in sized:
        if group and total + size > BLOCK_BYTES:
            yield group
            group, total = [], 0
        group.append(item)
        total += size + 1
    if group:
        yield group
