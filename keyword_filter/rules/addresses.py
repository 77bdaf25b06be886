"""The addresses and the names in a field such as a mail's From."""

import email.utils
import re
from typing import Any

from keyword_filter.rules.domains import comparable_value

_QUOTED_MAILBOX = re.compile(r'^"(.*)"@')
_CLOSING_COMMENT = re.compile(r"\([^()]*\)\s*$")
_LONGEST_ENDING = 1000
# The parser is slow, and no real header is this long.
_LONGEST_HEADER = 2**18
# Newer releases of Python find no address at all in a sloppy header, unless they are told to.
_LENIENT: dict[str, Any] = (
    {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}
)


def addresses_in(header: str) -> list[str]:
    """`A <a@x.example>, b@x.example (B)` has two. The id of a mailing list counts as one."""
    found = [address for _, address in _parse(header)]
    addresses = [address for address in found if "@" in address[1:]]
    list_ids = [address for address in found if "." in address and f"<{address}>" in header]
    return list(map(_comparable, addresses or list_ids))


def last_word_of(header: str) -> str:
    """In a sound header this is an address. In a broken one, a mail program takes it for one."""
    end = _CLOSING_COMMENT.sub("", header[-_LONGEST_ENDING:]).rstrip(" ;,").removesuffix(">")
    return _comparable(re.split(r"[\s<,:]", end.rstrip())[-1])


def names_in(header: str) -> list[str]:
    return [name for name, _ in _parse(header) if name]


def _comparable(address: str) -> str:
    """Quotes around it or its mailbox, or a dot after it, make no other address."""
    return comparable_value(_QUOTED_MAILBOX.sub(r"\1@", address)).strip("'").rstrip(".")


def _parse(header: str) -> list[tuple[str, str]]:
    if "@" not in header and "<" not in header:
        return []
    try:
        return email.utils.getaddresses([header[-_LONGEST_HEADER:]], **_LENIENT)
    except RecursionError:  # Comments may lie inside each other without end.
        return []
