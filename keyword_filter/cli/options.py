"""Options that several commands share, in groups."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from keyword_filter import output
from keyword_filter.cli.streams import notify, write
from keyword_filter.settings import BayesVariant, InputFormat, MatchMode, OutputFormat, parse_range
from keyword_filter.workspace.store import Store

if TYPE_CHECKING:
    from keyword_filter.cli.opening import OpenedFilter
    from keyword_filter.output.terminal import Terminal
    from keyword_filter.workspace.workspace import Workspace

TABLE_ROWS = 50


def option(name: str, description: str, metavar: str | None = None) -> Any:
    return Option(name, metavar=metavar, help=description, show_default=False)


Limit = Annotated[int | None, Option(metavar="N", min=0, help="Rows at most [50 in a table].")]
Inputs = Annotated[
    list[str] | None, Argument(metavar="FILE", help="Files or folders of messages; - is stdin.")
]
Texts = Annotated[list[str] | None, option("--text", "A message. May be repeated.", "TEXT")]
Watch = Annotated[bool, option("--watch", "Redraw whenever a file is saved.")]


@dataclass
class OutputOptions:
    format: Annotated[OutputFormat, Option(help="How to print the result.")] = "table"
    limit: Limit = None

    @property
    def is_table(self) -> bool:
        return self.format == "table"

    def show(
        self,
        draw: "Callable[[Terminal], None]",
        records: Callable[[], tuple[Sequence[str], Sequence[Sequence[Any]]]],
        usual_rows: int = TABLE_ROWS,
    ) -> None:
        """Draw the table, or else write the records."""
        if self.is_table:
            draw(output.terminal.Terminal(usual_rows if self.limit is None else self.limit))
            return
        fields, rows = records()
        limited = output.export.Records(fields, rows[: self.limit])
        write(limited.as_csv() if self.format == "csv" else limited.as_json_lines())


@dataclass
class FileOptions:
    """An option that is None was not given, and takes its saved value or its default."""

    directory: Annotated[Path | None, option("--dir", "The filter's folder.", "DIR")] = None
    spam: Annotated[Path | None, option("--spam", "Spam samples.", "FILE")] = None
    ham: Annotated[Path | None, option("--ham", "Ham samples.", "FILE")] = None
    keywords: Annotated[Path | None, option("--keywords", "The keyword list.", "FILE")] = None
    model_encoding: Annotated[
        str | None, option("--model-encoding", "The encoding of samples and lists [UTF-8].", "NAME")
    ] = None
    encoding: Annotated[str | None, option("--encoding", "That of messages [UTF-8].", "NAME")] = (
        None
    )

    def finder(self, starter: bool) -> "Callable[[], Workspace]":
        """With `starter`, the starter set may stand in for missing files, and says so."""
        from keyword_filter.workspace.workspace import find_workspace

        given = asdict(self)
        if given.get("unsure") is not None:
            given["unsure"] = parse_range(given["unsure"])
        find = partial(find_workspace, given.pop("directory"), given, starter)
        if names := [each.path.name for each in find().files.values() if each.is_starter]:
            which = f" for {' and '.join(names)}" if len(names) < 3 else ""
            notify(f"Using the starter set{which}; `keyword-filter init` makes a copy to edit.")
        return find


@dataclass
class FilterOptions(FileOptions):
    input_format: Annotated[
        InputFormat | None, option("--input-format", "How messages are stored.")
    ] = None
    column: Annotated[str | None, option("--column", "A table's text column.", "NAME|N")] = None
    label_column: Annotated[
        str | None, option("--label-column", "A table's label column.", "NAME|N")
    ] = None
    spam_label: Annotated[str | None, option("--spam-label", "The label for spam.", "LABEL")] = None
    html: Annotated[bool | None, option("--html/--no-html", "Read messages as HTML.")] = None
    block: Annotated[list[Path] | None, option("--block", "More block rules.", "FILE")] = None
    allow: Annotated[list[Path] | None, option("--allow", "More allow rules.", "FILE")] = None
    rule_match: Annotated[
        MatchMode | None, option("--rule-match", "How rules are read [word].")
    ] = None
    match: Annotated[MatchMode | None, option("--match", "How keywords are read [word].")] = None
    case_sensitive: Annotated[
        bool | None, option("--case-sensitive/--no-case-sensitive", "Keep keywords' case.")
    ] = None
    all_words: Annotated[
        bool | None, option("--all-words/--no-all-words", "Use all words as the list.")
    ] = None
    symbols: Annotated[
        bool | None, option("--symbols/--no-symbols", "All words includes symbols.")
    ] = None
    bayes: Annotated[BayesVariant | None, option("--bayes", "The variant [cautious].")] = None
    alpha: Annotated[float | None, option("--alpha", "Laplace smoothing [1].", "X")] = None
    prior: Annotated[float | None, option("--prior", "P(spam) in advance [learned].", "P")] = None
    threshold: Annotated[
        float | None, option("--threshold", "Bayes says spam above this [0.5].", "P")
    ] = None
    unsure: Annotated[str | None, option("--unsure", "Bayes is unsure here.", "LOW:HIGH")] = None
    cut: Annotated[float | None, option("--cut", "The heuristic's cut [learned].", "X")] = None

    def open(self, starter: bool) -> "OpenedFilter":
        """A file that is missing is taken as empty."""
        from keyword_filter.cli.opening import OpenedFilter

        return OpenedFilter(Store(self.finder(starter)))

    def open_to_score(self, starter: bool) -> "OpenedFilter":
        spam_filter = self.open(starter)
        spam_filter.snapshot.workspace.require_files_to_score()
        files = map(spam_filter.snapshot.workspace.files.__getitem__, ("spam", "ham", "keywords"))
        if not spam_filter.snapshot.scorer.model and not all(each.is_missing for each in files):
            notify(f"Only the rules apply: {spam_filter.snapshot.why_no_model()}.")
        return spam_filter


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each parameter that is a dataclass as one option for each of its fields."""
    own = dict(inspect.signature(command).parameters)
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def gather(**given: Any) -> None:
        built = {
            name: groups[name](**{each: given.pop(each) for each in members[name]})
            for name in groups
        }
        command(**built, **given)

    parameters = [each for name, each in own.items() if name not in groups]
    parameters += [each for group in reversed(members.values()) for each in group.values()]
    gather.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gather
