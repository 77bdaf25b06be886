"""The one way in for messages: any file, folder or stream, to batches."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from pathlib import Path, PurePath
from typing import TypeVar

from keyword_filter.errors import (
    MAX_MAIL_BYTES,
    MAX_MESSAGE_LENGTH,
    MESSAGE_TOO_LONG,
    FilterError,
    at,
)
from keyword_filter.messages.delimited import TEXT_NAMES, LabelUse, read_table
from keyword_filter.messages.json import JsonLines
from keyword_filter.messages.text import (
    BLOCK_BYTES,
    STDIN,
    Batch,
    PendingBatch,
    failed,
    opened,
    read_blocks,
    source_name,
)
from keyword_filter.records import Record
from keyword_filter.settings import InputFormat, Reading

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


_NOT_MESSAGES = frozenset(["thumbs.db", "desktop.ini", "__macosx", "table_of_contents"])
_MOST_PROBLEMS = 50
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Reader:
    reading: Reading
    labels: LabelUse = "ignored"
    # Whether a file of lines is a sample file, which may hold comments.
    samples: bool = False

    def records(self, paths: Iterable[str | Path]) -> list[Record]:
        """Everything in the files, or an error that names each problem."""
        records: list[Record] = []
        problems: list[str] = []
        for parcel in self.parcels(paths):
            batch = parcel()
            records += batch
            problems += batch.problems
        if (more := len(problems) - _MOST_PROBLEMS) > 0:
            problems[_MOST_PROBLEMS:] = [f"and {more:,} more problems"]
        labels = {record.label for record in records}
        if self.labels == "required" and self.reading.spam_label and labels == {"ham"}:
            problems.append(
                f'no message is labelled "{self.reading.spam_label}"; check --spam-label'
            )
        if problems:
            raise FilterError(*problems)
        return records

    def parcels(self, paths: Iterable[str | Path]) -> Iterator[PendingBatch]:
        for path in map(str, paths):
            is_folder = path != STDIN and os.path.isdir(path)
            yield from self._folder(path) if is_folder else self._file(path)

    def format_of(self, path: str, file: BufferedReader, in_folder: bool = False) -> InputFormat:
        if named := self.reading.input_format or format_by_name(path):
            return named
        found: InputFormat = "lines"
        if path != STDIN:
            may_be_mail = in_folder or not is_text_name(path)
            head = file.peek(HEAD_BYTES)[:HEAD_BYTES]
            found = format_by_content(head, may_be_mail, self.reading.encoding)
        return "tsv" if found == "lines" and self.labels == "required" else found

    def _file(self, path: str, in_folder: bool = False) -> Iterator[PendingBatch]:
        try:
            with opened(path) as file:
                kind = self.format_of(path, file, in_folder)
                yield from self._contents(file, source_name(path), kind, in_folder)
        except FilterError as error:
            yield failed(error)

    def _contents(
        self, file: BufferedReader, path: str, kind: InputFormat, in_folder: bool
    ) -> Iterator[PendingBatch]:
        blocks = read_blocks(file, path, self.reading.encoding)
        match kind:
            case "csv" | "tsv":
                delimiter = "," if kind == "csv" else "\t"
                yield from read_table(blocks, path, delimiter, self.reading, self.labels)
            case "jsonl":
                yield from JsonLines(path, self.reading, self.labels).parcels(blocks)
            case _ if self.labels == "required":
                raise FilterError(f"{path} has no labels; use `learn spam` or `learn ham` for it")
            case "eml":
                yield partial(self._mails, path, [(1, file.read(MAX_MAIL_BYTES + 1))])
            case "mbox":
                yield from self._mbox(file, path)
            case "lines" if in_folder and not self.reading.input_format:
                message = ""
                for block in blocks:
                    message += block.text + "\n"
                    if len(message) > MAX_MESSAGE_LENGTH + 1:
                        raise FilterError(at(path, 1, MESSAGE_TOO_LONG))
                yield partial(Batch.of, [Record(path, 1, message.strip("\n"))])
            case "lines":
                yield from (partial(Batch.of_lines, path, block, self.samples) for block in blocks)

    def _mbox(self, file: BufferedReader, path: str) -> Iterator[PendingBatch]:
        from keyword_filter.messages.mail import split_mbox  # `email` is slow to import.

        sized = ((mail, len(mail[1])) for mail in split_mbox(file, path))
        return (partial(self._mails, path, mails) for mails in _in_groups(sized))

    def _mails(self, path: str, mails: list[tuple[int, bytes]]) -> Batch:
        from keyword_filter.messages.mail import mail_text

        def read(line: int, raw: bytes) -> Record | FilterError:
            try:
                return Record(path, line, mail_text(raw, self.reading.encoding))
            except FilterError as error:
                return FilterError(at(path, line, str(error)))

        return Batch.of(read(line, raw) for line, raw in mails)

    def _folder(self, folder: str) -> Iterator[PendingBatch]:
        for paths in _in_groups(files_in(folder)):
            if len(paths) == 1:
                yield from self._file(paths[0], in_folder=True)
            else:
                yield partial(self._small_files, paths)

    def _small_files(self, paths: list[str]) -> Batch:
        batches = [parcel() for path in paths for parcel in self._file(path, in_folder=True)]
        merged = Batch.of(record for batch in batches for record in batch)
        merged.problems = [problem for batch in batches for problem in batch.problems]
        return merged


def files_in(folder: str) -> Iterator[tuple[str, int]]:
    """The message files under a folder, in order of name, with their sizes."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder, 0  # Opening it reports the cause.
        return
    if {"cur", "new"} <= {entry.name for entry in entries}:  # A Maildir: the rest is not mail.
        entries = [entry for entry in entries if entry.name in ("cur", "new")]
    for entry in entries:
        if entry.name.startswith(".") or entry.name.lower() in _NOT_MESSAGES:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(entry.path)
        elif entry.is_file():
            yield entry.path, entry.stat().st_size


def _in_groups(sized: Iterable[tuple[_Item, int]]) -> Iterator[list[_Item]]:
    """Groups of about a block's size. An item that is larger comes alone."""
    group: list[_Item] = []
    total = 0
    try:
        for item, size in sized:
            if group and total + size > BLOCK_BYTES:
                yield group
                group, total = [], 0
            group.append(item)
            total += size + 1
    except FilterError:
        yield group
        raise
    if group:
        yield group
