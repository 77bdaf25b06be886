"""Gives a command the options that are declared in `settings.py`.

typer reads a command's options from its signature. To spare each command some twenty more
parameters, a wrapper has them in its signature, and hands them on as one `SharedOptions`.
"""

import inspect
from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from keyword_filter.cli.options.help_layout import GroupedCommand
from keyword_filter.cli.options.parameters import at_most_one, option
from keyword_filter.settings import OPTIONS, Kind, Option, parse_range

Command = Callable[..., None]

# These are the types that typer is to parse. A choice has its own.
_TYPED_AS: dict[Kind, Any] = {
    Kind.SWITCH: bool,
    Kind.NUMBER: float,
    Kind.RANGE: str,
    Kind.TEXT: str,
    Kind.COLUMN: str,
    Kind.FILE: list[Path],  # A second file can then be refused.
    Kind.FILES: list[Path],
}
_Directory = Annotated[
    Path | None, option("--dir", "The filter's folder. Default: the current one.", "DIR")
]


class SharedOptions(NamedTuple):
    """The value of `--dir`, and those of the other shared options that were given, by name."""

    directory: Path | None
    given: dict[str, Any]


def add_command(
    app: typer.Typer,
    command: Command,
    listed: Collection[str],
    accepted: Collection[str] = tuple(OPTIONS),
) -> None:
    """Add a command whose first parameter is a `SharedOptions`.

    Its help has only the `listed` options. It accepts others, so that a script can give the same
    ones to every command.
    """
    app.command(cls=GroupedCommand)(_with_shared_options(command, listed, accepted))


def _with_shared_options(
    command: Command, listed: Collection[str], accepted: Collection[str]
) -> Command:
    @wraps(command)
    def wrapper(directory: Path | None, **arguments: Any) -> None:
        given = {}
        for name in accepted:
            typed = arguments.pop(name)
            if typed is not None:
                given[name] = _value_of(OPTIONS[name], typed)
        command(SharedOptions(directory, given), **arguments)

    _, *own_parameters = inspect.signature(command).parameters.values()
    parameters = [*own_parameters, _parameter("directory", _Directory)]
    for name in accepted:
        annotation = _annotation(OPTIONS[name], is_listed=name in listed)
        parameters.append(_parameter(name, annotation))
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    # None means that it was not given, so that a saved value or the default applies.
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=None, annotation=annotation)


def _annotation(declared: Option, is_listed: bool) -> Any:
    flag = declared.flag
    if declared.kind == Kind.SWITCH:
        flag += "/" + flag.replace("--", "--no-")  # This turns a saved switch off.
    typed_as = _TYPED_AS.get(declared.kind, declared.annotation)
    declaration = option(flag, declared.description, declared.metavar, hidden=not is_listed)
    return Annotated[typed_as | None, declaration]


def _value_of(declared: Option, typed: Any) -> Any:
    if declared.kind == Kind.FILE:
        return at_most_one(declared.flag, typed)
    if declared.kind == Kind.RANGE:
        return parse_range(typed)
    return typed
