"""The lines of block.txt and allow.txt to rules."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from keyword_filter.errors import FilterError
from keyword_filter.matching.entries import require_room
from keyword_filter.matching.keyword_list import split_comment
from keyword_filter.matching.keyword_syntax import (
    Keyword,
    Pattern,
    is_blank,
    parse_argument,
    parse_pattern,
)
from keyword_filter.matching.text.normalizing import normalize
from keyword_filter.rules.allowed_links import LinkRule, link_rule
from keyword_filter.rules.domains import in_punycode, in_unicode
from keyword_filter.rules.field_tests import FieldTest, field_test
from keyword_filter.settings import Label, MatchMode, Settings

RuleKind = Literal["anywhere", "whole message", "exception"]

_KIND_BY_SIGN: dict[str, RuleKind] = {"!": "exception", "=": "whole message"}
_ESCAPED_SIGNS = (r"\!", r"\=", r"\#")
_HASH_COMMENT = re.compile(r"\s*#(\s|$)")
# A space follows the name, or else `<b>bold` would be one. `<from>` is clear even without.
_FIELD_RULE = re.compile(r"<(?P<name>[^<>]+)>(?:\s+|(?<=<from>))(?P<value>\S.*)", re.IGNORECASE)
_EMOJI_SELECTOR = "\ufe0f"
_EMOJI = regex.compile(r"(?V1)(?:[\p{Emoji}--\p{ASCII}]\ufe0f?|[0-9#*]\ufe0f?\u20e3)+")
# This is no character at all, so no pattern that looks for something will find it here.
_MEANINGLESS_TEXT = "\ufffe"


@dataclass(frozen=True)
class _Rule:
    """An entry whose hit decides the verdict. A block rule has the label spam."""

    written: str
    line: int
    source: str
    label: Label
    kind: RuleKind

    @property
    def citation(self) -> str:
        """How output names the rule, such as `block.txt:3: casino*`."""
        return f"{self.source}:{self.line}: {self.written}"


@dataclass(frozen=True)
class TextRule(_Rule):
    """A rule that looks for a pattern in the text, as a keyword does."""

    pattern: Pattern
    match: MatchMode

    @property
    def identity(self) -> Hashable:
        return self.pattern, self.kind

    @property
    def link(self) -> LinkRule | None:
        """The links that it stands for, if it is a domain, a link or an address."""
        if self.match != "word" or "." not in self.written:
            return None
        return link_rule(self._entry)

    def as_keywords(self) -> list[Keyword]:
        """What to look for. An international domain is looked for in both of its spellings."""
        patterns = [self.pattern]
        if (not self.written.isascii() or "xn--" in self.pattern.text) and self.link:
            spellings = in_unicode(self._entry), in_punycode(self._entry)
            patterns += [parse_pattern(spelling, Settings()) for spelling in spellings]
        return [
            Keyword(self.written, pattern, self.line, self.source)
            for pattern in dict.fromkeys(patterns)
        ]

    @property
    def _entry(self) -> str:
        _, entry = _split_sign(self.written, self.match)
        return entry


@dataclass(frozen=True)
class FieldRule(_Rule):
    """A rule about a sender or another field, such as `<from> pest@annoy.example`."""

    test: FieldTest

    @property
    def identity(self) -> Hashable:
        return self.test, self.kind


Rule = TextRule | FieldRule


def parse_rules(lines: Sequence[str], label: Label, match: MatchMode, source: str) -> list[Rule]:
    """Parse the lines of a list of rules. `source` is its name."""
    settings = Settings(match=match)
    rules: list[Rule] = []
    for number, line in enumerate(lines, 1):
        written, _ = split_comment(line, settings)
        if is_blank(written) or _HASH_COMMENT.match(line):
            continue
        try:
            require_room(len(rules), "rules")
            rules.append(_parse_rule(written, label, settings, number, source))
        except FilterError as error:
            raise error.at(source, number) from None
    return rules


def parse_rule_argument(text: str, label: Label, match: MatchMode) -> Rule:
    """A rule that is given on its own, as to `keywords add`. There, `;` starts no comment."""
    line = parse_argument(text, Settings(match=match)).written
    rules = parse_rules([line], label, match, source=f'rule "{text[:40]}"')
    if not rules:
        raise FilterError(rf'"{text[:40]}" would be a comment; write \# for the sign')
    return rules[0]


def parse_field_test(entry: str) -> FieldTest | None:
    """The test that an entry asks for, if it is written as a rule about a field."""
    found = _FIELD_RULE.fullmatch(entry)
    if not found:
        return None
    return field_test(found["name"], found["value"].replace(r"\;", ";"))


def _parse_rule(written: str, label: Label, settings: Settings, line: int, source: str) -> Rule:
    kind, entry = _split_sign(written, settings.match)
    if is_blank(entry):
        raise FilterError(rf"{written} needs an entry after it, or a \ before it")
    test = parse_field_test(entry) if settings.match == "word" else None
    if test:
        return FieldRule(written, line, source, label, kind, test)
    pattern, match = _parse_text(entry, kind, settings)
    return TextRule(written, line, source, label, kind, pattern, match)


def _parse_text(entry: str, kind: RuleKind, settings: Settings) -> tuple[Pattern, MatchMode]:
    """What a rule looks for in the text, and how that is matched."""
    if settings.match == "regex":
        return _parse_regex(entry, kind, settings), "regex"
    if settings.match == "substring":
        return parse_pattern(entry, settings), "substring"
    if _is_emoji_that_reads_as_text(entry):
        emoji = entry.removesuffix(_EMOJI_SELECTOR)
        return parse_pattern(emoji, Settings(match="substring")), "substring"
    is_escaped_field = entry.startswith("\\") and _FIELD_RULE.fullmatch(entry[1:])
    return parse_pattern(entry[1:] if is_escaped_field else entry, settings), "word"


def _is_emoji_that_reads_as_text(entry: str) -> bool:
    """Normalized, 🅱️ would be the word b. A rule with that emoji has to be matched as it stands."""
    if entry.isascii() or not _EMOJI.fullmatch(entry):
        return False
    return normalize(entry) != entry.replace(_EMOJI_SELECTOR, "")


def _parse_regex(entry: str, kind: RuleKind, settings: Settings) -> Pattern:
    pattern = parse_pattern(entry, settings)
    if kind == "whole message":
        # Left alone, `a|ab` would stop at the `a` of `ab`, and never match the whole of it.
        return Pattern(rf"(?:{entry})(?=\s*$)")
    if regex.fullmatch(entry, "") and regex.search(entry, _MEANINGLESS_TEXT):
        raise FilterError(f"{entry} would match every message; narrow it")
    return pattern


def _split_sign(written: str, match: MatchMode) -> tuple[RuleKind, str]:
    """The kind of a rule, which its first character tells, and the keyword that follows."""
    if match != "substring" and written[0] in _KIND_BY_SIGN:
        return _KIND_BY_SIGN[written[0]], written[1:].lstrip()
    if match == "word" and written.startswith(_ESCAPED_SIGNS):
        return "anywhere", written[1:]
    return "anywhere", written
