"""Parameters that several commands have, and the checks that typer cannot make on them."""

import glob
import os
import re
import shlex
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import typer

from keyword_filter.cli.printing_and_exit_codes import OutputFormat
from keyword_filter.errors import FilterError

Value = TypeVar("Value")

# This is a name with an extension, or one word with a slash in it.
_LIKE_A_PATH = re.compile(r"^(?:\S+ )?\S*\.\w{1,6}$|^\S*[/\\]\S*$")


def option(flag: str, description: str, metavar: str | None = None, hidden: bool = False) -> Any:
    """An option whose description gives its default, if it has one."""
    return typer.Option(flag, metavar=metavar, help=description, show_default=False, hidden=hidden)


def expand_wildcards(paths: list[str] | None) -> list[str]:
    """No shell on Windows expands `*.eml`. A name that exists, or that matches nothing, stays."""
    expanded = []
    for path in paths or []:
        # There, a bracket is an ordinary character.
        matches = (
            [] if path == "-" or os.path.lexists(path) else glob.glob(path.replace("[", "[[]"))
        )
        expanded += sorted(matches) or [path]
    return expanded


def _message_files(arguments: list[str] | None) -> list[str]:
    """People often give a message itself where a file belongs."""
    paths = expand_wildcards(arguments)
    if paths and not any(map(_may_be_a_file, paths)):
        # Words with no quotes around them are one message.
        texts = paths if any(" " in path for path in paths) else [" ".join(paths)]
        options = " ".join(f"--text {shlex.quote(text)}" for text in texts)
        raise FilterError(f"there is no such file; to give the message itself, type {options}")
    return paths


def _may_be_a_file(argument: str) -> bool:
    return argument == "-" or os.path.lexists(argument) or bool(_LIKE_A_PATH.search(argument))


Format = Annotated[OutputFormat, typer.Option(help="How to print the result.")]
Limit = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, help="Show at most this many rows. Only tables are cut by default."
    ),
]
Inputs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE", help="Files or folders of messages; - is stdin.", callback=_message_files
    ),
]
Texts = Annotated[
    list[str] | None,
    option("--text", "Give a message itself, in place of a file. May be repeated.", "TEXT"),
]
Watch = Annotated[bool, option("--watch", "Keep running, and redraw whenever a file is saved.")]
Likelihoods = Annotated[
    bool, option("--likelihoods", "Also show how likely each keyword is in spam and in ham.")
]


def at_most_one(flag: str, values: Sequence[Value] | None) -> Value | None:
    """The value of an option that may be given only once.

    typer lets a second value replace the first in silence, so such an option is declared as a list.
    """
    if values and len(values) > 1:
        raise FilterError(f"{flag} may be given only once")
    return values[0] if values else None


def decode_arguments(arguments: Sequence[str] | None) -> list[str]:
    """Texts from the command line, which an ASCII locale hands over undecoded."""
    return [_decode_argument(argument) for argument in arguments or []]


def _decode_argument(argument: str) -> str:
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise FilterError(f'"{argument[:40]}" is not UTF-8; use a file and --encoding') from None
