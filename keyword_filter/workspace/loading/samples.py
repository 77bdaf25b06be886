"""The samples: messages whose class is known."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from keyword_filter.basics.arrays import Mask
from keyword_filter.matching.keyword_list import SampleCounts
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
    """The samples of both classes. The attributes run side by side."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        self.messages = [record.message for record in self.records]
        self.fields = [record.fields for record in self.records]
        self.is_spam: Mask = np.array([record.label == "spam" for record in self.records], bool)

    def __len__(self) -> int:
        return len(self.records)

    def count(self, label: Label) -> int:
        spam = int(self.is_spam.sum())
        return spam if label == "spam" else len(self) - spam

    def class_counts(self) -> SampleCounts:
        return SampleCounts(spam=self.count("spam"), ham=self.count("ham"))

    def is_among_first(self, counts: SampleCounts) -> Mask:
        """Marks the first so many samples of each class. New samples come at the end."""
        spam_so_far = self.is_spam.cumsum()
        ham_so_far = (~self.is_spam).cumsum()
        return np.where(self.is_spam, spam_so_far <= counts.spam, ham_so_far <= counts.ham)

    def digest(self) -> str:
        """A hash that changes with any sample's text, label or place in the order."""
        lengths = np.array(list(map(len, self.messages)))
        content = hashlib.sha256(lengths.tobytes() + self.is_spam.tobytes())
        content.update("".join(self.messages).encode(errors="surrogatepass"))
        return content.hexdigest()


def has_both_classes(is_spam: Mask) -> bool:
    return bool(is_spam.any() and not is_spam.all())
