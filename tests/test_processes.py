"""What only a real process shows: pipes, signals, locales and workers."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest
from conftest import BUFFERED, COMMAND, start, write_lines

from keyword_filter.cli import workers

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


@pytest.mark.parametrize(
    ("input_format", "head", "line"),
    [("lines", "", "{}\n"), ("jsonl", "", '{{"text": "{}"}}\n'), ("csv", "id,text\n", "1,{}\n")],
)
def test_a_stream_is_answered_line_by_line_and_ctrl_c_is_quiet(small, input_format, head, line):
    with start("score", "-", "--format", "jsonl", "--input-format", input_format) as process:
        process.stdin.write(head.encode())
        for message in "win", "hello":
            process.stdin.write(line.format(message).encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["message"] == message
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize(
    "command", ["score --text win --check", "score --text win --format csv", "matrix", "--help"]
)
def test_a_closed_pipe_is_quiet_and_not_taken_for_spam(small, command):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with start(*command.split(), stdout=write_end) as process:
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    os.close(write_end)


@pytest.mark.parametrize(("output", "shown"), [("jsonl", "win é免"), ("table", "win ??")])
def test_an_ascii_locale_reads_the_same(small, output, shown):
    write_lines("é.txt", ["win é免"])
    env = BUFFERED | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out, err = start(
        "score", "é.txt", "--text", "win é免", "--format", output, env=env
    ).communicate()
    assert (out.decode().count(shown), err) == (2, b"")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows only UTF-8 file names")
@pytest.mark.parametrize("command", [["score"], ["evaluate", "--only", "mistakes", "--test-ham"]])
def test_a_file_name_that_is_not_utf_8_is_escaped_in_json(small, command):
    write_lines(name := os.fsdecode(b"m\xff.txt"), ["win money"])
    (record,) = small(*command, name, "--format", "jsonl").records
    assert record["source"] == r"m\udcff.txt"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_same_rows_in_the_same_order(small, method):
    write_lines("m.txt", [f"win {number} hello" * (number % 4) for number in range(40_000)])
    arguments = ["score", "m.txt", "gone.txt", "--format", "csv"]
    code = f"""
import multiprocessing, sys
from keyword_filter.cli import app, workers
multiprocessing.set_start_method("{method}")
workers._SECONDS_BEFORE_WORKERS, workers._core_count = -1, lambda: 2
sys.exit(app.run({arguments}))"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (process.returncode, process.stdout) == small(*arguments, "--limit", 40_000)[:2]


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&-", ">/dev/full 2>/dev/full"])
def test_a_failure_exits_with_2_whatever_the_streams(small, redirection):
    command = f"{shlex.join(COMMAND)} score gone.txt --check --format jsonl {redirection}"
    process = subprocess.run(command, shell=True, capture_output=True)
    assert (process.returncode, process.stdout) == (2, b"")


def test_an_error_in_a_worker_is_reported_after_the_rows_before_it(small, monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", -1)
    monkeypatch.setattr(workers, "_core_count", lambda: 2)
    results = workers.map_in_order(eight_over, [1, 2, 0, 4])
    assert [next(results), next(results)] == [8, 4]
    with pytest.raises(ZeroDivisionError):
        next(results)


def eight_over(number):
    return 8 // number
