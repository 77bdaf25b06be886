"""A filter that is already open takes up edits to its files, in Python and on a stream."""

import os
import pickle
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import (
    KEYWORDS,
    finish,
    posix_only,
    read_record,
    running,
    send,
    wait_until,
    write_lines,
)

from keyword_filter import FilterError, KeywordFilter
from keyword_filter.workspace.loading import half_saved

SETTINGS = "keyword-filter.toml"


def assert_bad_edit_is_reported_once(spam_filter, words):
    """The first reload raises, the second finds nothing new, and the last good model stays."""
    with pytest.raises(FilterError, match=words):
        spam_filter.reload()
    assert spam_filter.reload() is False
    assert spam_filter.keywords == KEYWORDS


def test_reload_takes_up_edits_and_keeps_the_last_good_model(small):
    spam_filter = KeywordFilter.from_files()
    assert spam_filter.reload() is False

    write_lines("block.txt", ["hello"])
    assert spam_filter.reload() is True
    assert spam_filter.score("hello").verdict == "spam"

    write_lines("KeyWords.txt", ["*"])
    assert_bad_edit_is_reported_once(spam_filter, "line 1")

    write_lines("KeyWords.txt", ["; Only a comment."])
    assert_bad_edit_is_reported_once(spam_filter, "no keywords")

    write_lines(SETTINGS, ["x"])
    assert_bad_edit_is_reported_once(spam_filter, "toml")

    write_lines("KeyWords.txt", ["win"])
    write_lines(SETTINGS, ["threshold = 0.9"])
    assert spam_filter.reload() is True
    assert spam_filter.settings.threshold == 0.9


def test_reload_follows_a_block_list_that_was_given_as_an_option(small):
    write_lines("extra.txt", ["unheard"])
    spam_filter = KeywordFilter.from_files(block=["extra.txt"])
    assert spam_filter.score("hello").verdict == "ham"

    write_lines("extra.txt", ["hello"])

    assert spam_filter.reload() is True
    assert spam_filter.score("hello").verdict == "spam"


def test_reload_sees_an_edit_that_keeps_the_size(small):
    write_lines("block.txt", ["jello"])
    # Two quick writes may get the same time, so the first is dated an hour back.
    an_hour_ago = time.time() - 3600
    os.utime("block.txt", (an_hour_ago, an_hour_ago))
    spam_filter = KeywordFilter.from_files()

    write_lines("block.txt", ["hello"])

    assert spam_filter.reload() is True
    assert spam_filter.score("hello").verdict == "spam"


@posix_only
def test_reload_sees_an_edit_that_keeps_the_size_and_the_time_of_writing(small):
    rules = Path("block.txt")
    write_lines(rules, ["jello"])
    before = rules.stat()
    spam_filter = KeywordFilter.from_files()

    def edit_at_a_later_tick():
        """Edit as `cp -p` does, and say whether the file system's clock has moved on."""
        write_lines(rules, ["hello"])
        os.utime(rules, ns=(before.st_atime_ns, before.st_mtime_ns))
        return rules.stat().st_ctime_ns != before.st_ctime_ns

    wait_until(edit_at_a_later_tick)

    assert spam_filter.reload() is True
    assert spam_filter.score("hello").verdict == "spam"


def verdict_on_hello(process, block_rules):
    """Save the rules, and then send the stream one message."""
    write_lines("block.txt", block_rules)
    # After a look at the files, a stream does not look again for a tenth of a second.
    time.sleep(0.15)
    send(process, "hello\n")
    return read_record(process)["verdict"]


@posix_only
def test_a_stream_follows_the_files(small):
    with running("score", "-", "--format", "jsonl") as process:
        assert verdict_on_hello(process, block_rules=[]) == "ham"
        assert verdict_on_hello(process, block_rules=["hello"]) == "spam"
        # A lone star is an error, so the rule before it still applies.
        assert verdict_on_hello(process, block_rules=["*"]) == "spam"
        assert verdict_on_hello(process, block_rules=["# Only a comment."]) == "ham"
        result = finish(process)

    assert b"Keeping the last good model: block.txt, line 1" in result.err
    assert b"The rules of block.txt no longer apply" in result.err


@pytest.mark.parametrize("start_saving", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_file_that_is_suddenly_empty_or_gone_is_believed_only_after_a_while(
    small, monkeypatch, start_saving
):
    write_lines("block.txt", ["hello"])
    spam_filter = KeywordFilter.from_files()
    monkeypatch.setattr(half_saved, "_PATIENCE_SECONDS", 3600)
    start_saving(Path("block.txt"))
    assert spam_filter.reload() is False
    spam_filter.learn("ham", ["meanwhile"])
    assert spam_filter.score("hello").verdict == "spam"

    monkeypatch.setattr(half_saved, "_PATIENCE_SECONDS", 0)
    assert spam_filter.reload() is True
    assert spam_filter.score("hello").verdict == "ham"


def test_a_filter_believes_at_once_what_it_has_emptied_itself(small):
    write_lines("block.txt", ["hello"])
    spam_filter = KeywordFilter.from_files()
    spam_filter.remove("hello", list="block")
    assert spam_filter.score("hello").verdict == "ham"


@pytest.mark.parametrize("name", ["block.txt", "KeyWords.txt", SETTINGS])
def test_learning_after_a_typo_keeps_the_last_good_model(small, name):
    write_lines("block.txt", ["friend"])
    spam_filter = KeywordFilter.from_files()
    write_lines(name, ["*"])
    spam_filter.learn("spam", ["urgent again"])
    assert spam_filter.score("hello friend").verdict == "spam"
    assert_bad_edit_is_reported_once(spam_filter, name)
    assert "urgent again" in Path("spam.txt").read_text()


def test_a_filter_keeps_its_folder_when_the_current_one_changes(small, monkeypatch):
    write_lines("extra.txt", ["friend"])
    pickled = pickle.dumps(KeywordFilter.from_files(block="extra.txt"))
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    spam_filter = pickle.loads(pickled)
    spam_filter.learn("spam", ["urgent again"])
    assert os.listdir() == []
    assert "urgent again" in Path("../spam.txt").read_text()
    assert spam_filter.score("hello friend").rule == "extra.txt:1: friend"


@pytest.mark.parametrize("start_saving", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_two_looks_that_each_meet_a_save_do_not_take_a_list_for_empty(
    small, monkeypatch, start_saving
):
    clock = SimpleNamespace(time=lambda: now)
    monkeypatch.setattr(half_saved, "time", clock)
    write_lines("block.txt", ["hello"])
    spam_filter = KeywordFilter.from_files()
    for now in time.time() + 100, time.time() + 102:
        write_lines("block.txt", ["hello"])
        start_saving(Path("block.txt"))
        os.utime("block.txt" if Path("block.txt").exists() else ".", (now, now))
        assert spam_filter.reload() is False
    assert spam_filter.score("hello").verdict == "spam"
