"""Reviewing a scored file: asking why a row got its verdict, and labelling the doubtful ones."""

from pathlib import Path

import pytest
from conftest import SPAM, read_lines, write_lines


@pytest.mark.parametrize("labelled_count", [1, 4])
def test_doubtful_messages_go_round_unchanged(small, labelled_count):
    # The CSV export escapes these, or they look as if it had.
    awkward_messages = ["=1 hello", "'=2", "it\x92s", "'plain"]
    labelled = awkward_messages[:labelled_count]
    write_lines("m.txt", [*labelled, "left"])
    exported = small("score", "m.txt", "--unsure", "0:1", "--only", "unsure", "--format", "csv").out
    # Every row but the last is marked as spam.
    reviewed = exported.replace('",unsure,', '",spam,', labelled_count)
    Path("review.csv").write_text(reviewed, "utf-8")

    result = small("learn", "labelled", "review.csv")

    assert "1 left out" in result.err
    assert read_lines("spam.txt") == SPAM + labelled


@pytest.fixture
def two_messages(small):
    write_lines("m.csv", ["id,text", "1,hello", "2,win money"])


def test_explain_reads_one_line_of_a_file(small, two_messages):
    result = small("explain", "--file", "m.csv", "--line", 3)

    assert result.out.startswith("win money")


def test_explain_asks_which_line_is_meant(small, two_messages):
    assert small("explain", "--file", "m.csv").refused("--line (2, 3)")


@pytest.mark.parametrize("text", ["m.csv", "-"])
def test_explain_reads_a_file_only_when_told_to(small, two_messages, text):
    assert "--file" in small("explain", text).err
