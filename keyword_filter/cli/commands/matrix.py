"""The `matrix` command."""

from typing import Annotated

import typer

from keyword_filter.cli.open_filter import open_to_score
from keyword_filter.cli.options.parameters import Format, Likelihoods, Limit
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import Output, print_notices
from keyword_filter.output.exports.other_commands import export_tuples
from keyword_filter.output.tables.matrix import show_matrix
from keyword_filter.scoring.matrix_rows import MatrixOrder, MatrixRow

Sort = Annotated[
    MatrixOrder, typer.Option(help="The column to sort by. Numbers go from high to low.")
]


def matrix(
    options: SharedOptions,
    sort: Sort = "line",
    likelihoods: Likelihoods = False,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """List the keywords, with their counts and both weights."""
    output = Output(format, limit)
    spam_filter = open_to_score(options, may_use_starter=output.is_table)
    rows = spam_filter.matrix(sort)
    if output.is_table:
        show_matrix(output.terminal(), rows, spam_filter.sample_counts, likelihoods)
        print_notices(*spam_filter.keyword_hints())
    else:
        output.write(export_tuples(MatrixRow._fields, rows))
