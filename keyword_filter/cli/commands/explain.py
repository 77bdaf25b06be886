"""The `explain` command."""

import os
from collections.abc import Sequence
from typing import Annotated

import typer

from keyword_filter.cli.batches.inputs import find_inputs
from keyword_filter.cli.open_filter import open_to_score
from keyword_filter.cli.options.parameters import (
    Format,
    Likelihoods,
    Limit,
    at_most_one,
    decode_arguments,
    option,
)
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import Output, print_notices
from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import STDIN
from keyword_filter.messages.reader import read_records
from keyword_filter.messages.records import Record
from keyword_filter.output.exports.other_commands import export_explanation
from keyword_filter.output.tables.explain import show_explanation

_MOST_LINES_LISTED = 5
_USUAL_KEYWORDS_SHOWN = 15

Text = Annotated[
    str | None, typer.Argument(metavar="TEXT", help="The message itself or, with --line, its file.")
]
File = Annotated[
    list[str] | None, option("--file", "Read the message from this file, in place of TEXT.", "FILE")
]
Line = Annotated[
    int | None, option("--line", "Explain this line of the file, or of message.txt.", "N")
]


def explain(
    options: SharedOptions,
    text: Text = None,
    files: File = None,
    line: Line = None,
    likelihoods: Likelihoods = False,
    format: Format = "table",
    limit: Limit = None,
) -> None:
    """Work out one message's two scores, keyword by keyword."""
    output = Output(format, limit)
    file = at_most_one("--file", files)
    if line is not None and file is None:
        # A line is of a file, so TEXT names one. With none named, it is the one that `score` reads.
        if text is not None and not _could_be_a_file(text):
            raise FilterError(f"--line needs a file, and there is none named {text}; name one")
        file, text = text, None
    if (text is not None and file is not None) or (text, file, line) == (None, None, None):
        raise FilterError(
            'give one message, as in `explain "win money"` or `explain FILE --line 3`'
        )

    spam_filter = open_to_score(options, may_use_starter=output.is_table)
    texts = [] if text is None else decode_arguments([text])
    inputs = find_inputs(spam_filter.workspace, [] if file is None else [file], texts, keep=[])
    records = read_records(inputs.paths, inputs.options, inputs.texts)
    record = _choose_record(records, "".join(inputs.paths), line)
    explanation = spam_filter.explain(record.message, record.fields)

    if output.is_table:
        show_explanation(
            output.terminal(_USUAL_KEYWORDS_SHOWN), explanation, spam_filter.scorer, likelihoods
        )
    else:
        output.write(export_explanation(explanation))
    if text and _could_be_a_file(text):
        print_notices(
            f"That explains the text itself. To read the message from it, give --file {text}"
        )


def _choose_record(records: Sequence[Record], file: str, line: int | None) -> Record:
    chosen = [record for record in records if line is None or record.line == line]
    if len(chosen) == 1:
        return chosen[0]
    problem = f"{file} has {len(chosen):,} messages"
    if line:
        problem += f" on line {line}"
    if records:
        lines = [str(record.line) for record in records[:_MOST_LINES_LISTED]]
        if len(records) > len(lines):
            lines.append("…")
        problem += f"; choose one with --line ({', '.join(lines)})"
    raise FilterError(problem)


def _could_be_a_file(text: str) -> bool:
    return text == STDIN or os.path.isfile(text)
