"""The `init` command."""

from pathlib import Path
from typing import Annotated

import typer

from keyword_filter.cli.parameters import option
from keyword_filter.escaping import for_terminal
from keyword_filter.workspace.folder import write_starter_set

Directory = Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")]
Empty = Annotated[bool, option("--empty", "Write empty files.")]


def init(directory: Directory = Path(), empty: Empty = False) -> None:
    """Write the starter set to work on. Overwrites nothing."""
    for path, is_new in write_starter_set(directory, empty).items():
        line = f"Wrote {path}" if is_new else f"Kept  {path}, which was there already"
        print(for_terminal(line))
