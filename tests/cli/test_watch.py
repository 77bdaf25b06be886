"""`--watch` redraws its table on a terminal whenever a file is saved."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import BUFFERED, WAIT_SECONDS, posix_only, read_until, running, write_lines

pytestmark = posix_only


@contextmanager
def watching(command):
    """Run a command with `--watch` on a new terminal. Yields the process and the screen to read."""
    our_end, program_end = os.openpty()
    environment = BUFFERED | {"TERM": "dumb"}
    arguments = [*command.split(), "--watch"]
    with (
        open(our_end, "rb", buffering=0) as screen,
        open(program_end, "wb") as terminal,
        running(*arguments, stdout=terminal, stderr=terminal, env=environment) as process,
    ):
        read_until(screen, "Watching")
        yield process, screen


def save_by_renaming(path, lines):
    """Save as many editors do: write another file, and then put it in the place of the old one."""
    write_lines("new", lines)
    Path("new").rename(path)


@pytest.mark.parametrize(
    ("command", "change_to_spam"),
    [("score ham.txt", "changed: ham → spam"), ("evaluate", "ham → spam")],
)
def test_watch_redraws_after_a_good_save_a_bad_one_and_a_rename(small, command, change_to_spam):
    with watching(command) as (process, screen):
        write_lines("block.txt", ["hello"])
        read_until(screen, change_to_spam)

        write_lines("block.txt", ["*"])
        read_until(screen, "Error: block.txt, line 1")

        save_by_renaming("block.txt", ["unheard"])
        read_until(screen, "spam → ham")

        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=WAIT_SECONDS) == 130


def test_watch_redraws_when_the_messages_are_saved(small):
    write_lines("m.txt", ["hello"])
    with watching("score m.txt") as (_, screen):
        save_by_renaming("m.txt", ["hello", "newcomer"])
        read_until(screen, "newcomer")


def test_a_good_save_takes_the_error_off_the_screen(small):
    with watching("score ham.txt") as (_, screen):
        save_by_renaming("block.txt", ["*"])
        read_until(screen, "Error: block.txt, line 1")

        save_by_renaming("block.txt", ["hello"])
        # The first line shows either the error or the time of the save.
        read_until(screen, "Saved at")


def test_an_error_stays_until_its_file_is_mended(small):
    write_lines("m.txt", ["hello"])
    with watching("score m.txt") as (_, screen):
        write_lines("block.txt", ["*"])
        read_until(screen, "The methods agree")
        read_until(screen, "Error: block.txt, line 1")
        save_by_renaming("m.txt", ["hello", "newcomer"])
        assert "Error: block.txt, line 1" in read_until(screen, "newcomer")


def test_watch_reports_the_heuristic_its_cut_and_a_typo(small):
    write_lines("m.txt", ["lunch now"])
    with watching("score m.txt --threshold 0.99") as (_, screen):
        save_by_renaming("KeyWords.txt", ["money", "moeny"])
        shown = read_until(screen, "The heuristic's cut moves")
        assert "In no sample, and so of no weight: `moeny`" in shown

        save_by_renaming("m.txt", ["urgent"])
        read_until(screen, "urgent")
        save_by_renaming("KeyWords.txt", ["money", "urgent"])
        read_until(screen, "Heuristic changed: ham → spam")


def test_compare_can_be_watched(small):
    with watching("compare --text win --cut 9") as (_, screen):
        save_by_renaming("KeyWords.txt", ["hello"])
        read_until(screen, "Disagreements: 1 → 0")
