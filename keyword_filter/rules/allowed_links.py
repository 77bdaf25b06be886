"""An allowed domain decides a message only if every link in it is allowed."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from keyword_filter.rules.links import Link, links_in, parse_link

_CLIMBS_OUT_OF_PATH = re.compile(r"/(?:\.|%2e){2}")
_MOST_LABELS = 127  # No real domain has more.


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
    link = parse_link(entry.strip("*").lstrip("."))
    if not link:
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
        for link in links_in(message):
            if not link or not self._allows(link):
                return []
            links.append(link)
        return links

    def _allows(self, link: Link) -> bool:
        return _is_covered(link, self._allowed) and not _is_covered(link, self._excepted)


def _by_host(rules: Iterable[LinkRule]) -> dict[str, list[LinkRule]]:
    by_host: dict[str, list[LinkRule]] = {}
    for rule in rules:
        by_host.setdefault(rule.link.host, []).append(rule)
    return by_host


def _is_covered(link: Link, rules_by_host: dict[str, list[LinkRule]]) -> bool:
    labels = link.host.split(".")[-_MOST_LABELS:]
    domains = (".".join(labels[start:]) for start in range(len(labels)))
    return any(rule.covers(link) for domain in domains for rule in rules_by_host.get(domain, []))
