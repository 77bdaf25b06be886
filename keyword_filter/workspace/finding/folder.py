"""Where the files of a filter lie in its folder, and where the starter set's do."""

import os
from pathlib import Path

from keyword_filter.errors import FilterError, refusal
from keyword_filter.notices import FOLDER_OPTION

# Each file has a usual place, and may also lie in the folder itself. All over this package, a
# file goes by its key here, which is called its role.
USUAL_PLACES = {
    "spam": Path("samples/spam.txt"),
    "ham": Path("samples/ham.txt"),
    "keywords": Path("keywords/KeyWords.txt"),
    "message": Path("samples/message.txt"),
    "block": Path("keywords/block.txt"),
    "allow": Path("keywords/allow.txt"),
}
# The model is counted from these.
MODEL_ROLES = ("spam", "ham", "keywords")

_PACKAGE = Path(__file__).parents[2]
# The wheel carries the starter set inside the package. A checkout has it beside the package.
STARTER_FOLDER = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parent


class Folder:
    """Finds files in a folder or in their usual subfolder, with names in any letter case."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._names = os.listdir(path)
        except OSError as error:
            raise refusal(
                "{cause}; check {folder}, or run `keyword-filter init`",
                cause=error.strerror,
                folder=FOLDER_OPTION,
            ).at(path) from None

    def find(self, role: str) -> Path | None:
        wanted = USUAL_PLACES[role].name.lower()
        found = self._entries_named(wanted)
        for subfolder in self._usual_subfolders(role):
            found += [path for path in subfolder.glob("*") if path.name.lower() == wanted]
        if len(found) > 1:
            raise FilterError(f"both {found[0]} and {found[1]} exist; remove one of them")
        return found[0] if found else None

    def find_all(self) -> dict[str, Path]:
        """The files that exist, by role."""
        found = {role: self.find(role) for role in USUAL_PLACES}
        return {role: path for role, path in found.items() if path}

    def place_for_new(self, role: str) -> Path:
        """Where a file that is missing would go: in its usual subfolder, if that exists."""
        subfolders = self._usual_subfolders(role)
        parent = subfolders[0] if subfolders else self.path
        return parent / USUAL_PLACES[role].name

    def _usual_subfolders(self, role: str) -> list[Path]:
        entries = self._entries_named(USUAL_PLACES[role].parent.name)
        return [entry for entry in entries if entry.is_dir()]

    def _entries_named(self, lower_case_name: str) -> list[Path]:
        return [self.path / name for name in self._names if name.lower() == lower_case_name]


def starter_path(role: str) -> Path:
    return STARTER_FOLDER / USUAL_PLACES[role]
