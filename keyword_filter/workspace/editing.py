"""One of the filter's own files: read whole, and edited so that nothing else in it changes."""

import os
import shutil
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import BOM, FileEncoding, open_bytes, read_blocks, source_name
from keyword_filter.messages.formats import FORMAT_BY_SUFFIX, format_of
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_records
from keyword_filter.messages.records import Record
from keyword_filter.messages.sample_lines import LINE_END, sample_of_line
from keyword_filter.settings import Label, Reading

_LOCK_SECONDS = 30
# Files have locks of their own. This one lets threads take turns, with or without files.
EDIT_LOCK = threading.RLock()


@dataclass
class Source:
    """A file, or text in memory that stands for one."""

    path: Path
    encoding: str | None = None
    reading: Reading | None = None  # for samples that the user named, which may be in any format
    held: str | None = None
    is_starter: bool = False
    is_missing: bool = False
    option: str = "--model-encoding"  # the one that names its encoding

    @property
    def name(self) -> str:
        return source_name(self.path)

    def lines(self) -> list[str]:
        if self.held is not None or self.is_missing:
            return Document(self.held or "").lines
        with open_bytes(str(self.path)) as file:
            blocks = read_blocks(file, self.name, FileEncoding(self.encoding, self.option))
            return [line for block in blocks for line in block.text().split("\n")]

    def samples(self, label: Label) -> list[Record]:
        """From a labelled table, only the rows with this label."""
        if self.reading:
            return read_samples(self.path, label, self.reading, self.option)
        name, messages = self.name, enumerate(map(sample_of_line, self.lines()), 1)
        return [Record(name, line, text, label) for line, text in messages if text.strip()]

    def require_writable(self) -> None:
        if self.held is not None:
            return
        if self.is_starter:
            raise FilterError("the starter set is read-only; run `keyword-filter init` for a copy")
        if self.path.exists() and not (self.path.is_file() and os.access(self.path, os.W_OK)):
            raise FilterError(f"{self.path} is not a writable file; name one that is")
        kind = FORMAT_BY_SUFFIX.get(self.path.suffix.lower(), "lines")
        if self.reading and self.path.exists():
            with open_bytes(str(self.path)) as file:
                kind = format_of(str(self.path), file, ReadOptions(self.reading))
        if kind != "lines":
            raise FilterError(f"{self.path} is {kind}; only a file of plain lines can be edited")

    def exact_text(self) -> str:
        if self.held is not None or not self.path.exists():
            return self.held or ""
        self.lines()  # Refuses what reading refuses, with the same message.
        data = self.path.read_bytes()
        text = data.decode(self.encoding or "utf-8")
        if data and text.encode(self.encoding or "utf-8") != data:
            remedy = f"give the exact {self.option}, such as utf-8 or utf-16-be"
            raise FilterError(f"{self.path} would not be written back as it is; {remedy}")
        return text

    def write(self, text: str) -> None:
        if self.held is not None:
            self.held = text
            return
        try:
            _replace(self.path.resolve(), text.encode(self.encoding or "utf-8"))
        except UnicodeEncodeError as error:
            lost = f"{self.encoding or 'UTF-8'} cannot hold {error.object[error.start]!r}"
            raise FilterError(f"{self.path}: {lost}; save the file as UTF-8 first") from None


def read_samples(path: Path, label: Label, reading: Reading, encoding_option: str) -> list[Record]:
    records = read_records([path], ReadOptions(reading, "optional", (), True, encoding_option))
    fitting = (record for record in records if record.message and record.label in (None, label))
    return [Record(source, line, message, label) for source, line, message, _ in fitting]


class Document:
    """Lines to edit. Each keeps its own line end, and the file its BOM and its way of ending."""

    def __init__(self, text: str) -> None:
        self._bom = BOM if text.startswith(BOM) else ""
        self.lines = LINE_END.split(text.removeprefix(BOM))
        self._ends: list[str] = LINE_END.findall(text)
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


@contextmanager
def locked(*sources: Source) -> Iterator[None]:
    """Keeps other edits, from any thread or process, out of these files."""
    from filelock import SoftFileLock, Timeout  # Slow to import, and only edits need it.

    for source in sources:
        source.require_writable()
    try:
        with EDIT_LOCK, ExitStack() as locks:
            # Always in the same order, or two commands could wait for each other.
            for path in sorted({each.path.resolve() for each in sources if each.held is None}):
                # A soft lock leaves no file behind, and is reclaimed from a process that died.
                locks.enter_context(SoftFileLock(_beside(path, "lock"), _LOCK_SECONDS))
                _beside(path, "new").unlink(missing_ok=True)  # What a killed edit left.
            yield
    except Timeout as error:
        raise FilterError(f"{error.lock_file} is held; if no edit is running, delete it") from None
    except OSError as error:
        names = " or ".join(source.name for source in sources)
        raise FilterError(f"cannot write {names}: {error.strerror}; mend that and retry") from None


def _replace(path: Path, data: bytes) -> None:
    """Write beside the file and then rename, so that a crash leaves the old file or the new."""
    if not path.exists():
        path.touch()
    if path.read_bytes() == data:
        return
    temporary = _beside(path, "new")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # Only root may give a file away, but any member may keep its group. Windows has neither.
        for owner in (-1, path.stat().st_gid), (path.stat().st_uid, -1):
            with suppress(AttributeError, PermissionError):
                os.chown(temporary, *owner)
        shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{purpose}")
