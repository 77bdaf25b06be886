"""Knows the CSV and JSON Lines that this program writes, so that they are read back as written."""

import re
from collections.abc import Iterable
from dataclasses import replace

from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.tables.cells_and_labels import comparable

# These hold our opinions, which are no labels. A person may correct the one named "verdict".
VERDICT_COLUMNS = frozenset(["heuristic_verdict", "bayes_verdict", "verdict"])

_SIGNATURES = (
    {"bayes_verdict", "message", "verdict"},  # `score` and `evaluate`
    {"bayes_verdict", "message", "reason"},  # `compare`
    {"outcome", "label", "message"},  # `learn` and `forget`
)
# A name stands alone in a cell of a header, or is a key of a JSON object.
_NAME = re.compile(r'(?:^|[,;\t{]) *"?([\w .-]+)(?="?(?:[,;\t]|$)|":)')
_LINES_TO_SEARCH = 5


def is_own_output(names: Iterable[str]) -> bool:
    present = set(map(comparable, names))
    return any(signature <= present for signature in _SIGNATURES)


def own_names_in(head: str, may_have_title: bool) -> list[str]:
    """The names of a file's columns, if it starts as our output does. Otherwise there are none."""
    # In any other file, a stranger's message on a later line could pass for our header.
    line_count = _LINES_TO_SEARCH if may_have_title else 1
    lines = re.split("[\r\n]+", head, maxsplit=line_count)[:line_count]
    return next(filter(is_own_output, map(_NAME.findall, lines)), [])


def options_for_own_output(options: ReadOptions, names: Iterable[str]) -> ReadOptions:
    """Saved options describe other people's files. Of those, only labels can be kept in ours."""
    saved = options.reading
    given = options.without_saved
    other_names = set(map(comparable, names)) - VERDICT_COLUMNS - {"message"}
    label_column = given.label_column
    if label_column is None and comparable(saved.label_column) in other_names:
        label_column = saved.label_column
    reading = replace(given, spam_label=saved.spam_label, label_column=label_column)
    return replace(options, reading=reading)
