"""What `--keep` does with values that are missing, nested or named twice."""

import json
from pathlib import Path

from conftest import scored, write_lines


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
