"""What the tests share: a small filter, and ways to run the command and read its output."""

import csv
import io
import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from keyword_filter.cli.app import run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")

# A shell starts a background job with Ctrl-C ignored, and the tests' processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")

ROOT = Path(__file__).parent.parent
CORPORA = ROOT.parent / "shared" / "corpora"
COMMAND = [sys.executable, "-m", "keyword_filter"]
# In this environment Python buffers its output, as it does for users, so a missing flush shows.
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
# No wait for another process or thread may take longer than this.
WAIT_SECONDS = 60

# These are the files of the `small` fixture.
SPAM = ["win money now", "free money", "free entry win win", "urgent call"]
HAM = ["hello friend", "lunch now", "call me hello", "free for lunch", "see you"]
KEYWORDS = ["money", "win", "free", "hello", "urgent"]


# Files


def write_lines(path, lines):
    """Write the lines in UTF-8, with an LF after every one, on any platform."""
    text = "".join(f"{line}\n" for line in lines)
    Path(path).write_bytes(text.encode())


def read_lines(path):
    """The lines of a UTF-8 file. Only an LF ends one, so a stray CR stays visible."""
    text = Path(path).read_bytes().decode()
    return text.removesuffix("\n").split("\n")


def cases(name):
    """The records of a JSON Lines file in tests/cases."""
    lines = read_lines(ROOT / "tests" / "cases" / name)
    return [json.loads(line) for line in lines]


# The command, run inside the test's own process


class Result(NamedTuple):
    """A command's exit code, stdout and stderr."""

    status: int
    out: str
    err: str

    @property
    def records(self):
        """The output, read as JSON Lines."""
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def rows(self):
        """The output, read as CSV with a header."""
        return list(csv.DictReader(io.StringIO(self.out)))

    def refused(self, *words):
        """Whether it exited with 2 and one line of error, which holds all the words."""
        is_error = self.status == 2 and self.err.startswith("Error: ")
        is_one_line = self.err.count("\n") == 1
        has_words = all(word in self.err for word in words)
        return is_error and is_one_line and has_words


def scored(cli, *arguments):
    """The records that `score` writes for these arguments."""
    return cli("score", *arguments, "--format", "jsonl").records


def messages_of(cli, *arguments):
    """The messages that `score` reads for these arguments."""
    return [record["message"] for record in scored(cli, *arguments)]


# The command, run as a real process


def start(*arguments, command=COMMAND, **options):
    """Start the command with a pipe on all three streams. The options are those of `Popen`."""
    defaults = {
        "env": BUFFERED,
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
    }
    return subprocess.Popen([*command, *arguments], **(defaults | options))


@contextmanager
def running(*arguments, **options):
    """Like `with start(...)`, but leaving the block kills the process, and so cannot hang.

    On POSIX the process leads a group of its own, so that its workers are killed with it.
    """
    process = start(*arguments, start_new_session=True, **options)
    try:
        yield process
    finally:
        _kill_with_workers(process)
        process.wait(timeout=WAIT_SECONDS)
        for pipe in process.stdin, process.stdout, process.stderr:
            if pipe:
                pipe.close()


def _kill_with_workers(process):
    if os.name != "posix":
        process.kill()
        return
    # If the whole group has ended, Linux raises the first error, and macOS may raise the second.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def finish(process, stdin=None):
    """Send the last input, and wait for the end. The result's `out` and `err` are bytes."""
    out, err = process.communicate(stdin, timeout=WAIT_SECONDS)
    return Result(process.returncode, out, err)


def run_process(*arguments, stdin=None, **options):
    """Run a real process to its end on the bytes in `stdin`, and return what `finish` does."""
    with running(*arguments, **options) as process:
        return finish(process, stdin)


def send(process, text):
    """Write to the process's stdin, and leave it open."""
    process.stdin.write(text.encode())
    process.stdin.flush()


def read_until(stream, ending):
    """The text from a pipe or a terminal, up to and including `ending`. This needs POSIX.

    It reads a byte at a time, so that whatever follows is left for the next reader.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    received = b""
    while not received.endswith(ending.encode()):
        seconds_left = max(deadline - time.monotonic(), 0)
        readable, _, _ = select.select([stream], [], [], seconds_left)
        assert readable, f"{ending!r} did not come after {received!r}"
        assert seconds_left, f"{ending!r} is not in {received!r}"
        byte = os.read(stream.fileno(), 1)
        assert byte, f"the stream ended without {ending!r}, after {received!r}"
        received += byte
    return received.decode()


def read_record(process):
    """The next record of JSON Lines from a process that is still running."""
    return json.loads(read_until(process.stdout, "\n"))


def wait_until(condition):
    """Call `condition` until it returns something true, and return that."""
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        outcome = condition()
        if outcome:
            return outcome
        time.sleep(0.01)
    pytest.fail(f"waited {WAIT_SECONDS} seconds for {condition.__name__}")


# Fixtures


@pytest.fixture(autouse=True)
def cache_folder(monkeypatch, tmp_path_factory):
    """Gives every test, and the processes that it starts, an empty cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.setitem(BUFFERED, "XDG_CACHE_HOME", str(folder))
    return folder / "keyword-filter"


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    """A function that runs the command in a scratch folder, 80 columns wide, for its `Result`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)

    def run_command(*arguments):
        status = run([str(argument) for argument in arguments])
        captured = capfd.readouterr()
        return Result(status, captured.out, captured.err)

    return run_command


@pytest.fixture
def small(cli):
    """The same as `cli`, in a folder with a model small enough to work by hand."""
    write_lines("spam.txt", SPAM)
    write_lines("ham.txt", HAM)
    write_lines("KeyWords.txt", KEYWORDS)
    return cli


@pytest.fixture
def corpora():
    """The folder of the public corpora. Without it, the test is skipped."""
    if not CORPORA.is_dir():
        pytest.skip("the public corpora are not beside the checkout; see docs/figures.md")
    return CORPORA
