"""The samples: messages whose class is known."""

from collections.abc import Iterable, Sequence

import numpy as np

from keyword_filter.arrays import Mask
from keyword_filter.messages.records import Record
from keyword_filter.messages.sample_lines import sample_of_line
from keyword_filter.settings import Label


def parse_samples(lines: Sequence[str], label: Label, source: str) -> list[Record]:
    """The samples on the lines of spam.txt or ham.txt. `source` is the file's name."""
    messages = map(sample_of_line, lines)
    return [
        Record(source, number, message, label)
        for number, message in enumerate(messages, 1)
        if message.strip()
    ]


class Samples:
    """The samples of both classes. The three attributes run side by side."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        self.messages = [record.message for record in self.records]
        self.is_spam: Mask = np.array([record.label == "spam" for record in self.records], bool)

    def __len__(self) -> int:
        return len(self.records)

    def count(self, label: Label) -> int:
        spam = int(self.is_spam.sum())
        return spam if label == "spam" else len(self) - spam


def has_both_classes(is_spam: Mask) -> bool:
    return bool(is_spam.any() and not is_spam.all())
