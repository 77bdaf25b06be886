"""Commands that look into the model and change nothing."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from keyword_filter.cli.options import (
    Files,
    Format,
    Limit,
    Setup,
    announce_starter_set,
    option,
    table_rows,
)
from keyword_filter.cli.streams import notify, typed, write_records
from keyword_filter.output.progress import progress_bar
from keyword_filter.settings import DEFAULT_FOLDS, MatrixOrder, Reading


def explain(
    setup: Setup,
    text: Annotated[str, Argument(metavar="TEXT", help="The message.")],
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Show each keyword's share of one message's scores."""
    from keyword_filter.output import flatten, model_tables, style

    spam_filter = setup.filter()
    explanation = spam_filter.explain(typed(text))
    if output == "table":
        model = spam_filter.scorer.model
        model_tables.show_explanation(style.Terminal(), explanation, model, table_rows(limit))
    else:
        write_records(output, flatten.explanation(explanation))


def matrix(
    setup: Setup,
    sort: Annotated[MatrixOrder, Option(help="Numbers sort from high to low.")] = "line",
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Show the keyword-by-class counts, with rates and both weights."""
    from keyword_filter.output import flatten, model_tables, style

    spam_filter = setup.filter()
    rows = spam_filter.matrix(sort)
    if output == "table":
        model_tables.show_matrix(
            style.Terminal(), rows, spam_filter.scorer.model, table_rows(limit)
        )
    else:
        write_records(output, flatten.matrix(rows[:limit]))


def evaluate(
    setup: Setup,
    test_spam: Annotated[Path | None, option("--test-spam", "FILE", "Spam to test on.")] = None,
    test_ham: Annotated[Path | None, option("--test-ham", "FILE", "Ham to test on.")] = None,
    folds: Annotated[int, Option(metavar="N", help="Folds, with no test set.")] = DEFAULT_FOLDS,
    mistakes: Annotated[bool, Option("--mistakes", help="List the mistaken messages.")] = False,
    output: Format = "table",
    limit: Limit = None,
) -> None:
    """Measure both methods on messages that they have not seen."""
    from keyword_filter.output import evaluation_tables, flatten, style

    spam_filter = setup.filter()
    if test_spam or test_ham:
        result = spam_filter.evaluate_files(test_spam, test_ham, setup.reading)
    else:
        with progress_bar() as progress:
            result = spam_filter.evaluate(folds=folds, progress=progress)
    if output == "table":
        evaluation_tables.show_evaluation(style.Terminal(), result)
        if mistakes:
            evaluation_tables.show_mistakes(style.Terminal(), result, table_rows(limit))
    elif mistakes:
        write_records(output, flatten.mistakes(result.mistakes[:limit]))
    else:
        write_records(output, flatten.evaluation(result))
    notify(*evaluation_tables.caveats(result))


def audit(setup: Setup, output: Format = "table", limit: Limit = None) -> None:
    """Find unused, duplicated, redundant, malformed and harmful keywords."""
    from keyword_filter.output import edit_tables, flatten, style

    with progress_bar() as progress:
        findings = setup.filter().audit(progress)
    if output == "table":
        edit_tables.show_findings(style.Terminal(), findings, table_rows(limit))
    else:
        write_records(output, flatten.findings(findings[:limit]))


def r_script(
    files: Files,
    message: Annotated[Path | None, Argument(metavar="FILE", help="For message.txt.")] = None,
) -> None:
    """Print what the R script prints, faults and all."""
    from keyword_filter.files.workspace import HAM, KEYWORDS, SPAM, Source
    from keyword_filter.scoring.r_script import r_script

    reading = Reading(files.encoding)
    workspace = files.find(reading)
    workspace.require(SPAM, HAM, KEYWORDS)
    announce_starter_set(workspace)
    messages = Source(message, reading) if message else Source(workspace.messages())
    sources = workspace.spam, workspace.ham, workspace.keywords, messages
    number = r_script(*((str(source.path), source.lines()) for source in sources))
    notify("The R script calls this the percentage of being spam. It is no probability.")
    print(f"{number:.15g}")
