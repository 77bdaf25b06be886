"""A new filter: it is led to its own keywords, and its samples are neither lost nor exposed."""

import os
from pathlib import Path

import pytest
from conftest import HAM, SPAM, posix_only, read_lines, run_process, write_lines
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
    assert read_lines("spam.txt") == [*SPAM, "see you", "cheap", "cheaper"]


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
@pytest.mark.parametrize(
    ("file_mode", "folder_mode", "expected"),
    [(0o644, 0o755, 0o644), (0o600, 0o755, 0o600), (0o640, 0o755, 0o600), (0o644, 0o700, 0o600)],
)
def test_new_samples_are_as_private_as_their_source(
    cli, usual_umask, file_mode, folder_mode, expected
):
    Path("box").mkdir(folder_mode)
    write_lines("box/mail.txt", ["a secret"])
    Path("box/mail.txt").chmod(file_mode)
    cli("learn", "ham", "box")
    assert permissions("ham.txt") == expected


@posix_only
def test_private_text_makes_an_empty_file_private_and_so_do_its_keywords(cli, usual_umask):
    write_lines("public.txt", STARTER_SPAM)
    cli("learn", "spam", "public.txt")
    run_process("learn", "ham", "-", stdin="\n".join(STARTER_HAM).encode())
    cli("keywords", "suggest", "--count", 5, "--write")
    assert permissions("spam.txt") == 0o644
    assert permissions("ham.txt") == 0o600
    assert permissions("KeyWords.txt") == 0o600
