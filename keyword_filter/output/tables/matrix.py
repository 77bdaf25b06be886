"""The table of `matrix`."""

from collections.abc import Sequence

from rich.table import Column

from keyword_filter.basics.numbers import counted
from keyword_filter.output.tables.cells_and_columns import (
    keyword_cell,
    new_table,
    number_column,
    text_column,
    weight_cell,
)
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.matrix_rows import MatrixRow
from keyword_filter.workspace.loading.samples import SampleCounts


def show_matrix(
    terminal: Terminal, rows: Sequence[MatrixRow], samples: SampleCounts, likelihoods: bool
) -> None:
    """With `likelihoods`, those take the place of the plain rates."""
    rate_columns = [number_column("Spam\nrate"), number_column("Ham\nrate")]
    table = new_table(
        number_column("Line"),
        text_column("Keyword"),
        number_column("Spam\nhits"),
        number_column("Ham\nhits"),
        number_column("Spam\nmsgs"),
        number_column("Ham\nmsgs"),
        *(_likelihood_columns() if likelihoods else rate_columns),
        number_column("Heuristic\nweight"),
        number_column("Bayes\nweight"),
    )
    for row in rows[: terminal.row_limit]:
        rates = [f"{row.spam_rate:.1%}", f"{row.ham_rate:.1%}"]
        table.add_row(
            str(row.line or ""),
            keyword_cell(row.keyword),
            f"{row.spam_hits:,}",
            f"{row.ham_hits:,}",
            f"{row.spam_messages:,}",
            f"{row.ham_messages:,}",
            *(_likelihood_cells(row) if likelihoods else rates),
            weight_cell(row.heuristic_weight, decimals=3),
            weight_cell(row.bayes_weight),
        )
    terminal.print(table)
    terminal.print_rows_left_out(len(rows), "keyword")
    terminal.print_line(
        f"{counted(len(rows), 'keyword')} in {samples.spam:,} spam and "
        f"{samples.ham:,} ham samples. A positive weight points to spam."
    )


def _likelihood_columns() -> list[Column]:
    return [number_column("P(k|\nspam)"), number_column("P(k|\nham)")]


def _likelihood_cells(row: MatrixRow) -> list[str]:
    if not row.is_seen:
        return ["", ""]
    return [f"{row.spam_likelihood:.3g}", f"{row.ham_likelihood:.3g}"]
