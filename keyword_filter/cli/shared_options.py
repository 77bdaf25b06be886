"""Gives a command the options that are declared in `settings.py`.

typer reads a command's options from its signature. To spare each command some twenty more
parameters, a wrapper has them in its signature, and hands them on as one `SharedOptions`.
"""

import inspect
from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from keyword_filter.cli.parameters import at_most_one, option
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
_Directory = Annotated[Path | None, option("--dir", "The filter's folder.", "DIR")]


class SharedOptions(NamedTuple):
    """The value of `--dir`, and those of the other shared options that were given, by name."""

    directory: Path | None
    given: dict[str, Any]


def with_shared_options(command: Command, names: Collection[str] = tuple(OPTIONS)) -> Command:
    """Wrap a command whose first parameter is a `SharedOptions`. It gets the options named."""

    @wraps(command)
    def wrapper(directory: Path | None, **arguments: Any) -> None:
        given = {}
        for name in names:
            typed = arguments.pop(name)
            if typed is not None:
                given[name] = _value_of(OPTIONS[name], typed)
        command(SharedOptions(directory, given), **arguments)

    _, *own_parameters = inspect.signature(command).parameters.values()
    parameters = [*own_parameters, _parameter("directory", _Directory)]
    parameters += [_parameter(name, _annotation(OPTIONS[name])) for name in names]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    # None means that it was not given, so that a saved value or the default applies.
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=None, annotation=annotation)


def _annotation(declared: Option) -> Any:
    flag = declared.flag
    if declared.kind == Kind.SWITCH:
        flag += "/" + flag.replace("--", "--no-")  # This turns a saved switch off.
    typed_as = _TYPED_AS.get(declared.kind, declared.annotation)
    return Annotated[typed_as | None, option(flag, declared.description, declared.metavar)]


def _value_of(declared: Option, typed: Any) -> Any:
    if declared.kind == Kind.FILE:
        return at_most_one(declared.flag, typed)
    if declared.kind == Kind.RANGE:
        return parse_range(typed)
    return typed
