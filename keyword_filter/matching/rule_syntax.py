"""The lines of block.txt and allow.txt to rules."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from keyword_filter.errors import FilterError, error_at
from keyword_filter.matching.keyword_list import split_comment
from keyword_filter.matching.keywords import (
    Keyword,
    Pattern,
    is_blank,
    parse_argument,
    parse_pattern,
)
from keyword_filter.settings import Label, MatchMode, Settings

RuleKind = Literal["anywhere", "whole message", "exception"]

_KIND_BY_SIGN: dict[str, RuleKind] = {"!": "exception", "=": "whole message"}
_ESCAPED_SIGNS = (r"\!", r"\=", r"\#")
_HASH_COMMENT = re.compile(r"\s*#(\s|$)")
# This is no character at all, so no pattern that looks for something will find it here.
_MEANINGLESS_TEXT = "\ufffe"


@dataclass(frozen=True, kw_only=True)
class Rule(Keyword):
    """A keyword whose hit decides the verdict. A block rule has the label spam."""

    label: Label
    kind: RuleKind

    @property
    def identity(self) -> Hashable:
        return self.pattern, self.kind

    @property
    def citation(self) -> str:
        """How output names the rule, such as `block.txt:3: casino*`."""
        return f"{self.source}:{self.line}: {self.written}"


def parse_rules(lines: Sequence[str], label: Label, match: MatchMode, source: str) -> list[Rule]:
    """Parse the lines of a list of rules. `source` is its name."""
    settings = Settings(match=match)
    rules = []
    for number, line in enumerate(lines, 1):
        written, _ = split_comment(line, settings)
        if is_blank(written) or _HASH_COMMENT.match(line):
            continue
        try:
            kind, pattern = _parse_rule(written, settings)
        except FilterError as error:
            raise error_at(source, number, error) from None
        rules.append(Rule(written, pattern, number, source, label=label, kind=kind))
    return rules


def parse_rule_argument(text: str, label: Label, match: MatchMode) -> Rule:
    """A rule that is given on its own, as to `keywords add`. There, `;` starts no comment."""
    line = parse_argument(text, Settings(match=match)).written
    rules = parse_rules([line], label, match, source=f'rule "{text[:40]}"')
    if not rules:
        raise FilterError(rf'"{text[:40]}" would be a comment; write \# for the sign')
    return rules[0]


def _parse_rule(written: str, settings: Settings) -> tuple[RuleKind, Pattern]:
    kind, entry = _split_sign(written, settings.match)
    if is_blank(entry):
        raise FilterError(rf"{written} needs an entry after it, or a \ before it")
    pattern = parse_pattern(entry, settings)
    if settings.match != "regex":
        return kind, pattern
    if kind == "whole message":
        # Left alone, `a|ab` would stop at the `a` of `ab`, and never match the whole of it.
        return kind, Pattern(rf"(?:{entry})(?=\s*$)")
    if regex.fullmatch(entry, "") and regex.search(entry, _MEANINGLESS_TEXT):
        raise FilterError(f"{written} would match every message; narrow it")
    return kind, pattern


def _split_sign(written: str, match: MatchMode) -> tuple[RuleKind, str]:
    """The kind of a rule, which its first character tells, and the keyword that follows."""
    if match != "substring" and written[0] in _KIND_BY_SIGN:
        return _KIND_BY_SIGN[written[0]], written[1:].lstrip()
    if match == "word" and written.startswith(_ESCAPED_SIGNS):
        return "anywhere", written[1:]
    return "anywhere", written
