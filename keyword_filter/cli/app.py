"""The commands' names, and the one place where errors become messages and exit codes."""

import os
import sys
import traceback
from typing import Annotated

import typer

from keyword_filter import __version__
from keyword_filter.cli import commands, scoring
from keyword_filter.cli.options import with_option_groups
from keyword_filter.cli.streams import ExitCode, complain
from keyword_filter.errors import FilterError

app = typer.Typer(add_completion=False, rich_markup_mode=None, no_args_is_help=True)
keywords = typer.Typer(help="Edit, check and extend the keyword list.", no_args_is_help=True)
learn = typer.Typer(help="Add messages to the samples.", no_args_is_help=True)
app.add_typer(keywords, name="keywords")
app.add_typer(learn, name="learn")

for group, functions in [
    (app, [scoring.score, commands.explain, commands.matrix, commands.evaluate]),
    (app, [commands.forget, commands.init, commands.r_script]),
    (keywords, [commands.add, commands.remove, commands.audit, commands.suggest]),
    (learn, [commands.spam, commands.ham, commands.labelled]),
]:
    for command in functions:
        group.command()(with_option_groups(command))  # type: ignore[arg-type]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"keyword-filter {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A spam filter whose whole model is three text files: spam.txt, ham.txt and KeyWords.txt.

    Run `keyword-filter score` in an empty folder to see it work on the starter set.
    """


def run(arguments: list[str]) -> int:
    try:
        status = _invoke(arguments)
        sys.stdout.flush()
        return status
    except FilterError as error:
        complain(*error.args)
    except typer.TyperException as error:
        if (usage := error.format_message()).startswith("Usage:"):
            print(usage, file=sys.stderr)
        else:
            complain(" ".join(usage.split()).rstrip(".") + "; see --help")
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except OSError as error:
        # Python would try to flush stdout once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return ExitCode.CLOSED_PIPE
        complain(str(error))
    except MemoryError:
        complain("out of memory; try fewer samples, or shorter messages")
    except Exception:  # A bug. Python's own exit code for it would claim that spam was found.
        traceback.print_exc()
    return ExitCode.ERROR


def _invoke(arguments: list[str]) -> int:
    # Not `app()`: that exits with 1 on a closed pipe, and on Windows expands `win*` to file names.
    command = typer.main.get_command(app)
    try:
        with command.make_context("keyword-filter", arguments) as context:
            command.invoke(context)
    except typer.Exit as done:
        return done.exit_code
    return ExitCode.SUCCESS
