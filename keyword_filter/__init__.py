"""A spam filter whose whole model is a folder of text files that a person can read and edit."""

from keyword_filter.errors import FilterError
from keyword_filter.filter import KeywordFilter
from keyword_filter.settings import Reading, Settings

__all__ = ["FilterError", "KeywordFilter", "Reading", "Settings"]
__version__ = "2.0.0"
