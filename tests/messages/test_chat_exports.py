"""JSON arrays, and the exports of chat programs, which hold one array of records."""

import json
import pickle
from pathlib import Path

import pytest
from conftest import messages_of, read_record, running, scored, send, write_lines

from keyword_filter import Reading
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_batches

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


UPDATES = [
    {"update_id": 1, "my_chat_member": {"date": 1}},
    {"update_id": 2, "message": {"from": {"id": 7}, "text": "hello"}},
    {"update_id": 3, "edited_message": {"from": {"id": 8}, "caption": "a caption"}},
    {"update_id": 4, "channel_post": {"text": "see", "entities": [{"url": "https://a.test"}]}},
]


@pytest.mark.parametrize("column", [[], ["--column", "message.text"]])
@pytest.mark.parametrize(
    "lines", [list(map(json.dumps, UPDATES)), [json.dumps({"ok": True, "result": UPDATES})]]
)
def test_a_bots_updates_give_their_messages(small, lines, column):
    write_lines("updates.json", lines)
    records = scored(
        small, "updates.json", "--keep", "from.id", "--keep", "message.from.id", *column
    )
    assert [record["message"] for record in records] == [
        "",
        "hello",
        "a caption",
        "see\nhttps://a.test",
    ]
    assert [(record["from.id"], record["message.from.id"]) for record in records[1:3]] == [
        (7, 7),
        (8, 8),
    ]


@pytest.mark.parametrize(
    "attached",
    [
        {"link_preview_options": {"url": "shown"}},
        {"contact": {"phone_number": "shown", "user_id": 7}},
        {"checklist": {"title": "hi", "tasks": [{"id": 1, "text": "shown"}]}},
        {"external_reply": {"origin": {"type": "channel"}, "poll": {"question": "shown"}}},
        {"components": [{"type": 9, "accessory": {"type": 2, "label": "shown", "custom_id": "x"}}]},
    ],
)
def test_what_a_chat_shows_with_a_message_is_read(small, attached):
    others = {"reply_to_message": {"text": "not ours"}, "game": "another program's field"}
    write_lines("m.jsonl", [json.dumps({"text": "hi", **attached, **others})])
    assert messages_of(small, "m.jsonl") == ["hi\nshown"]


def test_telegrams_escapes_are_read_and_a_real_backslash_stays(small):
    write_lines("m.json", [r'{"messages": [{"text": "\x1B[0m C:\\x1B"}]}'])
    assert messages_of(small, "m.json") == ["\x1b[0m C:\\x1B"]


def test_a_whole_account_is_refused_with_the_remedy(small):
    write_lines(
        "result.json", [json.dumps({"about": "x", "chats": {"list": [{"messages": []}]}}, indent=1)]
    )
    assert small("score", "result.json").refused("export one chat")


@pytest.mark.parametrize("depth", [600, 990, 50_000])
@pytest.mark.parametrize(
    "template", ['[{{"text": "a"}}, {}, {{"text": "c"}}]', '{{"text": "a"}}\n{}\n{{"text": "c"}}']
)
def test_a_deep_record_is_scored_with_the_rest_and_can_go_to_a_worker(small, template, depth):
    deep = '{"text": "b [", "extra": ' + "[" * depth + "]" * depth + "}"
    write_lines("m.json", [template.format(deep)])
    assert [record["message"] for record in scored(small, "m.json", "--keep", "extra")] == [
        "a",
        "b [",
        "c",
    ]
    for pending in read_batches(["m.json"], ReadOptions(Reading())):
        assert pickle.dumps((pending, pending()))


def test_an_empty_reply_has_no_messages_and_another_programs_update_id_hides_none(small):
    write_lines("m.jsonl", ['{"ok": true, "result": []}', '{"update_id": 1, "message": "hi"}'])
    assert messages_of(small, "m.jsonl") == ["hi"]
