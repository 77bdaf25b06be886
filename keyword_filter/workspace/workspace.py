"""Which files and settings make up a filter, given its folder and the user's options."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from keyword_filter.errors import FilterError
from keyword_filter.settings import (
    LABELS,
    FileChoices,
    Label,
    PathLike,
    Reading,
    Settings,
    sort_options,
)
from keyword_filter.workspace.document import Document
from keyword_filter.workspace.files import FilterFile, MemoryFile
from keyword_filter.workspace.folder import MODEL_ROLES, USUAL_PLACES, Folder, starter_path
from keyword_filter.workspace.saved_settings import as_paths, load_saved_options

# This is the verdict that each list of rules gives.
RULE_LABELS: dict[str, Label] = {"block": "spam", "allow": "ham"}

GET_KEYWORDS = "run `keywords suggest --write` to choose keywords from the samples"

# Something that changes whenever a file does, and can be compared with an earlier one.
Stamp = tuple[object, ...]


class RuleFile(NamedTuple):
    """A list of rules, and the verdict that they give."""

    file: FilterFile
    label: Label


@dataclass(frozen=True)
class Workspace:
    """Where a filter keeps everything. Nothing in the files has been read yet."""

    # These are the files that commands edit, by role: spam, ham, keywords, block and allow.
    files: dict[str, FilterFile]
    # These are all the lists of rules that apply, the folder's own and any others.
    rule_files: list[RuleFile]
    settings: Settings
    reading: Reading
    folder: Path | None  # A filter that was made from lists has none.

    def require_files(self, *roles: str) -> None:
        missing = [role for role in roles if self.files[role].is_missing]
        if not self.folder or not missing:
            return
        names = ", ".join(USUAL_PLACES[role].name for role in missing)
        raise FilterError(f"{names} not found in {self.folder.absolute()}; {self._remedy()}")

    def require_files_to_score(self) -> None:
        """Raise unless there are rules, or else all the files of a model."""
        if self.rule_files:
            return
        if self.settings.all_words:
            self.require_files("spam", "ham")
        else:
            self.require_files(*MODEL_ROLES)

    def message_file(self) -> Path:
        """The file that is scored when none is named."""
        path = Folder(self.folder).find("message") if self.folder else None
        if path:
            return path
        if self.files["spam"].is_starter:
            return starter_path("message")
        raise FilterError("message.txt not found; name a file, or give --text, or - for stdin")

    def stamp(self) -> Stamp:
        files = [*self.files.values(), *(rule_file.file for rule_file in self.rule_files)]
        paths = [file.path for file in files] if self.folder else []
        return self.settings, self.reading, stamp_of(paths)

    def _remedy(self) -> str:
        """The next step for a filter that lacks a file."""
        lacking = [label for label in LABELS if self.files[label].is_missing]
        if not lacking:
            return GET_KEYWORDS
        if len(lacking) == 1:
            return f"add some samples with `learn {lacking[0]}`"
        return (
            "give --dir, or add samples with `learn spam` and `learn ham`, "
            "or run `keyword-filter init` for a demonstration set"
        )


def stamp_of(paths: Iterable[PathLike]) -> Stamp:
    return tuple((path, _file_stamp(path)) for path in paths)


def workspace_in_memory(lines: Mapping[str, Sequence[str]], settings: Settings) -> Workspace:
    """A workspace of lists that stand for files. `lines` has the lines of each, by role."""
    files: dict[str, FilterFile] = {
        role: MemoryFile(role, Document.of_lines(lines[role])) for role in lines
    }
    rule_files = [RuleFile(files[role], label) for role, label in RULE_LABELS.items()]
    return Workspace(files, rule_files, settings, Reading(), folder=None)


def find_workspace(
    directory: PathLike | None, given: Mapping[str, Any], may_use_starter: bool = False
) -> Workspace:
    """Find a filter's files. `given` has options by name, and one that is None was not given.

    With `may_use_starter`, the starter set stands in if the current folder has no filter at all.
    """
    folder = Folder(Path(directory or "."))
    saved = load_saved_options(folder.path)
    given = {name: value for name, value in given.items() if value is not None}
    choices, reading, settings = sort_options(_merge_options(saved, given))

    files = {role: _model_file(role, folder, choices, reading) for role in MODEL_ROLES}
    rule_files = []
    for role, label in RULE_LABELS.items():
        places = _rule_places(role, folder, files["keywords"].path)
        is_missing = not any(path.exists() for path in places)
        files[role] = FilterFile(places[0], choices.model_encoding, is_missing=is_missing)
        paths = _rule_paths(places, getattr(choices, role), files["keywords"].path)
        rule_files += [RuleFile(FilterFile(path, choices.model_encoding), label) for path in paths]

    # Beside a user's own samples, any part of the starter set would make a nonsense model.
    has_own_samples = choices.spam or choices.ham
    has_filter = saved or rule_files or any(map(folder.find, MODEL_ROLES))
    if may_use_starter and not (directory or has_filter or has_own_samples):
        for role in MODEL_ROLES:
            if role not in given:
                files[role] = FilterFile(starter_path(role), is_starter=True)
    return Workspace(files, rule_files, settings, reading, folder.path)


def _merge_options(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """What is given wins over what is saved, but lists of rules add up."""
    options = dict(saved)
    # These two are one choice, so either replaces both.
    if "threshold" in given or "unsure" in given:
        options.pop("threshold", None)
        options.pop("unsure", None)
    options |= given
    for role in RULE_LABELS:
        options[role] = [*saved.get(role, []), *as_paths(given.get(role, []))]
    return options


def _model_file(role: str, folder: Folder, choices: FileChoices, reading: Reading) -> FilterFile:
    """The file that the user named, or else the one in the folder."""
    encoding = choices.model_encoding
    named = getattr(choices, role)
    if not named:
        found = folder.find(role)
        return FilterFile(found or folder.place_for_new(role), encoding, is_missing=not found)

    path = Path(named)
    if role == "keywords":
        return FilterFile(path, encoding)
    # The encoding and the format that are given for messages say nothing about the samples.
    # And a .txt of samples holds text that has been taken out of its HTML already.
    is_html = reading.html and path.suffix != ".txt"
    for_samples = replace(reading, encoding=encoding, input_format=None, html=is_html)
    return FilterFile(path, encoding, reading=for_samples)


def _rule_places(role: str, folder: Folder, keywords: Path) -> list[Path]:
    """Where the filter's own block or allow list may be. Commands edit the first."""
    beside_keywords = keywords.with_name(USUAL_PLACES[role].name)
    in_folder = folder.find(role)
    return [in_folder, beside_keywords] if in_folder else [beside_keywords]


def _rule_paths(places: Sequence[Path], named: Sequence[Path], keywords: Path) -> list[Path]:
    """The lists that apply: the filter's own, and those that the user named. Each comes once."""
    # A file that the user has named as the keywords holds no rules, whatever it is called.
    own = [path for path in places if path.exists() and path != keywords]
    different = {os.path.realpath(path): path for path in [*own, *named]}
    return list(different.values())


def _file_stamp(path: PathLike) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    # A program can set the time of the last write back, but not the time of the last change.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
