"""Adds samples, moves them between the classes, and removes them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from keyword_filter.basics.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.sample_lines import line_of_sample, sample_of_line
from keyword_filter.notices import option_term
from keyword_filter.settings import LABELS, OTHER_LABEL, Label
from keyword_filter.workspace.files.filter_file import FilterFile, locked
from keyword_filter.workspace.files.wrong_content import is_conflict_mark
from keyword_filter.workspace.finding.workspace import Workspace
from keyword_filter.workspace.loading.samples import identity

SampleOutcome = Literal["added", "moved", "known", "overruled", "removed", "not found"]


class SampleChange(NamedTuple):
    """What became of one message that was given to `learn` or `forget`."""

    outcome: SampleOutcome
    label: Label | None
    message: str


def learn(workspace: Workspace, labelled: Sequence[tuple[Label, str]]) -> list[SampleChange]:
    """Of two labels given to one text, the later stands and the earlier is "overruled"."""
    for label, message in labelled:
        _check_sample(label, message)
    keys = [identity(message) for _, message in labelled]
    last_labels = dict(zip(keys, [label for label, _ in labelled], strict=True))

    changes = []
    moves: dict[str, tuple[Label, str]] = {}
    with _editing_samples(workspace) as editors:
        for (label, message), key in zip(labelled, keys, strict=True):
            if label != last_labels[key]:
                changes.append(SampleChange("overruled", label, message))
            elif editors[OTHER_LABEL[label]].remove(key):
                changes.append(SampleChange("moved", label, message))
                moves[key] = (label, message)
            else:
                is_new = key not in moves and editors[label].add(key, message)
                changes.append(SampleChange("added" if is_new else "known", label, message))
        # Moved samples go last and together, so that a person can undo the move.
        for key, (label, message) in moves.items():
            editors[label].remove(key)
            editors[label].add(key, message)
    return changes


def forget(workspace: Workspace, messages: Iterable[str]) -> list[SampleChange]:
    by_key = {identity(message): message for message in messages}
    changes = []
    with _editing_samples(workspace) as editors:
        for key, message in by_key.items():
            labels = [label for label, editor in editors.items() if editor.remove(key)]
            changes += [SampleChange("removed", label, message) for label in labels]
            if not labels:
                changes.append(SampleChange("not found", None, message))
    return changes


class _SampleEditor:
    """The file of one class, while it is edited. Its keys are the samples' identities."""

    def __init__(self, file: FilterFile) -> None:
        self._file = file
        self._document = file.open_document()
        self._lines_to_remove: set[int] = set()
        self._line_numbers: dict[str, list[int]] = {}
        for number, line in enumerate(self._document.lines, 1):
            if key := identity(sample_of_line(line)):
                self._line_numbers.setdefault(key, []).append(number)

    def add(self, key: str, message: str) -> bool:
        """Add a sample unless it is there already, and say whether it was new."""
        if key in self._line_numbers:
            return False
        line = line_of_sample(message)
        # With a space before it, no sample can pass for the mark of a merge conflict.
        self._document.append([" " + line if is_conflict_mark(line) else line])
        self._line_numbers[key] = [len(self._document.lines)]
        return True

    def remove(self, key: str) -> bool:
        """Mark every copy of a sample for removal, and say whether there was one."""
        numbers = self._line_numbers.pop(key, [])
        self._lines_to_remove.update(numbers)
        return bool(numbers)

    def save_additions(self) -> None:
        self._file.save(self._document)

    def save_removals(self) -> None:
        if self._lines_to_remove:
            self._document.remove(self._lines_to_remove)
            self._file.save(self._document)


@contextmanager
def _editing_samples(workspace: Workspace) -> Iterator[dict[Label, _SampleEditor]]:
    """Lock both files, and give an editor for each. They are saved at the end."""
    spam = workspace.files["spam"]
    ham = workspace.files["ham"]
    if spam.path.resolve() == ham.path.resolve():
        raise refusal(
            "{path} is both {spam} and {ham}; learning needs two files",
            path=spam.path,
            spam=option_term("spam"),
            ham=option_term("ham"),
        )
    with locked(spam, ham):
        editors = {label: _SampleEditor(workspace.files[label]) for label in LABELS}
        yield editors
        # All additions are saved before any removal. So a crash may leave a sample in both
        # files, but never in neither.
        for editor in editors.values():
            editor.save_additions()
        for editor in editors.values():
            editor.save_removals()


def _check_sample(label: Label, message: str) -> None:
    if label not in LABELS:
        raise FilterError(f"a label must be one of spam, ham, not {label}")
    if not message.replace("\0", "").strip():
        raise FilterError("a sample cannot be blank; give some text")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise FilterError(MESSAGE_TOO_LONG)
