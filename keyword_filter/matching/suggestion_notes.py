"""The comment that `suggest` writes below its keywords, which says what they were chosen from."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_NOTE = re.compile(
    r"\s*;[; \t]*The (?P<count>[0-9]{1,7}) suggestions above saw the "
    r"(?:samples named in .*\((?P<checksum>\w+)\)"
    r"|first (?P<spam>[0-9]{1,12}) spam and (?P<ham>[0-9]{1,12}) ham samples)",
    re.IGNORECASE,
)


class SuggestionNote(NamedTuple):
    """What a note says. The samples themselves are named by a file of fingerprints."""

    suggestion_count: int  # If the list has fewer, a person has deleted some.
    checksum: str | None  # This is of the fingerprints that go with it.
    # Format version 3 had no fingerprints. Its note names the first so many spam and ham samples.
    first_samples: tuple[int, int] | None


def note_line(suggestion_count: int, fingerprint_file: str, checksum: str) -> str:
    samples = f"the samples named in {fingerprint_file} ({checksum})"
    return f"; The {suggestion_count} suggestions above saw {samples}."


def notes_in(lines: Sequence[str]) -> dict[int, SuggestionNote]:
    """The notes of a list, by their line."""
    notes = {}
    for number, line in enumerate(lines, 1):
        if note := _NOTE.match(line):
            first_samples = (int(note["spam"]), int(note["ham"])) if note["spam"] else None
            notes[number] = SuggestionNote(int(note["count"]), note["checksum"], first_samples)
    return notes
