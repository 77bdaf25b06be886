"""Whether a hit of an allow rule is genuine. It is the spammer who wants such a rule to hit.

So the hit must be written plainly. And if the entry is a domain, it must be where the link leads:
`good.example.bad.test` and `bad.test/good.example` only borrow its name.
"""

import re

import regex

from keyword_filter.matching.named_keywords import is_styled
from keyword_filter.matching.text.characters import WORD, WORD_CHARACTER
from keyword_filter.matching.text.look_alikes import scripts_in
from keyword_filter.rules.syntax import TextRule

# No real link is this long, and the limit keeps a huge word from being read for every hit in it.
_LONGEST_LINK = 2048

_LINK_ENTRY = re.compile(
    r"""(?x)
    (?:[a-z]+://)?                      # A scheme,
    (?P<mailbox>[^\s/@]+@)? [@.]?       # or the start of an address.
    (?:[\w-]+\.)+ [^\W\d][\w-]+         # The domain. Its last label is no number.
    (?::\d+)? (?:[/?\#]\S*)?            # A port and a path.
    """
)
_SCHEME = re.compile(r"(?i)[a-z]+://")
_END_OF_HOST = re.compile(r"[/\\?#]")
_JOINS_WHAT_FOLLOWS = regex.compile(r"[\p{Dash}_%+~]$")
# After a scheme, only a user and subdomains may stand before the domain.
_USER_AND_SUBDOMAINS = re.compile(r"(?:.*@)?(?:[\w-]+\.)*")
_GOES_ON = regex.compile(
    rf"""(?V1x)
      ^[\p{{Dash}}%+~]+ {WORD_CHARACTER}    # good.example-login, or /ours-gift.
    | [.。．｡] [\p{{Dash}}%]* {WORD_CHARACTER}  # good.example.bad.test, with any kind of dot.
    | @                                     # good.example@bad.test, where it is only a user's name.
    """
)
# A link leads to its target, whatever its label shows. These are the rest of a label.
_REST_OF_LABEL = re.compile(
    r"""(?ix)
      [^\[\]\n]* \]\(        # In Markdown.
    | \S*\ [(<]?https?://    # In plain text and that of HTML, where the target follows it.
    """
)
_START_OF_SLACK_LABEL = re.compile(r"<[^<>|\s]+\|[^<>\n]*$")
_CLIMBS_OUT_OF_PATH = re.compile(r"(?i)[/\\](?:\.|%2e){2}(?:[/\\]|$)")


def is_genuine(entry: TextRule, text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, where the entry has a hit, really is what the entry says."""
    written = text[start:end]
    is_as_listed = written.casefold() in entry.written.casefold()
    if not is_as_listed and is_dressed_up(written):
        return False
    link = _LINK_ENTRY.fullmatch(entry.pattern.text)
    if not link:
        return True

    before = text[max(start - _LONGEST_LINK, 0) : start]
    after = text[end : end + _LONGEST_LINK]
    if _REST_OF_LABEL.match(after) or _START_OF_SLACK_LABEL.search(before):
        return False
    before = "" if before[-1:].isspace() else "".join(before.rsplit(maxsplit=1)[-1:])
    after = "" if after[:1].isspace() else "".join(after.split(maxsplit=1)[:1])
    if max(len(before), len(after)) == _LONGEST_LINK:
        return False
    if "[" in before:
        _, _, before = before.rpartition("](")  # Only the target of a Markdown link matters.
    if link["mailbox"] and before.endswith("."):
        return False  # `not.help@good.example` is another address.
    return _leads_to_host(before, written) and _ends_with_entry(entry, after)


def is_dressed_up(text: str) -> bool:
    """Whether a text has styled letters, or a word that mixes scripts."""
    if text.isascii():
        return False
    has_mixed_word = any(len(scripts_in(word)) > 1 for word in WORD.findall(text))
    return has_mixed_word or any(map(is_styled, text))


def _leads_to_host(before: str, written: str) -> bool:
    """Whether what stands before a domain, with no space between, leaves it the link's host."""
    scheme = _SCHEME.search(before)
    outside = before[: scheme.start()] if scheme else before
    inside = before[scheme.end() :] if scheme else ""
    if _END_OF_HOST.search(outside + inside):
        return False  # It lies in the path or the query of another link.
    if written.startswith((".", "@")):
        return True
    if scheme:
        return bool(_USER_AND_SUBDOMAINS.fullmatch(inside))
    return not _JOINS_WHAT_FOLLOWS.search(before)


def _ends_with_entry(entry: TextRule, after: str) -> bool:
    """Whether the host, or the last part of the entry's path, ends where the entry does."""
    has_path = "/" in _SCHEME.sub("", entry.pattern.text)
    if has_path and _CLIMBS_OUT_OF_PATH.search("/" + after):
        return False
    if entry.pattern.open_end or entry.pattern.text.endswith("/"):
        return True
    rest_of_part, *_ = _END_OF_HOST.split(after, maxsplit=1)
    return not _GOES_ON.search(rest_of_part)
