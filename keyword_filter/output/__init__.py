"""Results as tables, CSV and JSON Lines.

Each module is imported on first use, so that `--help` waits for none, and CSV not for rich.
"""

from typing import TYPE_CHECKING

__all__ = ["analysis_tables", "export", "score_tables", "terminal"]

if TYPE_CHECKING:
    from keyword_filter.output import analysis_tables, export, score_tables, terminal
else:
    __getattr__ = lambda name: __import__("importlib").import_module(f"{__name__}.{name}")  # noqa: E731
