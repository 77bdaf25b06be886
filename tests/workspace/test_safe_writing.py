"""An edit loses nothing to a full disk, a kill or another edit, and keeps a file's permissions."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import HAM, KEYWORDS, SPAM, WAIT_SECONDS, posix_only, read_lines, start

from keyword_filter import KeywordFilter
from keyword_filter.workspace.files import safe_writing

KEYWORD_LIST = Path("KeyWords.txt")


@posix_only
def test_permissions_and_symlinks_survive(small):
    real_file = KEYWORD_LIST.rename("real")
    real_file.chmod(0o640)
    KEYWORD_LIST.symlink_to(real_file)
    small("keywords", "add", "lunch")
    assert KEYWORD_LIST.is_symlink()
    assert read_lines(real_file)[-1] == "lunch"
    assert real_file.stat().st_mode & 0o777 == 0o640


@posix_only
def test_the_group_survives_where_the_owner_cannot(small, monkeypatch):
    groups_set = []

    def chown_without_privilege(path, owner, group):
        # An owner of -1 leaves the owner as it is.
        if owner != -1:
            raise PermissionError
        groups_set.append(group)

    monkeypatch.setattr(os, "chown", chown_without_privilege)
    small("keywords", "add", "lunch")
    assert groups_set == [KEYWORD_LIST.stat().st_gid]


def test_a_full_disk_leaves_the_old_file(small, monkeypatch):
    def fsync_on_full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync_on_full_disk)
    assert small("keywords", "add", "lunch").refused("KeyWords.txt", "No space")
    assert read_lines(KEYWORD_LIST) == KEYWORDS
    # No temporary file or lock is left behind.
    assert len(os.listdir()) == 3


# This program moves a sample from ham to spam, and kills itself after the given number of writes.
KILLED_MOVE = """
import os
import signal
import sys

from keyword_filter import KeywordFilter

writes_left = int(sys.argv[1])

def count_write_or_die(descriptor):
    global writes_left
    if writes_left == 0:
        os.kill(os.getpid(), signal.SIGKILL)
    writes_left -= 1

os.fsync = count_write_or_die
KeywordFilter.from_files().learn("spam", ["see you"])
"""


@posix_only
@pytest.mark.parametrize(
    ("writes_before_kill", "expected_spam"), [(0, SPAM), (1, [*SPAM, "see you"])]
)
def test_a_kill_during_a_move_loses_nothing_and_blocks_no_one(
    small, writes_before_kill, expected_spam
):
    command = [sys.executable, "-c", KILLED_MOVE, str(writes_before_kill)]
    killed = subprocess.run(command, timeout=WAIT_SECONDS)
    assert killed.returncode == -signal.SIGKILL
    assert read_lines("ham.txt") == HAM
    assert read_lines("spam.txt") == expected_spam

    second_try = small("learn", "spam", "--text", "see you")
    assert "moved" in second_try.out
    assert sorted(os.listdir()) == ["KeyWords.txt", "ham.txt", "spam.txt"]


def test_a_lock_with_no_known_owner_is_named(small, monkeypatch):
    monkeypatch.setattr(safe_writing, "_LOCK_PATIENCE_SECONDS", 0.1)
    Path(".KeyWords.txt.lock").touch()
    assert small("keywords", "add", "lunch").refused(".KeyWords.txt.lock", "delete")
    assert read_lines(KEYWORD_LIST) == KEYWORDS


def test_commands_at_once_all_take_effect(small):
    words = [f"word{number}" for number in range(5)]
    processes = [start("keywords", "add", word) for word in words]
    processes += [start("learn", "ham", "--text", word) for word in words]
    for process in processes:
        process.communicate(timeout=WAIT_SECONDS)
        assert process.returncode == 0
    assert sorted(read_lines(KEYWORD_LIST)) == sorted(KEYWORDS + words)
    assert sorted(read_lines("ham.txt")) == sorted(HAM + words)


def test_an_edit_keeps_what_another_wrote_since_the_filter_was_opened(small):
    first = KeywordFilter.from_files()
    second = KeywordFilter.from_files()
    first.add("lunch")
    second.add("call", "lunch")
    expected = [*KEYWORDS, "lunch", "call"]
    assert read_lines(KEYWORD_LIST) == expected
    assert second.keywords == expected
