"""Results as tables, CSV and JSON Lines.

Each module is imported on first use, so that `--help` waits for none, and CSV not for rich.
"""

from typing import TYPE_CHECKING

from keyword_filter import import_on_first_use

__all__ = ["analysis_tables", "export", "score_tables", "terminal"]

if TYPE_CHECKING:
    from keyword_filter.output import analysis_tables, export, score_tables, terminal
else:
    __getattr__ = import_on_first_use(__name__, __all__)
