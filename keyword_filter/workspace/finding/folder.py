"""Where the files of a filter lie in its folder, and the starter set that can fill a new one."""

import os
from pathlib import Path

from keyword_filter.errors import FilterError, refusal
from keyword_filter.notices import FOLDER_OPTION
from keyword_filter.settings import LABELS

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


def write_starter_set(directory: Path, empty: bool) -> dict[Path, bool]:
    """Write those starter files that a folder lacks. Says of each path whether it is new.

    Beside a user's own samples, the starter's would be nonsense. The files are then left empty.
    """
    is_new_by_path = {}
    try:
        directory.mkdir(parents=True, exist_ok=True)
        folder = Folder(directory)
        existing = folder.find_all()
        are_side_by_side = any(path.parent == directory for path in existing.values())
        has_own_samples = any(_holds_own_samples(existing[role], role) for role in existing)
        for role in (*MODEL_ROLES, "message"):
            if role in existing:
                is_new_by_path[existing[role]] = False
                continue
            path = folder.place_for_new(role)
            if path.parent == directory and not are_side_by_side:
                path = directory / USUAL_PLACES[role]
            stays_empty = empty or (has_own_samples and role in MODEL_ROLES)
            _write_new(path, b"" if stays_empty else starter_path(role).read_bytes())
            is_new_by_path[path] = True
    except OSError as error:
        raise FilterError(f"{error.filename}: {error.strerror}; choose another folder") from None
    return is_new_by_path


def starter_path(role: str) -> Path:
    return STARTER_FOLDER / USUAL_PLACES[role]


def _holds_own_samples(path: Path, role: str) -> bool:
    """Whether a file has samples other than the starter's, with or without additions."""
    if role not in LABELS:
        return False
    return not path.is_file() or not path.read_bytes().startswith(starter_path(role).read_bytes())


def _write_new(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file:
        file.write(data)
