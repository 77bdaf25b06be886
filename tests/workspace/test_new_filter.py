"""A new filter: it is led to its own keywords, and its samples are neither lost nor exposed."""

import os
from pathlib import Path

import pytest
from conftest import HAM, SPAM, posix_only, read_lines, write_lines
from starter_set import STARTER_HAM, STARTER_SPAM

NEXT_STEP = "keywords suggest --write"


@pytest.mark.parametrize("has_empty_list", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        "score --text x",
        "score --text x --format csv",
        "explain x",
        "matrix",
        "evaluate",
        "evaluate --false-alarms 25% --save",
        "keywords audit",
        "learn ham --text x",
    ],
)
def test_with_samples_and_no_list_every_command_leads_to_suggest(small, command, has_empty_list):
    Path("KeyWords.txt").unlink()
    if has_empty_list:
        Path("KeyWords.txt").touch()
    notices = small(*command.split()).err
    assert NEXT_STEP in notices
    assert "init" not in notices.replace(os.getcwd(), "")
    assert not Path("keyword-filter.toml").exists()


def test_init_puts_no_demonstration_keywords_beside_a_users_samples(small):
    Path("KeyWords.txt").unlink()
    assert NEXT_STEP in small("init").err
    assert Path("KeyWords.txt").read_bytes() == b""


def test_named_samples_never_get_the_starters_keywords(cli):
    write_lines("bad.txt", SPAM)
    write_lines("good.txt", HAM)
    assert cli("matrix", "--spam", "bad.txt", "--ham", "good.txt").refused(NEXT_STEP)


@pytest.mark.parametrize("label", ["spam", "ham"])
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("all.csv", ["label,text", "spam,free money", "ham,see you"]),
        ("all.csv", ["text,class", "free money,1", "see you,0", "odd,maybe"]),
        ("all.jsonl", ['{"text":"free money","spam":true}', '{"text":"see you","spam":false}']),
    ],
)
def test_a_table_with_both_labels_is_not_learned_as_one_class(small, label, name, lines):
    write_lines(name, lines)
    assert small("learn", label, name).refused(name, "learn labelled")
    assert read_lines("spam.txt") == SPAM
    assert read_lines("ham.txt") == HAM


def test_a_table_with_one_label_or_other_categories_may_be_learned_as_one_class(small):
    write_lines("wrong.csv", ["label,text", "ham,see you"])
    write_lines("topics.csv", ["category,text", "loans,cheap", "pills,cheaper"])
    assert small("learn", "spam", "wrong.csv", "topics.csv").status == 0
    assert read_lines("spam.txt") == [*SPAM, "cheap", "cheaper", "see you"]


@pytest.mark.parametrize("name", ["KeyWords.txt", "block.txt", "allow.txt", "spam.txt"])
def test_gits_conflict_marks_are_named(small, name):
    write_lines(name, ["win", "<<<<<<< HEAD", "ours", "=======", "theirs", ">>>>>>> main"])
    assert small("score", "--text", "x").refused(f"{name}, line 2", "merge conflict")


def test_messages_that_look_like_conflict_marks_can_be_learned(small):
    for message in ("<<<<<<< look", "=======", ">>>>>>> here"):
        small("learn", "spam", "--text", message)
    assert "7 spam" in small("matrix").out


@pytest.fixture
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def permissions(name):
    return Path(name).stat().st_mode & 0o777


@posix_only
@pytest.mark.parametrize("init", [[], ["init"], ["init --empty"]])
def test_samples_and_their_pieces_are_for_their_owner_alone(cli, usual_umask, init):
    write_lines("bad.txt", STARTER_SPAM)
    write_lines("good.txt", STARTER_HAM)
    for command in (
        *init,
        "learn spam bad.txt",
        "learn ham good.txt",
        "keywords suggest --count 5 --write",
    ):
        cli(*command.split())
    cli("keywords", "add", "--list", "block", "casino")
    for name in "spam.txt", "ham.txt", "KeyWords.txt":
        assert list(map(permissions, Path().rglob(name))) == [0o600]
    assert list(map(permissions, Path().rglob("block.txt"))) == [0o644]


@posix_only
def test_an_empty_file_becomes_private_but_one_with_samples_keeps_its_permissions(cli, usual_umask):
    write_lines("spam.txt", ["shared"])
    write_lines("ham.txt", [])
    cli("learn", "spam", "--text", "more")
    cli("learn", "ham", "--text", "a secret")
    assert (permissions("spam.txt"), permissions("ham.txt")) == (0o644, 0o600)
