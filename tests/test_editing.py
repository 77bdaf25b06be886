import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import HAM, KEYWORDS, SPAM, posix_only, read_lines, start, write_lines
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import KeywordFilter
from keyword_filter.workspace import writing

LIST = Path("KeyWords.txt")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"win",
        b"\xef\xbb\xbf; top\r\nwin ; why\r\n\r\n",
        b"win\rfree\r",
        b"a\r\nb\n\nwin",
        b"\n",
    ],
)
def test_add_then_remove_restores_the_list_byte_for_byte(small, content):
    LIST.write_bytes(content)
    small("keywords", "add", "lunch", "a;b")
    assert KeywordFilter.from_files().keywords[-2:] == ["lunch", r"a\;b"]
    assert LIST.read_bytes().startswith(content)
    small("keywords", "remove", "LUNCH", "a;b")
    assert LIST.read_bytes() == content
    assert sorted(os.listdir()) == ["KeyWords.txt", "ham.txt", "spam.txt"]


def test_add_says_what_it_finds_and_a_dry_run_writes_nothing(small):
    result = small("keywords", "add", "WIN", "zebra", "lunch", "--dry-run")
    for words in "already listed", "in no sample", "would be added", "Held out":
        assert words in result.out
    assert read_lines(LIST) == KEYWORDS


def test_a_list_can_be_started_before_there_are_samples(cli):
    cli("init", "--empty")
    assert "no samples yet" in cli("keywords", "add", "win*").out
    assert read_lines("keywords/KeyWords.txt") == ["win*"]


def test_suggestions_are_marked(cli):
    cli("init")
    write_lines("keywords/KeyWords.txt", ["win"])
    cli("keywords", "suggest", "--count", 3, "--write")
    assert all(line.endswith(" ; suggested") for line in read_lines("keywords/KeyWords.txt")[-3:])
    assert "each fold chose its own" in cli("evaluate").err


def test_in_an_empty_folder_edits_start_their_files_and_leave_the_starter_set_out(cli):
    assert cli("forget", "--text", "x").refused("not found")
    assert cli("keywords", "suggest", "--write").refused("holds no samples")
    assert (cli("learn", "spam", "--text", "x").err, cli("keywords", "add", "x").status) == ("", 0)
    assert {name: Path(name).read_text() for name in os.listdir()} == {
        "spam.txt": "x\n",
        "ham.txt": "",
        "KeyWords.txt": "x\n",
    }


def test_init_overwrites_nothing(cli):
    write_lines("SPAM.TXT", ["mine"])
    assert "Kept  SPAM.TXT" in cli("init").out
    assert read_lines("SPAM.TXT") == ["mine"]
    assert cli("score").status == 0


def test_learn_adds_moves_and_skips_and_forget_removes(small):
    texts = "--text", "new", "--text", "see  you", "--text", "free money", "--text", "new"
    outcomes = [
        each["outcome"] for each in small("learn", "spam", *texts, "--format", "jsonl").records
    ]
    assert outcomes == ["added", "moved", "known", "known"]
    assert (read_lines("spam.txt"), read_lines("ham.txt")) == ([*SPAM, "new", "see  you"], HAM[:-1])
    result = small("forget", "--text", "new", "--text", "never")
    assert "1 removed from spam" in result.out
    assert "1 not among the samples" in result.out
    assert read_lines("spam.txt") == [*SPAM, "see  you"]


def test_learn_labelled_writes_nothing_if_any_row_is_bad(small):
    write_lines("new.csv", ["label,text", "spam,one", "maybe,two"])
    assert small("learn", "labelled", "new.csv").refused("new.csv, line 3")
    assert read_lines("spam.txt") == SPAM


def test_a_table_serves_as_samples_but_is_never_rewritten(small):
    write_lines("all.csv", ["label,text", "spam,win", "ham,hello", "ham,hi"])
    assert "1 spam and 2 ham" in small("matrix", "--spam", "all.csv", "--ham", "all.csv").out
    assert small("learn", "spam", "--spam", "all.csv", "--text", "x").refused("all.csv", "csv")
    write_lines("all.csv", ["label,text", "junk,win"])
    assert small("matrix", "--spam", "all.csv").refused("unknown label")


@given(st.lists(st.text("a;\\ \ufeff\u2028\t\n").filter(str.strip), min_size=1, max_size=1))
def test_any_message_reads_back_as_it_was_given(messages):
    with tempfile.TemporaryDirectory() as folder:
        for name in "spam.txt", "ham.txt", "KeyWords.txt":
            Path(folder, name).touch()
        spam_filter = KeywordFilter.from_files(folder)
        spam_filter.learn("spam", messages)
        stored = [
            record.message
            for record in spam_filter._snapshot.workspace.files["spam"].samples("spam")
        ]
        assert stored == [message.replace("\n", " ") for message in messages]
        spam_filter.forget(messages)
        assert spam_filter._snapshot.workspace.files["spam"].samples("spam") == []


def test_a_named_list_is_written_in_its_encoding(small):
    Path("old.txt").write_bytes(b"\xa3\r\n")
    options = "--keywords", "old.txt", "--model-encoding", "cp1252"
    small("keywords", "add", "é", *options)
    assert small("keywords", "add", "приз", *options).refused("cp1252", "UTF-8")
    assert Path("old.txt").read_bytes() == b"\xa3\r\n\xe9\r\n"


def test_an_encoding_meant_for_the_input_does_not_corrupt_the_samples(small):
    write_lines("spam.txt", ["£5"])
    result = small("learn", "spam", "--text", "é", "--spam", "spam.txt", "--encoding", "cp1252")
    assert (result.status, read_lines("spam.txt")) == (0, ["£5", "é"])


@posix_only
def test_permissions_and_symlinks_survive(small):
    LIST.rename("real")
    LIST.symlink_to("real")
    Path("real").chmod(0o640)
    small("keywords", "add", "lunch")
    assert LIST.is_symlink()
    assert (read_lines("real")[-1], Path("real").stat().st_mode & 0o777) == ("lunch", 0o640)


def test_a_full_disk_leaves_the_old_file(small, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert small("keywords", "add", "lunch").refused("KeyWords.txt", "No space")
    assert (read_lines(LIST), len(os.listdir())) == (KEYWORDS, 3)


@posix_only
@pytest.mark.parametrize("writes_before_kill", [0, 1])
def test_a_kill_during_a_move_loses_nothing_and_blocks_no_one(small, writes_before_kill):
    code = f"""
import itertools, os, keyword_filter
calls = itertools.count()
os.fsync = lambda _: next(calls) == {writes_before_kill} and os.kill(os.getpid(), 9)
keyword_filter.KeywordFilter.from_files().learn("spam", ["see you"])"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert read_lines("ham.txt") == HAM
    assert read_lines("spam.txt") == SPAM + ["see you"] * writes_before_kill
    assert "moved" in small("learn", "spam", "--text", "see you").out
    assert sorted(os.listdir()) == ["KeyWords.txt", "ham.txt", "spam.txt"]


def test_a_lock_with_no_known_owner_is_named(small, monkeypatch):
    monkeypatch.setattr(writing, "_LOCK_PATIENCE_SECONDS", 0.1)
    Path(".KeyWords.txt.lock").touch()
    assert small("keywords", "add", "lunch").refused(".KeyWords.txt.lock", "delete")
    assert read_lines(LIST) == KEYWORDS


def test_commands_at_once_all_take_effect(small):
    words = [f"word{number}" for number in range(5)]
    commands = [start("keywords", "add", word) for word in words]
    commands += [start("learn", "ham", "--text", word) for word in words]
    assert all(command.communicate() and command.returncode == 0 for command in commands)
    assert sorted(read_lines(LIST)) == sorted(KEYWORDS + words)
    assert sorted(read_lines("ham.txt")) == sorted(HAM + words)


def test_an_edit_keeps_what_another_wrote_since_the_filter_was_opened(small):
    first, second = KeywordFilter.from_files(), KeywordFilter.from_files()
    first.add("lunch")
    second.add("call", "lunch")
    assert read_lines(LIST) == second.keywords == [*KEYWORDS, "lunch", "call"]


@pytest.mark.parametrize(
    "command", ["learn spam --text x --spam new.csv", "keywords add x --keywords old.csv"]
)
def test_no_line_is_appended_to_a_csv(small, command):
    write_lines("old.csv", ["win"])
    write_lines("new.csv", ["text", "win"])
    assert small(*command.split(), "--input-format", "lines").refused(".csv is csv")


@posix_only
def test_the_group_survives_where_the_owner_cannot(small, monkeypatch):
    def chown(path, owner, group):
        if owner != -1:
            raise PermissionError
        groups.append(group)

    groups = []
    monkeypatch.setattr(os, "chown", chown)
    small("keywords", "add", "lunch")
    assert groups == [LIST.stat().st_gid]
