"""Imports go one way, as docs/architecture.md says, and a run loads no more than it needs."""

import ast
import subprocess
import sys

import pytest
from conftest import ROOT, WAIT_SECONDS

PACKAGE = ROOT / "keyword_filter"

# Each part may import those before it. Anything else, such as numpy or settings.py, is free to all.
PARTS = [
    "basics",
    "matching",
    "rules",
    "scoring",
    "messages",
    "workspace",
    "analysis",
    "api",
    "output",
    "cli",
]
ONLY_USER_OF = {"rich": "output", "typer": "cli"}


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


def imported_by(part):
    paths = (PACKAGE / part).rglob("*.py")
    return {part_of(module) for path in paths for module in imported_modules(path)}


def test_every_folder_is_a_known_part():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(PARTS)


@pytest.mark.parametrize("part", PARTS)
def test_imports_go_one_way(part):
    later_parts = PARTS[PARTS.index(part) + 1 :]
    assert imported_by(part).isdisjoint(later_parts)


def test_reading_messages_knows_nothing_of_keywords():
    assert imported_by("messages").isdisjoint(["matching", "rules", "scoring"])


@pytest.mark.parametrize("library", ONLY_USER_OF)
def test_one_part_alone_uses_each_library_for_the_terminal(library):
    assert [part for part in PARTS if library in imported_by(part)] == [ONLY_USER_OF[library]]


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
