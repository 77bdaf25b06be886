"""The `r-script` command."""

from pathlib import Path
from typing import Annotated

import typer

from keyword_filter.cli.open_filter import mention_starter_set
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import print_notices
from keyword_filter.scoring.r_script import InputFile, run_r_script
from keyword_filter.workspace.files.filter_file import FilterFile
from keyword_filter.workspace.finding.folder import MODEL_ROLES
from keyword_filter.workspace.finding.workspace import find_workspace

# The script has no settings, so only the options that name files and encodings apply.
R_SCRIPT_OPTIONS = ("spam", "ham", "keywords", "model_encoding", "encoding")

MessageFile = Annotated[
    Path | None, typer.Argument(metavar="FILE", help="The file to score, in place of message.txt.")
]


def r_script(options: SharedOptions, message: MessageFile = None) -> None:
    """Reproduce the R script that this program was ported from."""
    workspace = find_workspace(options.directory, options.given, may_use_starter=True)
    mention_starter_set(workspace)
    workspace.require_files(*MODEL_ROLES)
    message_file = FilterFile(
        message or workspace.message_file(), workspace.read_options.reading.encoding, "encoding"
    )
    number = run_r_script(
        spam=_read(workspace.files["spam"]),
        ham=_read(workspace.files["ham"]),
        keywords=_read(workspace.files["keywords"]),
        message=_read(message_file),
    )
    print_notices("The R script calls this the percentage of being spam. It is no probability.")
    print(f"{number:.15g}")


def _read(file: FilterFile) -> InputFile:
    return InputFile(file.name, file.lines())
