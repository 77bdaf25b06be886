"""The samples: messages whose class is known."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from keyword_filter.basics.arrays import Ints, Mask
from keyword_filter.messages.decoding import BOM
from keyword_filter.messages.records import Record
from keyword_filter.messages.sample_lines import sample_of_line
from keyword_filter.settings import Label
from keyword_filter.workspace.files.fingerprints import fingerprint


def parse_samples(lines: Sequence[str], label: Label, source: str) -> list[Record]:
    """The samples on the lines of spam.txt or ham.txt. `source` is the file's name."""
    messages = map(sample_of_line, lines)
    return [
        Record(source, number, message, label)
        for number, message in enumerate(messages, 1)
        if message.strip()
    ]


def identity(message: str) -> str:
    """Texts that differ only in white space are one sample. A NUL or a BOM counts as a space."""
    spaced = message.replace("\0", " ")
    return " ".join(spaced.replace(BOM, " ").split() or spaced.split())


class SampleCounts(NamedTuple):
    """A number of samples of each class."""

    spam: int
    ham: int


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

    @cached_property
    def fingerprints(self) -> list[str]:
        return list(map(fingerprint, self.messages))

    def is_among_first(self, spam_count: int, ham_count: int) -> Mask:
        """Marks the first so many samples of each class."""
        spam_so_far = self.is_spam.cumsum()
        ham_so_far = (~self.is_spam).cumsum()
        return np.where(self.is_spam, spam_so_far <= spam_count, ham_so_far <= ham_count)

    def in_order_of_text(self, is_chosen: Mask) -> Ints:
        """The numbers of some samples, in an order that does not depend on where they stand."""
        keys = list(zip(self.messages, self.is_spam.tolist(), strict=True))
        return np.array(sorted(np.flatnonzero(is_chosen).tolist(), key=keys.__getitem__), np.intp)

    def of_numbers(self, numbers: Ints) -> "Samples":
        return Samples(self.records[number] for number in numbers.tolist())

    def in_both_classes(self) -> list[tuple[Record, Record]]:
        """For each text that is both spam and ham, a sample of each."""
        # Fingerprints are quick, and rule out nearly all.
        of_spam = set(compress(self.fingerprints, self.is_spam))
        shared = of_spam.intersection(compress(self.fingerprints, ~self.is_spam))
        suspects = list(compress(self.records, map(shared.__contains__, self.fingerprints)))
        spam = {identity(record.message): record for record in suspects if record.label == "spam"}
        ham = {identity(record.message): record for record in suspects if record.label == "ham"}
        return [(spam[text], ham[text]) for text in spam if text in ham]

    def digest(self) -> str:
        """A hash that changes with any sample's text, label or place in the order."""
        lengths = np.array(list(map(len, self.messages)))
        content = hashlib.sha256(lengths.tobytes() + self.is_spam.tobytes())
        for message in self.messages:
            content.update(message.encode(errors="surrogatepass"))
        return content.hexdigest()


def has_both_classes(is_spam: Mask) -> bool:
    return bool(is_spam.any() and not is_spam.all())
