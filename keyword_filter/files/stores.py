"""Where a filter keeps its samples and keywords: in files, or in memory."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from keyword_filter.errors import FilterError
from keyword_filter.files.editing import Document, editing, require_writable
from keyword_filter.files.reading import Reader
from keyword_filter.files.sample_lines import line_of_sample, sample_of_line
from keyword_filter.files.text import opened
from keyword_filter.files.workspace import Workspace, labelled
from keyword_filter.records import Record
from keyword_filter.settings import Label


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
