"""A spam filter whose whole model is three text files that a person can read and edit."""

from typing import TYPE_CHECKING

from keyword_filter.errors import FilterError
from keyword_filter.settings import Reading, Settings

if TYPE_CHECKING:
    from keyword_filter.filter import KeywordFilter

__all__ = ["FilterError", "KeywordFilter", "Reading", "Settings"]
__version__ = "1.0.0"


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` does not wait for numpy.
    if name == "KeywordFilter":
        from keyword_filter.filter import KeywordFilter

        return KeywordFilter
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
