"""A message, with its place and, for a sample, its label."""

from typing import NamedTuple

from keyword_filter.settings import Label


class Record(NamedTuple):
    source: str
    line: int
    message: str
    label: Label | None = None
