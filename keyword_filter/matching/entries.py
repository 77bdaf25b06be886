"""What keywords and rules have in common: each is an entry on a line of a list."""

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar

from keyword_filter.basics.limits import MAX_LIST_ENTRIES
from keyword_filter.errors import FilterError


class Entry(Protocol):
    """A keyword or a rule."""

    @property
    def written(self) -> str: ...

    @property
    def line(self) -> int: ...

    @property
    def source(self) -> str: ...

    @property
    def identity(self) -> Hashable:
        """Entries with equal identities are the same entry, however they are written."""


AnyEntry = TypeVar("AnyEntry", bound=Entry)


def distinct(entries: Iterable[AnyEntry]) -> list[AnyEntry]:
    """The entries in order, without those that repeat an earlier one."""
    first_by_identity: dict[Hashable, AnyEntry] = {}
    for entry in entries:
        first_by_identity.setdefault(entry.identity, entry)
    return list(first_by_identity.values())


def require_room(entry_count: int, noun: str) -> None:
    """Raise if a list with so many entries cannot take another."""
    if entry_count >= MAX_LIST_ENTRIES:
        raise FilterError(f"a list may hold {MAX_LIST_ENTRIES:,} {noun}; shorten it")
