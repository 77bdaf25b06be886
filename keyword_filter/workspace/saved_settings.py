"""Reads and writes keyword-filter.toml, where a folder keeps its options."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from keyword_filter.errors import FilterError, bad_option
from keyword_filter.settings import OPTIONS, Kind, PathLike, parse_range, sort_options
from keyword_filter.workspace.document import Document
from keyword_filter.workspace.files import FilterFile, locked

SETTINGS_FILE = "keyword-filter.toml"

# These are the types that TOML may give for each kind of option. An error names the first.
_SAVED_AS: dict[Kind, tuple[type, ...]] = {
    Kind.SWITCH: (bool,),
    Kind.CHOICE: (str,),
    Kind.NUMBER: (float, int),
    Kind.RANGE: (list, str),
    Kind.TEXT: (str,),
    Kind.COLUMN: (str, int),
    Kind.FILE: (str,),
    Kind.FILES: (list, str),
}
_FLAG = re.compile(r"--([a-z-]+)")


def load_saved_options(folder: Path) -> dict[str, Any]:
    """The options that are saved in a folder, by name."""
    path = folder / SETTINGS_FILE
    if not path.exists():
        return {}
    try:
        saved = tomllib.loads("\n".join(FilterFile(path).lines()))
        options = {name: _option_value(name, value, folder) for name, value in saved.items()}
        sort_options(options)  # Checked on their own, a bad one can be blamed on this file.
    except (FilterError, tomllib.TOMLDecodeError) as error:
        # In the file, `--rule-match` is called `rule_match`.
        problem = _FLAG.sub(lambda flag: flag[1].replace("-", "_"), str(error))
        raise FilterError(f"{path}: {problem}") from None
    return options


def save_threshold(folder: Path, threshold: float) -> None:
    """Store a threshold, and leave the rest of the file as it is."""
    file = FilterFile(folder / SETTINGS_FILE)
    with locked(file):
        document = _with_value(file.open_document(), "threshold", threshold)
        # A saved range says where spam starts too, so it has to follow.
        if unsure := load_saved_options(folder).get("unsure"):
            low, _ = unsure
            document = _with_value(document, "unsure", [min(low, threshold), threshold])
        file.save(document)


def as_paths(value: PathLike | Iterable[PathLike]) -> list[Path]:
    """The paths of an option that takes one or several."""
    paths = [value] if isinstance(value, str | Path) else value
    return [Path(str(path)) for path in paths]


def _option_value(name: str, saved: Any, folder: Path) -> Any:
    if name not in OPTIONS:
        raise FilterError(f"unknown setting {name}; use {', '.join(OPTIONS)}")
    kind = OPTIONS[name].kind
    allowed_types = _SAVED_AS[kind]
    if type(saved) not in allowed_types:
        raise bad_option(name, repr(saved), f"a {allowed_types[0].__name__}")

    if kind == Kind.RANGE:
        return parse_range(saved if isinstance(saved, str) else ":".join(map(str, saved)))
    if kind == Kind.FILE:
        return folder / saved
    if kind == Kind.FILES:
        return [folder / path for path in as_paths(saved)]
    return saved


def _with_value(document: Document, name: str, value: object) -> Document:
    """The document with a setting changed where it stands, or else added at the end."""
    up_to_value = rf"""^\ufeff?[ \t]*["']?{name}["']?\s*=\s*"""
    list_or_word = r"\[[^\]]*\]|[^\s#]+"
    assignment = re.compile(f"({up_to_value})({list_or_word})", re.MULTILINE)
    text, replaced = assignment.subn(rf"\g<1>{value}", document.text())
    document = Document(text)
    if not replaced:
        document.append([f"{name} = {value}"])
    return document
