"""Finds the links in a message.

A link is whatever a reader could click or would type. In doubt it is a link, since the message is
then merely scored. So nothing here needs to tell a link's label from its target.
"""

from collections.abc import Iterator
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
# Text in a script without spaces may touch a link on either side.
_PLAIN_LINK = regex.compile(
    rf"""(?V1ix)
    (?: [^\W\d]++: | {UNSPACED_CHARACTER}+ )? (?://)?
    (?: (?P<mailbox>[\w.+:=-]*) @ )?
    (?P<host> (?:[\w\-]++\.)++ [[\w\-]--{UNSPACED_CHARACTER}]++ ) (?::\d+)?
    (?: (?P<path>[/?\#][^\\]*) | [{UNSPACED_CHARACTER}。！？]+ )?
    """
)


class Link(NamedTuple):
    """Where a link leads. Each part is in lower case, and is empty if the link has none."""

    mailbox: str
    host: str
    path: str


def links_in(message: str) -> Iterator[Link | None]:
    """Each different link of a message. It is None where there is doubt where it leads."""
    for piece in dict.fromkeys(_BETWEEN_PIECES.split(_INVISIBLE.sub(_gap_if_blank, message))):
        if _MAY_BE_LINK.search(piece.strip(_PUNCTUATION_AROUND)):
            yield parse_link(piece.lstrip(_PUNCTUATION_AROUND).rstrip(_PUNCTUATION_AROUND + "."))


def _gap_if_blank(invisible: regex.Match[str]) -> str:
    """A Hangul filler is a letter to Unicode, but a reader sees a space."""
    return " " if invisible[0].isalpha() else ""


def parse_link(text: str) -> Link | None:
    """None, unless it is so plain a link that there is no doubt where it leads."""
    found = _PLAIN_LINK.fullmatch(text)
    if not found or not _MAY_BE_LINK.search(found["host"]):
        return None
    mailbox = found["mailbox"] or ""
    path = found["path"] or ""
    return Link(mailbox.lower(), in_unicode(found["host"]), path.lower())
