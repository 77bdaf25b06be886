"""A filter that is already open takes up edits to its files, in Python and on a stream."""

import os
import time
from pathlib import Path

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

    write_lines("KeyWords.txt", [])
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
        assert verdict_on_hello(process, block_rules=[]) == "ham"
        result = finish(process)

    assert b"Keeping the last good model: block.txt, line 1" in result.err
