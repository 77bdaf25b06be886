"""Saved settings, kept cells, mail delivery, and following the files."""

import json
import os
import re
import select
import signal
import time
from pathlib import Path

import pytest
from conftest import BUFFERED, KEYWORDS, ROOT, posix_only, read_lines, scored, start, write_lines

from keyword_filter import FilterError, KeywordFilter

SETTINGS = Path("keyword-filter.toml")
MAIL = b"From a 09:00\nFrom: a@example.com\nSubject: win money\n\nFrom here \xff\n"


def test_saved_settings_apply_and_the_command_line_wins(small):
    Path("d").mkdir()
    for name in "spam.txt", "ham.txt":
        Path(name).rename(Path("d", name))
    write_lines("d/list.txt", ["win", "hello"])
    Path("d", SETTINGS).write_text('keywords = "list.txt"\nthreshold = 0.99\ncase_sensitive = true')
    options = "--dir", "d", "--text", "win", "--text", "WIN"
    assert [(each["verdict"], each["keywords"]) for each in scored(small, *options)] == [
        ("ham", {"win": 1}),
        ("ham", {}),
    ]
    for option in "--threshold=0.5", "--unsure=0.2:0.6":
        records = scored(small, *options, option, "--no-case-sensitive")
        assert [each["verdict"] for each in records] == ["spam", "spam"]
    assert KeywordFilter.from_files("d").score("win").verdict == "ham"
    assert KeywordFilter.from_files("d", threshold=0.5).score("win").verdict == "spam"


@pytest.mark.parametrize(
    "line",
    [
        "treshold = 0.9",
        "threshold = 99",
        'alpha = "x"',
        "all_words = 1",
        'rule_match = "x"',
        "unsure = [1]",
        'model_encoding = "x"',
    ],
)
def test_a_bad_setting_is_named(small, line):
    SETTINGS.write_text(line)
    assert small("score", "--text", "x").refused(SETTINGS.name, line.split()[0])


@pytest.mark.parametrize(
    "command",
    ["score --check", "score --format csv", "matrix --format jsonl", "evaluate --format csv"],
)
def test_the_starter_set_stands_in_only_for_a_table(cli, command):
    assert cli(*command.split()).refused("init")
    with pytest.raises(FilterError, match="init"):
        KeywordFilter.from_files()


@pytest.mark.parametrize(
    "version", sorted((ROOT / "tests/versions").iterdir()), ids=lambda path: path.name
)
def test_a_folder_of_every_format_version_opens_whole(version):
    expected = json.loads((version / "expected.json").read_text("utf-8"))
    spam_filter = KeywordFilter.from_files(version)
    assert {row.keyword: [row.spam_hits, row.ham_hits] for row in spam_filter.matrix()} == expected[
        "hits"
    ]
    assert {text: spam_filter.score(text).verdict for text in expected["verdicts"]} == expected[
        "verdicts"
    ]


@pytest.mark.parametrize(
    ("name", "content", "keep", "values"),
    [
        ("a.csv", "ID,line,text\n007,-5,win\n", ["id", "line"], {"id": "007", "kept_line": "-5"}),
        (
            "a.jsonl",
            '{"id": 123456789012345678901, "by": {"name": "é"}, "text": "win"}',
            ["id", "by.name"],
            {"id": 123456789012345678901, "by.name": "é"},
        ),
        (
            "a.eml",
            "Message-ID: <1@a>\nTo: =?utf-8?q?=C3=A9?=\n\nwin",
            ["message-id", "To"],
            {"message-id": "<1@a>", "To": "é"},
        ),
    ],
)
def test_keep_copies_values_as_they_were(small, name, content, keep, values):
    Path(name).write_bytes(content.encode())
    options = [name, *(f"--keep={each}" for each in keep)]
    assert scored(small, *options)[0].items() >= values.items()
    assert (
        small("score", *options, "--format", "csv").rows[0].items()
        >= {key: str(value) for key, value in values.items()}.items()
    )
    assert f"{keep[0]}: {values[keep[0]]}" in small("score", *options).out


def test_kept_cells_stay_with_their_rows_and_stay_text(small):
    write_lines("a.csv", ["id,text", "1,hello", "=cmd()\x1b[2J,win money"])
    (row,) = small("score", "a.csv", "--keep", "id", "--only", "spam", "--format", "csv").rows
    assert row["id"] == r"'=cmd()\x1b[2J"
    assert "\x1b" not in small("score", "a.csv", "--keep", "id").out
    assert small("score", "a.csv", "--keep", "gone").refused("gone")
    assert small("score", "spam.txt", "--keep", "id").refused("--keep")


@pytest.mark.parametrize("count", [1, 4])
def test_doubtful_messages_go_round_unchanged(small, count):
    messages = ["=1 hello", "'=2", "it\x92s", "'plain"][:count]
    write_lines("m.txt", [*messages, "left"])
    review = small("score", "m.txt", "--unsure", "0:1", "--only", "unsure", "--format", "csv").out
    Path("review.csv").write_text(review.replace('",unsure,', '",spam,', count), "utf-8")
    assert "1 left out" in small("learn", "labelled", "review.csv").err
    assert read_lines("spam.txt")[4:] == messages


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_mail_comes_back_with_one_header_and_no_forged_one(small, end):
    mail = MAIL.replace(b"\n", end) + b"X-Keyword-Filter: in the body"
    forged = mail.replace(
        b"Subject", b"x-keyword-filter : ham;" + end + b" more" + end + b"Subject"
    )
    # Present: win, money. Absent: free, hello, urgent. Rates are (n + 1) / 6 and (n + 1) / 7.
    odds = 4 / 5 * (3 * 3 * 3 * 5 * 4 / 6**5) / (1 * 1 * 5 * 4 * 6 / 7**5)
    header = f"X-Keyword-Filter: spam; probability={odds / (1 + odds):.4f}".encode() + end
    process = start("score", "--format", "mail")
    assert process.communicate(forged) == (mail.replace(b"From:", header + b"From:"), b"")
    assert process.returncode == 0


def test_a_mail_is_not_lost_when_the_filter_fails(small):
    process = start("score", "-", "--format", "mail", "--dir", "wrong")
    assert (process.communicate(MAIL)[0], process.returncode) == (MAIL, 2)


def test_explain_reads_a_file_only_when_told_to(small):
    write_lines("m.csv", ["id,text", "1,hello", "2,win money"])
    assert small("explain", "--file", "m.csv", "--line", 3).out.startswith("win money")
    assert small("explain", "--file", "m.csv").refused("--line (2, 3)")
    for text in "m.csv", "-":
        assert "--file" in small("explain", text).err


def test_reload_takes_up_edits_and_keeps_the_last_good_model(small):
    spam_filter = KeywordFilter.from_files()
    assert spam_filter.reload() is False
    write_lines("block.txt", ["hello"])
    assert (spam_filter.reload(), spam_filter.score("hello").verdict) == (True, "spam")
    for path, lines, words in (
        ("KeyWords.txt", ["*"], "line 1"),
        ("KeyWords.txt", [], "no keywords"),
        (SETTINGS, ["x"], "toml"),
    ):
        write_lines(path, lines)
        with pytest.raises(FilterError, match=words):
            spam_filter.reload()
        assert (spam_filter.reload(), spam_filter.keywords) == (False, KEYWORDS)
    write_lines("KeyWords.txt", ["win"])
    write_lines(SETTINGS, ["threshold = 0.9"])
    assert (spam_filter.reload(), spam_filter.settings.threshold) == (True, 0.9)


@posix_only
def test_a_stream_follows_the_files(small):
    with start("score", "-", "--format", "jsonl") as process:

        def verdict_after(rules):
            write_lines("block.txt", rules)
            time.sleep(0.15)
            process.stdin.write(b"hello\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())["verdict"]

        assert list(map(verdict_after, [[], ["hello"], ["*"], []])) == [
            "ham",
            "spam",
            "spam",
            "ham",
        ]
        assert b"Keeping the last good model: block.txt, line 1" in process.communicate()[1]


@posix_only
@pytest.mark.parametrize(
    ("command", "change"), [("score ham.txt", "changed: ham → spam"), ("evaluate", "ham → spam")]
)
def test_watch_redraws_after_a_good_save_a_bad_one_and_a_rename(small, command, change):
    ours, theirs = os.openpty()

    def wait_for(words):
        screen = b""
        while words.encode() not in screen:
            assert select.select([ours], [], [], 30)[0], screen.decode()
            screen += os.read(ours, 2**16)

    process = start(
        *command.split(), "--watch", stdout=theirs, stderr=theirs, env=BUFFERED | {"TERM": "dumb"}
    )
    try:
        wait_for("Watching")
        write_lines("block.txt", ["hello"])
        wait_for(change)
        write_lines("block.txt", ["*"])
        wait_for("Error: block.txt, line 1")
        write_lines("new", ["unheard"])
        Path("new").rename("block.txt")
        wait_for("spam → ham")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    finally:
        process.kill()


def test_the_mail_header_names_a_rule_and_saved_lists_add_to_given_ones(small):
    write_lines("a.txt", ["friend"])
    write_lines("b.txt", ["lunch"])
    SETTINGS.write_text('block = ["a.txt"]')
    for word in "friend", "lunch":
        write_lines("m.eml", [f"Subject: {word}", ""])
        out = small("score", "m.eml", "--format", "mail", "--block", "b.txt").out
        header, rest = out.split("\n", 1)
        assert re.fullmatch(r"X-Keyword-Filter: spam; probability=\S+; rule=block", header)
        assert rest == f"Subject: {word}\n\n"
