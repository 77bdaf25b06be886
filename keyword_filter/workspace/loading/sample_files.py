"""The two files of samples, as they were at one moment."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property

from keyword_filter.errors import FilterError, refusal
from keyword_filter.messages.records import Record
from keyword_filter.notices import Notice, option_term
from keyword_filter.settings import LABELS, Label
from keyword_filter.workspace.files.filter_file import FilterFile
from keyword_filter.workspace.loading.samples import Samples

# Less than this is counted about as quickly as the cache is read.
_LARGE_BYTES = 2**20


class SampleFiles:
    """Large files are held as bytes, and parsed only if their samples are asked for.

    `digest` is a hash of their content. It is None if they are small, or not plain lines.
    """

    def __init__(self, files: Mapping[Label, FilterFile]) -> None:
        self._files = files
        self.digest: str | None = None
        sizes = [file.size_of_plain_lines() for file in files.values()]
        if all(sizes) and sum(sizes) >= _LARGE_BYTES:
            self._files = {label: file.with_content() for label, file in files.items()}
            self.digest = "\n".join(map(_digest_of, self._files.values()))

    @cached_property
    def samples(self) -> Samples:
        return Samples(read_samples(self._files))


def read_samples(files: Mapping[Label, FilterFile]) -> list[Record]:
    """The samples in a file for each class, or else an error that names the problems of both."""
    records: list[Record] = []
    problems: list[Notice] = []
    for label, file in files.items():
        try:
            records += file.samples(label)
        except FilterError as error:
            # One table may serve for both classes, and its problems are named once.
            problems += [problem for problem in error.problems if problem not in problems]
    if problems:
        raise FilterError(*problems)
    _refuse_one_file_as_both_classes(files, records)
    return records


def _refuse_one_file_as_both_classes(
    files: Mapping[Label, FilterFile], records: Sequence[Record]
) -> None:
    """Only its labels can tell which of its messages belong to which class."""
    if len(files) < len(LABELS) or files["spam"].path.resolve() != files["ham"].path.resolve():
        return
    spam = [record.message for record in records if record.label == "spam"]
    ham = [record.message for record in records if record.label == "ham"]
    if spam and spam == ham:
        raise refusal(
            "{name} is given as both spam and ham, but has no labels to tell them apart; "
            "give a file for each, or name its labels with {label_column}",
            name=files["spam"].name,
            label_column=option_term("label_column"),
        )


def _digest_of(file: FilterFile) -> str:
    return f"{file.encoding} {hashlib.sha256(file.content or b'').hexdigest()}"
