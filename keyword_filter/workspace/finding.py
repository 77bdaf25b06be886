"""Finds the filter's own files, and writes a first set of them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from keyword_filter.errors import FilterError
from keyword_filter.messages.reading import Reader, format_by_name, is_text_name
from keyword_filter.messages.text import read_lines
from keyword_filter.records import Record
from keyword_filter.settings import Label, Reading

_PACKAGE = Path(__file__).parent.parent
# The wheel carries the starter set inside the package. A checkout has it alongside.
STARTER = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parent

SPAM_FILE, HAM_FILE, KEYWORDS_FILE, MESSAGES_FILE = (
    "spam.txt",
    "ham.txt",
    "KeyWords.txt",
    "message.txt",
)
_SUBFOLDERS = {
    SPAM_FILE: "samples",
    HAM_FILE: "samples",
    KEYWORDS_FILE: "keywords",
    MESSAGES_FILE: "samples",
}
_OPTIONS = {SPAM_FILE: "--spam", HAM_FILE: "--ham", KEYWORDS_FILE: "--keywords"}

PathLike = str | Path


class Source(NamedTuple):
    """One file of a workspace."""

    path: Path
    reading: Reading = Reading(input_format="lines")
    is_starter: bool = False
    is_missing: bool = False

    def lines(self) -> list[str]:
        return [] if self._absent() else read_lines(self.path, self.reading.encoding)

    def samples(self, label: Label) -> list[Record]:
        """From a labelled table, only the rows with this label."""
        if self._absent():
            return []
        records = Reader(self.reading, "optional", samples=True).records([self.path])
        return [Record(*record[:3], label) for record in records if record.label in (None, label)]

    def _absent(self) -> bool:
        return self.is_missing and not self.path.exists()

    @classmethod
    def named(cls, path: PathLike, reading: Reading) -> "Source":
        # `--input-format csv` is meant for the messages, not for the spam.txt named beside them.
        if is_text_name(str(path)) or format_by_name(str(path)):
            reading = replace(reading, input_format=None)
        return cls(Path(path), reading)


@dataclass(frozen=True)
class Workspace:
    spam: Source
    ham: Source
    keywords: Source
    folder: Path

    @classmethod
    def find(
        cls,
        directory: PathLike | None,
        spam: PathLike | None,
        ham: PathLike | None,
        keywords: PathLike | None,
        reading: Reading,
    ) -> "Workspace":
        folder = Path(directory or ".")
        given = {SPAM_FILE: spam, HAM_FILE: ham, KEYWORDS_FILE: keywords}
        sources = {name: Source.named(path, reading) for name, path in given.items() if path}
        found = {name: look_up(folder, name) for name in given if name not in sources}
        is_bare = not any(look_up(folder, name) for name in given)
        for name, path in found.items():
            # One class from the user and one from the starter set would be a nonsense model.
            if is_bare and not directory and (name == KEYWORDS_FILE or not (spam or ham)):
                sources[name] = Source(STARTER / _SUBFOLDERS[name] / name, is_starter=True)
            else:
                sources[name] = Source(path or _new_path(folder, name), is_missing=not path)
        workspace = cls(sources[SPAM_FILE], sources[HAM_FILE], sources[KEYWORDS_FILE], folder)
        if is_bare and directory:
            workspace.require(SPAM_FILE, HAM_FILE, KEYWORDS_FILE)
        return workspace

    def require(self, *names: str) -> None:
        sources = {SPAM_FILE: self.spam, HAM_FILE: self.ham, KEYWORDS_FILE: self.keywords}
        if missing := [name for name in names if sources[name].is_missing]:
            options = ", ".join(_OPTIONS[name] for name in missing)
            raise FilterError(
                f"{', '.join(missing)} not found in {self.folder.absolute()}; "
                f"give {options}, or run `keyword-filter init` there to add what is missing"
            )

    def messages(self) -> Path:
        """The file that is scored when none is named."""
        if path := look_up(self.folder, MESSAGES_FILE):
            return path
        if self.spam.is_starter:
            return STARTER / _SUBFOLDERS[MESSAGES_FILE] / MESSAGES_FILE
        raise FilterError(f"{MESSAGES_FILE} not found; name a file, or give --text, or - for stdin")


def labelled(spam: Source | None, ham: Source | None) -> list[Record]:
    """The samples of both classes, or an error that names the problems of both."""
    records: list[Record] = []
    problems: list[str] = []
    sources: dict[Label, Source | None] = {"spam": spam, "ham": ham}
    for label, source in sources.items():
        try:
            records += source.samples(label) if source else []
        except FilterError as error:
            problems += error.args
    if problems:
        raise FilterError(*dict.fromkeys(problems))
    return records


def look_up(folder: Path, name: str) -> Path | None:
    """A file in the folder or in its usual subfolder, in any letter case."""
    places = [folder, *_entries_named(folder, _SUBFOLDERS[name])]
    found = [path for place in places for path in _entries_named(place, name)]
    if len(found) > 1:
        raise FilterError(f"both {found[0]} and {found[1]} exist; remove one of them")
    return found[0] if found else None


def init(directory: PathLike = ".", empty: bool = False) -> dict[Path, bool]:
    """Write the starter set, or empty files. Says of each path whether it is new."""
    folder, written = Path(directory), {}
    side_by_side = any(_entries_named(folder, name) for name in _OPTIONS)
    try:
        for name, subfolder in _SUBFOLDERS.items():
            existing = look_up(folder, name)
            path = existing or (folder / name if side_by_side else _new_path(folder, name, True))
            if not existing:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(b"" if empty else (STARTER / subfolder / name).read_bytes())
            written[path] = not existing
    except OSError as error:
        raise FilterError(f"{error.filename}: {error.strerror}; choose another folder") from None
    return written


def _new_path(folder: Path, name: str, nested: bool = False) -> Path:
    usual = [folder / _SUBFOLDERS[name]] if nested else []
    return next(iter(_entries_named(folder, _SUBFOLDERS[name]) + usual), folder) / name


def _entries_named(folder: Path, name: str) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.name.lower() == name.lower())
    except OSError:
        return []
