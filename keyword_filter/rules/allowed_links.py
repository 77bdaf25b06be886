"""An allowed domain decides a message only if every link in it is allowed.

A link is whatever a reader could click or would type. In doubt it is a link, since the message is
then merely scored. So nothing here needs to tell a link's label from its target.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from keyword_filter.matching.text.characters import UNSPACED_CHARACTER
from keyword_filter.rules.domains import in_unicode

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# A message is cut into pieces at these, and before each scheme, so that no link hides in another.
_BETWEEN_PIECES = regex.compile(
    r"""(?ix) [\s<>()\[\]{}"'|,;«»“”‘’，、•—–…\p{Extended_Pictographic}\u2800]+
    | (?<![/\\.]) \.{3,} | (?=https?:)"""
)
_PUNCTUATION_AROUND = "*_~`!?:。！？"
_MAY_BE_LINK = regex.compile(
    r"""(?ix)
      [/\\]{2} | ^[a-z][a-z0-9+-]*+:\S          # A scheme, or `//`.
    | [.．․﹒]\p{L}\w | [。｡][a-z]{2}            # A domain, with any dot that a browser takes.
    | \d\.\d++\.\d++\.\d | @(?:\d{4}|0x)        # A host that is a number.
    | [/\\](?:\.|%2e){2}                        # A way out of an allowed path.
    """
)
_PLAIN_LINK = regex.compile(
    rf"""(?V1ix)
    (?: [^\W\d]++: | {UNSPACED_CHARACTER}+ )? (?://)?
    (?: (?P<mailbox>[\w.+:=-]*) @ )?
    (?P<host> (?:[\w\-]++\.)++ [[\w\-]--{UNSPACED_CHARACTER}]++ ) (?::\d+)?
    (?: (?P<path>[/?\#][^\\]*) | [{UNSPACED_CHARACTER}。！？]+ )?
    """
)
_CLIMBS_OUT_OF_PATH = re.compile(r"/(?:\.|%2e){2}")
_MOST_LABELS = 127  # No real domain has more.


class Link(NamedTuple):
    """Where a link leads. Each part is in lower case, and is empty if the link has none."""

    mailbox: str
    host: str
    path: str


class LinkRule(NamedTuple):
    """The links that an entry such as `good.example` or `video.example/@ours` stands for."""

    link: Link
    has_open_path: bool

    def covers(self, other: Link) -> bool:
        mailbox, host, path = self.link
        if mailbox:
            return (other.mailbox, other.host) == (mailbox, host)
        is_on_host = other.host == host or other.host.endswith("." + host)
        return is_on_host and (not path or self._covers_path(other.path))

    def _covers_path(self, other: str) -> bool:
        path = self.link.path
        if not other.startswith(path) or _CLIMBS_OUT_OF_PATH.search(other):
            return False
        # `/@ours-gift` is another place than `/@ours`.
        next_character = other[len(path) : len(path) + 1]
        return self.has_open_path or path.endswith("/") or next_character in "/?#&"


def link_rule(entry: str) -> LinkRule | None:
    """What an entry stands for, if it is a domain, a link or an address."""
    link = _parse_link(entry.strip("*").lstrip("."))
    if not link or not _MAY_BE_LINK.search(link.host):
        return None
    return LinkRule(link, has_open_path=entry.endswith("*"))


class AllowedLinks:
    """The link rules of all the allow lists, and the exceptions to them."""

    def __init__(self, allowed: Iterable[LinkRule], excepted: Iterable[LinkRule]) -> None:
        self._allowed = _by_host(allowed)
        self._excepted = _by_host(excepted)

    def links_if_all_allowed(self, message: str) -> list[Link]:
        """The links of a message. If any of them is not allowed, there are none."""
        links = []
        for piece in _possible_links(message):
            link = _parse_link(piece)
            if (
                not link
                or not _is_covered(link, self._allowed)
                or _is_covered(link, self._excepted)
            ):
                return []
            links.append(link)
        return links


def _possible_links(message: str) -> Iterator[str]:
    for piece in dict.fromkeys(_BETWEEN_PIECES.split(_INVISIBLE.sub(_gap_if_blank, message))):
        if _MAY_BE_LINK.search(piece.strip(_PUNCTUATION_AROUND)):
            yield piece.lstrip(_PUNCTUATION_AROUND).rstrip(_PUNCTUATION_AROUND + ".")


def _gap_if_blank(invisible: regex.Match[str]) -> str:
    """A Hangul filler is a letter to Unicode, but a reader sees a space."""
    return " " if invisible[0].isalpha() else ""


def _parse_link(text: str) -> Link | None:
    """None, unless it is so plain a link that there is no doubt where it leads."""
    found = _PLAIN_LINK.fullmatch(text)
    if not found:
        return None
    mailbox = found["mailbox"] or ""
    path = found["path"] or ""
    return Link(mailbox.lower(), in_unicode(found["host"]), path.lower())


def _by_host(rules: Iterable[LinkRule]) -> dict[str, list[LinkRule]]:
    by_host: dict[str, list[LinkRule]] = {}
    for rule in rules:
        by_host.setdefault(rule.link.host, []).append(rule)
    return by_host


def _is_covered(link: Link, rules_by_host: dict[str, list[LinkRule]]) -> bool:
    labels = link.host.split(".")[-_MOST_LABELS:]
    domains = (".".join(labels[start:]) for start in range(len(labels)))
    return any(rule.covers(link) for domain in domains for rule in rules_by_host.get(domain, []))
