"""Knows a sample by its text, wherever it stands and whichever label it has.

`suggest` keeps the fingerprints of the samples that it saw in a file beside the keyword list.
"""

import hashlib
from collections.abc import Iterable, Set
from pathlib import Path

from keyword_filter.messages.decoding import BOM

# Among a million samples, two share a fingerprint of this size about once in 500 folders.
_BYTES = 6
_SPACING = b" \t\n\r\v\f\0"
_HEADING = "; Fingerprints of the samples that `keywords suggest` saw. Keep this with the list."


def fingerprint(message: str) -> str:
    """Letter case, spacing and stray byte order marks make no other sample."""
    data = message.casefold().replace(BOM, "").encode(errors="replace").translate(None, _SPACING)
    return hashlib.blake2b(data, digest_size=_BYTES).hexdigest()


def checksum_of(fingerprints: Set[str]) -> str:
    """The list's note holds this, so that another list's fingerprints do not pass for its own."""
    return fingerprint("".join(sorted(fingerprints)))


def fingerprint_path(keyword_list: Path) -> Path:
    return keyword_list.parent / f"{keyword_list.stem}.seen.txt"


def fingerprint_lines(fingerprints: Iterable[str]) -> list[str]:
    """They are sorted, so that the file does not depend on the order of the samples."""
    return [_HEADING, *sorted(set(fingerprints))]


def parse_fingerprints(lines: Iterable[str]) -> set[str]:
    return {line.strip().lower() for line in lines if line.strip().isalnum()}
