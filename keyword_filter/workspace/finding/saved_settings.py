"""Reads keyword-filter.toml, where a folder keeps its options."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from keyword_filter.errors import FilterError, bad_option
from keyword_filter.messages.decoding import BOM, encoding_of
from keyword_filter.messages.sample_lines import LINE_END
from keyword_filter.settings import OPTIONS, Kind, PathLike, parse_range, sort_options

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


def load_saved_options(folder: Path) -> dict[str, Any]:
    """The options that are saved in a folder, by name."""
    path = folder / SETTINGS_FILE
    if not path.exists():
        return {}
    try:
        data = path.read_bytes()
        text = data.decode(encoding_of(data, None) or "utf-8")
        saved = tomllib.loads(LINE_END.sub("\n", text.removeprefix(BOM)))
        options = {name: _option_value(name, value, folder) for name, value in saved.items()}
        sort_options(options)  # Checked on their own, a bad one can be blamed on this file.
    except UnicodeDecodeError:
        raise FilterError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise FilterError(f"{path}: {error.strerror}; check its permissions") from None
    except (FilterError, tomllib.TOMLDecodeError) as error:
        # The file calls each option what Python does, so those are the right terms for anyone.
        raise FilterError(str(error)).at(path) from None
    return options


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
