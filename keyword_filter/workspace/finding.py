"""Finds the filter's own files and its saved settings, and writes a first set of files."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from keyword_filter.errors import FilterError
from keyword_filter.settings import (
    Label,
    Reading,
    Settings,
    parse_range,
    require,
    require_encoding,
)
from keyword_filter.workspace.editing import Document, Source, locked

_PACKAGE = Path(__file__).parent.parent
# The wheel carries the starter set inside the package. A checkout has it alongside.
STARTER = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parent

SETTINGS_FILE = "keyword-filter.toml"
# By the option that names it, each file's usual place. It may also lie in the folder itself.
_PLACES = {
    "spam": Path("samples/spam.txt"),
    "ham": Path("samples/ham.txt"),
    "keywords": Path("keywords/KeyWords.txt"),
    "message": Path("samples/message.txt"),
    "block": Path("keywords/block.txt"),
    "allow": Path("keywords/allow.txt"),
}
_MODEL_FILES = "spam", "ham", "keywords"
_RULE_FILES: dict[str, Label] = {"block": "spam", "allow": "ham"}
_SAVED_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys([*_MODEL_FILES, "model_encoding"], (str,)),
    **dict.fromkeys([field.name for field in (*fields(Settings), *fields(Reading))], (str,)),
    **dict.fromkeys(["case_sensitive", "all_words", "symbols", "html"], (bool,)),
    **dict.fromkeys(["alpha", "prior", "threshold", "cut"], (float, int)),
    **dict.fromkeys(["column", "label_column"], (str, int)),
    **dict.fromkeys(["unsure", *_RULE_FILES], (list, str)),
}

PathLike = str | Path


@dataclass(frozen=True)
class Workspace:
    """Where a filter keeps everything. `files` are those that it may edit, by option name."""

    files: dict[str, Source]
    rule_lists: list[tuple[Label, Source]]
    settings: Settings
    reading: Reading = Reading()  # noqa: RUF009
    folder: Path | None = None

    @classmethod
    def find(
        cls, directory: PathLike | None, given: Mapping[str, Any], starter: bool
    ) -> "Workspace":
        """`given` are options by their Python names. With `starter`, it may stand in."""
        folder = Path(directory or ".")
        listing = _Listing(folder)
        saved = _saved_options(folder / SETTINGS_FILE)
        given = {name: value for name, value in given.items() if value is not None}
        if given.keys() & {"threshold", "unsure"}:  # These two are one choice.
            saved = {name: saved[name] for name in saved.keys() - {"threshold", "unsure"}}
        options = saved | given
        reading = Reading(**_take(options, Reading))
        require_encoding("--model-encoding", encoding := options.pop("model_encoding", None))

        files = {}
        for name in _MODEL_FILES:
            path = options.pop(name, None)
            files[name] = Source(Path(path), encoding) if path else listing.source(name, encoding)
            if path and name != "keywords":
                html = reading.html and Path(path).suffix != ".txt"
                as_samples = replace(reading, encoding=encoding, input_format=None, html=html)
                files[name].reading = as_samples

        rule_lists, keywords = [], files["keywords"].path
        for name, label in _RULE_FILES.items():
            found, beside = listing.find(name), keywords.with_name(_PLACES[name].name)
            paths = [path for path in (found, beside) if path and path.exists()]
            files[name] = Source(found or beside, encoding, is_missing=not paths)
            paths = [path for path in paths if path != keywords]
            paths += _paths(saved.get(name, ())) + _paths(given.get(name, ()))
            different = {os.path.realpath(path): path for path in paths}.values()
            rule_lists += [(label, Source(path, encoding)) for path in different]
            options.pop(name, None)

        is_bare = not (saved or rule_lists or any(map(listing.find, _MODEL_FILES)))
        if starter and is_bare and not directory:
            # One class from the user and one from the starter set would be a nonsense model.
            has_samples = given.keys() & {"spam", "ham"}
            for name in set(["keywords"] if has_samples else _MODEL_FILES) - given.keys():
                files[name] = Source(STARTER / _PLACES[name], is_starter=True)
        return cls(files, rule_lists, Settings(**options), reading, folder)

    @classmethod
    def in_memory(cls, texts: Mapping[str, str], settings: Settings) -> "Workspace":
        files = {name: Source(Path(name), held=text) for name, text in texts.items()}
        return cls(files, [(label, files[name]) for name, label in _RULE_FILES.items()], settings)

    def require(self, *names: str) -> None:
        if self.folder and (missing := [name for name in names if self.files[name].is_missing]):
            raise FilterError(
                f"{', '.join(_PLACES[name].name for name in missing)} not found in "
                f"{self.folder.absolute()}; give --dir or {', '.join(f'--{n}' for n in missing)}, "
                "or run `keyword-filter init` there to add what is missing"
            )

    def message_file(self) -> Path:
        """The file that is scored when none is named."""
        if self.folder and (path := _Listing(self.folder).find("message")):
            return path
        if self.files["spam"].is_starter:
            return STARTER / _PLACES["message"]
        raise FilterError("message.txt not found; name a file, or give --text, or - for stdin")

    def stamp(self) -> object:
        """Something that changes whenever one of the files does."""
        sources = [*self.files.values(), *(source for _, source in self.rule_lists)]
        paths = [source.path for source in sources if source.held is None]
        return self.settings, self.reading, stamp_of(paths)

    def save_threshold(self, threshold: float) -> None:
        if not self.folder or self.files["spam"].is_starter:
            raise FilterError("this filter has no folder to save in; run `keyword-filter init`")
        source = Source(self.folder / SETTINGS_FILE)
        with locked(source):
            values: dict[str, object] = {"threshold": threshold}
            if unsure := _saved_options(source.path).get("unsure"):
                values["unsure"] = [min(unsure[0], threshold), threshold]
            text = source.exact_text()
            for name, value in values.items():
                line = rf"""(?m)^(\ufeff?[ \t]*["']?{name}["']?\s*=\s*)(\[[^\]]*\]|[^\s#]+)"""
                text, found = re.subn(line, rf"\g<1>{value}", text)
                if not found:
                    (document := Document(text)).append([f"{name} = {value}"])
                    text = document.text()
            source.write(text)


def stamp_of(paths: Iterable[PathLike]) -> list[object]:
    stamps: list[object] = []
    for path in paths:
        try:
            status = os.stat(path)
            stamps.append((path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
        except OSError:
            stamps.append((path, None))
    return stamps


def init(directory: PathLike = ".", empty: bool = False) -> dict[Path, bool]:
    """Write the starter set, or empty files. Says of each path whether it is new."""
    folder, written = Path(directory), {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        listing = _Listing(folder)
        side_by_side = folder in [path.parent for path in map(listing.find, _PLACES) if path]
        for name in *_MODEL_FILES, "message":
            source = listing.source(name, None)
            is_nested = source.is_missing and source.path.parent == folder and not side_by_side
            path = folder / _PLACES[name] if is_nested else source.path
            if source.is_missing:
                path.parent.mkdir(exist_ok=True)
                with path.open("xb") as file:
                    file.write(b"" if empty else (STARTER / _PLACES[name]).read_bytes())
            written[path] = source.is_missing
    except OSError as error:
        raise FilterError(f"{error.filename}: {error.strerror}; choose another folder") from None
    return written


class _Listing:
    """Finds files in a folder or in their usual subfolder, in any letter case."""

    def __init__(self, folder: Path) -> None:
        try:
            self._folder, self._entries = folder, os.listdir(folder)
        except OSError as error:
            problem = f"{folder}: {error.strerror}; check --dir, or run `keyword-filter init`"
            raise FilterError(problem) from None

    def find(self, name: str) -> Path | None:
        wanted = _PLACES[name].name.lower()
        found = [self._folder / entry for entry in self._entries if entry.lower() == wanted]
        for subfolder in self._subfolders(name):
            found += [path for path in subfolder.glob("*") if path.name.lower() == wanted]
        if len(found) > 1:
            raise FilterError(f"both {found[0]} and {found[1]} exist; remove one of them")
        return found[0] if found else None

    def source(self, name: str, encoding: str | None) -> Source:
        """The file, or where a new one would go."""
        found, places = self.find(name), [*self._subfolders(name), self._folder]
        return Source(found or places[0] / _PLACES[name].name, encoding, is_missing=not found)

    def _subfolders(self, name: str) -> list[Path]:
        usual = _PLACES[name].parent.name
        paths = (self._folder / entry for entry in self._entries if entry.lower() == usual)
        return [path for path in paths if path.is_dir()]


def _saved_options(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    import tomllib

    try:
        options = tomllib.loads("\n".join(Source(path).lines()))
        for name, value in options.items():
            if name not in _SAVED_TYPES:
                raise FilterError(f"unknown setting {name}; use {', '.join(_SAVED_TYPES)}")
            kinds = _SAVED_TYPES[name]
            require(type(value) in kinds, name, repr(value), f"a {kinds[0].__name__}")
            if name == "unsure":
                text = value if isinstance(value, str) else ":".join(map(str, value))
                options[name] = parse_range(text)
            elif name in _RULE_FILES:
                options[name] = [path.parent / each for each in _paths(value)]
            elif name in _MODEL_FILES:
                options[name] = path.parent / value
        for group in Settings, Reading:
            group(**_take(dict(options), group))
        require_encoding("model_encoding", options.get("model_encoding"))
    except (FilterError, tomllib.TOMLDecodeError) as error:
        problem = re.sub(r"--([a-z-]+)", lambda found: found[1].replace("-", "_"), str(error))
        raise FilterError(f"{path}: {problem}") from None
    return options


def _take(options: dict[str, Any], group: Any) -> dict[str, Any]:
    """Remove the options that are fields of a dataclass."""
    return {each.name: options.pop(each.name) for each in fields(group) if each.name in options}


def _paths(value: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(str(each)) for each in ([value] if isinstance(value, str | Path) else value)]
