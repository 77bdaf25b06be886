"""Checks what a program passes to `KeywordFilter`, and brings it to one form."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from keyword_filter.basics.message_fields import Fields, field_of
from keyword_filter.errors import FilterError
from keyword_filter.messages.records import Batch, Record
from keyword_filter.messages.sample_lines import LINE_END, line_of_sample
from keyword_filter.settings import LABELS, Label

# A program has the fields of a message as a mapping, or as a record of `score_files` has them.
GivenFields = Mapping[str, Any] | Fields


def sample_lines(messages: Iterable[str], name: str) -> list[str]:
    return [line_of_sample(message) for message in as_texts(messages, name)]


def list_lines(entries: Iterable[str], name: str) -> list[str]:
    lines = [entry.strip() for entry in as_texts(entries, name)]
    for number, line in enumerate(lines, 1):
        if LINE_END.search(line):
            raise FilterError("it must be one line; use a space").at(name, number)
    return lines


def as_texts(texts: Iterable[str], name: str = "messages") -> list[str]:
    """A caller's texts as a list. `name` is what an error calls them."""
    # A table or a mapping would give its column names, and a string its letters.
    if isinstance(texts, str | bytes | dict) or hasattr(texts, "columns"):
        raise TypeError(f"{name} must be a list or one column of strings, not {type(texts)}")
    listed = list(texts)
    require_texts(listed, name)
    return listed


def as_fields(given: Iterable[GivenFields], message_count: int) -> list[Fields]:
    listed = list(given)
    are_usable = all(callable(fields) or hasattr(fields, "items") for fields in listed)
    if len(listed) != message_count or not are_usable:
        raise TypeError(f"fields must be a mapping for each message, and there are {message_count}")
    return [
        fields if callable(fields) else partial(field_of, dict(fields.items())) for fields in listed
    ]


def as_batch(messages: Iterable[str], labels: Iterable[Label | None] | None) -> Batch:
    """Messages as the records of a file named "messages", each with its label if it has one."""
    texts = as_texts(messages)
    listed = [None] * len(texts) if labels is None else list(labels)
    if len(listed) != len(texts) or not set(listed) <= {*LABELS, None}:
        raise FilterError(
            f'labels must be "spam", "ham" or None, for each of the {len(texts):,} messages'
        )
    numbered = enumerate(zip(texts, listed, strict=True), 1)
    return Batch.of(Record("messages", line, text, label) for line, (text, label) in numbered)


def require_texts(values: Sequence[object], name: str) -> None:
    """Refuse a value that is no string, such as the NaN of an empty cell in pandas."""
    if set(map(type, values)) <= {str}:  # This is many times as fast as the loop.
        return
    for position, value in enumerate(values):
        if not isinstance(value, str):
            problem = f"is {value!r:.40}, not text; fill it in or drop it"
            raise FilterError(f"{name}: the value at position {position} {problem}")
