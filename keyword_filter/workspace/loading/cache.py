"""Keeps results that are slow to work out, under a hash of all that they depend on.

The text files are the whole truth: deleting the cache changes nothing but time.
"""

import hashlib
import json
import os
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import regex

from keyword_filter.workspace.files.safe_writing import write_atomically

_MOST_IN_MEMORY = 4
_MOST_ON_DISK = 100
# `platformdirs` raises RuntimeError for a user who has no home folder.
_DISK_FAILURES = (OSError, RuntimeError)


def cache_key(kind: str, *dependencies: str) -> str:
    """The key for a result that depends on these texts, and on the code that works it out."""
    return f"{kind}-{_digest(*dependencies, _code_digest())}"


def _digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="surrogatepass")).hexdigest()


class Cache:
    """Holds anything that JSON can: in memory, and with `on_disk` in the user's cache folder too.

    A failure of the disk is never an error. The result is then worked out again.
    """

    def __init__(self, on_disk: bool) -> None:
        self._on_disk = on_disk
        self._in_memory: dict[str, Any] = {}

    def load(self, key: str) -> Any:
        """The value that was stored under the key, or None."""
        value = self._in_memory.get(key)
        if value is None and self._on_disk:
            with suppress(*_DISK_FAILURES, ValueError):
                return _load_from_disk(key)
        return value

    def store(self, key: str, value: Any) -> None:
        self._in_memory[key] = value
        for old_key in list(self._in_memory)[:-_MOST_IN_MEMORY]:
            self._in_memory.pop(old_key, None)
        if self._on_disk:
            with suppress(*_DISK_FAILURES):
                _store_on_disk(key, value)


def _load_from_disk(key: str) -> Any:
    checksum, content = (_cache_folder() / key).read_text("ascii").split("\n")
    return json.loads(content) if checksum == _digest(key, content) else None


def _store_on_disk(key: str, value: Any) -> None:
    content = json.dumps(value)
    checksum = _digest(key, content)
    folder = _cache_folder()
    # The results hold pieces of messages, so only their owner may read them.
    folder.mkdir(0o700, parents=True, exist_ok=True)
    write_atomically(folder / key, f"{checksum}\n{content}".encode("ascii"))
    # Each kind has its own room, or else a day of `learn` would push out the slowest results.
    kind, _, _ = key.partition("-")
    oldest_first = sorted(folder.glob(f"{kind}-*"), key=os.path.getmtime)
    for path in oldest_first[:-_MOST_ON_DISK]:
        path.unlink()


def _cache_folder() -> Path:
    import platformdirs  # It is slow to import, and most runs need no cache.

    return platformdirs.user_cache_path("keyword-filter")


@cache
def _code_digest() -> str:
    """Other code, or another version of Unicode, may give another result."""
    paths = sorted(Path(__file__).parents[2].rglob("*.py"))
    versions = (unicodedata.unidata_version, regex.__version__, np.__version__)
    return _digest(*versions, *(path.read_text("utf-8") for path in paths))
