"""The `score` command."""

from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from keyword_filter.cli.options import FilterOptions, Format, Inputs, Limit, Texts, table_rows
from keyword_filter.cli.streams import ExitCode, decoded_argument, notify
from keyword_filter.settings import Reading, Selection


def score(
    setup: FilterOptions,
    files: Inputs = None,
    texts: Texts = None,
    output: Format = "table",
    only: Annotated[Selection | None, typer.Option(help="Show only these messages.")] = None,
    limit: Limit = None,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if any is spam.")] = False,
) -> None:
    """Score messages by both methods. With none given, score message.txt."""
    from keyword_filter.cli.score_run import ScoreRun
    from keyword_filter.messages.reading import Reader
    from keyword_filter.messages.text import Batch, PendingBatch, source_name

    spam_filter = setup.filter()
    scorer, paths, reading = spam_filter.scorer, files or [], setup.reading
    if not files and not texts:
        default = spam_filter.workspace.messages()
        paths, reading = [str(default)], Reading()
        if Path("/dev/stdin").is_fifo():
            notify(f"Scoring {default.name}; to score stdin, give -.")
    given = [decoded_argument(text) for text in texts or []]
    batch: PendingBatch = partial(Batch, ["text"] * len(given), range(1, len(given) + 1), given)
    parcels = chain([batch] if given else [], Reader(reading).parcels(paths))
    if output == "table":
        limit = table_rows(limit)
    results = ScoreRun(scorer, output, only, limit).run(parcels, paths, needs_all=check)

    if output == "table" and (results.verdicts or not results.problems):
        from keyword_filter.output.score_tables import show_scores, show_summary
        from keyword_filter.output.terminal import Terminal

        terminal = Terminal()
        if rows := results.table_rows:
            sources = {*map(source_name, paths), *(["text"] if given else [])}
            sources |= {record.source for record, _ in rows}
            show_scores(terminal, rows, scorer, name_sources=len(sources) > 1)
        terminal.say_left_out(len(rows), results.selected)
        show_summary(terminal, results.verdicts, scorer)
    if results.problems:
        raise typer.Exit(ExitCode.ERROR)
    if check and results.found_spam:
        raise typer.Exit(ExitCode.SPAM_FOUND)
