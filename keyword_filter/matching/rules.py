"""Block and allow rules: their syntax, and which of them decides a message."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import regex

from keyword_filter.arrays import Ints, Mask
from keyword_filter.errors import FilterError, error_at
from keyword_filter.matching.encoding import JoinedMessages, in_batches
from keyword_filter.matching.keywords import (
    VISIBLE,
    Keyword,
    is_blank,
    parse_at,
    parse_given,
    split_comment,
)
from keyword_filter.matching.matcher import Matcher, Span
from keyword_filter.settings import Label, Match, Settings

NO_RULE = -1

_COMMENT = re.compile(r"\s*#(\s|$)")
_KINDS: dict[str, Literal["exception", "whole"]] = {"!": "exception", "=": "whole"}


class Rule(NamedTuple):
    keyword: Keyword
    label: Label
    kind: Literal["anywhere", "whole", "exception"]

    def __str__(self) -> str:
        return f"{self.keyword.source}:{self.keyword.line}: {self.keyword.written}"

    @property
    def identity(self) -> object:
        return self.keyword.pattern, self.kind


def parse_rules(lines: Sequence[str], label: Label, source: str, match: Match) -> Iterator[Rule]:
    settings = Settings(match)
    for number, line in enumerate(lines, 1):
        written = entry = split_comment(line, settings)[0]
        if is_blank(written) or _COMMENT.match(line):
            continue
        kind = None if match == "substring" else _KINDS.get(written[0])
        if kind or (match == "word" and written.startswith((r"\!", r"\=", r"\#"))):
            entry = written[1:].lstrip()
        if is_blank(entry):
            raise error_at(source, number, rf"{written} needs an entry after it, or a \ before it")
        pattern = parse_at(entry, settings, source, number)
        if match == "regex" and kind == "whole":
            pattern = pattern._replace(text=rf"(?:{entry})(?=\s*$)")
        elif match == "regex" and regex.fullmatch(entry, "") and regex.search(entry, "\ufffe"):
            raise error_at(source, number, f"{written} would match every message; narrow it")
        yield Rule(Keyword(written, pattern, number, source), label, kind or "anywhere")


def parse_given_rule(text: str, label: Label, match: Match) -> Rule:
    """A rule given on its own, where `;` starts no comment."""
    written = parse_given(text, Settings(match)).written
    for rule in parse_rules([written], label, f'rule "{text[:40]}"', match):
        return rule
    raise FilterError(rf'"{text[:40]}" would be a comment; write \# for the sign')


class Rules:
    """All the rules of a filter, block rules first: of those that hit, the first decides."""

    def __init__(self, rules: Sequence[Rule], match: Match) -> None:
        self.all, self._match = sorted(rules, key=lambda rule: rule.label != "spam"), match
        self.blocks = np.array([rule.label == "spam" for rule in self.all], bool)
        self._is_whole = np.array([rule.kind == "whole" for rule in self.all], bool)
        self._is_exception = np.array([rule.kind == "exception" for rule in self.all], bool)
        # By rule number, so that NO_RULE finds the empty text at the end.
        self.citations = np.array([*map(str, self.all), ""], object)
        self._matcher = Matcher([rule.keyword for rule in self.all], Settings(match))
        disguisable = np.flatnonzero(self.blocks & ~self._is_exception & (match == "word")).tolist()
        self._disguises = None
        if disguisable:
            from keyword_filter.matching.disguises import DisguiseSearch  # Slow to import.

            self._disguises = DisguiseSearch({n: self.all[n].keyword.pattern for n in disguisable})

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Rules, (self.all, self._match)

    def decide(self, batch: JoinedMessages) -> Ints:
        """For each message, the number of the deciding rule, or NO_RULE."""
        if not self.all:
            return np.full(len(batch.ends), NO_RULE)
        first = np.full(len(batch.ends), len(self.all))
        starts, _, rules = self._locate(batch, every_hit=False)
        np.minimum.at(first, batch.ends.searchsorted(starts), rules)
        return np.where(first < len(self.all), first, NO_RULE)

    def spans(self, message: str) -> list[Span]:
        return sorted(set(map(Span, *self._locate(JoinedMessages([message])).tolist())))

    def messages_hit(self, messages: Sequence[str]) -> list[list[int]]:
        """For each rule, every message that it hits, whichever rule decides."""
        found: list[set[int]] = [set() for _ in self.all]
        done = 0
        for batch in in_batches(messages):
            starts, _, rules = self._locate(batch)
            for rule, message in zip(rules, batch.ends.searchsorted(starts).tolist(), strict=True):
                found[rule].add(done + message)
            done += len(batch.ends)
        return list(map(sorted, found))

    def _locate(self, batch: JoinedMessages, every_hit: bool = True) -> Ints:
        """The hits that count, in rows as `Matcher.locate` gives them."""
        found = self._matcher.locate(batch)
        exceptions = found[:, self._is_exception[found[2]]]
        plain = self._that_count(found, exceptions, batch)
        if not self._disguises:
            return plain
        skipped = np.zeros(len(batch.ends), bool)
        if not every_hit:  # Once a message is blocked, a disguise in it changes nothing.
            skipped[batch.ends.searchsorted(plain[0, self.blocks[plain[2]]])] = True
        disguised = np.fromiter(self._disguises.find(batch, skipped), (np.intp, 3)).T
        return np.concatenate([plain, self._that_count(disguised, exceptions, batch)], axis=1)

    def _that_count(self, hits: Ints, exceptions: Ints, batch: JoinedMessages) -> Ints:
        counts = np.ones(hits.shape[1], bool)
        # An exception lies inside itself, so its own hits go too.
        for blocks in set(self.blocks[exceptions[2]].tolist()):
            of_list = exceptions[:, self.blocks[exceptions[2]] == blocks]
            counts &= ~(_lie_inside(hits, of_list) & (self.blocks[hits[2]] == blocks))
        for hit in np.flatnonzero(counts & self._is_whole[hits[2]]).tolist():
            start, end, _ = hits[:, hit].tolist()
            message = batch.ends.searchsorted(start)
            margins = (end, batch.ends[message]), (batch.starts[message], start)
            counts[hit] = not any(VISIBLE.search(batch.text, *margin) for margin in margins)
        return hits[:, counts]


def _lie_inside(hits: Ints, others: Ints) -> Mask:
    starts, ends, _ = others[:, others[0].argsort()]
    furthest = np.concatenate([[-1], np.maximum.accumulate(ends)])
    return np.asarray(furthest[starts.searchsorted(hits[0], "right")] >= hits[1])
