"""Edits a file of lines so that nothing else in it changes, and nothing is lost."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from keyword_filter.errors import FilterError
from keyword_filter.messages.text import BOM
from keyword_filter.workspace.finding import Source

_LOCK_SECONDS = 30
_LINE_END = re.compile(r"\r\n?|\n")


class Document:
    """Lines to edit. Each keeps its own line end, and the file its BOM and its way of ending."""

    def __init__(self, text: str) -> None:
        self._bom = BOM if text.startswith(BOM) else ""
        self.lines = _LINE_END.split(text.removeprefix(BOM))
        self._ends: list[str] = _LINE_END.findall(text)
        self._usual_end = self._ends[-1] if self._ends else "\n"
        self._ends_open = bool(self.lines[-1])
        if self._ends_open:
            self._ends.append(self._usual_end)
        else:
            self.lines.pop()

    def append(self, lines: Iterable[str]) -> None:
        self.lines += lines
        self._ends += [self._usual_end] * (len(self.lines) - len(self._ends))

    def remove(self, numbers: Collection[int]) -> None:
        kept = [index for index in range(len(self.lines)) if index + 1 not in numbers]
        self.lines = [self.lines[index] for index in kept]
        self._ends = [self._ends[index] for index in kept]

    def text(self) -> str:
        ends = [*self._ends[:-1], ""] if self._ends_open else self._ends
        text = "".join(line + end for line, end in zip(self.lines, ends, strict=False))
        # A first line that starts with U+FEFF needs a real BOM before it, to keep it.
        return (BOM if text.startswith(BOM) else self._bom) + text

    def save(self) -> None:
        """A document that has no file is saved as it stands."""


class FileDocument(Document):
    def __init__(self, source: Source) -> None:
        source.lines()  # Refuses what reading refuses, with the same message.
        self._path = source.path.resolve()
        self._saved = self._path.read_bytes() if self._path.exists() else b""
        self._encoding = source.reading.encoding or "utf-8"
        super().__init__(self._saved.decode(self._encoding))
        if source.reading.encoding:
            self._check_encoding()

    def _check_encoding(self) -> None:
        as_utf_8 = self._saved.decode(errors="replace")
        if not {"\ufffd", "\0"} & set(as_utf_8) and as_utf_8.lstrip(BOM) != self.text().lstrip(BOM):
            # The --encoding was meant for another file. Writing would mix two encodings.
            remedy = "find it with --dir, where --encoding does not apply"
            raise FilterError(f"{self._path} is UTF-8, not {self._encoding}; {remedy}")
        if self._saved and self.text().encode(self._encoding) != self._saved:
            remedy = "give the exact --encoding, such as utf-8 or utf-16-be"
            raise FilterError(f"{self._path} would not be written back as it is; {remedy}")

    def save(self) -> None:
        try:
            data = self.text().encode(self._encoding)
        except UnicodeEncodeError as error:
            lost = f"{self._encoding} cannot hold {error.object[error.start]!r}"
            raise FilterError(f"{self._path}: {lost}; save the file as UTF-8 first") from None
        if data != self._saved:
            _replace(self._path, data)
            self._saved = data


@contextmanager
def editing(*sources: Source) -> Iterator[list[Document]]:
    """The files as they are now, locked against other edits until the block ends."""
    from filelock import SoftFileLock, Timeout  # Slow to import, and only edits need it.

    for source in sources:
        require_writable(source)
    try:
        with ExitStack() as locks:
            # Always in the same order, or two commands could wait for each other.
            for path in sorted({source.path.resolve() for source in sources}):
                # A soft lock leaves no file behind, and is reclaimed from a process that died.
                lock = SoftFileLock(path.with_name(f".{path.name}.lock"), _LOCK_SECONDS)
                locks.enter_context(lock)
            yield [FileDocument(source) for source in sources]
    except Timeout as error:
        raise FilterError(f"{error.lock_file} is held; if no edit is running, delete it") from None
    except OSError as error:
        names = " or ".join(str(source.path) for source in sources)
        raise FilterError(f"cannot write {names}: {error.strerror}; mend that and retry") from None


def require_writable(source: Source) -> None:
    if source.is_starter:
        raise FilterError("the starter set is read-only; run `keyword-filter init` for a copy")
    if source.path.exists() and not (source.path.is_file() and os.access(source.path, os.W_OK)):
        raise FilterError(f"{source.path} is not a writable file; name one that is")


def _replace(path: Path, data: bytes) -> None:
    """Write beside the file and then rename, so that a crash leaves the old file or the new."""
    if not path.exists():
        path.touch()
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        with suppress(AttributeError, PermissionError):  # Windows has no chown.
            os.chown(temporary, path.stat().st_uid, path.stat().st_gid)
        shutil.copymode(path, temporary)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
