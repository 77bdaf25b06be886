"""The manual's examples run, and it covers what exists."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from conftest import ROOT, WAIT_SECONDS, posix_only, start, write_lines

from keyword_filter.cli.app import build_app

PAGE_PATHS = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
PAGES = {path.name: path.read_text("utf-8") for path in PAGE_PATHS}
PAGES_WITH_EXAMPLES = [
    name for name, text in PAGES.items() if "```console" in text or ">>> " in text
]


def trimmed_lines(text):
    return [line.rstrip() for line in text.strip("\n").split("\n")]


def shell_examples(text):
    """Every command in a page's console blocks, with the output that is shown below it."""
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        _, *examples = re.split(r"(?m)^\$ ", block)
        for example in examples:
            # A command is one line, unless it takes the lines up to END as its input.
            command = re.match(r"(?s)[^\n]*<<END\n.*?\nEND|[^\n]*", example)[0]
            yield command, example.removeprefix(command)


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES)
def test_examples_print_what_they_show(cli, monkeypatch, page):
    scripts_folder = Path(sys.executable).parent
    monkeypatch.setenv("PATH", str(scripts_folder), prepend=os.pathsep)
    for command, shown in shell_examples(PAGES[page]):
        result = subprocess.run(
            command, shell=True, capture_output=True, encoding="utf-8", timeout=WAIT_SECONDS
        )
        printed = result.stdout + result.stderr
        assert trimmed_lines(printed) == trimmed_lines(shown), command
        assert result.returncode == 0, command

    python_examples = doctest.DocTestParser().get_doctest(
        PAGES[page], globs={}, name=page, filename=None, lineno=0
    )
    assert doctest.DocTestRunner().run(python_examples).failed == 0


def all_commands(command, name=""):
    """A command and all those below it, with their full names, such as "keywords add"."""
    yield name.strip(), command
    subcommands = getattr(command, "commands", {})
    for word, subcommand in subcommands.items():
        yield from all_commands(subcommand, f"{name} {word}")


def options_of(command):
    options = set()
    for parameter in command.params:
        options.update(name for name in parameter.opts if name.startswith("-"))
    return options


def test_every_command_and_option_is_documented():
    page = PAGES["commands.md"]
    documented_options = set(re.findall(r"--[a-z-]+", page))
    program = typer.main.get_command(build_app())
    for name, command in all_commands(program):
        assert f"`{name}" in page
        assert options_of(command) <= documented_options


def anchors_in(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return [heading.lower().replace(" ", "-").replace("'", "") for heading in headings]


def test_links_lead_somewhere():
    link = re.compile(r"\]\((?:docs/)?(?P<page>[\w-]+\.md)?#?(?P<anchor>[\w-]*)\)")
    for name, text in PAGES.items():
        for linked_page, anchor in link.findall(text):
            # A link that names no page stays on its own.
            target = linked_page or name
            assert target in PAGES
            if anchor:
                assert anchor in anchors_in(PAGES[target])


def texts_in_picture(svg):
    return re.findall(r">([^<]+)</text>", svg)


def test_the_picture_is_current():
    draw = runpy.run_path(ROOT / "docs/draw_table.py")["draw"]
    saved_picture = (ROOT / "docs/table.svg").read_text("utf-8")
    assert texts_in_picture(saved_picture) == texts_in_picture(draw())


def test_the_architecture_names_only_files_that_exist():
    package = ROOT / "keyword_filter"
    for name in re.findall(r"`([\w/]+\.py)`", PAGES["architecture.md"]):
        assert list(package.rglob(name)), name


@posix_only
@pytest.mark.parametrize(
    ("subject", "mailbox"),
    [
        ("Claim your free prize now, winner", "junk"),
        ("Free prize", "unsure"),
        ("Thanks, I think", None),
    ],
)
def test_the_guides_procmail_recipe_sorts_what_its_command_writes(cli, subject, mailbox):
    cli("init")
    write_lines("keyword-filter.toml", ["unsure = [0.5, 0.99]"])
    guide = PAGES["moderating.md"]
    arguments = re.search(r'(?m)^\| "\$PROGRAM" (.*) --dir ', guide)[1].split()
    mail = f"Subject: {subject}\n\n".encode()
    delivered, _ = start(*arguments).communicate(mail, timeout=WAIT_SECONDS)
    # Each recipe has a condition, and on the next line its mailbox.
    recipes = re.findall(r"(?m)^ +\* (.*)\n +(\w+)", guide)
    chosen = [name for condition, name in recipes if re.search(condition, delivered.decode())]
    assert chosen == ([mailbox] if mailbox else [])


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"(?m)^python3 .*pytest.*", PAGES["README.md"])[0]
    assert command in (ROOT / ".ci/run").read_text()
