"""The `score` command.

The code for tables and for mail is imported where it is used, so that CSV waits for neither.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, cast

import typer

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.cli.batches.inputs import MessageInputs, find_inputs
from keyword_filter.cli.commands.score.rows import RowChoice, ScoreSummary, score_run
from keyword_filter.cli.open_filter import open_to_score
from keyword_filter.cli.options.parameters import (
    Inputs,
    Limit,
    Texts,
    Watch,
    decode_arguments,
    option,
)
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import (
    USUAL_TABLE_ROWS,
    ExitCode,
    Output,
    print_notices,
    write_stdout,
)
from keyword_filter.errors import FilterError, require_choice
from keyword_filter.messages.decoding import STDIN
from keyword_filter.output.exports.score import scores_csv_header
from keyword_filter.scoring.scorer import Selection

ScoreFormat = Annotated[
    Literal["table", "csv", "jsonl", "mail"],
    typer.Option(help="How to print the result."),
]
Only = Annotated[
    list[str] | None,
    option("--only", "Show only spam, ham, unsure or disagree. May be repeated.", "KIND"),
]
Keep = Annotated[
    list[str] | None,
    option("--keep", "Copy a column, field or mail header to the output. May be repeated.", "NAME"),
]
Check = Annotated[bool, option("--check", "Exit with 1 if any message is spam.")]


def score(
    options: SharedOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: ScoreFormat = "table",
    only: Only = None,
    keep: Keep = None,
    limit: Limit = None,
    check: Check = False,
    watch: Watch = False,
) -> None:
    """Score messages by both methods. With none given, score message.txt."""
    paths = files or []
    if format == "mail":
        has_row_options = any([texts, only, keep, watch, limit is not None])
        _score_mail(options, paths, has_row_options, check)
        return

    selections = _selections(only or [])
    if keep and (texts or not paths):
        raise FilterError(
            "--keep needs a table, JSON or mail to copy from; name such a file, "
            "and leave out --text"
        )
    spam_filter = open_to_score(options, may_use_starter=format == "table" and not check)
    inputs = find_inputs(spam_filter.workspace, paths, decode_arguments(texts), keep or [])
    if format == "table" and limit is None:
        limit = USUAL_TABLE_ROWS
    choice = RowChoice(Output(format, limit), selections, inputs.options.keep)

    if watch:
        from keyword_filter.cli.commands.score.display import watch_scores

        _require_watchable(inputs, choice, check)
        watch_scores(spam_filter, inputs, choice)
    else:
        _score_once(spam_filter, inputs, choice, check)


def _score_once(
    spam_filter: KeywordFilter, inputs: MessageInputs, choice: RowChoice, check: bool
) -> None:
    if choice.output.format == "csv":
        write_stdout(scores_csv_header(choice.kept_names))
    total = ScoreSummary()
    run = score_run(spam_filter, inputs, choice, total)
    run.run(needs_every_verdict=check)

    if choice.output.is_table and not run.has_only_problems:
        from keyword_filter.cli.commands.score.display import draw_scores

        draw_scores(choice.output.terminal(), total, spam_filter, inputs)
        print_notices(*spam_filter.keyword_hints())
    if inputs.paths and total.tally.message_count:
        _mention_fields_not_met(spam_filter, total)

    if run.has_problems:
        raise typer.Exit(ExitCode.ERROR)
    if check and total.tally.final["spam"]:
        raise typer.Exit(ExitCode.SPAM_FOUND)


def _mention_fields_not_met(spam_filter: KeywordFilter, total: ScoreSummary) -> None:
    for name, rule in spam_filter.scorer.rules.first_rule_by_field.items():
        if name not in total.fields_met:
            print_notices(
                f'No message has a field "{name}", so this rule could not hit: {rule.citation}'
            )


def _score_mail(
    options: SharedOptions, paths: Sequence[str], has_row_options: bool, check: bool
) -> None:
    from keyword_filter.cli.commands.score.mail_delivery import deliver

    if has_row_options or len(paths) > 1:
        raise FilterError(
            "--format mail takes one mail; name one file at most, "
            "and leave out --text, --only, --keep, --limit and --watch"
        )
    result = deliver(options, paths[0] if paths else STDIN)
    if check and result.verdict == "spam":
        raise typer.Exit(ExitCode.SPAM_FOUND)


def _selections(only: list[str]) -> list[Selection]:
    for kind in only:
        require_choice("only", kind, Selection)
    return cast(list[Selection], only)


def _require_watchable(inputs: MessageInputs, choice: RowChoice, check: bool) -> None:
    if not choice.output.is_table or check or not inputs.can_be_read_again:
        raise FilterError("--watch redraws a table of files; leave out -, --format and --check")
