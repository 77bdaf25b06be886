"""`score`, `explain` and `matrix` find their files, follow their options and get the sums right."""

import math
import re
from pathlib import Path

import pytest
from conftest import HAM, SPAM, messages_of, scored, write_lines
from pytest import approx

from keyword_filter import __version__


def test_an_empty_folder_scores_the_starter_set(cli):
    result = cli("score")
    assert "starter set" in result.err
    for words in "Heuristic", "Bayes", "≠", "no keyword", "of 12 messages":
        assert words in result.out


def test_version(cli):
    assert cli("--version").out == f"keyword-filter {__version__}\n"


def test_files_are_found_in_subfolders_in_any_case(cli):
    files = {"Samples/SPAM.txt": SPAM, "ham.TXT": HAM, "keywords/keywords.txt": ["win"]}
    for name, lines in files.items():
        path = Path("d", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_lines(path, lines)
    rows = cli("matrix", "--dir", "d", "--format", "csv").rows
    assert rows[0]["spam_hits"] == "3"


def test_records_hold_scores_worked_by_hand(small):
    write_lines("m.txt", ["", 'Win, "win"'])
    # The factors are for "win", which is present, and then for the absent "money", "free",
    # "hello" and "urgent". If n samples agree, a factor is (n + 1) / 6 or (n + 1) / 7.
    spam_likelihood = 3 * 3 * 3 * 5 * 4 / 6**5
    ham_likelihood = 1 * 6 * 5 * 4 * 6 / 7**5
    odds = 4 / 5 * spam_likelihood / ham_likelihood
    csv_fields = {
        "source": "m.txt",
        "line": 2,
        "heuristic": 1.5,
        "heuristic_verdict": "spam",
        "probability": approx(odds / (1 + odds)),
        "bayes_verdict": "spam",
        "message": 'Win, "win"',
        "verdict": "spam",
        "rule": "",
    }
    json_fields = {**csv_fields, "log_odds": approx(math.log(odds)), "keywords": {"win": 2}}
    assert small("score", "m.txt", "--format", "jsonl").records == [json_fields]

    (row,) = small("score", "m.txt", "--format", "csv").rows
    assert list(row) == list(csv_fields)
    for field in "line", "heuristic", "probability":
        row[field] = float(row[field])
    assert row == csv_fields


def test_only_limit_and_check(small):
    write_lines("m.txt", ["hello", "win money", "hello", "free money"] * 30)
    rows = small("score", "m.txt", "--only", "spam", "--limit", 2, "--format", "csv").rows
    assert [row["line"] for row in rows] == ["2", "4"]
    assert "70 more rows" in small("score", "m.txt").out
    # Spam fails the check even when it is not shown.
    assert small("score", "m.txt", "--check", "--only", "ham", "--limit", 1).status == 1
    assert small("score", "--text", "hello", "--check").status == 0


def test_only_picks_disagreements_and_may_be_repeated(small):
    # Below a cut of 1, the heuristic calls "money" (0.5) ham, and Bayes calls it spam.
    options = ["--text", "win money", "--text", "money", "--text", "hello", "--cut", 1]
    assert messages_of(small, *options, "--only", "disagree") == ["money"]
    assert messages_of(small, *options, "--only", "disagree", "--only", "ham") == ["money", "hello"]


@pytest.mark.parametrize("command", ["explain win", "matrix", "evaluate", "keywords add a b"])
def test_limit_applies_to_csv(small, command):
    arguments = [*command.split(), "--format", "csv"]
    assert len(small(*arguments).rows) > 1
    assert len(small(*arguments, "--limit", 1).rows) == 1


@pytest.mark.parametrize(
    ("options", "odds"),
    [
        # The message is "win". That is in 2 of 4 spam and in 0 of 5 ham, and "hello" in 0 and 2.
        ("--bayes=bernoulli", 4 / 5 * (3 / 6) / (1 / 7) * (5 / 6) / (4 / 7)),
        ("--bayes=multinomial", 4 / 5 * (4 / 5) / (1 / 4)),
        # The median sample has 12 characters, and this message 3.
        ("--bayes=cautious", 4 / 5 * (3 / 6) / (1 / 7) * ((5 / 6) / (4 / 7)) ** (3 / 12)),
        ("--bayes=multinomial --alpha=2", 4 / 5 * (5 / 7) / (2 / 6)),
        ("--bayes=multinomial --prior=0.2", 1 / 4 * (4 / 5) / (1 / 4)),
    ],
)
def test_bayes_options_give_odds_worked_by_hand(small, options, odds):
    write_lines("KeyWords.txt", ["win", "hello"])
    (record,) = scored(small, "--text", "win", *options.split())
    assert record["log_odds"] == approx(math.log(odds))


@pytest.mark.parametrize(
    ("options", "hits"),
    [
        ("--match substring", {"win": 2}),
        ("--match substring --case-sensitive", {"win": 1}),
        ("--all-words", {"win": 1}),
        ("--all-words --symbols", {"win": 1, "£": 1}),
    ],
)
def test_matching_options(small, options, hits):
    write_lines("spam.txt", ["win £5!"])
    (record,) = scored(small, "--text", "WIN window £", *options.split())
    assert record["keywords"] == hits


def words_by_line(table):
    return [" ".join(line.split()) for line in table.splitlines()]


def test_explain_shows_the_counts_behind_both_weights(small):
    # `win` has three hits in two of four spam, and none in five ham. `money` is in two spam.
    lines = words_by_line(small("explain", "win win hello", "--bayes", "bernoulli").out)
    assert "2 win 2 × 3/4 - 0/5 +1.500" in lines
    for start in ["2 win 3/6 ÷ 1/7 +1.25", "1 no money 3/6 ÷ 6/7 -0.54", "prior 4 ÷ 5 -0.22"]:
        assert any(line.startswith(start) for line in lines), start


def test_explain_shows_the_shares_of_all_hits_under_multinomial(small):
    # Spam has 8 hits and ham 3, and each of five keywords gets one more.
    lines = words_by_line(small("explain", "win win", "--bayes", "multinomial").out)
    assert any(line.startswith("2 win 2 × 4/13 ÷ 1/8 +1.80") for line in lines)


def test_the_rows_of_explain_add_up_and_have_the_hits_in_the_samples(small):
    parts = small("explain", "win hello", "--format", "jsonl").records
    (score,) = scored(small, "--text", "win hello")
    assert [part["part"] for part in parts] == ["keyword", "keyword", "absent", "prior"]
    assert (parts[0]["spam_hits"], parts[0]["spam_messages"]) == (3, 2)
    for field in "heuristic", "log_odds":
        assert sum(part[field] for part in parts) == pytest.approx(score[field])


def test_matrix_sorts(small):
    rows = small("matrix", "--sort", "heuristic", "--format", "csv").rows
    assert [row["keyword"] for row in rows] == ["win", "money", "free", "urgent", "hello"]


def test_likelihoods_and_bayes_rule_are_the_textbooks(small):
    write_lines("KeyWords.txt", ["win"])
    (row,) = small("matrix", "--format", "jsonl").records
    assert row["spam_likelihood"] == approx(3 / 6)
    assert row["ham_likelihood"] == approx(1 / 7)

    for command in ["matrix"], ["explain", "win"]:
        table = small(*command, "--likelihoods").out
        evenly_spaced = re.sub("  +", "  ", table)
        assert " 0.5  0.143 " in evenly_spaced.replace("÷  ", "")

    bayes_rule = "= 0.4444 × 0.5000 / (0.4444 × 0.5000 + 0.5556 × 0.1429)\n          = 73.7%\n"
    assert small("explain", "win").out.endswith(bayes_rule)


@pytest.mark.parametrize(
    ("message", "note"),
    [
        ("win", "each absent keyword adds only 30% of its log"),
        ("ok", "absent keywords are not counted"),
    ],
)
def test_explain_says_beside_the_sum_that_a_short_message_is_spared(cli, message, note):
    # Every sample has ten characters, and `win` has three.
    write_lines("spam.txt", ["win a lot!", "win a car!"])
    write_lines("ham.txt", ["late lunch", "lunch late"])
    write_lines("KeyWords.txt", ["win", "late", "lunch"])

    lines = cli("explain", message).out.splitlines()

    place = lines.index(f"The message is short, so {note}.")
    assert lines[place - 1].split()[0] == "total"
