"""JSON arrays, and the exports of chat programs, which hold one array of records."""

import json
from pathlib import Path

import pytest
from conftest import messages_of, read_record, running, scored, send, write_lines

# The first "messages" is inside another field, so it is not the array that is wanted.
EXPORT = {"about": {"messages": 2}, "messages": [{"text": "a"}, {"text": "b"}]}


def write_json(value, indent=None):
    Path("a.json").write_text(json.dumps(value, indent=indent))


@pytest.mark.parametrize("indent", [None, 1])
def test_the_records_of_an_export_are_numbered(small, indent):
    write_json(EXPORT, indent)
    records = scored(small, "a.json")
    assert [record["line"] for record in records] == [1, 2]
    assert [record["message"] for record in records] == ["a", "b"]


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
def test_a_broken_document_is_refused_with_its_line(small, content):
    Path("a.json").write_text(content)
    assert small("score", "a.json").refused("a.json, line 3", "not JSON from here on")


def test_of_several_arrays_the_one_with_text_is_read(small):
    write_json({"users": [{"name": "A"}], "posts": [{"text": "a"}]})
    assert messages_of(small, "a.json") == ["a"]
    write_json({"replies": [{"text": "b"}], "posts": [{"text": "a"}]})
    assert small("score", "a.json").refused('"replies", "posts"')


def test_a_link_that_the_text_spells_out_is_not_repeated(small):
    link = {"type": "link", "text": "a.example"}
    write_json([{"text": ["see ", link], "text_entities": [{"text": "see "}, link]}])
    assert messages_of(small, "a.json") == ["see a.example"]


def test_photos_with_captions_alone_are_messages(small):
    write_json([{"id": 1, "photo": [{"width": 9}], "caption": "win"}])
    assert messages_of(small, "a.json") == ["win"]


def test_each_record_may_use_another_usual_name(small):
    write_lines("a.jsonl", ['{"text": "a"}', *[""] * 9000, '{"body": "b"}'])
    assert messages_of(small, "a.jsonl") == ["a", "b"]


@pytest.mark.parametrize(
    "greeting", ['{"type": "hello"}', '{"text": "hi", "messages": [{"text": "old"}]}']
)
def test_the_first_record_of_a_stream_does_not_spoil_the_rest(small, greeting):
    with running("score", "-", "--format", "jsonl") as process:
        send(process, greeting + "\n")
        read_record(process)
        send(process, '{"type": "chat", "text": "win"}\n')
        assert read_record(process)["message"] == "win"


def test_a_kept_field_may_come_late_and_hold_any_number(small):
    write_lines("a.jsonl", ['{"text": "a"}'] * 9000 + ['{"text": "b", "size": 1e400}'])
    sizes = [record["size"] for record in scored(small, "a.jsonl", "--keep", "size")]
    assert sizes == [None] * 9000 + ["1e400"]


def test_a_field_that_was_guessed_from_a_greeting_is_not_the_text_for_ever(small):
    with running("score", "-", "--format", "jsonl") as process:
        send(process, '{"type": "hello"}\n')
        read_record(process)
        send(process, '{"said": "win"}\n')
        assert read_record(process)["message"] == "win"
