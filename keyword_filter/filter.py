"""`KeywordFilter`: the commands' verbs, as methods."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from keyword_filter import analysis
from keyword_filter.errors import FilterError, require_choice
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_batches
from keyword_filter.messages.records import Record
from keyword_filter.messages.sample_lines import LINE_END, line_of_sample
from keyword_filter.progress import Progress, no_progress
from keyword_filter.scoring.explanation import Explanation, explain
from keyword_filter.scoring.matrix_rows import MatrixOrder, MatrixRow, matrix_rows, sort_rows
from keyword_filter.scoring.scorer import Score, Scorer, Scores
from keyword_filter.settings import Label, ListName, Reading, Settings
from keyword_filter.workspace import store
from keyword_filter.workspace.editing import EDIT_LOCK, Document, locked, read_samples
from keyword_filter.workspace.finding import STARTER, PathLike, Workspace
from keyword_filter.workspace.store import LABELS, SampleChange, Snapshot, of_both_classes

if TYPE_CHECKING:
    from keyword_filter.analysis.audit import Finding
    from keyword_filter.analysis.edits import Edit, Proposal
    from keyword_filter.analysis.evaluation import Evaluation


class KeywordFilter:
    """A spam filter made of sample messages, a keyword list and rules.

    `keywords`, `block` and `allow` are lines as in their files, and `settings` are the fields of
    `Settings`.
    """

    __slots__ = "_failed", "_find", "_snapshot"
    _snapshot: Snapshot
    _failed: object  # the state of the files that `reload` last refused

    def __init__(
        self,
        spam: Iterable[str],
        ham: Iterable[str],
        keywords: Iterable[str] = (),
        *,
        block: Iterable[str] = (),
        allow: Iterable[str] = (),
        **settings: Any,
    ) -> None:
        texts = {}
        given = {"spam": spam, "ham": ham, "keywords": keywords, "block": block, "allow": allow}
        for name, items in given.items():
            lines = list(map(line_of_sample if name in LABELS else str.strip, _texts(items, name)))
            if broken := [number for number, line in enumerate(lines, 1) if LINE_END.search(line)]:
                raise FilterError(f"{name}, line {broken[0]}: it must be one line; use a space")
            (document := Document("")).append(lines)
            texts[name] = document.text()
        self._start(partial(replace, Workspace.in_memory(texts, Settings(**settings))))

    @classmethod
    def from_files(
        cls, directory: PathLike | None = None, *, reading: Reading | None = None, **options: Any
    ) -> Self:
        """Find the files and the saved settings as the commands do. Edits are written to them."""
        options = asdict(reading or Reading()) | options
        spam_filter = cls.from_finder(partial(Workspace.find, directory, options, starter=False))
        spam_filter.require_files()
        return spam_filter

    @classmethod
    def starter(cls, **settings: Any) -> Self:
        """The demonstration model, in memory."""
        files = Workspace.find(STARTER, {}, starter=False).files
        spam, ham = ([each.message for each in files[label].samples(label)] for label in LABELS)
        return cls(spam, ham, files["keywords"].lines(), **settings)

    @classmethod
    def from_finder(cls, find: Callable[[], Workspace]) -> Self:
        spam_filter = cls.__new__(cls)
        spam_filter._start(find)
        return spam_filter

    @property
    def workspace(self) -> Workspace:
        return self._snapshot.workspace

    @property
    def scorer(self) -> Scorer:
        return self._snapshot.scorer

    @property
    def model_problem(self) -> str:
        """Why only the rules can judge; or nothing."""
        return model if isinstance(model := self._snapshot.model, str) else ""

    @property
    def settings(self) -> Settings:
        return self._snapshot.settings

    @property
    def keywords(self) -> list[str]:
        """The distinct keywords as written, in the order of the columns of `counts`."""
        return [keyword.written for keyword in self._snapshot.matcher.keywords]

    def require_files(self) -> None:
        if not self.workspace.rule_lists:
            self.workspace.require(*LABELS, *([] if self.settings.all_words else ["keywords"]))

    def reload(self) -> bool:
        """Take up any change to the files, and say whether there was one.

        A bad edit raises FilterError, once, and the last good model stays in place.
        """
        with EDIT_LOCK:
            state: object = None
            try:
                workspace = self._find()
                if (state := workspace.stamp()) == (self._failed or self._snapshot.stamp):
                    return False
                new = Snapshot(workspace, self._snapshot)
                if not new.scorer.model and not self.model_problem:  # The rules are not enough.
                    raise FilterError(new.model)
            except FilterError as error:
                if self._failed == (state := state or error.args):
                    return False
                self._failed = state
                raise
            self._snapshot, self._failed = new, None
            return True

    def score(self, message: str) -> Score:
        return next(iter(self.score_many([message])))

    def score_many(self, messages: Iterable[str]) -> Scores:
        texts = _texts(messages)  # First, as a generator may edit the filter.
        return self.scorer.score(texts)

    def score_files(
        self, *paths: PathLike, reading: Reading | None = None
    ) -> Iterator[tuple[Record, Score]]:
        """Stream every message that can be read, and then raise if any could not."""
        problems = []
        for pending in read_batches(paths, ReadOptions(self._reading(reading))):
            batch = pending()
            problems += batch.problems
            yield from zip(batch, self.scorer.score(batch.messages), strict=True)
        if problems:
            raise FilterError(*problems)

    def counts(self, messages: Iterable[str]) -> NDArray[np.int32]:
        """Hits by message and keyword, as scikit-learn takes them."""
        return self._snapshot.matcher.count(_texts(messages)).to_dense()

    def explain(self, message: str) -> Explanation:
        return explain(_texts([message])[0], self.scorer)

    def matrix(self, sort: MatrixOrder = "line") -> list[MatrixRow]:
        model, keywords = (now := self._snapshot).model, now.matcher.keywords
        if isinstance(model, str):
            raise FilterError(model)
        return sort_rows(matrix_rows(keywords, model, range(len(keywords))), sort)

    def evaluate(
        self,
        test_spam: Iterable[str] | None = None,
        test_ham: Iterable[str] | None = None,
        *,
        folds: int | None = None,
        progress: Progress = no_progress,
    ) -> "Evaluation":
        """Cross-validate on the samples, or test on the messages given."""
        test = None
        if test_spam is not None or test_ham is not None:
            spam, ham = (() if each is None else each for each in (test_spam, test_ham))
            test = KeywordFilter(spam, ham)._snapshot.samples.records
        return analysis.evaluation.Evaluation(self._snapshot, test, folds, progress)

    def evaluate_files(
        self, test_spam: PathLike | None, test_ham: PathLike | None, reading: Reading | None = None
    ) -> "Evaluation":
        def read(label: Label) -> list[Record]:
            path, how = test_spam if label == "spam" else test_ham, self._reading(reading)
            return read_samples(Path(path), label, how, "--encoding") if path else []

        test = of_both_classes(read)
        return analysis.evaluation.Evaluation(self._snapshot, test, None, no_progress)

    def save_threshold(self, threshold: float) -> None:
        with self._changing():
            self.workspace.save_threshold(Settings(threshold=float(threshold)).unsure_range[1])

    def audit(self, progress: Progress = no_progress) -> "list[Finding]":
        """The gravest first."""
        return analysis.audit.audit(self._with_a_list(), progress)

    def suggest(
        self,
        count: int | None = None,
        write: bool = False,
        progress: Progress = no_progress,
        *,
        replace: bool = False,
    ) -> "Edit":
        """Keywords that did not lower the held-out errors are not written."""
        proposal = analysis.edits.suggest(self._with_a_list(write), count, replace, progress)
        return self._carry_out(proposal, "keywords", write)

    def add(
        self,
        *keywords: str,
        list: ListName = "keywords",
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> "Edit":
        return self._edit(True, keywords, list, dry_run, progress)

    def remove(
        self,
        *keywords: str,
        list: ListName = "keywords",
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> "Edit":
        return self._edit(False, keywords, list, dry_run, progress)

    def learn(self, label: Label, messages: Iterable[str]) -> list[SampleChange]:
        return self.learn_labelled([(label, message) for message in _texts(messages)])

    def learn_labelled(self, pairs: Iterable[tuple[Label, str]]) -> list[SampleChange]:
        labelled = list(pairs)
        _texts([message for _, message in labelled])
        with self._changing():
            return store.learn(self.workspace, labelled)

    def forget(self, messages: Iterable[str]) -> list[SampleChange]:
        texts = _texts(messages)
        with self._changing():
            return store.forget(self.workspace, texts)

    def _start(self, find: Callable[[], Workspace]) -> None:
        self._find, self._snapshot = find, Snapshot(find())
        self._failed = None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with EDIT_LOCK:
            yield
            self._snapshot, self._failed = Snapshot(self._find(), self._snapshot), None

    def _reading(self, given: Reading | None) -> Reading:
        options = asdict(given or Reading()).items()
        return replace(self.workspace.reading, **{k: v for k, v in options if v is not None})

    def _with_a_list(self, write: bool = False) -> Snapshot:
        if self.settings.all_words:
            raise FilterError("--all-words has no list to work on; leave it out")
        if write:
            self.workspace.files["keywords"].require_writable()
        return self._snapshot

    def _edit(
        self, adding: bool, given: Sequence[str], name: ListName, dry_run: bool, progress: Progress
    ) -> "Edit":
        require_choice("--list", name, ListName)
        texts = _texts(given, name)
        if name == "keywords":
            now = self._with_a_list(write=not dry_run)
            proposal = analysis.edits.change_keywords(now, adding, texts, progress)
        else:
            proposal = analysis.edits.change_rules(self._snapshot, adding, texts, name)
        return self._carry_out(proposal, name, not dry_run)

    def _carry_out(self, proposal: "Proposal", name: ListName, write: bool) -> "Edit":
        (edit, rewrite), source = proposal, self.workspace.files[name]
        if not (write and rewrite):
            return edit
        with self._changing(), locked(source):
            # Read again under the lock: another command may have edited the list meanwhile.
            rewrite(document := Document(source.exact_text()))
            source.write(document.text())
        return edit._replace(written=True)


def _texts(texts: Iterable[str], name: str = "messages") -> list[str]:
    # A table or a mapping would give its column names, and a string its letters.
    if isinstance(texts, str | bytes | dict) or hasattr(texts, "columns"):
        raise TypeError(f"{name} must be a list or one column of strings, not {type(texts)}")
    listed = list(texts)
    if not all(issubclass(kind, str) for kind in set(map(type, listed))):
        position = next(n for n, text in enumerate(listed) if not isinstance(text, str))
        problem = f"is {listed[position]!r:.40}, not text; fill it in or drop it"
        raise FilterError(f"{name}: the value at position {position} {problem}")
    return listed
