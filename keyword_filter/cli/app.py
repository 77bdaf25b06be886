"""Runs a command line. This is the one place where errors become messages and exit codes."""

import errno
import sys
import traceback
from typing import Annotated

import typer

from keyword_filter import __version__
from keyword_filter.cli.command_group import CommandGroup
from keyword_filter.cli.commands.score.command import score
from keyword_filter.cli.options.help_layout import LABELLING
from keyword_filter.cli.options.shared import add_command
from keyword_filter.cli.printing_and_exit_codes import ExitCode, print_errors, write_stderr
from keyword_filter.errors import FilterError
from keyword_filter.settings import OPTIONS


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"keyword-filter {__version__}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_show_version, help="Show the version.")
]


def _top_level(version: Version = False) -> None:
    """Score messages as spam or ham (good) in two ways, and compare the two: a heuristic that
    subtracts keyword frequencies, and naive Bayes.

    A filter is three text files in the current folder. spam.txt and ham.txt have a sample message
    on each line, and KeyWords.txt has a keyword on each line. Edit them in any editor.

    In an empty folder, a built-in starter set stands in. Try `keyword-filter score` there.
    """


def build_app(only_score: bool = False) -> typer.Typer:
    """With `only_score`, the other commands are not imported. That makes each mail quicker."""
    app = typer.Typer(
        cls=CommandGroup, add_completion=False, rich_markup_mode=None, no_args_is_help=True
    )
    help_settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    app.callback(context_settings=help_settings)(_top_level)
    add_command(app, score, listed=OPTIONS.keys() - LABELLING)
    if not only_score:
        from keyword_filter.cli.command_list import add_other_commands

        add_other_commands(app)
    return app


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit code."""
    try:
        return _run_command(arguments)
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except BrokenPipeError:
        return ExitCode.CLOSED_PIPE
    except FilterError as error:
        print_errors(*error.problems)
    except typer.TyperException as error:
        _print_usage_error(error.format_message())
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            return ExitCode.CLOSED_PIPE  # This is how Windows reports one.
        print_errors(str(error))
    except MemoryError:
        print_errors("out of memory; try fewer samples, or shorter messages")
    except Exception:
        # This is a bug. Python would exit with 1, which would claim that spam was found.
        write_stderr(traceback.format_exc().rstrip())
    return ExitCode.ERROR


def _run_command(arguments: list[str]) -> int:
    if sys.stdout is None:
        raise FilterError("stdout is closed; send it to a file, or to /dev/null")
    app = build_app(only_score=arguments[:1] == ["score"])
    try:
        # Given the arguments, typer leaves them alone. On Windows it would expand `win*`.
        exit_code = app(arguments, prog_name="keyword-filter", standalone_mode=False)
    except SystemExit:
        # Outside standalone mode, typer exits only for a closed pipe, and it would exit with 1.
        return ExitCode.CLOSED_PIPE
    sys.stdout.flush()
    return int(exit_code or ExitCode.SUCCESS)


def _print_usage_error(message: str) -> None:
    if message.startswith("Usage:"):  # No command was named, and this is the help.
        write_stderr(message)
    else:
        on_one_line = " ".join(message.split()).rstrip(".")
        is_unquoted = "extra argument" in on_one_line
        remedy = "put quotes around text that has spaces" if is_unquoted else "see --help"
        print_errors(f"{on_one_line}; {remedy}")
