"""Imports go one way, as docs/architecture.md says, and a run loads no more than it needs."""

import ast
import subprocess
import sys

import pytest
from conftest import ROOT, WAIT_SECONDS

PACKAGE = ROOT / "keyword_filter"

MAY_IMPORT = {
    "matching": set(),
    "scoring": {"matching"},
    "analysis": {"matching", "scoring", "messages", "workspace"},
    "messages": set(),
    "workspace": {"matching", "scoring", "messages"},
    "filter": {"matching", "scoring", "analysis", "messages", "workspace"},
    "output": {"matching", "scoring", "analysis", "messages", "workspace", "rich"},
    "cli": {
        "matching",
        "scoring",
        "analysis",
        "messages",
        "workspace",
        "filter",
        "output",
        "typer",
    },
}
# Anything else, such as numpy or settings.py, may be imported by every part.
RESTRICTED = {*MAY_IMPORT, "rich", "typer"}


def source_files(part):
    """A part is either a folder or a single file."""
    return [*PACKAGE.glob(f"{part}/**/*.py"), *PACKAGE.glob(f"{part}.py")]


def imported_modules(path):
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def part_of(module):
    """The part of this package, or else the library, that a module belongs to."""
    return module.removeprefix("keyword_filter.").split(".")[0]


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_go_one_way(part):
    imported = set()
    for path in source_files(part):
        imported.update(part_of(module) for module in imported_modules(path))
    allowed = {part, *MAY_IMPORT[part]}
    assert imported & RESTRICTED <= allowed


RUN_AND_LIST_MODULES = """
import sys
from keyword_filter.__main__ import main

status = main()
print(*sys.modules, file=sys.stderr)
sys.exit(status)
"""


@pytest.mark.parametrize("source", [["spam.txt"], ["--text", "win money"]], ids=["file", "text"])
def test_scoring_to_csv_does_not_import_rich(small, source):
    # This process has imported rich already, so the command needs one of its own.
    command = [sys.executable, "-c", RUN_AND_LIST_MODULES, "score", *source, "--format", "csv"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=WAIT_SECONDS)
    assert result.returncode == 0
    assert "win money" in result.stdout

    modules = result.stderr.split()
    assert "keyword_filter.cli.app" in modules
    assert "rich" not in modules
