"""`score --keep` copies a column, a JSON field or a mail header into the output."""

import json
from pathlib import Path

import pytest
from conftest import scored, write_lines


@pytest.mark.parametrize(
    ("file_name", "content", "kept_names", "expected"),
    [
        pytest.param(
            "a.csv",
            "ID,line,text\n007,-5,win\n",
            ["id", "line"],
            # The output has a `line` of its own, so the kept one is renamed.
            {"id": "007", "kept_line": "-5"},
            id="csv",
        ),
        pytest.param(
            "a.jsonl",
            '{"id": 123456789012345678901, "by": {"name": "é"}, "text": "win"}',
            ["id", "by.name"],
            {"id": 123456789012345678901, "by.name": "é"},
            id="jsonl",
        ),
        pytest.param(
            "a.eml",
            "Message-ID: <1@a>\nTo: =?utf-8?q?=C3=A9?=\n\nwin",
            ["message-id", "To"],
            {"message-id": "<1@a>", "To": "é"},
            id="mail",
        ),
    ],
)
def test_keep_copies_values_as_they_were(small, file_name, content, kept_names, expected):
    Path(file_name).write_bytes(content.encode())
    options = [f"--keep={name}" for name in kept_names]

    (json_record,) = scored(small, file_name, *options)
    (csv_row,) = small("score", file_name, *options, "--format", "csv").rows
    table = small("score", file_name, *options).out

    for name, value in expected.items():
        assert json_record[name] == value
        assert csv_row[name] == str(value)
    first_name = kept_names[0]
    assert f"{first_name}: {expected[first_name]}" in table


def test_kept_cells_stay_with_their_rows_and_stay_text(small):
    # The spam's id is a spreadsheet formula, and then the code that clears a terminal.
    write_lines("a.csv", ["id,text", "1,hello", "=cmd()\x1b[2J,win money"])

    (row,) = small("score", "a.csv", "--keep", "id", "--only", "spam", "--format", "csv").rows
    table = small("score", "a.csv", "--keep", "id").out

    assert row["id"] == r"'=cmd()\x1b[2J"
    assert "\x1b" not in table


def test_a_column_that_is_not_there_cannot_be_kept(small):
    write_lines("a.csv", ["id,text", "1,hello"])

    assert small("score", "a.csv", "--keep", "gone").refused("gone")


def test_plain_lines_have_nothing_to_keep(small):
    assert small("score", "spam.txt", "--keep", "id").refused("--keep")


def write_records(*records):
    write_lines("a.jsonl", map(json.dumps, records))


def test_a_field_that_no_record_has_is_refused(small):
    write_records({"id": 1, "text": "win"}, {"id": 2, "text": "hello"})
    assert small("score", "a.jsonl", "--keep", "gone").refused('no record has a field "gone"')


def test_a_field_that_one_record_lacks_is_null_there(small):
    write_records({"text": "win"}, {"id": 2, "text": "hello"})
    records = scored(small, "a.jsonl", "--keep", "id")
    assert [record["id"] for record in records] == [None, 2]


def test_a_field_is_found_in_any_letter_case(small):
    write_records({"ID": 7, "text": "win"})
    (record,) = scored(small, "a.jsonl", "--keep", "id")
    assert record["id"] == 7


def test_an_object_is_written_to_csv_as_json(small):
    write_records({"author": {"name": "Zoé"}, "text": "win"})
    (row,) = small("score", "a.jsonl", "--keep", "author", "--format", "csv").rows
    assert row["author"] == '{"name": "Zoé"}'


def test_a_column_that_is_named_twice_is_written_once(small):
    Path("a.csv").write_text("id,text\n7,win\n")
    result = small("score", "a.csv", "--keep", "id", "--keep", "id", "--format", "csv")
    header = result.out.splitlines()[0]
    assert header.endswith(",rule,id")


def test_keep_is_refused_beside_text(small):
    Path("a.csv").write_text("id,text\n7,win\n")
    result = small("score", "a.csv", "--text", "hello", "--keep", "id")
    assert result.refused("--keep", "--text")
