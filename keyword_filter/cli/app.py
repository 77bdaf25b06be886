"""The commands' names, and the one place where errors become messages and exit codes."""

import sys
import traceback
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from keyword_filter import __version__
from keyword_filter.cli import commands
from keyword_filter.cli.options import with_option_groups
from keyword_filter.cli.score import score
from keyword_filter.cli.streams import ExitCode, complain, tell
from keyword_filter.errors import FilterError


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a second file or choice of rows, which would replace the first in silence."""
        for each, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and not each.multiple and (each.metavar == "FILE" or each.name == "only"):
                raise FilterError(f"{each.opts[0]} may be given only once")
        return super().parse_args(ctx, args)


app = typer.Typer(add_completion=False, rich_markup_mode=None, no_args_is_help=True)
keywords = typer.Typer(help="Edit, check and extend the keywords and rules.", no_args_is_help=True)
learn = typer.Typer(help="Add messages to the samples.", no_args_is_help=True)
app.add_typer(keywords, name="keywords")
app.add_typer(learn, name="learn")

_COMMANDS: dict[typer.Typer, list[Any]] = {
    app: [
        score,
        commands.explain,
        commands.matrix,
        commands.evaluate,
        commands.sample_command("forget"),
        commands.init,
        commands.r_script,
    ],
    keywords: [
        commands.list_command("add"),
        commands.list_command("remove"),
        commands.audit,
        commands.suggest,
    ],
    learn: [commands.sample_command("spam"), commands.sample_command("ham"), commands.labelled],
}
for group, functions in _COMMANDS.items():
    for function in functions:
        group.command(cls=_Command)(with_option_groups(function))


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
    """A spam filter whose whole model is a folder of text files that you can read and edit.

    Run `keyword-filter score` in an empty folder to see it work on the starter set.
    """


def run(arguments: list[str]) -> int:
    try:
        if sys.stdout is None:
            raise FilterError("stdout is closed; send it to a file, or to /dev/null")
        status = _invoke(arguments)
        sys.stdout.flush()
        return status
    except FilterError as error:
        complain(*error.args)
    except typer.TyperException as error:
        if (usage := error.format_message()).startswith("Usage:"):
            tell(usage)
        else:
            complain(" ".join(usage.split()).rstrip(".") + "; see --help")
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except BrokenPipeError:
        return ExitCode.CLOSED_PIPE
    except OSError as error:
        complain(str(error))
    except MemoryError:
        complain("out of memory; try fewer samples, or shorter messages")
    except Exception:  # A bug. Python's own exit code for it would claim that spam was found.
        tell(traceback.format_exc().rstrip())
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
