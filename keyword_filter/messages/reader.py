"""The one way in for messages: any file, folder or stream, to batches."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BufferedReader
from typing import TypeVar

from keyword_filter.basics.limits import MAX_MAIL_BYTES
from keyword_filter.errors import FilterError, refusal, summarized
from keyword_filter.messages.decoding import (
    BLOCK_BYTES,
    STDIN,
    FileEncoding,
    open_bytes,
    read_blocks,
    source_name,
)
from keyword_filter.messages.folders import FoundFile, files_in
from keyword_filter.messages.format_detection import format_of, options_for
from keyword_filter.messages.json.json_files import JsonFile
from keyword_filter.messages.mail.mbox import RawMail, split_mbox
from keyword_filter.messages.plain_text import batch_of_lines, whole_text
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.records import Batch, PendingBatch, Record, pending_problems
from keyword_filter.messages.tables.csv_files import read_delimited
from keyword_filter.notices import learn_term, notice, option_term
from keyword_filter.settings import InputFormat, PathLike

Item = TypeVar("Item")

# A whole chat export is often on one line.
_LONGEST_JSON_LINE = 2**30


def read_records(
    paths: Iterable[PathLike], options: ReadOptions, texts: Sequence[str] = ()
) -> list[Record]:
    """All the records at once, or else an error that names each problem."""
    everything = Batch()
    for pending in read_batches(paths, options, texts):
        everything.extend(pending())

    problems = summarized(everything.problems)
    is_all_guessed = everything.has_guessed_ham and "spam" not in everything.labels
    if options.labels == "required" and is_all_guessed:
        problems.append(
            notice(
                'no message is labelled "{label}"; check {option}',
                label=options.reading.spam_label,
                option=option_term("spam_label"),
            )
        )
    if problems:
        raise FilterError(*problems)
    return list(everything)


def read_batches(
    paths: Iterable[PathLike], options: ReadOptions, texts: Sequence[str] = ()
) -> Iterator[PendingBatch]:
    """The messages given as `texts`, and then those in the paths. Problems come in the batches."""
    if texts:
        yield _with_html_option(partial(_batch_of_texts, "text", texts), options)
    for path in map(str, paths):
        if path != STDIN and os.path.isdir(path):
            yield from _read_folder(path, options)
        else:
            yield from _read_file(path, options, in_folder=False)


def _read_folder(folder: str, options: ReadOptions) -> Iterator[PendingBatch]:
    for files in _in_groups(files_in(folder), size_of=lambda file: file.size):
        if len(files) == 1:  # It may be large, and need many batches.
            yield from _read_file(files[0].path, options, in_folder=True)
        else:
            yield partial(_batch_of_files, files, options)


def _read_file(path: str, options: ReadOptions, in_folder: bool) -> Iterator[PendingBatch]:
    source = source_name(path)
    try:
        with open_bytes(path) as file:
            options = options_for(path, file, options)
            file_format = format_of(path, file, options, in_folder)
            if options.labels == "required" and file_format in ("lines", "eml", "mbox"):
                raise refusal(
                    "{source} has no labels; use {learn_spam} or {learn_ham} for it",
                    source=source,
                    learn_spam=learn_term("spam"),
                    learn_ham=learn_term("ham"),
                )
            if file_format == "eml":
                yield partial(_batch_of_mails, source, [_read_one_mail(file)], options)
            elif file_format == "mbox":
                mails = split_mbox(file, source)
                for group in _in_groups(mails, size_of=lambda mail: len(mail.data)):
                    yield partial(_batch_of_mails, source, group, options)
            else:
                for pending in _read_text(file, source, file_format, options, in_folder):
                    yield _with_html_option(pending, options)
    except FilterError as error:
        yield pending_problems(error.problems)


def _read_text(
    file: BufferedReader,
    source: str,
    file_format: InputFormat,
    options: ReadOptions,
    in_folder: bool,
) -> Iterator[PendingBatch]:
    """Read a file in any format but those of mail, which say their own encoding."""
    encoding = FileEncoding(options.reading.encoding, options.encoding_option)
    if file_format in ("json", "jsonl"):
        blocks = read_blocks(file, source, encoding, _LONGEST_JSON_LINE)
        json_file = JsonFile(source, options, is_stream=not file.seekable())
        yield from json_file.read(blocks, has_record_on_each_line=file_format == "jsonl")
        return

    blocks = read_blocks(file, source, encoding)
    if file_format == "csv":
        yield from read_delimited(blocks, source, ",", options)
    elif file_format == "tsv":
        yield from read_delimited(blocks, source, "\t", options)
    elif options.keep:
        raise refusal(
            "{source} has plain lines and no columns; leave out {keep}",
            source=source,
            keep=option_term("keep"),
        )
    elif in_folder and not options.reading.input_format:
        yield partial(_batch_of_texts, source, [whole_text(blocks)])
    else:
        for block in blocks:
            yield partial(batch_of_lines, block, options.as_samples)


def _read_one_mail(file: BufferedReader) -> RawMail:
    """The whole file, or enough of it to show that it is too large."""
    # One read of the most that is allowed would set all that memory aside for every mail.
    data = bytearray()
    while piece := file.read(BLOCK_BYTES):
        data += piece
        if len(data) > MAX_MAIL_BYTES:
            break
    return RawMail(1, bytes(data))


def _with_html_option(pending: PendingBatch, options: ReadOptions) -> PendingBatch:
    return partial(_batch_from_html, pending) if options.reading.html else pending


def _batch_of_texts(source: str, texts: Sequence[str]) -> Batch:
    batch = Batch()
    for number, text in enumerate(texts, 1):
        batch.add(source, number, text)
    return batch


def _batch_of_files(files: Sequence[FoundFile], options: ReadOptions) -> Batch:
    batch = Batch()
    for file in files:
        for pending in _read_file(file.path, options, in_folder=True):
            batch.extend(pending())
    return batch


def _batch_of_mails(source: str, mails: Sequence[RawMail], options: ReadOptions) -> Batch:
    from keyword_filter.messages.mail.mail_text import read_mail  # It is slow to import.

    batch = Batch()
    for raw in mails:
        try:
            mail = read_mail(raw.data, options.reading.encoding)
            batch.add(source, raw.line, mail.text, fields=mail.headers)
        except FilterError as error:
            batch.add_problem(source, raw.line, error)
    return batch


def _batch_from_html(pending: PendingBatch) -> Batch:
    from keyword_filter.messages.html.visible_text import html_to_text  # It is slow to import.

    as_html = pending()
    batch = Batch(problems=as_html.problems, has_guessed_ham=as_html.has_guessed_ham)
    for record in as_html:
        text = html_to_text(record.message)
        batch.add(record.source, record.line, text, record.label, record.fields)
    return batch


def _in_groups(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Groups of about a block's size in bytes. An item that is larger comes alone."""
    group: list[Item] = []
    group_size = 0
    for item in items:
        size = size_of(item)
        if group and group_size + size > BLOCK_BYTES:
            yield group
            group = []
            group_size = 0
        group.append(item)
        group_size += size + 1  # Even empty items fill a group in the end.
    if group:
        yield group
