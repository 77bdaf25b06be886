"""Which files and settings make up a filter, given its folder and the user's options."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from keyword_filter.errors import FilterError, refusal, require_choice
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.notices import FOLDER_OPTION, GET_KEYWORDS, Notice, learn_term, notice
from keyword_filter.settings import (
    LABELS,
    FileChoices,
    Label,
    MatchMode,
    PathLike,
    Reading,
    Settings,
    given_reading,
    sort_options,
)
from keyword_filter.workspace.files.editable_lines import Document
from keyword_filter.workspace.files.filter_file import FilterFile, MemoryFile
from keyword_filter.workspace.files.fingerprints import fingerprint_path
from keyword_filter.workspace.finding.folder import MODEL_ROLES, USUAL_PLACES, Folder, starter_path
from keyword_filter.workspace.finding.saved_settings import (
    SETTINGS_FILE,
    as_paths,
    load_saved_options,
)

# This is the verdict that each list of rules gives.
RULE_LABELS: dict[str, Label] = {"block": "spam", "allow": "ham"}

# Something that changes whenever a file does, and can be compared with an earlier one.
Stamp = tuple[object, ...]


class RuleFile(NamedTuple):
    """A list of rules, the verdict that they give, and how they are read."""

    file: FilterFile
    label: Label
    match: MatchMode


@dataclass(frozen=True)
class Workspace:
    """Where a filter keeps everything. Nothing in the files has been read yet."""

    # These are the files that commands edit, by role: spam, ham, keywords, seen, block and allow.
    files: dict[str, FilterFile]
    # These are all the lists of rules that apply, the folder's own and any others.
    rule_files: list[RuleFile]
    settings: Settings
    read_options: ReadOptions
    folder: Path | None  # A filter that was made from lists has none.

    def own_rule_file(self, role: str) -> RuleFile:
        """The block or allow list that commands edit. It may be yet to be started."""
        file = self.files[role]
        for rule_file in self.rule_files:
            if rule_file.file.path.resolve() == file.path.resolve():
                return RuleFile(file, RULE_LABELS[role], rule_file.match)
        return RuleFile(file, RULE_LABELS[role], self.settings.rule_match)

    def all_files(self) -> list[FilterFile]:
        return [*self.files.values(), *(rule_file.file for rule_file in self.rule_files)]

    def paths(self) -> list[Path]:
        """All the files on disk that the filter is made from, or would be if they existed."""
        if not self.folder:
            return []
        return [self.folder / SETTINGS_FILE, *(file.path for file in self.all_files())]

    def require_files(self, *roles: str) -> None:
        missing = [role for role in roles if self.files[role].is_missing]
        if not self.folder or not missing:
            return
        names = ", ".join(USUAL_PLACES[role].name for role in missing)
        raise refusal(
            "{names} not found in {folder}; {remedy}",
            names=names,
            folder=self.folder.absolute(),
            remedy=self._remedy(),
        )

    def require_files_to_score(self) -> None:
        """Raise unless there are rules, or else all the files of a model."""
        if self.rule_files:
            return
        if self.settings.all_words:
            self.require_files("spam", "ham")
        else:
            self.require_files(*MODEL_ROLES)

    def message_file(self) -> Path:
        """The file that a command scores when none is named."""
        path = Folder(self.folder).find("message") if self.folder else None
        if path:
            return path
        if self.files["spam"].is_starter:
            return starter_path("message")
        raise FilterError("message.txt not found; name a file, or give --text, or - for stdin")

    def stamp(self) -> Stamp:
        return self.settings, self.read_options, stamp_of(self.paths())

    def _remedy(self) -> Notice:
        """The next step for a filter that lacks a file."""
        lacking = [label for label in LABELS if self.files[label].is_missing]
        if not lacking:
            return GET_KEYWORDS
        if len(lacking) == 1:
            return notice("add some samples with {learn}", learn=learn_term(lacking[0]))
        return notice(
            "write your samples there, one message on each line; or give {folder}; "
            "or run `keyword-filter init` for a demonstration set",
            folder=FOLDER_OPTION,
        )


def stamp_of(paths: Iterable[PathLike]) -> Stamp:
    return tuple((path, _file_stamp(path)) for path in paths)


def workspace_in_memory(lines: Mapping[str, Sequence[str]], settings: Settings) -> Workspace:
    """A workspace of lists that stand for files. `lines` has the lines of each, by role."""
    files: dict[str, FilterFile] = {
        role: MemoryFile(role, Document.of_lines(lines[role])) for role in lines
    }
    rule_files = [
        RuleFile(files[role], label, settings.rule_match) for role, label in RULE_LABELS.items()
    ]
    return Workspace(files, rule_files, settings, ReadOptions(Reading()), folder=None)


def find_workspace(
    directory: PathLike | None,
    given: Mapping[str, Any],
    may_use_starter: bool = False,
) -> Workspace:
    """Find a filter's files. `given` has options by name, and one that is None was not given.

    With `may_use_starter`, the starter set stands in if the current folder has no filter at all.
    """
    folder = Folder(Path(directory or "."))
    saved = load_saved_options(folder.path)
    given = {name: value for name, value in given.items() if value is not None}
    require_choice("rule_match", given.get("rule_match", "word"), MatchMode)
    choices, reading, settings = sort_options(_merge_options(saved, given))
    read_options = ReadOptions(reading, given=given_reading(given))

    files = {role: _model_file(role, folder, choices, read_options) for role in MODEL_ROLES}
    keywords = files["keywords"].path
    seen = fingerprint_path(keywords)
    files["seen"] = FilterFile(seen, is_private=True, is_missing=not seen.exists())
    rule_files = []
    for role, label in RULE_LABELS.items():
        places = _rule_places(role, folder, keywords)
        existing = [path for path in places if path.exists()]
        files[role] = FilterFile(places[0], choices.model_encoding, is_missing=not existing)
        # A file that the user has named as the keywords holds no rules, whatever it is called.
        modes = {path: settings.rule_match for path in existing if path != keywords}
        modes |= _named_lists(role, saved, given, settings)
        rule_files += _rule_files(modes, label, choices.model_encoding)

    is_filter_chosen = directory or saved or rule_files
    if may_use_starter and not is_filter_chosen:
        files |= _starter_files(folder, choices, given)
    return Workspace(files, rule_files, settings, read_options, folder.path)


def anchored_finder(
    directory: PathLike | None, given: Mapping[str, Any]
) -> Callable[[], Workspace]:
    """A `find_workspace` that finds the same files, whatever the current folder is by then."""
    anchored = dict(given)
    for role in MODEL_ROLES:
        if given.get(role):
            anchored[role] = Path(given[role]).absolute()
    for role in RULE_LABELS:
        anchored[role] = [path.absolute() for path in as_paths(given.get(role) or [])]
    folder = Path(directory or ".")
    named_from = None if folder.is_absolute() else Path.cwd()
    return partial(_find_anchored, folder.absolute(), anchored, named_from)


def _find_anchored(folder: Path, given: Mapping[str, Any], named_from: Path | None) -> Workspace:
    workspace = find_workspace(folder, given)
    for file in workspace.all_files():
        file.named_from = named_from
    return workspace


def _starter_files(
    folder: Folder, choices: FileChoices, given: Mapping[str, Any]
) -> dict[str, FilterFile]:
    """The files of the starter set, for the roles that the user has named no file for."""
    # Beside a user's own samples, any part of the starter set would make a nonsense model.
    if choices.spam or choices.ham or any(map(folder.find, MODEL_ROLES)):
        return {}
    roles = [role for role in MODEL_ROLES if role not in given]
    return {role: FilterFile(starter_path(role), is_starter=True) for role in roles}


def _merge_options(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """What is given wins over what is saved."""
    saved = _without_lists(saved)
    # These two are one choice, so either replaces both.
    if "threshold" in given or "unsure" in given:
        saved.pop("threshold", None)
        saved.pop("unsure", None)
    return saved | _without_lists(given)


def _without_lists(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options without the lists that they name. Their `rule_match` is for those lists alone."""
    left_out = [*RULE_LABELS, "rule_match"] if _names_lists(options) else []
    return {name: value for name, value in options.items() if name not in left_out}


def _model_file(
    role: str, folder: Folder, choices: FileChoices, options: ReadOptions
) -> FilterFile:
    """The file that the user named, or else the one in the folder."""
    encoding = choices.model_encoding
    named = getattr(choices, role)
    if not named:
        found = folder.find(role)
        path = found or folder.place_for_new(role)
        return FilterFile(path, encoding, is_private=True, is_missing=not found)

    path = Path(named)
    if role == "keywords":
        return FilterFile(path, encoding, is_private=True)
    # The encoding and the format that are given for messages say nothing about the samples.
    # And a .txt of samples holds text that has been taken out of its HTML already.
    for_samples = options.with_given(encoding=encoding, input_format=None)
    if path.suffix.lower() == ".txt":
        for_samples = for_samples.with_given(html=None)
    return FilterFile(path, encoding, read_options=for_samples, is_private=True)


def _rule_places(role: str, folder: Folder, keywords: Path) -> list[Path]:
    """Where the filter's own block or allow list may be. Commands edit the first."""
    beside_keywords = keywords.with_name(USUAL_PLACES[role].name)
    in_folder = folder.find(role)
    return [in_folder, beside_keywords] if in_folder else [beside_keywords]


def _named_lists(
    role: str, saved: Mapping[str, Any], given: Mapping[str, Any], settings: Settings
) -> dict[Path, MatchMode]:
    """The further block or allow lists. Each is read by the `rule_match` that it was named with."""
    modes: dict[Path, MatchMode] = {}
    for options in (saved, given):
        mode = options.get("rule_match", settings.rule_match)
        modes |= dict.fromkeys(as_paths(options.get(role, [])), mode)
    return modes


def _rule_files(
    modes: Mapping[Path, MatchMode], label: Label, encoding: str | None
) -> list[RuleFile]:
    """A list that is reached by two paths counts once, and is read as it was named last."""
    different = {os.path.realpath(path): path for path in modes}
    return [RuleFile(FilterFile(path, encoding), label, modes[path]) for path in different.values()]


def _names_lists(options: Mapping[str, Any]) -> bool:
    return any(options.get(role) for role in RULE_LABELS)


def _file_stamp(path: PathLike) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    # A program can set the time of the last write back, but not the time of the last change.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
