"""What the program writes is read back as it was meant, whatever is saved for other files."""

import csv
import json
import shutil
import tempfile
from pathlib import Path

import pytest
import tomlkit
from conftest import messages_of, read_lines, run_process, write_lines
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

SAVED_READING = st.fixed_dictionaries(
    {},
    optional={
        "column": st.sampled_from([1, 2, "comment", "source"]),
        "label_column": st.sampled_from([1, "kind", "verdict"]),
        "spam_label": st.sampled_from(["junk", "0"]),
        "encoding": st.sampled_from(["cp1252", "utf-16"]),
        "input_format": st.sampled_from(["lines", "tsv", "json", "eml"]),
        "html": st.just(True),
    },
)
PIECES = ["é", "<b>", "&amp;", "=", "'", '"', ",", ";", " ", "\r", "\x1b", r"\x1b", "\\", "a"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


def learned_from(cli, output, saved):
    """The label and the text of each row that a new filter with these settings learns."""
    Path("output").write_bytes(output.encode())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "keyword-filter.toml").write_text(tomlkit.dumps(saved))
        result = cli("learn", "labelled", "output", "--dir", folder, "--format", "jsonl")
    assert result.status == 0, result.err
    return [(change["label"], change["message"]) for change in result.records]


@settings(
    max_examples=25,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(saved=SAVED_READING, text=TEXTS, form=st.sampled_from(["csv", "jsonl"]))
def test_every_output_with_labels_is_learned_back(small, saved, text, form):
    spam = f"{text} win money"
    ham = f"{text} hello"
    by_the_filter = [("spam", spam), ("ham", ham)]
    by_a_person = [("spam", ham), ("ham", spam)]
    Path("in.json").write_text(json.dumps([{"y": "spam", "text": ham}, {"y": "ham", "text": spam}]))
    test_set = "--test-spam", "in.json", "--test-ham", "in.json"
    shutil.rmtree("new", ignore_errors=True)
    Path("new").mkdir()
    for command, expected in [
        (["score", "in.json"], by_the_filter),
        (["score", "in.json", "--keep", "y"], by_a_person),
        (["evaluate", *test_set, "--mistakes"], by_a_person),
        (["learn", "labelled", "in.json", "--dir", "new"], by_a_person),
    ]:
        output = small(*command, "--format", form).out
        assert sorted(learned_from(small, output, saved)) == sorted(expected)


def test_the_mistakes_are_learned_with_their_true_labels(cli):
    cli("init")
    Path("m.csv").write_text(cli("evaluate", "--mistakes", "--format", "csv").out, "utf-8")
    changes = cli("learn", "labelled", "m.csv", "--format", "jsonl").records
    assert {change["outcome"] for change in changes} == {"known"}


@pytest.mark.parametrize(
    ("name", "label"), [("label", "ham"), ("Label", "N"), ("mine", "ham"), ("mine", "not spam")]
)
def test_a_persons_label_beats_our_verdict(small, name, label):
    first, second = small("score", "--text", "win it", "--text", "win", "--format", "csv").rows
    with open("review.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, [name, *first], delimiter=";")
        writer.writeheader()
        writer.writerows([{**first, name: label}, second])

    result = small("learn", "labelled", "review.csv")

    assert first["verdict"] == "spam"
    assert read_lines("ham.txt")[-1] == "win it"
    assert "1 left out" in result.err


def test_a_title_and_a_word_of_ones_own_do_not_hide_a_persons_labels(small):
    header, *rows = small("score", "spam.txt", "--format", "csv").out.splitlines()
    labelled = [f"{rows[0]},junk", f"{rows[1]},fine", f"{rows[2]},"]
    write_lines("review.csv", ["sep=,", "My review", f"{header},kind", *labelled])
    write_lines("keyword-filter.toml", ['column = "comment"', 'spam_label = "junk"'])
    changes = small("learn", "labelled", "review.csv", "--format", "jsonl").records
    assert [change["label"] for change in changes] == ["spam", "ham"]


def test_a_saved_column_leaves_plain_lines_on_stdin_whole(small):
    write_lines("keyword-filter.toml", ["column = 2"])
    result = run_process("score", "-", "--format", "jsonl", stdin=b"hi, you\nwin\n")
    messages = [json.loads(line)["message"] for line in result.out.splitlines()]
    assert messages == ["hi, you", "win"]


@pytest.mark.parametrize("header", ["outcome,label,message", "bayes_verdict,message,verdict"])
def test_a_later_line_of_a_strangers_file_is_not_taken_for_our_header(small, header):
    lines = ["win money", header, "one,two,three", "see you", "a,b,c"]
    write_lines("chat.txt", lines)
    assert messages_of(small, "chat.txt") == lines


def test_a_saved_label_column_is_used_in_our_own_output(small):
    # Numbers under a name of one's own pass for labels only because the settings say so.
    header, row = small("score", "--text", "win it", "--format", "csv").out.splitlines()
    write_lines("review.csv", [f"{header},checked", f"{row},0"])
    write_lines("keyword-filter.toml", ['label_column = "checked"'])
    (change,) = small("learn", "labelled", "review.csv", "--format", "jsonl").records
    assert change["label"] == "ham"
