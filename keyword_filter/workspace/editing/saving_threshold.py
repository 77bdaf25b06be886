"""Stores a threshold in keyword-filter.toml, but only one that will hold there."""

from dataclasses import asdict
from pathlib import Path

import tomlkit

from keyword_filter.errors import FilterError, refusal
from keyword_filter.notices import option_term
from keyword_filter.workspace.files.filter_file import FilterFile, locked
from keyword_filter.workspace.finding.folder import MODEL_ROLES
from keyword_filter.workspace.finding.saved_settings import SETTINGS_FILE, load_saved_options
from keyword_filter.workspace.finding.workspace import RULE_LABELS, Workspace, find_workspace


def save_threshold(workspace: Workspace, threshold: float) -> None:
    """The rest of the file stays as it is, with its comments."""
    folder = folder_to_save_in(workspace)
    file = FilterFile(folder / SETTINGS_FILE)
    with locked(file):
        saved_range = load_saved_options(folder).get("unsure")
        document = file.open_document()
        settings = tomlkit.parse("".join(line + "\n" for line in document.lines))
        settings["threshold"] = threshold
        # A saved range says where spam starts too, so it has to follow.
        if saved_range:
            low, _ = saved_range
            _set_range(settings, min(low, threshold), threshold)
        document.remove(range(1, len(document.lines) + 1))
        document.append(tomlkit.dumps(settings).removesuffix("\n").split("\n"))
        file.save(document)


def folder_to_save_in(workspace: Workspace) -> Path:
    """The filter's folder. Raises if that would score otherwise, with no options given."""
    if not workspace.folder or workspace.files["spam"].is_starter:
        raise FilterError("this filter has no folder to save in; run `keyword-filter init`")
    in_use = _what_decides_probabilities(workspace)
    as_saved = _what_decides_probabilities(find_workspace(workspace.folder, given={}))
    for name, value in in_use.items():
        if value != as_saved[name]:
            raise refusal(
                "{option} is not saved, so a threshold found with it would not hold without it; "
                "set {name} in {file}, or leave {option} out",
                option=option_term(name),
                name=name,
                file=SETTINGS_FILE,
            )
    return workspace.folder


def _what_decides_probabilities(workspace: Workspace) -> dict[str, object]:
    """The values of the options that bear on what a threshold lets through, by name."""
    values = asdict(workspace.settings)
    for name in ("threshold", "unsure", "cut"):
        del values[name]
    values["bayes"] = workspace.settings.bayes_variant
    values["model_encoding"] = workspace.files["spam"].encoding
    for role in MODEL_ROLES:
        values[role] = workspace.files[role].path.resolve()
    for role, label in RULE_LABELS.items():
        lists = [rule_file for rule_file in workspace.rule_files if rule_file.label == label]
        values[role] = {(rule_file.file.path.resolve(), rule_file.match) for rule_file in lists}
    return values


def _set_range(settings: tomlkit.TOMLDocument, low: float, high: float) -> None:
    saved = settings["unsure"]
    if isinstance(saved, list) and len(saved) == 2:
        # Set one by one, the numbers keep the comments beside them.
        saved[0] = low
        saved[1] = high
    else:
        settings["unsure"] = [low, high]
