"""`KeywordFilter`, the Python API. docs/python.md describes each of its methods.

What scoring does not need is imported by the methods that use it, as that takes time.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from keyword_filter.api.arguments import (
    GivenFields,
    as_batch,
    as_fields,
    as_texts,
    list_lines,
    require_texts,
    sample_lines,
)
from keyword_filter.api.scored_batch import ScoredBatch, Summary, score_and_summarize
from keyword_filter.basics.progress import Progress, no_progress
from keyword_filter.errors import FilterError, refusal, require_choice, summarized
from keyword_filter.matching.keyword_hints import notices_for_unseen
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_batches
from keyword_filter.messages.records import PendingBatch, Record
from keyword_filter.notices import Notice, option_term
from keyword_filter.scoring.explanation import Explanation, explain_message
from keyword_filter.scoring.matrix_rows import MatrixOrder, MatrixRow, matrix_rows, sort_rows
from keyword_filter.scoring.scorer import Score, Scorer, Scores
from keyword_filter.settings import (
    DEFAULT_FOLD_COUNT,
    FOLDS_WITH_TEST_SET,
    LABELS,
    Label,
    ListName,
    PathLike,
    Reading,
    Settings,
    require_probability,
)
from keyword_filter.workspace.editing import learning
from keyword_filter.workspace.editing.learning import SampleChange
from keyword_filter.workspace.files.filter_file import FilterFile
from keyword_filter.workspace.finding.folder import starter_path
from keyword_filter.workspace.finding.workspace import (
    Workspace,
    anchored_finder,
    find_workspace,
    workspace_in_memory,
)
from keyword_filter.workspace.loading.reloading import Store
from keyword_filter.workspace.loading.sample_files import read_samples
from keyword_filter.workspace.loading.samples import SampleCounts, parse_samples
from keyword_filter.workspace.loading.snapshot import Snapshot

if TYPE_CHECKING:
    from keyword_filter.analysis.audit.findings import Finding
    from keyword_filter.analysis.comparing.comparison import Comparison
    from keyword_filter.analysis.edit_effects.proposals import Action, Edit, Proposal
    from keyword_filter.analysis.evaluation.result import Evaluation


class KeywordFilter:
    """A spam filter made of sample messages, a keyword list and rules.

    `keywords`, `block` and `allow` are lines as in their files, and `settings` are the fields of
    `Settings`. A filter that is made from lists keeps its edits in memory.
    """

    # Without slots, `spam_filter.threshold = 0.9` would be accepted and have no effect.
    __slots__ = ("_store",)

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
        lines = {
            "spam": sample_lines(spam, "spam"),
            "ham": sample_lines(ham, "ham"),
            "keywords": list_lines(keywords, "keywords"),
            "seen": [],
            "block": list_lines(block, "block"),
            "allow": list_lines(allow, "allow"),
        }
        workspace = workspace_in_memory(lines, Settings(**settings))
        # There are no files to search for, so every snapshot gets the same workspace.
        self._store = Store(find_workspace=partial(copy, workspace))

    @classmethod
    def from_files(
        cls, directory: PathLike | None = None, *, reading: Reading | None = None, **options: Any
    ) -> Self:
        """Find the files and the saved settings as the commands do. Edits are written to them."""
        given = asdict(reading or Reading()) | options
        spam_filter = cls._on_disk(anchored_finder(directory, given))
        spam_filter.workspace.require_files_to_score()
        return spam_filter

    @classmethod
    def open(
        cls, directory: PathLike | None = None, *, or_starter: bool = False, **options: Any
    ) -> Self:
        """Open a folder whose files may be yet to come. Paths stay as they are given.

        With `or_starter`, the starter set stands in if the current folder has no filter at all.
        """
        return cls._on_disk(partial(find_workspace, directory, options, or_starter))

    @classmethod
    def starter(cls, **settings: Any) -> Self:
        """The demonstration model, in memory."""
        spam = FilterFile(starter_path("spam")).samples("spam")
        ham = FilterFile(starter_path("ham")).samples("ham")
        return cls(
            [sample.message for sample in spam],
            [sample.message for sample in ham],
            FilterFile(starter_path("keywords")).lines(),
            **settings,
        )

    @property
    def settings(self) -> Settings:
        return self._snapshot.settings

    @property
    def keywords(self) -> list[str]:
        """The different keywords as they are written, in the order of the columns of `counts`."""
        return [keyword.written for keyword in self._snapshot.matcher.keywords]

    @property
    def workspace(self) -> Workspace:
        """Where the filter's files are."""
        return self._snapshot.workspace

    @property
    def scorer(self) -> Scorer:
        """The present keywords, weights and rules, without the samples."""
        return self._snapshot.scorer

    @property
    def sample_counts(self) -> SampleCounts:
        return self._snapshot.samples.class_counts()

    @property
    def why_no_model(self) -> Notice | None:
        """Why the two methods cannot score. It is None if they can."""
        return None if self._snapshot.model else self._snapshot.why_no_model()

    @property
    def reload_problems(self) -> tuple[Notice, ...]:
        """Why the last change to the files could not be taken up, until it is mended."""
        return self._store.problems

    def reload(self) -> bool:
        """Take up any change to the files, and say whether there was one.

        A bad edit raises FilterError, once, and the last good model stays in place.
        """
        return self._store.reload()

    # Scoring

    def score(self, message: str, fields: GivenFields | None = None) -> Score:
        """`fields` are for rules such as `<from> pest@annoy.example`."""
        (score,) = self.score_many([message], None if fields is None else [fields])
        return score

    def score_many(
        self, messages: Iterable[str], fields: Iterable[GivenFields] | None = None
    ) -> Scores:
        texts = as_texts(messages)  # This comes first, as a generator may edit the filter.
        lookups = [] if fields is None else as_fields(fields, len(texts))
        return self.scorer.score(texts, lookups)

    def score_files(
        self, *paths: PathLike, reading: Reading | None = None
    ) -> Iterator[tuple[Record, Score]]:
        """Stream every message that can be read, and then raise if any could not."""
        for scored in self._score_then_raise(read_batches(paths, self._read_options(reading))):
            yield from scored

    def score_batches(
        self,
        batches: Iterable[PendingBatch],
        summarize: Callable[[ScoredBatch], Summary],
        *,
        parallel: bool = False,
    ) -> Generator[Summary, None, None]:
        """Score each batch, and give what `summarize` makes of it, in order.

        With `parallel`, other processes may do both, and batches are read ahead. Without it, each
        batch is scored by the filter as it is when that batch comes.
        """
        if parallel:
            from keyword_filter.api.workers import map_in_order

            return map_in_order(partial(score_and_summarize, self.scorer, summarize), batches)
        return (score_and_summarize(self.scorer, summarize, pending) for pending in batches)

    def counts(self, messages: Iterable[str]) -> NDArray[np.int32]:
        """The hits by message and keyword, as scikit-learn takes them."""
        return self._snapshot.matcher.count(as_texts(messages)).to_dense()

    def explain(self, message: str, fields: GivenFields | None = None) -> Explanation:
        (text,) = as_texts([message])
        (lookup,) = as_fields([{} if fields is None else fields], 1)
        return explain_message(text, self.scorer, lookup)

    def matrix(self, sort: MatrixOrder = "line") -> list[MatrixRow]:
        snapshot = self._snapshot
        keywords = snapshot.matcher.keywords
        rows = matrix_rows(keywords, snapshot.require_model(), range(len(keywords)))
        return sort_rows(rows, sort)

    def keyword_hints(self) -> list[Notice]:
        """Names the keywords that are in no sample, with a remedy where one can be guessed."""
        if self.why_no_model:
            return []
        return notices_for_unseen(self._snapshot.unseen_keywords(), self.settings)

    # Comparing

    def compare(
        self,
        messages: Iterable[str] | None = None,
        labels: Iterable[Label | None] | None = None,
        *,
        progress: Progress = no_progress,
    ) -> Comparison:
        """Compare the two methods on these messages, or else on the samples, held out."""
        if messages is None and labels is None:
            from keyword_filter.analysis.comparing.held_out import compare_held_out

            return compare_held_out(self._snapshot, progress)
        batch = as_batch([] if messages is None else messages, labels)
        return self._compare_batches([lambda: batch])

    def compare_files(self, *paths: PathLike, reading: Reading | None = None) -> Comparison:
        return self._compare_batches(
            read_batches(paths, self._read_options(reading).with_any_labels())
        )

    # Measuring

    def evaluate(
        self,
        test_spam: Iterable[str] | None = None,
        test_ham: Iterable[str] | None = None,
        *,
        folds: int = DEFAULT_FOLD_COUNT,
        progress: Progress = no_progress,
    ) -> Evaluation:
        """Cross-validate on the samples, or else test on the messages that are given."""
        from keyword_filter.analysis.evaluation.evaluate import (
            evaluate_by_folds,
            evaluate_on_test_set,
        )

        if test_spam is None and test_ham is None:
            return evaluate_by_folds(self._snapshot, folds, progress)
        if folds != DEFAULT_FOLD_COUNT:
            raise FilterError(FOLDS_WITH_TEST_SET)
        records = []
        for label, messages in zip(LABELS, (test_spam, test_ham), strict=True):
            if messages is not None:
                records += parse_samples(sample_lines(messages, label), label, source=label)
        return evaluate_on_test_set(self._snapshot, records, progress)

    def evaluate_files(
        self,
        test_spam: PathLike | None,
        test_ham: PathLike | None,
        reading: Reading | None = None,
        *,
        progress: Progress = no_progress,
    ) -> Evaluation:
        from keyword_filter.analysis.evaluation.evaluate import evaluate_on_test_set

        options = self._read_options(reading)
        files = {
            label: FilterFile(Path(path), encoding_option="encoding", read_options=options)
            for label, path in zip(LABELS, (test_spam, test_ham), strict=True)
            if path
        }
        return evaluate_on_test_set(self._snapshot, read_samples(files), progress)

    def save_threshold(self, threshold: float) -> None:
        """Store a threshold in the folder's keyword-filter.toml."""
        from keyword_filter.workspace.editing.saving_threshold import save_threshold

        require_probability("threshold", float(threshold))
        with self._store.editing() as workspace:
            self._snapshot.require_model()
            save_threshold(workspace, float(threshold))

    def audit(self, *, progress: Progress = no_progress) -> list[Finding]:
        """The problems of the keywords and the rules, the gravest first."""
        from keyword_filter.analysis.audit.findings import audit

        self._require_list()
        return audit(self._snapshot, progress)

    def advice(self) -> list[Notice]:
        """What there is to say about the age of the suggested keywords. Usually nothing."""
        from keyword_filter.analysis.suggesting.refresh_advice import refresh_advice

        return refresh_advice(self._snapshot)

    # Editing the lists

    def suggest(
        self,
        count: int | None = None,
        write: bool = False,
        replace: bool = False,
        *,
        progress: Progress = no_progress,
    ) -> Edit:
        """Find the keywords that help most. A list that does worse held out is never written."""
        from keyword_filter.analysis.suggesting.suggestions import propose_suggestions

        self._require_list(to_write=write)
        proposal = propose_suggestions(self._snapshot, count, replace, progress)
        return self._save(proposal) if write else proposal.edit

    def add(
        self,
        *keywords: str,
        list: ListName = "keywords",
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Edit:
        return self._edit_list("add", keywords, list, dry_run, progress)

    def remove(
        self,
        *keywords: str,
        list: ListName = "keywords",
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Edit:
        return self._edit_list("remove", keywords, list, dry_run, progress)

    # Editing the samples

    def learn(self, label: Label, messages: Iterable[str]) -> list[SampleChange]:
        return self.learn_labelled([(label, message) for message in as_texts(messages)])

    def learn_labelled(self, pairs: Iterable[tuple[Label, str]]) -> list[SampleChange]:
        labelled = list(pairs)
        require_texts([message for _, message in labelled], "messages")
        with self._store.editing(*LABELS) as workspace:
            return learning.learn(workspace, labelled)

    def forget(self, messages: Iterable[str]) -> list[SampleChange]:
        texts = as_texts(messages)
        with self._store.editing(*LABELS) as workspace:
            return learning.forget(workspace, texts)

    def orphaned_suggestions(self) -> list[str]:
        """The suggested keywords that are in no sample. They may be pieces of a forgotten one."""
        unseen = self._snapshot.unseen_keywords()
        return [keyword.written for keyword in unseen if keyword.is_suggested]

    @classmethod
    def _on_disk(cls, find: Callable[[], Workspace]) -> Self:
        """A filter that takes its files from wherever `find` says they are."""
        spam_filter = cls(spam=[], ham=[])
        spam_filter._store = Store(find)
        return spam_filter

    @property
    def _snapshot(self) -> Snapshot:
        return self._store.snapshot

    def _read_options(self, reading: Reading | None) -> ReadOptions:
        """The reading options that are given, with the filter's own for the rest."""
        options = asdict(reading or Reading())
        given = {name: value for name, value in options.items() if value is not None}
        return self.workspace.read_options.with_given(**given)

    def _score_then_raise(self, batches: Iterable[PendingBatch]) -> Iterator[ScoredBatch]:
        """Every batch, scored. An error for what could not be read comes after the last."""
        problems = []
        for scored in self.score_batches(batches, lambda scored: scored):
            problems += scored.batch.problems
            yield scored
        if problems:
            raise FilterError(*summarized(problems))

    def _compare_batches(self, batches: Iterable[PendingBatch]) -> Comparison:
        from keyword_filter.analysis.comparing.comparison import Comparison, compare_scores
        from keyword_filter.analysis.comparing.disagreements import ScoredMessages

        self._snapshot.require_model()
        comparison = Comparison()
        for scored in self._score_then_raise(batches):
            comparison.add(compare_scores(ScoredMessages.of(scored.batch, scored.scores)))
        return comparison

    def _require_list(self, to_write: bool = False) -> None:
        """Refuse at once, and not after the slow work, if the keyword list cannot serve."""
        if self.settings.all_words:
            raise refusal(
                "{all_words} has no list to work on; leave it out",
                all_words=option_term("all_words"),
            )
        if to_write:
            self.workspace.files["keywords"].require_writable()

    def _edit_list(
        self,
        action: Action,
        entries: Sequence[str],
        list_name: ListName,
        dry_run: bool,
        progress: Progress,
    ) -> Edit:
        from keyword_filter.analysis.edit_effects.proposals import propose_keywords, propose_rules

        require_choice("list", list_name, ListName)
        require_texts(entries, list_name)
        if list_name == "keywords":
            self._require_list(to_write=not dry_run)
            proposal = propose_keywords(self._snapshot, action, entries, progress)
        else:
            proposal = propose_rules(self._snapshot, action, entries, list_name)
        return proposal.edit if dry_run else self._save(proposal)

    def _save(self, proposal: Proposal) -> Edit:
        if not proposal.change:
            return proposal.edit
        with self._store.editing(proposal.change.list_name) as workspace:
            proposal.change.save(workspace)
        return proposal.edit._replace(written=True)
