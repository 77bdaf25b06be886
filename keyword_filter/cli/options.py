"""Options that several commands share, in groups."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from keyword_filter.cli.streams import notify
from keyword_filter.errors import FilterError
from keyword_filter.settings import Bayes, InputFormat, Match, OutputFormat, Reading, Settings

if TYPE_CHECKING:
    from keyword_filter.filter import KeywordFilter
    from keyword_filter.workspace.finding import Workspace

TABLE_ROWS = 50


def option(name: str, metavar: str, description: str) -> Any:
    return Option(name, metavar=metavar, help=description, show_default=False)


Format = Annotated[OutputFormat, Option("--format", help="How to print the result.")]
Limit = Annotated[
    int | None, Option(metavar="N", min=0, help=f"Rows at most; {TABLE_ROWS} for a table.")
]
Inputs = Annotated[
    list[str] | None, Argument(metavar="FILE", help="Files or folders of messages; - is stdin.")
]
Texts = Annotated[list[str] | None, option("--text", "TEXT", "A message. May be repeated.")]


@dataclass
class FileOptions:
    directory: Annotated[Path | None, option("--dir", "DIR", "Where the three files are.")] = None
    spam: Annotated[Path | None, option("--spam", "FILE", "Spam samples.")] = None
    ham: Annotated[Path | None, option("--ham", "FILE", "Ham samples.")] = None
    keywords: Annotated[Path | None, option("--keywords", "FILE", "The keyword list.")] = None
    encoding: Annotated[
        str | None, option("--encoding", "NAME", "Of the files you name; UTF-8 if not given.")
    ] = None

    def find(self, reading: Reading) -> "Workspace":
        from keyword_filter.workspace.finding import Workspace

        return Workspace.find(self.directory, self.spam, self.ham, self.keywords, reading)


@dataclass
class InputOptions(FileOptions):
    input_format: Annotated[
        InputFormat | None, Option(help="Of the files you name, where it is not found.")
    ] = None
    column: Annotated[str | None, option("--column", "NAME|N", "A table's text column.")] = None
    label_column: Annotated[
        str | None, option("--label-column", "NAME|N", "A table's label column.")
    ] = None
    spam_label: Annotated[
        str | None, option("--spam-label", "LABEL", "The label that means spam.")
    ] = None

    @property
    def reading(self) -> Reading:
        return Reading(
            self.encoding, self.input_format, self.column, self.label_column, self.spam_label
        )

    def open(self, missing_ok: bool = False, **settings: Any) -> "KeywordFilter":
        from keyword_filter.filter import KeywordFilter

        workspace = self.find(self.reading)
        announce_starter_set(workspace, settings.get("all_words", False))
        return KeywordFilter.from_workspace(workspace, missing_ok, **settings)


@dataclass
class FilterOptions(InputOptions):
    match: Annotated[Match, Option(help="How keywords are read.")] = "word"
    case_sensitive: Annotated[bool, Option("--case-sensitive", help="Keep letter case.")] = False
    all_words: Annotated[
        bool, Option("--all-words", help="Use every word of the samples as the list.")
    ] = False
    bayes: Annotated[
        Bayes | None, Option(help="Bernoulli if not given; multinomial with --all-words.")
    ] = None
    alpha: Annotated[float, Option(metavar="X", help="Laplace smoothing.")] = 1.0
    prior: Annotated[
        float | None, option("--prior", "P", "P(spam) in advance; the samples' if not given.")
    ] = None
    threshold: Annotated[float, Option(metavar="P", help="Bayes says spam above this.")] = 0.5
    unsure: Annotated[
        str | None, option("--unsure", "LOW:HIGH", "Bayes says unsure in this range.")
    ] = None
    cut: Annotated[
        float | None, option("--cut", "X", "The heuristic says spam above; learned if not given.")
    ] = None

    def filter(self, missing_ok: bool = False) -> "KeywordFilter":
        settings = {field.name: getattr(self, field.name) for field in fields(Settings)}
        if self.unsure is not None:
            try:
                low, high = map(float, self.unsure.split(":"))
            except ValueError:
                raise FilterError(f"--unsure must be like 0.2:0.9, not {self.unsure}") from None
            settings["unsure"] = low, high
        return self.open(missing_ok, **settings)


def table_rows(limit: int | None, usual: int = TABLE_ROWS) -> int:
    return usual if limit is None else limit


def announce_starter_set(workspace: "Workspace", all_words: bool = False) -> None:
    sources = [workspace.spam, workspace.ham] + [workspace.keywords] * (not all_words)
    if names := [source.path.name for source in sources if source.is_starter]:
        which = f" for {' and '.join(names)}" if len(names) < len(sources) else ""
        notify(f"Using the starter set{which}; `keyword-filter init` makes a copy to edit.")


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer a command's first parameter, a dataclass, as one option for each field."""
    first, *own = inspect.signature(command).parameters.values()
    group: Callable[..., object] = first.annotation
    if not is_dataclass(first.annotation):
        return command
    shared = inspect.signature(group).parameters

    @wraps(command)
    def gather(**given: Any) -> None:
        command(group(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*own, *shared.values()]
    gather.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gather
