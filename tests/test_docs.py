"""The manual's examples run, and it covers what exists."""

import ast
import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from conftest import ROOT, posix_only, start

from keyword_filter import KeywordFilter
from keyword_filter.cli.app import build_app

PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def trimmed(text):
    return [line.rstrip() for line in text.strip("\n").split("\n")]


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page", [name for name, text in PAGES.items() if "```console" in text or ">>> " in text]
)
def test_examples_print_what_they_show(cli, monkeypatch, page):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for block in re.findall(r"```console\n(.*?)```", PAGES[page], re.DOTALL):
        for example in re.split(r"(?m)^\$ ", block)[1:]:
            command, _, shown = example.partition("\n")
            result = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
            assert (result.returncode, trimmed(result.stdout + result.stderr)) == (
                0,
                trimmed(shown),
            )
    examples = doctest.DocTestParser().get_doctest(PAGES[page], {}, page, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def commands(command, name=""):
    yield name.strip(), command
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {word}")


def test_every_command_and_option_is_documented():
    page = PAGES["commands.md"]
    for name, command in commands(typer.main.get_command(build_app())):
        assert f"`{name}" in page
        options = {option for each in command.params for option in each.opts if option[0] == "-"}
        assert options <= set(re.findall(r"--[a-z-]+", page))


def test_every_method_is_documented():
    public = {name for name in vars(KeywordFilter) if name[0] != "_"}
    assert public <= set(re.findall(r"[`.](\w+)[(`]", PAGES["python.md"]))


def test_links_lead_somewhere():
    for text in PAGES.values():
        for name, anchor in re.findall(r"\]\((?:docs/)?([\w-]+\.md)?#?([\w-]*)\)", text):
            headings = re.findall(r"(?m)^#+ (.*)", PAGES[name] if name else text)
            assert anchor in [
                "",
                *(heading.lower().replace(" ", "-").replace("'", "") for heading in headings),
            ]


def test_the_picture_is_current():
    def words(picture):
        return re.findall(r">([^<]+)</text>", picture)

    drawn = runpy.run_path(ROOT / "docs/draw_table.py")["draw"]()
    assert words((ROOT / "docs/table.svg").read_text("utf-8")) == words(drawn)


def test_the_architecture_names_only_files_that_exist():
    package = ROOT / "keyword_filter"
    for name in re.findall(r"`([\w/]+\.py)`", PAGES["architecture.md"]):
        assert list(package.rglob(name)), name


@posix_only
def test_the_guides_procmail_rule_matches_what_its_command_writes(cli):
    cli("init")
    rule = re.search(r"(?m)^\| keyword-filter (.*) --dir .*\n.*\n\* (.*)", PAGES["guide.md"])
    out, _ = start(*rule[1].split()).communicate(b"Subject: Claim your free prize now\n\n")
    assert re.search(rule[2], out.decode())


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"(?m)^python3 .*pytest.*", PAGES["README.md"])[0]
    assert command in (ROOT / ".ci/run").read_text()


MAY_IMPORT = {
    "matching": "",
    "scoring": "matching",
    "analysis": "matching scoring messages workspace",
    "messages": "",
    "workspace": "matching scoring messages",
    "filter": "matching scoring analysis messages workspace",
    "output": "matching scoring analysis messages workspace rich",
    "cli": "matching scoring analysis messages workspace filter output typer",
}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_go_one_way(part):
    package, imported = ROOT / "keyword_filter", set()
    for path in [*package.glob(f"{part}/**/*.py"), *package.glob(f"{part}.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", node.names[0].name)
                imported.add(module.removeprefix("keyword_filter.").split(".")[0])
    assert imported & {*MAY_IMPORT, "rich", "typer"} <= {part, *MAY_IMPORT[part].split()}
