"""What a filter's files held at one moment, and the model that follows from it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from keyword_filter.errors import FilterError
from keyword_filter.matching.keyword_list import KeywordList, all_words, parse_keyword_list
from keyword_filter.matching.keywords import distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.rule_syntax import Rule, parse_rules
from keyword_filter.matching.rules import RuleSet
from keyword_filter.messages.records import Record
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import Scorer
from keyword_filter.settings import LABELS, Label
from keyword_filter.workspace.cache import Cache
from keyword_filter.workspace.files import FilterFile
from keyword_filter.workspace.misfits import require_list
from keyword_filter.workspace.samples import Samples, has_both_classes
from keyword_filter.workspace.workspace import GET_KEYWORDS, Workspace


class Snapshot:
    """The files are read at once. Everything else is worked out when it is first needed.

    A snapshot never changes. An edit makes a new one, so a thread that is still scoring with the
    old model cannot put it back in place.
    """

    def __init__(self, workspace: Workspace, cache: Cache) -> None:
        self.workspace = workspace
        self.settings = workspace.settings
        self.cache = cache
        # The stamp is taken first, so that an edit made during the reading is noticed later.
        self.stamp = workspace.stamp()
        self._keyword_file = workspace.files["keywords"]
        self.keyword_lines = [] if self.settings.all_words else self._keyword_file.lines()
        self._rule_lines = [rule_file.file.lines() for rule_file in workspace.rule_files]
        self.samples = Samples(read_samples({label: workspace.files[label] for label in LABELS}))

    @cached_property
    def keyword_list(self) -> KeywordList:
        if self.settings.all_words:
            return KeywordList(
                all_words(self.samples.messages, self.settings), rejected=[], sample_notes={}
            )
        return self.parse_keywords(self.keyword_lines)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(distinct(self.keyword_list.listed), self.settings)

    @cached_property
    def model(self) -> Model | None:
        """None if there can be no model. `why_no_model` then gives the reason."""
        if not has_both_classes(self.samples.is_spam):
            return None
        counts = self.matcher.count(self.samples.messages)
        if not len(counts.hits):
            return None
        return Model(counts, self.samples.is_spam, self.settings)

    @cached_property
    def listed_rules(self) -> list[Rule]:
        rules = []
        for rule_file, lines in zip(self.workspace.rule_files, self._rule_lines, strict=True):
            require_list(lines, rule_file.file.name)
            rules += parse_rules(lines, rule_file.label, rule_file.match, rule_file.file.name)
        return rules

    @cached_property
    def rules(self) -> RuleSet:
        return RuleSet(self.listed_rules)

    @cached_property
    def scorer(self) -> Scorer:
        """Raises if there is neither a model nor a rule."""
        if self.model:
            return Scorer(self.matcher, self.model, self.rules)
        if self.rules:
            return Scorer(Matcher([], self.settings), None, self.rules)
        raise FilterError(self.why_no_model())

    def has_sound_lists(self) -> bool:
        """Whether the keywords and the rules can all be parsed."""
        try:
            _ = self.keyword_list, self.listed_rules
        except FilterError:
            return False
        return True

    def parse_keywords(self, lines: Sequence[str]) -> KeywordList:
        """Parse lines as if the keyword file held them."""
        require_list(lines, self._keyword_file.name)
        return parse_keyword_list(lines, self.settings, self._keyword_file.name)

    def require_model(self) -> Model:
        if not self.model:
            raise FilterError(self.why_no_model())
        return self.model

    def require_samples(self) -> None:
        if not has_both_classes(self.samples.is_spam):
            raise FilterError(self.why_no_model())

    def why_no_model(self) -> str:
        for label in LABELS:
            if not self.samples.count(label):
                name = self.workspace.files[label].name
                return f"{name} holds no samples; add some with `learn {label}`"
        name = self._keyword_file.name
        if self.matcher.keywords:
            return f"{name}: no sample contains a keyword; {GET_KEYWORDS}"
        if self._keyword_file.is_missing:
            return f"there is no keyword list yet; {GET_KEYWORDS}"
        return f"{name} holds no keywords; {GET_KEYWORDS}"


def read_samples(files: Mapping[Label, FilterFile]) -> list[Record]:
    """The samples in a file for each class, or else an error that names the problems of both."""
    records: list[Record] = []
    problems: list[str] = []
    for label, file in files.items():
        try:
            records += file.samples(label)
        except FilterError as error:
            # One table may serve for both classes, and its problems are named once.
            problems += [problem for problem in error.problems if problem not in problems]
    if problems:
        raise FilterError(*problems)
    return records
