"""What `compare` prints, and that "disagree" means the same to every command."""

from pathlib import Path

import pytest
from conftest import ROOT, run_process, write_lines
from rich.cells import cell_len

from keyword_filter import KeywordFilter

FIELDS = (
    "source line label heuristic heuristic_verdict probability bayes_verdict message reason keyword"
)
LABELLED = ["Message,Type", "win,Spam", "win money,Spam", "win now,Not Spam", "hello,Not Spam"]


def test_both_exports_have_the_same_rows(small):
    write_lines("m.csv", [*LABELLED, '"=win, ""x""",Spam'])
    rows = small("compare", "m.csv", "--cut", 9, "--format", "csv").rows
    records = small("compare", "m.csv", "--cut", 9, "--format", "jsonl").records
    assert list(rows[0]) == list(records[0]) == FIELDS.split()
    assert [row["label"] for row in rows] == ["spam", "spam", "ham", "spam"]
    assert [row["message"] for row in rows][-1] == '\'=win, "x"'
    assert [float(row["probability"]) for row in rows] == [row["probability"] for row in records]
    assert records[0] | {"probability": None} == {
        "source": "m.csv",
        "line": 2,
        "label": "spam",
        "heuristic": 0.75,
        "heuristic_verdict": "ham",
        "probability": None,
        "bayes_verdict": "spam",
        "message": "win",
        "reason": "baseline",
        "keyword": None,
    }


@pytest.mark.parametrize("messages", [[], ["samples/spam.txt"]])
@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_the_limit_cuts_an_export(cli, messages, format):
    cli("init")
    result = cli("compare", *messages, "--format", format, "--limit", 3)
    assert len(result.rows if format == "csv" else result.records) == 3


def test_a_labelled_file_says_who_was_right_and_that_it_is_too_few(small):
    write_lines("m.csv", LABELLED)
    out = " ".join(small("compare", "m.csv", "--cut", 9).out.split())
    assert "They part on 3 messages. Bayes is right on 2, and the heuristic on 1." in out
    assert "too few to tell" in out
    assert "too few to tell" in " ".join(small("evaluate").out.split())


def test_each_message_has_its_mark_in_its_own_corner(small):
    write_lines("m.csv", ["label,text", "spam,win", "ham,hello"])
    lines = small("compare", "m.csv", "--cut", 9).out.splitlines()
    axis = next(number for number, line in enumerate(lines) if "┼" in line)
    column = lines[axis].index("┼")
    above = "".join(line[10:column] for line in lines[axis - 3 : axis])
    below = "".join(line[10:column] for line in lines[axis + 1 : axis + 4])
    assert (above.strip(), below.strip()) == ("x", "·")
    assert "Bayes alone says spam: 1" in lines[axis - 4]
    assert "neither: 1" in lines[axis + 4]


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize("messages", [[], [ROOT / "samples" / "message.txt"]])
def test_the_report_fits_the_terminal(cli, monkeypatch, width, messages):
    monkeypatch.setenv("COLUMNS", str(width))
    result = cli("compare", *messages)
    assert result.status == 0
    assert max(map(cell_len, result.out.splitlines())) <= width


def test_the_samples_are_said_to_be_held_out_and_every_reason_has_an_example(cli):
    out = cli("compare").out
    assert "so Bayes is better here" in out
    for command in "compare", "evaluate --only disagree", "evaluate --mistakes":
        assert "These samples were held out" in cli(*command.split()).out
    for reason in "repeats", "weights", "baseline":
        assert f"↳ {reason}:" in out


def test_no_disagreement_and_no_message_are_said_plainly(small):
    assert "They agree on every message" in small("compare", "--text", "hello").out
    Path("none.txt").touch()
    assert "No messages" in small("compare", "none.txt").out


def test_rules_play_no_part_and_cannot_be_compared_alone(small):
    write_lines("block.txt", ["win"])
    assert len(small("compare", "--text", "win", "--cut", 9, "--format", "csv").rows) == 1
    Path("KeyWords.txt").unlink()
    assert small("compare", "--text", "win").refused("no keyword list")


def test_a_stream_a_file_and_python_give_the_same_rows(small):
    write_lines("m.csv", LABELLED)
    piped = run_process(
        "compare", "-", "--cut", "9", "--format", "csv", stdin=Path("m.csv").read_bytes()
    )
    from_file = small("compare", "m.csv", "--cut", 9, "--format", "csv").out
    assert piped.out.decode().replace("stdin", "m.csv") == from_file
    assert KeywordFilter.from_files(cut=9).compare_files("m.csv").contest() == (1, 2)


def test_a_strangers_text_cannot_act_on_the_terminal(small):
    write_lines("KeyWords.txt", ["win", "\x1b[2J"])
    write_lines("spam.txt", ["win \x1b[2J"] * 4)
    out = small("compare", "--text", "\x1b[2J" * 40, "--cut", 9, "--threshold", 0.9).out
    assert "↳ repeats" in out
    assert "\x1b" not in out


def test_unsure_sides_with_ham_for_every_command(cli):
    cli("init")
    options = "--unsure", "0.1:0.9", "--format", "csv"
    Path("new.txt").write_text(
        Path("samples/spam.txt").read_text().replace("; ", "").replace("\n", " x\n")
    )
    everything = cli("score", "new.txt", *options).rows
    expected = [
        row["line"]
        for row in everything
        if (row["heuristic_verdict"] == "spam") != (row["bayes_verdict"] == "spam")
    ]
    assert any(
        row["heuristic_verdict"] == "ham" and row["bayes_verdict"] == "unsure" for row in everything
    )
    for command in (
        "score new.txt --only disagree",
        "compare new.txt",
        "evaluate --test-spam new.txt --only disagree",
    ):
        assert sorted(row["line"] for row in cli(*command.split(), *options).rows) == sorted(
            expected
        )


def test_an_edit_reports_the_heuristics_changes_and_its_cut(cli):
    cli("init")
    edit = KeywordFilter.from_files().add("to", dry_run=True)
    assert any(
        change.before.heuristic != change.after.heuristic for change in edit.held_out.changes
    )
    cut_before = KeywordFilter.from_files().scorer.model.cut
    out = cli("keywords", "add", "to").out
    cut_after = KeywordFilter.from_files().scorer.model.cut
    assert f"cut moves from {cut_before:+.3f} to {cut_after:+.3f}" in out
    assert "Message, held out" in out


def test_a_stray_label_is_named_but_an_empty_one_or_a_topic_is_not(small):
    write_lines("m.csv", ["label,text", "spam,win", "ham,hello", ",lunch", "smishing,free"])
    result = small("compare", "m.csv")
    assert "3 messages (1 spam and 1 ham; 1 with no label)" in result.out
    assert 'line 5: unknown label "smishing"' in result.err
    write_lines("m.csv", ["category,text", "loans,win", "pills,hello"])
    assert "with no labels" in small("compare", "m.csv").out


def test_the_reasons_follow_the_settings(small):
    arguments = "compare", "--text", "win", "--cut", 9, "--bayes", "multinomial"
    out = " ".join(small(*arguments).out.split())
    assert "Both count every hit" in out
    assert "absent keywords" not in out
    assert "learned from" not in out
