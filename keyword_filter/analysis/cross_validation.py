"""Scores each sample by a model that has not seen it.

Suggested keywords have seen every sample, so each fold chooses its own in their place. That is
slow, and the choices are therefore kept in a cache.
"""

import hashlib
import json
import os
import tempfile
import unicodedata
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from keyword_filter.analysis.suggest import Chooser
from keyword_filter.arrays import Mask
from keyword_filter.matching.hits import HitCounts
from keyword_filter.matching.keyword_list import KeywordList
from keyword_filter.matching.keywords import Keyword, Pattern, distinct
from keyword_filter.matching.matcher import Matcher
from keyword_filter.progress import Progress, no_progress
from keyword_filter.scoring.model import MethodScores, Model
from keyword_filter.scoring.verdicts import UNSURE
from keyword_filter.settings import Settings, require
from keyword_filter.workspace.store import Samples, Snapshot

DEFAULT_FOLDS = 5
_MOST_CACHE_FILES = 100

Choices = tuple[int, list[list[Pattern]]]  # how many keywords were asked for, and each fold's


class Recipe(NamedTuple):
    """How a list was made, so that each fold can make its own likewise."""

    written: list[Keyword]
    given: Sequence[Keyword] = ()  # the written keywords that `suggest` took into account
    suggestions: int = 0
    rejected: Sequence[Keyword] = ()

    @classmethod
    def of(cls, parsed: KeywordList) -> "Recipe":
        keywords = distinct(parsed.listed)
        written = [keyword for keyword in keywords if not keyword.is_suggested]
        chosen = distinct([*(each for each in keywords if each.is_suggested), *parsed.rejected])
        # `suggest` appends, so whatever stands below its last line came later.
        last_line = max((keyword.line for keyword in chosen), default=0)
        given = [keyword for keyword in written if keyword.line < last_line]
        has_suggestions = len(written) < len(keywords)
        return cls(written, given, len(chosen) if has_suggestions else 0, parsed.rejected)


class Fold(NamedTuple):
    model: Model
    test: Mask
    found: HitCounts  # in the test messages


class HeldOutScores(NamedTuple):
    """`found` is for all samples and `keywords`. Samples that are not `tested` stay unsure."""

    keywords: list[Keyword]
    found: HitCounts
    folds: list[Fold]
    judgement: MethodScores
    tested: Mask


class CrossValidation:
    """Each of `tests` is a set of samples, to be judged by a model of all the others."""

    def __init__(self, samples: Samples, tests: list[Mask], settings: Settings) -> None:
        self.samples, self.settings = samples, settings
        self._tested = np.logical_or.reduce([np.zeros(len(samples.records), bool), *tests])
        # Where training would lack a class, there can be no model.
        self._tests = [test for test in tests if samples.has_both_classes(~test)]
        self._progress: Progress = no_progress
        self._remembered: dict[str, Choices] = {}
        self._on_disk = False

    @classmethod
    def of(cls, now: Snapshot, progress: Progress, folds: int = DEFAULT_FOLDS) -> "CrossValidation":
        """A message's fold follows from its text, so copies of it never both train and test."""
        require(2 <= folds <= 100, "--folds", folds, "from 2 to 100")
        texts = (message.casefold().encode(errors="replace") for message in now.samples.messages)
        fold = np.array([zlib.crc32(text) % folds for text in texts])
        tests = [fold == each for each in sorted(set(fold.tolist()))]
        result = cls(now.samples, tests, now.settings)
        result._progress, result._remembered = progress, now.remembered
        result._on_disk = now.workspace.folder is not None
        return result

    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(self.samples.messages, self.samples.is_spam, self.settings, self._progress)

    def score(self, *recipes: Recipe, also: Sequence[Keyword] = ()) -> list[HeldOutScores]:
        """The samples are matched once, for all the recipes and for `also`, which come first."""
        chosen = [self._suggestions(recipe) for recipe in recipes]
        lists = [recipe.written for recipe in recipes] + [
            each for folds in chosen for each in folds
        ]
        keywords = distinct([*also, *(keyword for each in lists for keyword in each)])
        found = Matcher(keywords, self.settings).count(self.samples.messages)
        places = {keyword.pattern: place for place, keyword in enumerate(keywords)}
        results = []
        for recipe, suggested in zip(recipes, chosen, strict=True):
            written = [places[keyword.pattern] for keyword in recipe.written]
            folds, judgement = [], MethodScores.filled(len(self._tested), 0.0, UNSURE)
            for test, own in zip(self._tests, suggested, strict=True):
                # A keyword that loses its hits is left out of the model.
                is_listed = np.zeros(len(keywords), bool)
                is_listed[written + [places[keyword.pattern] for keyword in own]] = True
                listed = found if is_listed.all() else found.of_keywords(is_listed)
                trained, tested = map(listed.of_messages, map(np.flatnonzero, (~test, test)))
                model = Model(trained, self.samples.is_spam[~test], self.settings)
                folds.append(Fold(model, test, tested))
                for column, values in zip(judgement, model.score(tested), strict=True):
                    column[test] = values
            results.append(HeldOutScores(keywords, found, folds, judgement, self._tested))
        return results

    def _suggestions(self, recipe: Recipe) -> list[list[Keyword]]:
        if not recipe.suggestions:
            return [[] for _ in self._tests]
        settings, given = self.settings, [keyword.pattern for keyword in recipe.given]
        options = settings.match, settings.case_sensitive, float(settings.alpha), settings.prior
        key = _digest(self._samples_digest, repr([options, sorted(given)]), _code_digest())
        count, choices = self._remembered.get(key) or (_load(key) if self._on_disk else (0, []))
        # Keywords are chosen one by one, so a longer choice starts with every shorter one.
        if count < recipe.suggestions:
            count, trains = recipe.suggestions, [~test for test in self._tests]
            choices = self.chooser.choose(trains, sorted(given), count)
            if self._on_disk:
                _store(key, (count, choices))
        self._remembered.clear()
        self._remembered[key] = count, choices
        rejected = {keyword.pattern for keyword in recipe.rejected}
        return [
            [Keyword("", each) for each in choice[: recipe.suggestions] if each not in rejected]
            for choice in choices
        ]

    @cached_property
    def _samples_digest(self) -> str:
        sizes = np.array([len(message) for message in self.samples.messages])
        arrays = (each.tobytes().hex() for each in (sizes, self.samples.is_spam, *self._tests))
        return _digest(*arrays, "".join(self.samples.messages))


def _load(key: str) -> Choices:
    """Any failure is only a miss."""
    with suppress(OSError, ValueError, RuntimeError):
        checksum, content = (_cache_folder() / key).read_text("ascii").split("\n")
        if checksum == _digest(key, content):
            count, choices = json.loads(content)
            return count, [[Pattern(*each) for each in choice] for choice in choices]
    return 0, []


def _store(key: str, choices: Choices) -> None:
    content = json.dumps(choices)
    with suppress(OSError, RuntimeError):
        # Keywords are pieces of messages, so only their owner may read them.
        (folder := _cache_folder()).mkdir(0o700, parents=True, exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=folder)
        with open(handle, "w", encoding="ascii", newline="") as file:
            file.write(f"{_digest(key, content)}\n{content}")
        os.replace(temporary, folder / key)
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_CACHE_FILES]:
            old.unlink()


def _cache_folder() -> Path:
    import platformdirs  # Only a list with suggestions needs it.

    return platformdirs.user_cache_path("keyword-filter")


def _digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="surrogatepass")).hexdigest()


@cache
def _code_digest() -> str:
    """Other code, or another version of Unicode, may choose otherwise."""
    paths = sorted(Path(__file__).parent.parent.glob("*/*.py"))
    versions = unicodedata.unidata_version, regex.__version__, np.__version__
    return _digest(*versions, *(path.read_text("utf-8") for path in paths))
