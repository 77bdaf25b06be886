"""A spam filter whose whole model is a folder of text files that a person can read and edit."""

from typing import TYPE_CHECKING

from keyword_filter.errors import FilterError
from keyword_filter.settings import Reading, Settings

if TYPE_CHECKING:
    from keyword_filter.api.filter import KeywordFilter

__all__ = ["FilterError", "KeywordFilter", "Reading", "Settings"]
__version__ = "4.0.0"


def __getattr__(name: str) -> object:
    # The program runs this file before its own first line, and it has to call `tune_process`
    # before numpy is imported. So this one name is imported only when it is asked for.
    if name == "KeywordFilter":
        from keyword_filter.api.filter import KeywordFilter

        return KeywordFilter
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
