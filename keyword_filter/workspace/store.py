"""A filter's samples and keywords, and the changes made to them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

from keyword_filter.errors import MAX_MESSAGE_LENGTH, MESSAGE_TOO_LONG, FilterError
from keyword_filter.messages.reading import Reader
from keyword_filter.messages.text import line_of_sample, on_one_line, opened, sample_of_line
from keyword_filter.records import Record
from keyword_filter.settings import Label, require_choice
from keyword_filter.workspace.editing import Document, editing, require_writable
from keyword_filter.workspace.finding import Workspace, labelled


class FileStore:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.names = {
            "spam": str(workspace.spam.path),
            "ham": str(workspace.ham.path),
            "keywords": str(workspace.keywords.path),
        }
        self.keyword_lines = workspace.keywords.lines()
        self.samples = labelled(self.workspace.spam, self.workspace.ham)

    def require_writable_keywords(self) -> None:
        require_writable(self.workspace.keywords)

    @contextmanager
    def edit_keywords(self) -> Iterator[Document]:
        with editing(self.workspace.keywords) as (document,):
            yield document
            document.save()
        self.keyword_lines = document.lines

    @contextmanager
    def edit_samples(self) -> Iterator[dict[Label, Document]]:
        spam, ham = self.workspace.spam, self.workspace.ham
        if spam.path.resolve() == ham.path.resolve():
            raise FilterError(f"{spam.path} is both --spam and --ham; learning needs two files")
        for source in spam, ham:
            if source.path.is_file():
                with opened(str(source.path)) as file:
                    kind = Reader(source.reading).format_of(str(source.path), file)
                if kind != "lines":
                    remedy = "samples can be edited only in files of one message a line"
                    raise FilterError(f"{source.path} is read as {kind}; {remedy}")
        with editing(spam, ham) as documents:
            yield {"spam": documents[0], "ham": documents[1]}
        self.samples = labelled(self.workspace.spam, self.workspace.ham)


class MemoryStore:
    def __init__(self, spam: Iterable[str], ham: Iterable[str], keywords: Iterable[str]) -> None:
        self.names = {"spam": "spam", "ham": "ham", "keywords": "keywords"}
        self._keywords = Document("")
        self._keywords.append(keywords)
        self._samples: dict[Label, Document] = {"spam": Document(""), "ham": Document("")}
        self._samples["spam"].append(map(line_of_sample, spam))
        self._samples["ham"].append(map(line_of_sample, ham))

    @property
    def keyword_lines(self) -> list[str]:
        return self._keywords.lines

    @property
    def samples(self) -> list[Record]:
        return [
            Record(label, number, sample_of_line(line), label)
            for label, document in self._samples.items()
            for number, line in enumerate(document.lines, 1)
        ]

    def require_writable_keywords(self) -> None:
        pass

    @contextmanager
    def edit_keywords(self) -> Iterator[Document]:
        yield self._keywords

    @contextmanager
    def edit_samples(self) -> Iterator[dict[Label, Document]]:
        yield self._samples


SampleOutcome = Literal["added", "moved", "known", "overruled", "removed", "not found"]
_OTHER: dict[Label, Label] = {"spam": "ham", "ham": "spam"}


class SampleChange(NamedTuple):
    outcome: SampleOutcome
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
        outcome: SampleOutcome = "overruled"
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
