"""What a filter's files held at one moment, and the model that follows from it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

from keyword_filter.errors import FilterError
from keyword_filter.matching.entries import distinct
from keyword_filter.matching.keyword_hints import remedies_for_unseen
from keyword_filter.matching.keyword_list import KeywordList, all_words, parse_keyword_list
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.matching.matcher import Matcher
from keyword_filter.notices import GET_KEYWORDS, Notice, learn_term, notice
from keyword_filter.rules.rule_set import RuleSet
from keyword_filter.rules.syntax import Rule, parse_rules
from keyword_filter.scoring.matrix import build_matrix
from keyword_filter.scoring.model import Model, SampleSummary, summarize
from keyword_filter.scoring.scorer import Scorer
from keyword_filter.settings import LABELS
from keyword_filter.workspace.files.fingerprints import parse_fingerprints
from keyword_filter.workspace.files.wrong_content import require_list
from keyword_filter.workspace.finding.workspace import Workspace
from keyword_filter.workspace.loading.cache import Cache, cache_key
from keyword_filter.workspace.loading.sample_files import SampleFiles
from keyword_filter.workspace.loading.samples import Samples, has_both_classes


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
        self._sample_files = SampleFiles({label: workspace.files[label] for label in LABELS})
        self._summary_key = self._key_of_summary()
        self._cached_summary = cache.load(self._summary_key) if self._summary_key else None
        if not self._cached_summary:
            _ = self.samples  # They are new to us, so any fault in them is to be reported now.

    @property
    def samples(self) -> Samples:
        return self._sample_files.samples

    @cached_property
    def keyword_list(self) -> KeywordList:
        if self.settings.all_words:
            return KeywordList(
                all_words(self.samples.messages, self.settings), rejected=[], notes={}
            )
        return self.parse_keywords(self.keyword_lines)

    @cached_property
    def seen_fingerprints(self) -> set[str]:
        """Those of the samples that the suggested keywords saw. Scoring does not need them."""
        return parse_fingerprints(self.workspace.files["seen"].lines())

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(distinct(self.keyword_list.listed), self.settings)

    @cached_property
    def model(self) -> Model | None:
        """None if there can be no model. `why_no_model` then gives the reason."""
        if self._cached_summary:
            return Model(SampleSummary.from_json(self._cached_summary), self.settings)
        if not has_both_classes(self.samples.is_spam):
            return None
        counts = self.matcher.count(self.samples.messages)
        if not len(counts.hits):
            return None
        summary = summarize(counts, self.samples.is_spam)
        if self._summary_key:
            self.cache.store(self._summary_key, summary.as_json())
        return Model(summary, self.settings)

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

    def unseen_keywords(self) -> list[Keyword]:
        """The keywords that no sample contains."""
        if self.model:
            matrix = self.model.matrix
        else:
            matrix = build_matrix(self.matcher.count(self.samples.messages), self.samples.is_spam)
        return list(compress(self.matcher.keywords, ~matrix.is_seen))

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

    def why_no_model(self) -> Notice:
        for label in LABELS:
            if not self.samples.count(label):
                name = self.workspace.files[label].name
                return notice(
                    "{name} holds no samples; add some with {learn}",
                    name=name,
                    learn=learn_term(label),
                )
        name = self._keyword_file.name
        if remedies := remedies_for_unseen(self.matcher.keywords, self.settings):
            return notice("no sample contains a keyword. {remedy}", remedy=remedies[0]).at(name)
        if self.matcher.keywords:
            return notice("no sample contains a keyword; {remedy}", remedy=GET_KEYWORDS).at(name)
        if self._keyword_file.is_missing:
            return notice("there is no keyword list yet; {remedy}", remedy=GET_KEYWORDS)
        return notice("{name} holds no keywords; {remedy}", name=name, remedy=GET_KEYWORDS)

    def _key_of_summary(self) -> str | None:
        """The key for the counts of the samples in the cache, if they are worth keeping there."""
        digest = self._sample_files.digest
        if digest is None or self.settings.all_words:
            return None
        matching = repr((self.settings.match, self.settings.case_sensitive))
        return cache_key("counts", digest, matching, *self.keyword_lines)
