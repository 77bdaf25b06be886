"""Fills a new folder with the starter set, for `init`."""

from pathlib import Path

from keyword_filter.errors import FilterError
from keyword_filter.settings import LABELS
from keyword_filter.workspace.files.safe_writing import mode_for_new
from keyword_filter.workspace.finding.folder import MODEL_ROLES, USUAL_PLACES, Folder, starter_path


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
            data = b"" if stays_empty else starter_path(role).read_bytes()
            _write_new(path, data, is_private=role in MODEL_ROLES)
            is_new_by_path[path] = True
    except OSError as error:
        raise FilterError(f"{error.filename}: {error.strerror}; choose another folder") from None
    return is_new_by_path


def _holds_own_samples(path: Path, role: str) -> bool:
    """Whether a file has samples other than the starter's, with or without additions."""
    if role not in LABELS:
        return False
    return not path.is_file() or not path.read_bytes().startswith(starter_path(role).read_bytes())


def _write_new(path: Path, data: bytes, is_private: bool) -> None:
    path.parent.mkdir(exist_ok=True)
    path.touch(mode_for_new(is_private), exist_ok=False)
    path.write_bytes(data)
