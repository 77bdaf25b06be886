"""One of the filter's own files, on disk or in memory."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.decoding import (
    FileEncoding,
    encoding_of,
    open_bytes,
    read_blocks,
    source_name,
)
from keyword_filter.messages.format_detection import FORMAT_BY_SUFFIX, format_of, options_for
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_records
from keyword_filter.messages.records import Record
from keyword_filter.notices import option_term
from keyword_filter.settings import InputFormat, Label
from keyword_filter.workspace.files.editable_lines import Document
from keyword_filter.workspace.files.safe_writing import (
    OWNER_ONLY,
    file_lock,
    mode_for_new,
    write_atomically,
)
from keyword_filter.workspace.files.wrong_content import refuse_conflict_in_samples
from keyword_filter.workspace.loading.samples import parse_samples


@dataclass
class FilterFile:
    """A file of samples, keywords, rules or settings."""

    path: Path
    encoding: str | None = None
    encoding_option: str = "model_encoding"
    # Samples that the user has named may be in any format, and are read in this way. It is None
    # for every other file, which is plain lines.
    read_options: ReadOptions | None = None
    is_starter: bool = False
    # It holds messages, or pieces of them. So if we start it, only its owner may read it.
    is_private: bool = False
    # It was looked for and not found. It reads as empty, and an edit starts it at `path`.
    is_missing: bool = False
    # Its path has been made absolute, but results name it as the user did, from this folder.
    named_from: Path | None = None
    # These are its bytes, if they have been read already.
    content: bytes | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        if self.named_from and self.path.is_relative_to(self.named_from):
            return source_name(self.path.relative_to(self.named_from))
        return source_name(self.path)

    def lines(self) -> list[str]:
        if self.is_missing:
            return []
        with self._opened() as file:
            blocks = read_blocks(file, self.name, FileEncoding(self.encoding, self.encoding_option))
            return [line for block in blocks for line in block.lines()]

    def size_of_plain_lines(self) -> int:
        """Its size in bytes, if it is a file with one sample on each line. Otherwise 0."""
        if self.is_missing or not self.path.is_file():
            return 0
        if self.read_options and (self.read_options.reading.html or self._format() != "lines"):
            return 0
        return self.path.stat().st_size

    def with_content(self) -> "FilterFile":
        """A file of plain lines as it is now, whatever happens to it later."""
        with open_bytes(str(self.path)) as file:
            return replace(self, content=file.read(), read_options=None)

    def samples(self, label: Label) -> list[Record]:
        """The samples in the file. Of a table with labels, only the rows with this label."""
        if not self.read_options:
            lines = self.lines()
            refuse_conflict_in_samples(lines, self.name)
            return parse_samples(lines, label, self.name)
        options = replace(
            self.read_options,
            labels="optional",
            as_samples=True,
            encoding_option=self.encoding_option,
        )
        return [
            record._replace(label=label)
            for record in read_records([self.path], options)
            if record.message and record.label in (None, label)
        ]

    def require_writable(self) -> None:
        if self.is_starter:
            raise FilterError("the starter set is read-only; run `keyword-filter init` for a copy")
        if self.path.exists() and not (self.path.is_file() and os.access(self.path, os.W_OK)):
            raise FilterError(f"{self.path} is not a writable file; name one that is")
        file_format = self._format()
        if file_format != "lines":
            raise FilterError(
                f"{self.path} is {file_format}, and only plain lines can be edited; "
                "name a .txt file in its place"
            )

    def open_document(self) -> Document:
        """The file as it is now, to be edited and then saved."""
        if not self.path.exists():
            return Document("")
        self.lines()  # This refuses what reading refuses, with the same message.
        data = self.path.read_bytes()
        text = data.decode(encoding_of(data, self.encoding) or "utf-8")
        if data and self._encode(text, data) != data:
            raise refusal(
                "{path} would not be written back as it is; "
                "give the exact {encoding}, such as utf-8 or utf-16-be",
                path=self.path,
                encoding=option_term(self.encoding_option),
            )
        return Document(text)

    def save(self, document: Document) -> None:
        path = self.path.resolve()  # A symbolic link stays, and its target is written.
        old_data = path.read_bytes() if path.exists() else b""
        data = self._encode(document.text(), old_data)
        if not path.exists():
            path.touch(mode_for_new(self.is_private))
        elif self.is_private and data and not old_data:
            path.chmod(OWNER_ONLY)  # An empty file is as good as new.
        if old_data != data:
            write_atomically(path, data)

    def _opened(self) -> AbstractContextManager[io.BufferedReader]:
        if self.content is None:
            return open_bytes(str(self.path))
        return io.BufferedReader(io.BytesIO(self.content))

    def _encode(self, text: str, old_data: bytes) -> bytes:
        """The text in the encoding that the file had."""
        encoding = encoding_of(old_data, self.encoding)
        try:
            return text.encode(encoding or "utf-8")
        except UnicodeEncodeError as error:
            problem = f"{encoding or 'UTF-8'} cannot hold {error.object[error.start]!r}"
            raise FilterError(f"{self.path}: {problem}; save the file as UTF-8 first") from None

    def _format(self) -> InputFormat:
        if self.read_options and self.path.exists():
            with open_bytes(str(self.path)) as file:
                options = options_for(str(self.path), file, self.read_options)
                return format_of(str(self.path), file, options)
        return FORMAT_BY_SUFFIX.get(self.path.suffix.lower(), "lines")


class MemoryFile(FilterFile):
    """Stands for a file in a filter that was made from lists. Its path is only a name."""

    def __init__(self, name: str, document: Document) -> None:
        super().__init__(Path(name))
        self._text = document.text()

    def lines(self) -> list[str]:
        return self.open_document().lines

    def size_of_plain_lines(self) -> int:
        return 0

    def require_writable(self) -> None:
        """Memory always is."""

    def open_document(self) -> Document:
        return Document(self._text)

    def save(self, document: Document) -> None:
        self._text = document.text()


@contextmanager
def locked(*files: FilterFile) -> Iterator[None]:
    """Keep other processes from editing these files. A failure to write becomes a FilterError."""
    for file in files:
        file.require_writable()
    paths = {file.path.resolve() for file in files if not isinstance(file, MemoryFile)}
    try:
        with ExitStack() as locks:
            # All commands lock in the same order, or two could wait for each other.
            for path in sorted(paths):
                locks.enter_context(file_lock(path))
            yield
    except OSError as error:
        names = " or ".join(file.name for file in files)
        raise FilterError(f"cannot write {names}: {error.strerror}; mend that and retry") from None
