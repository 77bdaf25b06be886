"""The manual's examples run, and it covers what exists."""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from conftest import ROOT, WAIT_SECONDS, posix_only, write_lines

from keyword_filter.cli.app import build_app

PAGE_PATHS = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
PAGES = {path.name: path.read_text("utf-8") for path in PAGE_PATHS}
PAGES_WITH_EXAMPLES = [
    name for name, text in PAGES.items() if "```console" in text or ">>> " in text
]


def trimmed_lines(text):
    return [line.rstrip() for line in text.strip("\n").split("\n")]


def shell_examples(text, fence="console"):
    """Every command in a page's console blocks, with the output that is shown below it."""
    for block in re.findall(rf"```{fence}\n(.*?)```", text, re.DOTALL):
        _, *examples = re.split(r"(?m)^\$ ", block)
        for example in examples:
            # A command is one line, unless it takes the lines up to END as its input.
            command = re.match(r"(?s)[^\n]*<<'?END'?\n.*?\nEND|[^\n]*", example)[0]
            yield command, example.removeprefix(command)


@pytest.fixture
def check_shell_examples(cli, monkeypatch):
    scripts_folder = Path(sys.executable).parent
    monkeypatch.setenv("PATH", str(scripts_folder), prepend=os.pathsep)

    def check(examples):
        for command, shown in examples:
            result = subprocess.run(
                command, shell=True, capture_output=True, encoding="utf-8", timeout=WAIT_SECONDS
            )
            printed = result.stdout + result.stderr
            assert trimmed_lines(printed) == trimmed_lines(shown), command
            assert result.returncode == 0, command

    return check


@posix_only
def test_the_commands_for_the_sms_tutorial_give_its_figures(check_shell_examples, corpora):
    Path("sms-split").symlink_to(corpora / "sms-split")
    examples = list(shell_examples(PAGES["methods.md"], fence="console corpus"))
    assert " ".join(shown for _, shown in examples).split() == ["1101", "1101", "1084", "1037"]
    check_shell_examples(examples)


@posix_only
@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES)
def test_examples_print_what_they_show(check_shell_examples, page):
    check_shell_examples(shell_examples(PAGES[page]))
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


def test_the_pictures_are_current():
    script = runpy.run_path(ROOT / "docs/draw_pictures.py")
    for command in script["COMMANDS"]:
        saved_picture = (ROOT / f"docs/{command}.svg").read_text("utf-8")
        assert texts_in_picture(saved_picture) == texts_in_picture(script["draw"](command))


def test_the_architecture_names_only_files_that_exist():
    package = ROOT / "keyword_filter"
    for name in re.findall(r"`([\w/]+\.py)`", PAGES["architecture.md"]):
        assert list(package.rglob(name)), name


@pytest.mark.skipif(not shutil.which("procmail"), reason="needs procmail")
@pytest.mark.parametrize(
    ("subject", "mailbox"),
    [
        ("URGENT! Claim your free $500 prize now at win.example.com, winner", "junk"),
        ("Free prize", "unsure"),
        ("Thanks, I think lunch tomorrow is fine", "inbox"),
    ],
)
def test_the_procmail_recipe_sorts_mail_as_it_is_written(cli, subject, mailbox):
    page = PAGES["moderating.md"]
    cli("init", "filter")
    write_lines("filter/keyword-filter.toml", re.findall(r"unsure = \[.*?\]", page))
    Path("keyword-filter").mkdir()
    Path("keyword-filter/.venv").symlink_to(sys.prefix)
    Path(".procmailrc").write_text(re.search(r"(?s)```\n(PROGRAM=.*?)```", page)[1])

    home = Path.cwd()
    command = ["procmail", "-m", f"HOME={home}", f"DEFAULT={home}/inbox", "./.procmailrc"]
    mail = f"Subject: {subject}\n\n".encode()
    subprocess.run(command, input=mail, check=True, timeout=WAIT_SECONDS)
    assert "X-Keyword-Filter: " in Path(mailbox).read_text()


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"(?m)^python3 .*pytest.*", PAGES["README.md"])[0]
    assert command in (ROOT / ".ci/run").read_text()
