"""`KeywordFilter`: the commands' verbs, as methods."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keyword_filter.analysis.audit import Finding, audit
from keyword_filter.analysis.cross_validation import Progress, Samples, no_progress
from keyword_filter.analysis.edits import Edit, Outcome, describe
from keyword_filter.analysis.evaluation import CrossValidation, Evaluation
from keyword_filter.errors import FilterError
from keyword_filter.matching.keywords import (
    SUGGESTED,
    Keyword,
    all_words,
    distinct,
    parse_given,
    parse_list,
)
from keyword_filter.matching.matcher import Matcher
from keyword_filter.messages.reading import Reader
from keyword_filter.records import Record
from keyword_filter.scoring.explanation import (
    Explanation,
    MatrixRow,
    explain,
    matrix_rows,
    sort_rows,
)
from keyword_filter.scoring.model import Model, Score, Scorer, Scores
from keyword_filter.settings import (
    DEFAULT_FOLDS,
    DEFAULT_SUGGESTIONS,
    Label,
    MatrixOrder,
    Reading,
    Settings,
    require,
    require_choice,
)
from keyword_filter.workspace import store
from keyword_filter.workspace.finding import (
    HAM_FILE,
    KEYWORDS_FILE,
    SPAM_FILE,
    PathLike,
    Source,
    Workspace,
    labelled,
)
from keyword_filter.workspace.store import FileStore, MemoryStore, SampleChange

_DEFAULT_READING = Reading()


class KeywordFilter:
    """A spam filter made of sample messages and a keyword list.

    `keywords` are lines as in KeyWords.txt, and `settings` are the fields of `Settings`.
    """

    def __init__(
        self, spam: Iterable[str], ham: Iterable[str], keywords: Iterable[str] = (), **settings: Any
    ) -> None:
        self.settings = Settings(**settings)
        self._store: FileStore | MemoryStore = MemoryStore(*map(_texts, (spam, ham, keywords)))

    @classmethod
    def from_files(
        cls,
        directory: PathLike | None = None,
        *,
        spam: PathLike | None = None,
        ham: PathLike | None = None,
        keywords: PathLike | None = None,
        reading: Reading = _DEFAULT_READING,
        **settings: Any,
    ) -> Self:
        """Find the files as the commands do. Edits are then written to them."""
        return cls.from_workspace(
            Workspace.find(directory, spam, ham, keywords, reading), **settings
        )

    @classmethod
    def from_workspace(
        cls, workspace: Workspace, missing_ok: bool = False, **settings: Any
    ) -> Self:
        spam_filter = cls((), (), **settings)
        if not missing_ok:
            workspace.require(
                SPAM_FILE, HAM_FILE, *([] if spam_filter.settings.all_words else [KEYWORDS_FILE])
            )
        spam_filter._store = FileStore(workspace)
        return spam_filter

    @property
    def workspace(self) -> Workspace:
        if isinstance(self._store, MemoryStore):
            raise AttributeError("this filter was made from lists, and has no files")
        return self._store.workspace

    @property
    def keywords(self) -> list[str]:
        """The distinct keywords as written, in the order of the columns of `counts`."""
        return [keyword.written for keyword in self._matcher.keywords]

    @cached_property
    def scorer(self) -> Scorer:
        self._require_samples()
        source = self._store.names["keywords"]
        if not self._matcher.keywords and not self.settings.all_words:
            raise FilterError(f"{source} holds no keywords; try `keywords suggest --write`")
        counts = self._matcher.count(self._samples.messages)
        if not len(counts.hits):
            raise FilterError(f"{source}: no sample contains a keyword; try `keywords suggest`")
        return Scorer(self._matcher, Model(counts, self._samples.is_spam, self.settings))

    def score(self, message: str) -> Score:
        return next(iter(self.scorer.score([message])))

    def score_many(self, messages: Iterable[str]) -> Scores:
        return self.scorer.score(_texts(messages))

    def score_files(
        self, *paths: PathLike, reading: Reading = _DEFAULT_READING
    ) -> Iterator[tuple[Record, Score]]:
        """Stream every message that can be read, and then raise if any could not."""
        problems = []
        for parcel in Reader(reading).parcels(paths):
            batch = parcel()
            problems += batch.problems
            yield from zip(batch, self.scorer.score(batch.messages), strict=True)
        if problems:
            raise FilterError(*problems)

    def counts(self, messages: Iterable[str]) -> NDArray[np.int32]:
        """Hits by message and keyword, as scikit-learn takes them."""
        return self._matcher.count(_texts(messages)).to_dense()

    def explain(self, message: str) -> Explanation:
        scores = self.scorer.score([message])
        return explain(message, scores, self._matcher.spans(message), self.scorer.model)

    def matrix(self, sort: MatrixOrder = "line") -> list[MatrixRow]:
        require_choice("--sort", sort, MatrixOrder)
        keywords = self._matcher.keywords
        return sort_rows(matrix_rows(keywords, self.scorer.model, range(len(keywords))), sort)

    def evaluate(
        self,
        test_spam: Iterable[str] | None = None,
        test_ham: Iterable[str] | None = None,
        *,
        folds: int = DEFAULT_FOLDS,
        progress: Progress = no_progress,
    ) -> Evaluation:
        """Cross-validate on the samples, or test on the messages given."""
        if test_spam is None and test_ham is None:
            return self._evaluate(None, folds, progress)
        test = [_texts(() if texts is None else texts) for texts in (test_spam, test_ham)]
        return self._evaluate(MemoryStore(test[0], test[1], ()).samples, folds, progress)

    def evaluate_files(
        self,
        test_spam: PathLike | None,
        test_ham: PathLike | None,
        reading: Reading = _DEFAULT_READING,
    ) -> Evaluation:
        spam, ham = (
            Source.named(path, reading) if path else None for path in (test_spam, test_ham)
        )
        return self._evaluate(labelled(spam, ham), DEFAULT_FOLDS, no_progress)

    def audit(self, progress: Progress = no_progress) -> list[Finding]:
        listed = self._editable_list()
        self._require_samples()
        validation = self._lab(progress).as_listed
        return audit(listed, self._matcher, self._samples, validation, self.settings)

    def suggest(
        self,
        count: int = DEFAULT_SUGGESTIONS,
        write: bool = False,
        progress: Progress = no_progress,
    ) -> Edit:
        require(count >= 1, "--count", count, "1 or more")
        listed = self._editable_list(write)
        self._require_samples()
        chosen, held_out = self._lab(progress).suggest(count)
        changes = describe(dict.fromkeys(chosen, "suggested"), listed, self._samples, self.settings)
        return Edit(changes, held_out, write and self._write(chosen, [], f" ; {SUGGESTED}"))

    def add(self, *keywords: str, dry_run: bool = False, progress: Progress = no_progress) -> Edit:
        return self._edit(keywords, "already listed", "added", dry_run, progress)

    def remove(
        self, *keywords: str, dry_run: bool = False, progress: Progress = no_progress
    ) -> Edit:
        return self._edit(keywords, "removed", "not listed", dry_run, progress)

    def learn(self, label: Label, messages: Iterable[str]) -> list[SampleChange]:
        return self.learn_labelled([(label, message) for message in _texts(messages)])

    def learn_labelled(self, pairs: Iterable[tuple[Label, str]]) -> list[SampleChange]:
        self._drop_derived()
        with self._store.edit_samples() as files:
            return store.learn(files, pairs)

    def forget(self, messages: Iterable[str]) -> list[SampleChange]:
        self._drop_derived()
        with self._store.edit_samples() as files:
            return store.forget(files, _texts(messages))

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self._store.samples)

    @cached_property
    def _listed(self) -> list[Keyword]:
        if self.settings.all_words:
            return all_words(self._samples.messages, self.settings.case_sensitive)
        return self._parse(self._store.keyword_lines)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(distinct(self._listed), self.settings, self._store.names["keywords"])

    def _drop_derived(self) -> None:
        for name in "_samples", "_listed", "_matcher", "scorer":
            vars(self).pop(name, None)

    def _parse(self, lines: Sequence[str]) -> list[Keyword]:
        return parse_list(lines, self.settings, self._store.names["keywords"])

    def _require_samples(self) -> None:
        is_spam = self._samples.is_spam
        for label, members in ("spam", is_spam), ("ham", ~is_spam):
            if not members.any():
                name = self._store.names[label]
                raise FilterError(f"{name} holds no samples; add some with `learn {label}`")

    def _editable_list(self, write: bool = False) -> list[Keyword]:
        if self.settings.all_words:
            raise FilterError("--all-words has no list to work on; leave it out")
        if write:
            self._store.require_writable_keywords()
        return self._listed

    def _lab(self, progress: Progress, folds: int = DEFAULT_FOLDS) -> CrossValidation:
        source = self._store.names["keywords"]
        return CrossValidation(
            self._samples, distinct(self._listed), self.settings, source, progress, folds
        )

    def _evaluate(self, test: list[Record] | None, folds: int, progress: Progress) -> Evaluation:
        _ = self.scorer  # What cannot score cannot be evaluated.
        if test == []:
            raise FilterError("the test set is empty; give --test-spam or --test-ham some messages")
        return self._lab(progress, folds).evaluate(test)

    def _edit(
        self,
        texts: Sequence[str],
        if_listed: Outcome,
        if_not: Outcome,
        dry_run: bool,
        progress: Progress,
    ) -> Edit:
        listed = self._editable_list(write=not dry_run)
        patterns = {keyword.pattern for keyword in listed}
        given = distinct(parse_given(text, self.settings) for text in texts)
        outcomes = {each: if_listed if each.pattern in patterns else if_not for each in given}
        added = [keyword for keyword in given if outcomes[keyword] == "added"]
        removed = [keyword for keyword in given if outcomes[keyword] == "removed"]
        changes = describe(outcomes, listed, self._samples, self.settings)
        held_out = None
        if (added or removed) and self._samples.has_both_classes():
            held_out = self._lab(progress).try_edit(added, removed)
        return Edit(changes, held_out, not dry_run and self._write(added, removed))

    def _write(self, added: list[Keyword], removed: list[Keyword], comment: str = "") -> bool:
        if not (added or removed):
            return False
        self._drop_derived()
        with self._store.edit_keywords() as file:
            # Parsed again under the lock: another command may have edited the list meanwhile.
            listed = self._parse(file.lines)
            patterns, gone = ({each.pattern for each in group} for group in (listed, removed))
            file.remove({keyword.line for keyword in listed if keyword.pattern in gone})
            file.append([each.written + comment for each in added if each.pattern not in patterns])
        return True


def _texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("expected a list of strings, not one string")
    return list(texts)
