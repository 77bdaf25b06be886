"""A bad file or option gives one clear line and exit code 2, and is never passed over."""

from pathlib import Path

import pytest
from conftest import write_lines

from keyword_filter.scoring.scorer import Scorer


def test_one_bad_file_is_named_and_the_others_are_scored(small):
    write_lines("m.txt", ["win money"])
    result = small("score", "gone.txt", "m.txt", "--format", "csv", "--check")
    assert result.refused("gone.txt")
    assert [row["message"] for row in result.rows] == ["win money"]


def test_a_missing_file_gives_one_clear_line(small):
    Path("ham.txt").unlink()
    assert small("score", "--text", "x").refused("ham.txt not found", "learn ham")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("spam.txt", b"; a comment\n\n", ["spam.txt holds no samples", "learn spam"]),
        ("KeyWords.txt", b"", ["KeyWords.txt holds no keywords", "suggest"]),
        ("KeyWords.txt", b"zebra\n", ["KeyWords.txt: no sample contains", "suggest"]),
        ("KeyWords.txt", b"win\n*\n", ["KeyWords.txt, line 2", r"\*"]),
        ("ham.txt", b"a\r\nb\rc\n\xa3", ["ham.txt, line 4", "--model-encoding"]),
        ("ham.txt", "hello".encode("utf-16-le"), ["ham.txt", "UTF-16"]),
        pytest.param("ham.txt", b"a\n" + b"a" * (2**24 + 1), ["16 MiB"], id="long"),
    ],
)
def test_a_bad_file_gives_one_clear_line(small, name, content, words):
    Path(name).write_bytes(content)
    assert small("score", "--text", "x").refused(*words)


@pytest.mark.parametrize(
    "option",
    [
        "--alpha=-1",
        "--alpha=nan",
        "--alpha=x",
        "--prior=1",
        "--threshold=50",
        "--unsure=0.9:0.1",
        "--unsure=0.5",
        "--cut=inf",
        "--format=xml",
        "--limit=-1",
        "--encoding=nonsense",
        "--encoding=hex",
        "--nonsense",
    ],
)
def test_a_bad_option_gives_one_clear_line(small, option):
    option_name = option.split("=")[0]
    assert small("score", "--text", "x", option).refused(option_name)


def test_an_explicit_folder_never_falls_back_to_the_starter_set(cli):
    assert cli("score", "--dir", ".").refused("spam.txt", "ham.txt", "KeyWords.txt")


@pytest.mark.parametrize(
    "command",
    [
        "evaluate --folds 3 --test-ham ham.txt",
        "evaluate --only mistakes --only disagree",
        "evaluate --save",
        "matrix --spam spam.txt --spam ham.txt",
        "matrix --symbols",
        "score --text x --threshold 0.95 --unsure 0.2:0.9",
        "score --text x --watch --format csv",
        "score --text x --format mail",
        "explain x --line 1",
    ],
)
def test_no_option_is_ignored_in_silence(small, command):
    assert small(*command.split()).refused("--")


def test_an_internal_error_is_not_taken_for_spam(small, monkeypatch):
    def broken_score(*arguments):
        raise ZeroDivisionError

    monkeypatch.setattr(Scorer, "score", broken_score)
    # Python's own exit code for an exception is 1, which to `--check` means spam.
    assert small("score", "--text", "x", "--check").status == 2
