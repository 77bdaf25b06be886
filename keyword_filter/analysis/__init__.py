"""Measures a filter on held-out samples, and improves its lists. Scoring needs none of it."""

from typing import TYPE_CHECKING

from keyword_filter import import_on_first_use

__all__ = ["audit", "edits", "evaluation"]

if TYPE_CHECKING:
    from keyword_filter.analysis import audit, edits, evaluation
else:
    __getattr__ = import_on_first_use(__name__, __all__)
