"""What only a real process shows: pipes, signals and locales."""

import os
import shlex
import signal
import sys
from contextlib import suppress

import pytest
from conftest import (
    BUFFERED,
    COMMAND,
    WAIT_SECONDS,
    finish,
    posix_only,
    read_record,
    run_process,
    running,
    send,
    wait_until,
    write_lines,
)

pytestmark = posix_only


@pytest.mark.parametrize(
    ("input_format", "header", "line_template"),
    [
        ("lines", "", "{}\n"),
        ("jsonl", "", '{{"text": "{}"}}\n'),
        ("csv", "id,text\n", "1,{}\n"),
    ],
)
def test_a_stream_is_answered_line_by_line_and_ctrl_c_is_quiet(
    small, input_format, header, line_template
):
    with running("score", "-", "--format", "jsonl", "--input-format", input_format) as process:
        send(process, header)
        for message in "win", "hello":
            send(process, line_template.format(message))
            assert read_record(process)["message"] == message

        process.send_signal(signal.SIGINT)
        # Stdin stays open during this wait, so only the signal can end the process.
        assert process.wait(timeout=WAIT_SECONDS) == 130
        assert finish(process).err == b""


def test_a_stream_ends_at_its_limit_without_waiting_for_more(small):
    with running("score", "-", "--format", "jsonl", "--limit", "1") as process:
        send(process, "win\n")
        assert read_record(process)["message"] == "win"
        assert process.wait(timeout=WAIT_SECONDS) == 0


def test_the_table_of_a_stream_comes_from_the_model_that_it_started_with(small):
    os.mkfifo("pipe")

    def pipe_once_it_has_a_reader():
        with suppress(OSError):
            return os.open("pipe", os.O_WRONLY | os.O_NONBLOCK)

    with running("score", "pipe", "--check") as process:
        # The command opens its input only after it has loaded the filter.
        with open(wait_until(pipe_once_it_has_a_reader), "wb") as pipe:
            write_lines("block.txt", ["hello"])
            pipe.write(b"hello\n")
        result = finish(process)

    assert b"hello" in result.out
    # The new rule would have made the message spam, and the exit code 1.
    assert result.status == 0


@pytest.mark.parametrize(
    "command", ["score --text win --check", "score --text win --format csv", "matrix", "--help"]
)
def test_a_closed_pipe_is_quiet_and_not_taken_for_spam(small, command):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "wb") as pipe_without_reader:
        result = run_process(*command.split(), stdout=pipe_without_reader)

    assert result.err == b""
    assert result.status == 141


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&-", ">/dev/full 2>/dev/full"])
def test_a_failure_exits_with_2_whatever_the_streams(small, redirection):
    shell_line = f"{shlex.join(COMMAND)} score gone.txt --check --format jsonl {redirection}"

    result = run_process(shell_line, command=["sh", "-c"])

    assert result.status == 2
    assert result.out == b""


@pytest.mark.parametrize(("output_format", "shown"), [("jsonl", "win é免"), ("table", "win é免")])
def test_an_ascii_locale_reads_the_same(small, output_format, shown):
    write_lines("é.txt", ["win é免"])
    ascii_locale = BUFFERED | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    inputs = ["é.txt", "--text", "win é免"]

    result = run_process("score", *inputs, "--format", output_format, env=ascii_locale)

    # The message is shown once for the file, and once for `--text`.
    assert result.out.decode().count(shown) == 2
    assert result.err == b""


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows only UTF-8 file names")
@pytest.mark.parametrize("command", ["score", "evaluate --only mistakes --test-ham"])
def test_a_file_name_that_is_not_utf_8_is_escaped_in_json(small, command):
    name = os.fsdecode(b"m\xff.txt")
    write_lines(name, ["win money"])

    (record,) = small(*command.split(), name, "--format", "jsonl").records

    assert record["source"] == r"m\udcff.txt"
