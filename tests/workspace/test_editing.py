"""What `init`, `keywords add`, `keywords remove`, `learn` and `forget` write into the files."""

import os
import tempfile
from pathlib import Path

import pytest
from conftest import HAM, KEYWORDS, SPAM, read_lines, write_lines
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import KeywordFilter

KEYWORD_LIST = Path("KeyWords.txt")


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
    KEYWORD_LIST.write_bytes(content)
    small("keywords", "add", "lunch", "a;b")
    assert KeywordFilter.from_files().keywords[-2:] == ["lunch", r"a\;b"]
    assert KEYWORD_LIST.read_bytes().startswith(content)

    small("keywords", "remove", "LUNCH", "a;b")
    assert KEYWORD_LIST.read_bytes() == content
    assert sorted(os.listdir()) == ["KeyWords.txt", "ham.txt", "spam.txt"]


def test_add_says_what_it_finds_and_a_dry_run_writes_nothing(small):
    result = small("keywords", "add", "WIN", "zebra", "lunch", "--dry-run")
    assert "already listed" in result.out
    assert "in no sample" in result.out
    assert "would be added" in result.out
    assert "Held out" in result.out
    assert read_lines(KEYWORD_LIST) == KEYWORDS


def test_a_list_can_be_started_before_there_are_samples(cli):
    cli("init", "--empty")
    result = cli("keywords", "add", "win*")
    assert "no samples yet" in result.out
    assert read_lines("keywords/KeyWords.txt") == ["win*"]


def test_in_an_empty_folder_edits_start_their_files_and_leave_the_starter_set_out(cli):
    assert cli("forget", "--text", "x").refused("not found")
    assert cli("keywords", "suggest", "--write").refused("holds no samples")
    assert cli("learn", "spam", "--text", "x").err == ""
    assert cli("keywords", "add", "x").status == 0
    contents = {name: Path(name).read_text() for name in os.listdir()}
    assert contents == {"spam.txt": "x\n", "ham.txt": "", "KeyWords.txt": "x\n"}


def test_init_overwrites_nothing(cli):
    write_lines("SPAM.TXT", ["mine"])
    assert "Kept  SPAM.TXT" in cli("init").out
    assert read_lines("SPAM.TXT") == ["mine"]
    assert Path("ham.txt").read_bytes() == b""


def test_learn_adds_moves_and_skips_and_forget_removes(small):
    texts = ["--text", "new", "--text", "see  you", "--text", "free money", "--text", "new"]
    changes = small("learn", "spam", *texts, "--format", "jsonl").records
    outcomes = [change["outcome"] for change in changes]
    assert outcomes == ["added", "moved", "known", "known"]
    assert read_lines("spam.txt") == [*SPAM, "new", "see  you"]
    assert read_lines("ham.txt") == HAM[:-1]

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
    matrix = small("matrix", "--spam", "all.csv", "--ham", "all.csv")
    assert "1 spam and 2 ham" in matrix.out
    learning = small("learn", "spam", "--spam", "all.csv", "--text", "x")
    assert learning.refused("all.csv", "csv")

    write_lines("all.csv", ["label,text", "junk,win"])
    assert small("matrix", "--spam", "all.csv").refused("unknown label")


@pytest.mark.parametrize(
    "command", ["learn spam --text x --spam new.csv", "keywords add x --keywords old.csv"]
)
def test_no_line_is_appended_to_a_csv(small, command):
    write_lines("old.csv", ["win"])
    write_lines("new.csv", ["text", "win"])
    result = small(*command.split(), "--input-format", "lines")
    assert result.refused(".csv is csv")


def stored_spam(spam_filter):
    spam_file = spam_filter._snapshot.workspace.files["spam"]
    return [record.message for record in spam_file.samples("spam")]


# These characters could be taken for a comment, an escape, a byte order mark or a line's end.
AWKWARD_MESSAGES = st.text("a;\\ \ufeff\u2028\t\n").filter(str.strip)


@given(AWKWARD_MESSAGES)
def test_any_message_reads_back_as_it_was_given(message):
    with tempfile.TemporaryDirectory() as folder:
        for name in "spam.txt", "ham.txt", "KeyWords.txt":
            Path(folder, name).touch()
        spam_filter = KeywordFilter.from_files(folder)

        spam_filter.learn("spam", [message])
        assert stored_spam(spam_filter) == [message.replace("\n", " ")]

        spam_filter.forget([message])
        assert stored_spam(spam_filter) == []


def test_a_named_list_is_written_in_its_encoding(small):
    Path("old.txt").write_bytes(b"\xa3\r\n")
    options = ["--keywords", "old.txt", "--model-encoding", "cp1252"]
    small("keywords", "add", "é", *options)
    assert small("keywords", "add", "приз", *options).refused("cp1252", "UTF-8")
    assert Path("old.txt").read_bytes() == b"\xa3\r\n\xe9\r\n"


def test_an_encoding_meant_for_the_input_does_not_corrupt_the_samples(small):
    write_lines("spam.txt", ["£5"])
    result = small("learn", "spam", "--text", "é", "--spam", "spam.txt", "--encoding", "cp1252")
    assert result.status == 0
    assert read_lines("spam.txt") == ["£5", "é"]
