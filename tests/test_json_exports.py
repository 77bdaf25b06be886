"""JSON arrays, and the exports of chat programs, which hold an array named "messages"."""

import json
from pathlib import Path

import pytest
from conftest import messages_of, scored

# The first "messages" is inside another field, so it is not the array that is wanted.
EXPORT = {"about": {"messages": 2}, "messages": [{"text": "a"}, {"text": "b"}]}


def write_json(value, indent=None):
    Path("a.json").write_text(json.dumps(value, indent=indent))


def test_an_export_gives_the_line_of_each_record(small):
    write_json(EXPORT, indent=1)
    records = scored(small, "a.json")
    assert [record["line"] for record in records] == [6, 9]
    assert [record["message"] for record in records] == ["a", "b"]


def test_an_export_on_one_line_has_its_records_numbered(small):
    write_json(EXPORT)
    records = scored(small, "a.json")
    assert [record["line"] for record in records] == [1, 2]


def test_the_pieces_of_a_text_are_joined_with_nothing_between(small):
    pieces = ["fr", {"type": "bold", "text": "ee"}, " money"]
    write_json({"messages": [{"text": pieces}]})
    assert messages_of(small, "a.json") == ["free money"]


def test_an_array_may_hold_bare_strings(small):
    write_json(["win money", "hello"])
    assert messages_of(small, "a.json") == ["win money", "hello"]


def test_no_record_is_lost_or_repeated_between_batches(small):
    # A batch holds 2,000 records.
    texts = [f"message {number}" for number in range(4001)]
    write_json([{"text": text} for text in texts])
    assert messages_of(small, "a.json") == texts


def test_the_text_may_be_a_field_of_a_field(small):
    write_json([{"id": 1, "post": {"words": "win money"}}])
    assert messages_of(small, "a.json", "--column", "post.words") == ["win money"]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param('[\n{"text": "a"},\n{"text": "b', id="cut short"),
        pytest.param('[\n{"text": "a"}]\n[{"text": "b"}]', id="two arrays"),
        pytest.param(
            '{\n"messages": [{"text": "a"}]}\n{"messages": [{"text": "b"}]}', id="two exports"
        ),
    ],
)
def test_what_cannot_be_read_after_the_good_records_is_reported(small, content):
    Path("a.json").write_text(content)
    result = small("score", "a.json", "--format", "jsonl")
    assert [record["message"] for record in result.records] == ["a"]
    assert result.refused("a.json", "cannot read the JSON from here on")
