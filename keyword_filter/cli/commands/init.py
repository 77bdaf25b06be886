"""The `init` command."""

from pathlib import Path
from typing import Annotated

import typer

from keyword_filter.basics.escaping import for_terminal
from keyword_filter.cli.options.parameters import option
from keyword_filter.cli.printing_and_exit_codes import in_command_terms, print_notices
from keyword_filter.notices import GET_KEYWORDS
from keyword_filter.workspace.editing.writing_starter_set import write_starter_set

Directory = Annotated[
    Path, typer.Argument(metavar="DIR", help="The folder to write to. Default: the current one.")
]
Empty = Annotated[bool, option("--empty", "Write empty files, in place of the starter set.")]


def init(directory: Directory = Path(), empty: Empty = False) -> None:
    """Write the starter set to work on. Overwrites nothing."""
    is_new_by_path = write_starter_set(directory, empty)
    for path, is_new in is_new_by_path.items():
        line = f"Wrote {path}" if is_new else f"Kept  {path}, which was there already"
        print(for_terminal(line))
    new_paths = [path for path, is_new in is_new_by_path.items() if is_new]
    if not empty and any(path.stat().st_size == 0 for path in new_paths):
        print_notices(
            "The starter set would not suit your samples, so the new files are empty. "
            f"Once both classes have samples, {in_command_terms(GET_KEYWORDS)}."
        )
    elif not empty and _has_kept_own_list(is_new_by_path):
        print_notices(
            "Your keyword list was kept, and may not suit the starter's samples. "
            f"To extend it, {in_command_terms(GET_KEYWORDS)}."
        )


def _has_kept_own_list(is_new_by_path: dict[Path, bool]) -> bool:
    is_new = {path.name.lower(): is_new for path, is_new in is_new_by_path.items()}
    return is_new["spam.txt"] and not is_new["keywords.txt"]
