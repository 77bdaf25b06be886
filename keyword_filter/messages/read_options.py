"""What a caller wants of the files that it has read."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

from keyword_filter.settings import Reading


@dataclass(frozen=True)
class ReadOptions:
    """The user's reading options, and what the command needs beside each message."""

    reading: Reading
    _: KW_ONLY
    # These are the same without the saved ones. It is None if nothing was saved.
    given: Reading | None = None
    # "optional" labels must be good if the file has any. Bad ones are None with "if readable".
    # "if clear" passes over a column that mostly holds something else, and allows empty cells.
    labels: Literal["required", "optional", "if readable", "if clear", "ignored"] = "ignored"
    # These columns, JSON fields or mail headers are wanted, so a file that lacks one is refused.
    keep: Sequence[str] = ()
    # A file of lines is then read as spam.txt is, so it may hold comments.
    as_samples: bool = False
    # An error about the encoding advises this option.
    encoding_option: str = "encoding"

    @property
    def without_saved(self) -> Reading:
        return self.given or self.reading

    def with_any_labels(self) -> "ReadOptions":
        """The same, with labels where a file has any. Those that the user names must be good."""
        are_named = self.without_saved.label_column or self.without_saved.spam_label
        return replace(self, labels="optional" if are_named else "if clear")

    def with_given(self, **changes: Any) -> "ReadOptions":
        """The same, as if the user had also given these reading options."""
        reading = replace(self.reading, **changes)
        return replace(self, reading=reading, given=replace(self.without_saved, **changes))
