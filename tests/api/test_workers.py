"""Scoring in several processes, under every way that Python has to start them.

program_with_workers.py pauses at the moment that a test is about, so nothing depends on timing.
"""

import csv
import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import (
    BUFFERED,
    ROOT,
    finish,
    posix_only,
    run_process,
    running,
    wait_until,
    write_lines,
)

pytestmark = posix_only

PROGRAM = [sys.executable, str(ROOT / "tests" / "api" / "program_with_workers.py")]


@pytest.fixture
def temporary_folder():
    """The program's TMPDIR. Forkserver puts a socket in it, and `tmp_path` is too long for that."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)


@pytest.fixture(params=["fork", "spawn", "forkserver"])
def environment(request, small, temporary_folder):
    """The program's environment. A test that uses it runs once for every start method."""
    return BUFFERED | {"START_METHOD": request.param, "TMPDIR": str(temporary_folder)}


def scoring_paused_at(stage, environment):
    """Start to score a file of two batches, which is one for each worker."""
    write_lines("m.txt", ["win money"] * 10_000)
    pausing = environment | {"PAUSE_AT": stage}
    return running("score", "m.txt", "--format", "csv", command=PROGRAM, env=pausing)


def processes_at(stage):
    """The ids of the processes that have reached a stage."""
    markers = Path().glob(f"{stage}-*")
    return [int(marker.name.removeprefix(f"{stage}-")) for marker in markers]


def a_worker_is_starting():
    return len(processes_at("starting")) > 0


def both_workers_are_working():
    return len(processes_at("working")) == 2


def press_ctrl_c(process):
    """A terminal sends the signal to the whole process group."""
    os.killpg(process.pid, signal.SIGINT)


def resume():
    Path("resume").touch()


def test_workers_give_the_same_rows_in_the_same_order(small, environment, temporary_folder):
    # Every fourth line is blank, and so is no message.
    write_lines("m.txt", [f"win {number} hello" * (number % 4) for number in range(40_000)])
    lines_with_a_message = [number + 1 for number in range(40_000) if number % 4]
    arguments = ["score", "m.txt", "gone.txt", "--format", "csv"]
    # With a limit, CSV is made by one process.
    without_workers = small(*arguments, "--limit", 40_000)

    with_workers = run_process(*arguments, command=PROGRAM, env=environment)

    assert processes_at("working")
    output = with_workers.out.decode().split("\n")
    assert [int(row["line"]) for row in csv.DictReader(output)] == lines_with_a_message
    assert output == without_workers.out.split("\n")
    # The missing file is an error in both runs.
    assert with_workers.status == 2
    assert without_workers.status == 2
    assert with_workers.err.decode() == without_workers.err
    assert list(temporary_folder.glob("pymp-*")) == []


@pytest.mark.parametrize(
    ("stage", "is_reached"),
    [("starting", a_worker_is_starting), ("working", both_workers_are_working)],
    ids=["starting", "working"],
)
def test_ctrl_c_is_quiet(environment, temporary_folder, stage, is_reached):
    with scoring_paused_at(stage, environment) as process:
        wait_until(is_reached)
        press_ctrl_c(process)
        resume()
        result = finish(process)

    assert result.err == b""
    assert result.status == 130
    assert list(temporary_folder.glob("pymp-*")) == []


def test_a_second_ctrl_c_ends_the_program_at_once(environment):
    with scoring_paused_at("working", environment) as process:
        wait_until(both_workers_are_working)

        def ends_on_another_press():
            press_ctrl_c(process)
            return process.poll() is not None

        # The workers never resume, so the first press alone would wait for them for ever.
        wait_until(ends_on_another_press)
        assert process.returncode == 130


def test_a_killed_worker_gives_one_clear_error(environment, temporary_folder):
    with scoring_paused_at("working", environment) as process:
        wait_until(both_workers_are_working)
        worker_id = processes_at("working")[0]
        os.kill(worker_id, signal.SIGKILL)
        resume()
        result = finish(process)

    assert (
        result.err
        == b"Error: scoring was killed, perhaps for lack of memory; free some and retry\n"
    )
    assert result.status == 2
    assert list(temporary_folder.glob("pymp-*")) == []


def test_workers_end_when_the_main_process_is_killed(environment):
    with scoring_paused_at("working", environment) as process:
        wait_until(both_workers_are_working)
        process.kill()
        # The workers hold stdout and stderr open too. If one lives on, this wait times out.
        result = finish(process)

    assert result.status == -signal.SIGKILL


DIVIDING_PROGRAM = """
from keyword_filter.api import workers

def eight_over(number):
    return 8 // number

if __name__ == "__main__":
    workers._SECONDS_BEFORE_WORKERS = -1
    workers._core_count = lambda: 2
    try:
        for quotient in workers.map_in_order(eight_over, [1, 2, 0, 4]):
            print(quotient)
    except ZeroDivisionError:
        print("ZeroDivisionError")
"""


def test_an_error_in_a_worker_is_reported_after_the_rows_before_it(tmp_path):
    program = tmp_path / "divide.py"
    program.write_text(DIVIDING_PROGRAM)

    result = run_process(command=[sys.executable, str(program)])

    assert result.out.decode().splitlines() == ["8", "4", "ZeroDivisionError"]
