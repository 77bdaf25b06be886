"""What block and allow rules do to scoring, explaining, evaluating, auditing and editing."""

import re
from pathlib import Path

import pytest
from conftest import HAM, KEYWORDS, SPAM, read_lines, scored, write_lines

from keyword_filter import KeywordFilter
from keyword_filter.matching.text import joined_messages

THREE_TEXTS = ["--text", "hello friend", "--text", "win money", "--text", "free money"]
# With the lists of `write_rules`, the first text is blocked and the second is allowed.
THREE_DECISIONS = [
    {"verdict": "spam", "rule": "block.txt:2: friend"},
    {"verdict": "ham", "rule": "more.txt:1: win"},
    {"verdict": "spam", "rule": ""},
]


def write_rules():
    """Write block.txt, which is always read, and more.txt, which needs `--allow more.txt`."""
    write_lines("block.txt", ["# note", "friend"])
    write_lines("more.txt", ["win"])


def column(rows, name):
    return [row[name] for row in rows]


def audit_examples(spam_filter):
    """The examples of each finding of an audit, by its keyword and its problem."""
    findings = spam_filter.audit()
    return {(finding.keyword, finding.problem): finding.examples for finding in findings}


@pytest.mark.parametrize(
    ("rule", "match"), [("!", "word"), ("*", "word"), ("(", "regex"), ("a|", "regex")]
)
def test_a_bad_rule_names_its_file_and_line(small, rule, match):
    write_lines("allow.txt", ["fine", rule])
    result = small("score", "--text", "x", "--rule-match", match)
    assert result.refused("allow.txt, line 2")


def test_rules_decide_and_leave_the_methods_as_they_are(small):
    without_rules = scored(small, *THREE_TEXTS)
    write_rules()
    with_rules = scored(small, *THREE_TEXTS, "--allow", "more.txt")
    for before, after, decision in zip(without_rules, with_rules, THREE_DECISIONS, strict=True):
        assert after == before | decision


def test_csv_gives_the_verdict_and_the_rule(small):
    write_rules()
    rows = small("score", *THREE_TEXTS, "--allow", "more.txt", "--format", "csv").rows
    assert column(rows, "verdict") == column(THREE_DECISIONS, "verdict")
    assert column(rows, "rule") == column(THREE_DECISIONS, "rule")


def test_only_and_check_follow_the_rules(small):
    write_rules()
    assert len(scored(small, *THREE_TEXTS, "--only", "spam")) == 3
    assert small("score", "--text", "hello friend", "--check").status == 1
    assert small("score", "--text", "win money", "--allow", "more.txt", "--check").status == 0


@pytest.mark.parametrize("command", [["score", "--text"], ["explain"]])
def test_the_deciding_rule_is_on_the_screen(small, command):
    write_rules()
    assert "block.txt:2: friend" in small(*command, "my friend").out


@pytest.mark.parametrize("command", [["score", "--text", "win"], ["explain", "win"], ["evaluate"]])
def test_with_no_rules_nothing_new_is_on_the_screen(small, command):
    assert not re.search("Verdict|rules", small(*command).out)


def test_rules_work_alone_and_the_starter_set_stays_out(cli):
    write_lines("a.txt", ["bonus"])
    write_lines("b.txt", ["other"])
    options = ["--block", "a.txt", "--block", "b.txt", "--text", "b0nus", "--text", "free prize"]

    rows = cli("score", *options, "--format", "csv").rows
    assert column(rows, "verdict") == ["spam", "unsure"]
    assert column(rows, "probability") == ["", ""]
    assert column(rows, "bayes_verdict") == ["", ""]

    records = scored(cli, *options)
    assert records[0]["heuristic"] is None

    table = cli("score", *options)
    assert "Bayes" not in table.out
    assert table.err == ""

    explanation = cli("explain", "b0nus", "--block", "a.txt")
    assert "a.txt:1: bonus" in explanation.out

    # Samples of one class make no model either, and now the user is told so.
    cli("learn", "spam", "--text", "x")
    assert "Only the rules apply: ham.txt holds no samples" in cli("score", *options).err


@pytest.mark.parametrize("written", ["B.0.N.U.S", "b̲o̲n̲u̲s̲"])
def test_explain_highlights_a_disguise_as_it_was_written(small, monkeypatch, written):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    write_lines("block.txt", ["bonus"])
    highlighted = f"\x1b[1;4;7;31m{written}\x1b[0m"
    assert f"ß… {highlighted} now" in small("explain", f"ß… {written} now").out


def test_evaluate_and_audit_apply_the_rules():
    block = ["call", "money", "win"]
    allow = ["free", "hello", "see", "now"]
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, block=block, allow=allow)

    metrics = spam_filter.evaluate().with_rules
    assert metrics.false_alarms == 1
    assert metrics.missed_spam == 0

    examples = audit_examples(spam_filter)
    assert examples["call", "blocks ham"] == ("call me hello",)
    assert examples["now", "allows spam"] == ("win money now",)


def test_evaluate_and_audit_show_the_rules(small):
    write_lines("block.txt", ["call"])
    assert "With rules" in small("evaluate").out
    assert "blocks ham" in small("keywords", "audit").out


def test_audit_names_the_right_samples_when_they_fill_many_chunks(monkeypatch):
    monkeypatch.setattr(joined_messages, "_CHUNK_CHARACTERS", 30)
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, block=["lunch", "see"])
    examples = audit_examples(spam_filter)
    assert examples["lunch", "blocks ham"] == ("lunch now", "free for lunch")
    assert examples["see", "blocks ham"] == ("see you",)


def test_audit_finds_a_disguise_in_a_sample_that_another_rule_blocks():
    spam_filter = KeywordFilter([], ["call about my b0nus"], block=["call", "bonus"])
    examples = audit_examples(spam_filter)
    assert examples["bonus", "blocks ham"] == ("call about my b0nus",)


@pytest.mark.parametrize(
    ("list_name", "sample_of_other_class"),
    [("block", "call me hello"), ("allow", "urgent call")],
)
def test_add_and_remove_edit_a_list_of_rules(small, list_name, sample_of_other_class):
    path = Path(f"{list_name}.txt")
    add = ["keywords", "add", "--list", list_name]

    dry_run = small(*add, "call", "--dry-run")
    assert sample_of_other_class in dry_run.out
    assert not path.exists()

    rows = small(*add, "call", "=call", "--format", "csv").rows
    assert column(rows, "spam_messages") == ["1", "0"]
    assert column(rows, "examples") == [sample_of_other_class, ""]

    assert "already listed" in small(*add, "CALL").out

    small("keywords", "remove", "--list", list_name, "CALL")
    assert read_lines(path) == ["=call"]
    assert read_lines("KeyWords.txt") == KEYWORDS


def test_learn_says_when_a_sample_is_still_misjudged(small):
    one_misjudged = small("learn", "spam", "--text", "hello there", "--text", "win big")
    assert "1 of 2" in one_misjudged.err
    none_misjudged = small("learn", "spam", "--text", "win more money")
    assert none_misjudged.err == ""
