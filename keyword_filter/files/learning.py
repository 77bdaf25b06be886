"""Adds, moves and removes samples."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError
from keyword_filter.files.editing import Document
from keyword_filter.files.sample_lines import line_of_sample, on_one_line, sample_of_line
from keyword_filter.settings import Label, require_choice

Outcome = Literal["added", "moved", "known", "overruled", "removed", "not found"]
_OTHER: dict[Label, Label] = {"spam": "ham", "ham": "spam"}


class SampleChange(NamedTuple):
    outcome: Outcome
    label: Label | None
    message: str


def learn(
    files: Mapping[Label, Document], labelled: Iterable[tuple[Label, str]]
) -> list[SampleChange]:
    """Of two labels given to one text, the later stands and the earlier is `overruled`."""
    given = [(label, message, _identity(message)) for label, message in labelled]
    for label, message, identity in given:
        require_choice("a label", label, Label)
        if not identity or len(message) > MAX_MESSAGE_LENGTH:
            raise FilterError(
                MESSAGE_TOO_LONG if identity else "a sample cannot be blank; give text"
            )
    final = {identity: label for label, _, identity in given}
    held = {label: _lines_by_identity(file) for label, file in files.items()}
    stale: dict[Label, set[int]] = {label: set() for label in files}

    changes = []
    for label, message, identity in given:
        outcome: Outcome = "overruled"
        if label == final[identity]:
            wrong_lines = held[_OTHER[label]].pop(identity, [])
            stale[_OTHER[label]].update(wrong_lines)
            outcome = "moved" if wrong_lines else "known" if identity in held[label] else "added"
            if identity not in held[label]:
                files[label].append([line_of_sample(message)])
                held[label][identity] = []
        changes.append(SampleChange(outcome, label, message))

    # All additions are saved before any removal: a crash may leave a sample in both files,
    # but never in neither.
    for file in files.values():
        file.save()
    for label, file in files.items():
        file.remove(stale[label])
        file.save()
    return changes


def forget(files: Mapping[Label, Document], messages: Iterable[str]) -> list[SampleChange]:
    given = {_identity(message): message for message in messages}
    changes, found = [], set()
    for label, file in files.items():
        held = _lines_by_identity(file)
        removed = [identity for identity in given if identity and identity in held]
        file.remove({line for identity in removed for line in held[identity]})
        file.save()
        changes += [SampleChange("removed", label, given[identity]) for identity in removed]
        found.update(removed)
    missed = (message for identity, message in given.items() if identity not in found)
    return changes + [SampleChange("not found", None, message) for message in missed]


def _identity(message: str) -> str:
    """Texts that differ only in white space are one sample."""
    return " ".join(on_one_line(message).split())


def _lines_by_identity(file: Document) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = {}
    for number, line in enumerate(file.lines, 1):
        lines.setdefault(_identity(sample_of_line(line)), []).append(number)
    return lines
