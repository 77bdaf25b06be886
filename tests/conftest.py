import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from keyword_filter.cli.app import run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")

ROOT = Path(__file__).parent.parent
CORPORA = ROOT.parent / "shared" / "corpora"
COMMAND = [sys.executable, "-m", "keyword_filter"]
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
# No wait for another process or thread may take longer than this.
WAIT_SECONDS = 60

SPAM = ["win money now", "free money", "free entry win win", "urgent call"]
HAM = ["hello friend", "lunch now", "call me hello", "free for lunch", "see you"]
KEYWORDS = ["money", "win", "free", "hello", "urgent"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    def refused(self, *words):
        """Exit 2 with one line on stderr, which holds all the words."""
        one_line = self.err.startswith("Error: ") and self.err.count("\n") == 1
        return self.status == 2 and one_line and all(word in self.err for word in words)


def write_lines(path, lines):
    Path(path).write_bytes("".join(f"{line}\n" for line in lines).encode())


def read_lines(path):
    return Path(path).read_bytes().decode().removesuffix("\n").split("\n")


def cases(name):
    return [json.loads(line) for line in read_lines(ROOT / "tests" / "cases" / name)]


def scored(cli, *arguments):
    return cli("score", *arguments, "--format", "jsonl").records


def messages_of(cli, *arguments):
    return [record["message"] for record in scored(cli, *arguments)]


def start(*arguments, **options):
    """The command as a real process, with pipes."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *arguments], **{"env": BUFFERED, **pipes, **options})


@pytest.fixture(autouse=True)
def cache_folder(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.setitem(BUFFERED, "XDG_CACHE_HOME", str(folder))
    return folder / "keyword-filter"


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    """Runs the command in a scratch folder, 80 columns wide."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)
    return lambda *arguments: Result(run(list(map(str, arguments))), *capfd.readouterr())


@pytest.fixture
def small(cli):
    """The same, in a folder with a model small enough to work by hand."""
    for name, lines in ("spam.txt", SPAM), ("ham.txt", HAM), ("KeyWords.txt", KEYWORDS):
        write_lines(name, lines)
    return cli


@pytest.fixture
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("the public corpora are not beside the checkout; see docs/figures.md")
    return CORPORA
