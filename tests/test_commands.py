import math
import re
import sys
from pathlib import Path

import pytest
from conftest import HAM, SPAM, messages_of, scored, write_lines
from pytest import approx
from rich.cells import cell_len

from keyword_filter import __version__
from keyword_filter.output import progress_bar
from keyword_filter.output.numbers import rounded_percent
from keyword_filter.scoring.scorer import Scorer

HOSTILE = "=cmd() [/b] :smile: \x1b[31m \x1b]8;;x\x07 \x9b \u202e free"


def test_an_empty_folder_scores_the_starter_set(cli):
    result = cli("score")
    assert "starter set" in result.err
    for words in "Heuristic", "Bayes", "≠", "no keyword", "of 12 messages":
        assert words in result.out


def test_version(cli):
    assert cli("--version").out == f"keyword-filter {__version__}\n"


def test_records_hold_scores_worked_by_hand(small):
    write_lines("m.txt", ["", 'Win, "win"'])
    # Present: win. Absent: money, free, hello, urgent. Rates are (n + 1) / 6 and (n + 1) / 7.
    odds = 4 / 5 * (3 * 3 * 3 * 5 * 4 / 6**5) / (1 * 6 * 5 * 4 * 6 / 7**5)
    expected = {
        "source": "m.txt",
        "line": 2,
        "heuristic": 1.5,
        "heuristic_verdict": "spam",
        "probability": approx(odds / (1 + odds)),
        "bayes_verdict": "spam",
        "message": 'Win, "win"',
    }
    expected |= {"verdict": "spam", "rule": ""}
    extra = {"log_odds": approx(math.log(odds)), "keywords": {"win": 2}}
    assert small("score", "m.txt", "--format", "jsonl").records == [expected | extra]
    (row,) = small("score", "m.txt", "--format", "csv").rows
    assert list(row) == list(expected)
    assert row | {key: float(row[key]) for key in ("line", "heuristic", "probability")} == expected


def test_only_limit_and_check(small):
    write_lines("m.txt", ["hello", "win money", "hello", "free money"] * 30)
    rows = small("score", "m.txt", "--only", "spam", "--limit", 2, "--format", "csv").rows
    assert [row["line"] for row in rows] == ["2", "4"]
    assert "70 more rows" in small("score", "m.txt").out
    assert small("score", "m.txt", "--check", "--only", "ham", "--limit", 1).status == 1
    assert small("score", "--text", "hello", "--check").status == 0


def test_one_bad_file_is_named_and_the_others_are_scored(small):
    write_lines("m.txt", ["win money"])
    result = small("score", "gone.txt", "m.txt", "--format", "csv", "--check")
    assert result.refused("gone.txt")
    assert [row["message"] for row in result.rows] == ["win money"]


def test_files_are_found_in_subfolders_in_any_case(cli):
    for name, lines in (
        ("Samples/SPAM.txt", SPAM),
        ("ham.TXT", HAM),
        ("keywords/keywords.txt", ["win"]),
    ):
        Path("d", name).parent.mkdir(parents=True, exist_ok=True)
        write_lines(Path("d", name), lines)
    assert cli("matrix", "--dir", "d", "--format", "csv").rows[0]["spam_hits"] == "3"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("ham.txt", None, ["ham.txt not found", "init"]),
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
    Path(name).unlink() if content is None else Path(name).write_bytes(content)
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
    assert small("score", "--text", "x", option).refused(option.split("=")[0])


def test_an_explicit_folder_never_falls_back_to_the_starter_set(cli):
    assert cli("score", "--dir", ".").refused("spam.txt", "ham.txt", "KeyWords.txt")


@pytest.mark.parametrize("width", [80, 120])
def test_the_table_lines_up_with_wide_characters(small, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    out = small("score", "--text", "免费 💰 win " * 30, "--text", "win money urgent").out
    rows = [line.rstrip() for line in out.split("\n") if line.rstrip().endswith("spam")]
    assert len(rows) == 2
    assert cell_len(rows[0]) == cell_len(rows[1]) <= width


def test_a_probability_is_never_shown_as_certain(small):
    assert ">99.9%" in small("score", "--text", "win money", "--prior", 0.9996).out


def test_hits_are_highlighted_and_no_color_is_followed(small, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[1;4;31mmoney" in small("score", "--text", "my money").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[1;4mmoney" in small("score", "--text", "my money").out


def test_explain_shows_every_part(small):
    table = small("explain", "win hello").out
    assert all(words in table for words in ["3 absent", "prior", "total", "│█", "█│"])
    parts = small("explain", "win hello", "--format", "jsonl").records
    (score,) = small("score", "--text", "win hello", "--format", "jsonl").records
    assert sum(part["log_odds"] for part in parts) == approx(score["log_odds"])


def test_matrix_sorts(small):
    rows = small("matrix", "--sort", "heuristic", "--format", "csv").rows
    assert [row["keyword"] for row in rows] == ["win", "money", "free", "urgent", "hello"]


@pytest.mark.parametrize("output", ["table", "csv", "jsonl"])
@pytest.mark.parametrize(
    "command",
    [
        ["score", HOSTILE, "--text", HOSTILE],
        ["score", HOSTILE + "gone"],
        ["explain", HOSTILE],
        ["matrix"],
        ["evaluate", "--mistakes"],
        ["keywords", "audit"],
        ["keywords", "add", HOSTILE + " x"],
        ["keywords", "remove", HOSTILE],
        ["keywords", "suggest"],
        ["learn", "spam", "--text", HOSTILE],
    ],
    ids=lambda command: " ".join(word for word in command if word.isalpha()),
)
def test_hostile_text_stays_inert(small, monkeypatch, command, output):
    monkeypatch.setenv("COLUMNS", "250")
    name = HOSTILE.replace("/", "")
    write_lines(name, [HOSTILE])
    write_lines("ham.txt", [*HAM, HOSTILE + " win money"])
    write_lines("spam.txt", [*SPAM, HOSTILE, HOSTILE + "!"])
    write_lines("KeyWords.txt", ["win", "money", HOSTILE.replace(";", r"\;")])
    if command[0] == "score":
        command = ["score", command[1].replace("/", ""), *command[2:]]
    result = small(*command, "--format", output)
    assert result.status == 0 or result.refused("gone")
    assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e😄")
    if output == "csv":
        assert not any(cell.startswith("=") for row in result.rows for cell in row.values())


def test_hostile_text_is_shown_and_json_is_exact(small):
    assert r"=cmd() [/b] :smile: \x1b[31m" in small("score", "--text", HOSTILE).out
    assert small("score", "--text", HOSTILE, "--format", "jsonl").records[0]["message"] == HOSTILE


@pytest.mark.parametrize("message", ["=1", "+1", "-1", "@a", "\t=1", "  =1"])
def test_a_formula_gets_a_leading_quote(small, message):
    assert (
        small("score", f"--text={message}", "--format", "csv").rows[0]["message"] == f"'{message}"
    )


def test_only_picks_disagreements_and_may_be_repeated(small):
    # Below a cut of 1, the heuristic calls "money" (0.5) ham, and Bayes calls it spam.
    options = "--text", "win money", "--text", "money", "--text", "hello", "--cut", 1
    assert messages_of(small, *options, "--only", "disagree") == ["money"]
    assert messages_of(small, *options, "--only", "disagree", "--only", "ham") == ["money", "hello"]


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


@pytest.mark.parametrize("command", ["explain win", "matrix", "evaluate", "keywords add a b"])
def test_limit_applies_to_csv(small, command):
    assert len(small(*command.split(), "--format", "csv").rows) > 1
    assert len(small(*command.split(), "--format", "csv", "--limit", 1).rows) == 1


@pytest.mark.parametrize(
    ("option", "odds"),
    [
        # For "win" alone: 2 of 4 spam contain it, and 0 of 5 ham; "hello" is in 0 and 2.
        ("--bayes=bernoulli", 4 / 5 * (3 / 6) / (1 / 7) * (5 / 6) / (4 / 7)),
        ("--bayes=multinomial", 4 / 5 * (4 / 5) / (1 / 4)),
        # The median sample has 12 characters, and this message 3.
        ("--bayes=cautious", 4 / 5 * (3 / 6) / (1 / 7) * ((5 / 6) / (4 / 7)) ** (3 / 12)),
        ("--bayes=multinomial --alpha=2", 4 / 5 * (5 / 7) / (2 / 6)),
        ("--bayes=multinomial --prior=0.2", 1 / 4 * (4 / 5) / (1 / 4)),
    ],
)
def test_bayes_options_give_odds_worked_by_hand(small, option, odds):
    write_lines("KeyWords.txt", ["win", "hello"])
    assert scored(small, "--text", "win", *option.split())[0]["log_odds"] == approx(math.log(odds))


def test_matching_options(small):
    write_lines("spam.txt", ["win £5!"])
    for options, hits in [
        ("--match substring", {"win": 2}),
        ("--match substring --case-sensitive", {"win": 1}),
        ("--all-words", {"win": 1}),
        ("--all-words --symbols", {"win": 1, "£": 1}),
    ]:
        assert scored(small, "--text", "WIN window £", *options.split())[0]["keywords"] == hits


def test_the_footer_agrees_with_the_rows(small):
    out = small("score", "--text", "win money", "--unsure", "0.1:0.99").out
    assert "(cautious; spam above 99%, ham below 10%)" in out
    out = small("score", "--text", "zzz", "--prior", 0.99).out
    assert "With neither, spam becomes unsure" in out


@pytest.mark.parametrize(
    ("probability", "edge", "shown"),
    [
        (0.9995, 0.9999, "99.95%"),
        (0.99999, 0.9999, ">99.99%"),
        (0.50004, 0.5, "50.004%"),
        (0.0, 0.5, "<0.1%"),
    ],
)
def test_a_probability_is_not_rounded_across_the_threshold(probability, edge, shown):
    assert rounded_percent(probability, (edge, edge)) == shown


def test_hits_show_their_side_strongest_first(small):
    write_lines("ham.txt", [*HAM, "a, b"])
    write_lines("KeyWords.txt", ["free", ",", "win", "hello"])
    assert '+win×2 -hello +free -","' in small("score", "--text", "free, win hello win").out


def test_rows_from_a_folder_name_their_file(small):
    Path("box").mkdir()
    write_lines("box/only.txt", ["win money"])
    assert "only.txt" in small("score", "box").out
    assert "only.txt" in small("evaluate", "--test-ham", "box", "--only", "mistakes").out


def test_likelihoods_and_bayes_rule_are_the_textbooks(small):
    write_lines("KeyWords.txt", ["win"])
    (row,) = small("matrix", "--format", "jsonl").records
    assert (row["spam_likelihood"], row["ham_likelihood"]) == approx((3 / 6, 1 / 7))
    for command in ["matrix"], ["explain", "win"]:
        assert " 0.5  0.143 " in re.sub("  +", "  ", small(*command, "--likelihoods").out)
    assert small("explain", "win").out.endswith(
        "= 0.4444 × 0.5000 / (0.4444 × 0.5000 + 0.5556 × 0.1429)\n          = 73.7%\n"
    )


@pytest.mark.parametrize("command", ["score spam.txt", "keywords suggest"])
def test_the_progress_bar_draws(small, monkeypatch, command):
    monkeypatch.setattr(progress_bar, "_SECONDS_BEFORE_BAR", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = small(*command.split())
    assert (result.status, "━" in result.err) == (0, True)


def test_an_internal_error_is_not_taken_for_spam(small, monkeypatch):
    monkeypatch.setattr(Scorer, "score", lambda *_: 1 / 0)
    assert small("score", "--text", "x", "--check").status == 2
