"""What a filter holds: its samples and lists as last read, and changes to the samples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from keyword_filter.arrays import Mask
from keyword_filter.errors import FilterError, require_choice
from keyword_filter.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.matching.keyword_list import KeywordList, all_words, parse_keyword_list
from keyword_filter.matching.keywords import distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.rule_syntax import parse_rules
from keyword_filter.matching.rules import RuleSet
from keyword_filter.messages.records import Record
from keyword_filter.messages.sample_lines import line_of_sample, sample_of_line
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import Scorer
from keyword_filter.settings import Label
from keyword_filter.workspace.editing import Document, Source, locked
from keyword_filter.workspace.finding import Workspace

SampleOutcome = Literal["added", "moved", "known", "overruled", "removed", "not found"]
LABELS: tuple[Label, Label] = "spam", "ham"
_OTHER: dict[Label, Label] = {"spam": "ham", "ham": "spam"}


class Samples:
    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        self.messages = [record.message for record in self.records]
        self.is_spam = np.array([record.label == "spam" for record in self.records], bool)

    def has_both_classes(self, chosen: Mask | slice = slice(None)) -> bool:
        return bool(self.is_spam[chosen].any() and not self.is_spam[chosen].all())


class Snapshot:
    """What a workspace held at one moment, and all that follows from it.

    An edit makes a new one, so a thread that is still scoring cannot keep an old model in place.
    """

    def __init__(self, workspace: Workspace, earlier: "Snapshot | None" = None) -> None:
        # Slow results that outlast an edit, by a hash of what they depend on.
        self.remembered: dict[str, Any] = earlier.remembered if earlier else {}
        self.workspace, self.settings, self.stamp = workspace, workspace.settings, workspace.stamp()
        files = workspace.files
        self.keyword_lines = [] if self.settings.all_words else files["keywords"].lines()
        self._rule_lines = [
            (s.lines(), label, self.settings.rule_match, s.name)
            for label, s in workspace.rule_lists
        ]
        self.samples = Samples(of_both_classes(lambda label: files[label].samples(label)))

    @cached_property
    def keyword_list(self) -> KeywordList:
        if self.settings.all_words:
            return KeywordList(all_words(self.samples.messages, self.settings), [])
        return self.parse(self.keyword_lines)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(distinct(self.keyword_list.listed), self.settings)

    @cached_property
    def rules(self) -> RuleSet:
        match = self.settings.rule_match
        rules = [rule for each in self._rule_lines for rule in parse_rules(*each)]
        return RuleSet(rules, match)

    @cached_property
    def model(self) -> Model | str:
        """The model, or why there can be none."""
        source = self.workspace.files["keywords"].name
        if lack := self.lack_of_samples():
            return lack
        found = self.matcher.count(self.samples.messages)
        if len(found.hits):
            return Model(found, self.samples.is_spam, self.settings)
        if self.matcher.keywords:
            return f"{source}: no sample contains a keyword; try `keywords suggest`"
        return f"{source} holds no keywords; try `keywords suggest --write`"

    @cached_property
    def scorer(self) -> Scorer:
        if not isinstance(self.model, str):
            return Scorer(self.matcher, self.model, self.rules)
        if not self.rules.rules:
            raise FilterError(self.model)
        return Scorer(Matcher([], self.settings), None, self.rules)

    def parse(self, lines: Sequence[str]) -> KeywordList:
        return parse_keyword_list(lines, self.settings, self.workspace.files["keywords"].name)

    def require_samples(self) -> None:
        if lack := self.lack_of_samples():
            raise FilterError(lack)

    def lack_of_samples(self) -> str:
        for label in LABELS:
            if not (self.samples.is_spam == (label == "spam")).any():
                name = self.workspace.files[label].name
                return f"{name} holds no samples; add some with `learn {label}`"
        return ""


def of_both_classes(read: Callable[[Label], list[Record]]) -> list[Record]:
    """The samples of both classes, or an error that names the problems of both."""
    records: list[Record] = []
    problems: list[str] = []
    for label in LABELS:
        try:
            records += read(label)
        except FilterError as error:
            problems += error.args
    if problems:
        raise FilterError(*dict.fromkeys(problems))
    return records


class SampleChange(NamedTuple):
    outcome: SampleOutcome
    label: Label | None
    message: str


class _SampleFile:
    def __init__(self, source: Source) -> None:
        self.source, self.document = source, Document(source.exact_text())
        self.stale: set[int] = set()
        self.lines: dict[str, list[int]] = {}  # by identity
        for number, line in enumerate(self.document.lines, 1):
            self.lines.setdefault(_identity(sample_of_line(line)), []).append(number)

    def drop(self, identity: str) -> bool:
        numbers = self.lines.pop(identity, []) if identity else []
        self.stale.update(numbers)
        return bool(numbers)


def learn(workspace: Workspace, labelled: Sequence[tuple[Label, str]]) -> list[SampleChange]:
    """Of two labels given to one text, the later stands and the earlier is `overruled`."""
    given = [(label, message, _identity(message)) for label, message in labelled]
    for label, message, identity in given:
        require_choice("a label", label, Label)
        if not identity or len(message) > MAX_MESSAGE_CHARACTERS:
            raise FilterError(MESSAGE_TOO_LONG if identity else "a sample cannot be blank")
    final = {identity: label for label, _, identity in given}

    changes = []
    with _sample_files(workspace) as files:
        for label, message, identity in given:
            outcome: SampleOutcome = "overruled"
            if label == final[identity]:
                is_known = identity in files[label].lines
                was_other = files[_OTHER[label]].drop(identity)
                outcome = "moved" if was_other else "known" if is_known else "added"
                if not is_known:
                    files[label].document.append([line_of_sample(message)])
                    files[label].lines[identity] = []
            changes.append(SampleChange(outcome, label, message))
        # All additions are saved before any removal: a crash may leave a sample in both files,
        # but never in neither.
        for file in files.values():
            file.source.write(file.document.text())
    return changes


def forget(workspace: Workspace, messages: Iterable[str]) -> list[SampleChange]:
    changes = []
    with _sample_files(workspace) as files:
        for identity, message in {_identity(message): message for message in messages}.items():
            labels = [label for label, file in files.items() if file.drop(identity)]
            removed = [SampleChange("removed", label, message) for label in labels]
            changes += removed or [SampleChange("not found", None, message)]
    return changes


@contextmanager
def _sample_files(workspace: Workspace) -> Iterator[dict[Label, _SampleFile]]:
    """Both files, locked. Their stale lines are removed at the end."""
    spam, ham = workspace.files["spam"], workspace.files["ham"]
    if spam.path.resolve() == ham.path.resolve():
        raise FilterError(f"{spam.path} is both --spam and --ham; learning needs two files")
    with locked(spam, ham):
        files: dict[Label, _SampleFile] = {"spam": _SampleFile(spam), "ham": _SampleFile(ham)}
        yield files
        for file in files.values():
            if file.stale:
                file.document.remove(file.stale)
                file.source.write(file.document.text())


def _identity(message: str) -> str:
    """Texts that differ only in white space are one sample."""
    return " ".join(message.replace("\0", " ").split())
