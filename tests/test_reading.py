"""No message is lost or swapped for another cell, whatever the file."""

import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
from conftest import cases, messages_of, posix_only, read_lines, scored, start, write_lines
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from keyword_filter import FilterError, KeywordFilter, Reading

MAIL = "From a Mon Jan  4 09:00:00 2021\nSubject: {}\n\n{}\n\n"


@pytest.mark.parametrize("case", cases("inputs.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_rule(small, case):
    content = case["content"].encode(case.get("encoding", "utf-8"))
    if case["file"] != "-":
        Path(case["file"]).write_bytes(content)
    arguments = "score", case["file"], "--format", "jsonl", *case.get("options", [])
    if case["file"] == "-":
        out, _ = (process := start(*arguments)).communicate(content)
        status = process.returncode
    else:
        status, out, _ = small(*arguments)
    records = list(map(json.loads, out.splitlines()))
    found = [" ".join(record["message"].split()) for record in records if record["message"]]
    if "includes" in case:
        assert set(case["includes"]) <= set(found)
    elif case.get("refused") or (case.get("may_refuse") and status):
        assert (status, records) == (2, [])
    else:
        assert (status, found) == (0, case["messages"])
        assert len(records) == case.get("rows", len(records))


CELLS = st.sampled_from(["text", "sms", "spam", "Text", "7", "101", "win a prize", "hi", "a, b"])
HEADERS = [["text"], ["id", "text"], ["message", "author"], ["channel", "id", "body"], ["a", "b"]]


@settings(max_examples=1500)
@given(st.data(), st.sampled_from(HEADERS), st.booleans(), st.booleans(), st.sampled_from(",;\t"))
def test_every_message_of_a_table_comes_back_or_the_file_is_refused(
    data, header, has_header, by_number, delimiter
):
    rows = data.draw(
        st.lists(
            st.lists(CELLS, min_size=len(header), max_size=len(header)), min_size=1, max_size=5
        )
    )
    column = next((n for n, name in enumerate(header) if name in ("text", "message", "body")), 1)
    titles = data.draw(st.lists(st.sampled_from(["Export of May", "text", "2027"]), max_size=2))
    titles = [
        [title] + [""] * (len(header) - 1) for title in titles if has_header and len(header) > 1
    ]
    if not has_header:
        # A first row that is all names, a text column's among them, is a header to any reader.
        looks_like_names = set(rows[0]) <= {"text", "sms", "Text", "hi", "spam"}
        assume(not (looks_like_names and {"text", "sms", "Text"} & set(rows[0])))
    assume(by_number or header != ["a", "b"])
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([*titles, *[header] * has_header, *rows])
    assume(len(header) > 1 or "a, b" not in content.getvalue() or delimiter == ",")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.csv")).write_text(content.getvalue(), newline="")
        reading = Reading(column=column + 1 if by_number else None)
        try:
            found = [record.message for record, _ in ANY_FILTER.score_files(path, reading=reading)]
        except FilterError as error:
            assert "a.csv" in str(error)
            return
    if has_header or by_number or len(header) == 1:
        assert found[-len(rows) :] == [row[column] for row in rows]
    else:  # Nothing says which column was meant, but one of them is there whole.
        assert found in [list(cells) for cells in zip(*rows, strict=True)]


ANY_FILTER = KeywordFilter(["win"], ["hi"], ["win"])


@pytest.mark.parametrize(
    "content",
    [
        "sms,win a prize now\nemail,claim your cash\n",
        "sms,hello\nemail,claim your cash\n",
        "id,author\n1,bob\n",
        "message,comment\n101,win\n",
    ],
)
def test_another_cell_is_never_taken_for_the_text(small, content):
    Path("a.csv").write_text(content)
    assert small("score", "a.csv").refused("--column")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n1,win\n2, \n3,hello\n"),
        ("a.jsonl", '{"text":"win"}\n{"id":2}\n{"text":"hello"}'),
    ],
)
def test_a_record_with_no_text_gets_an_unsure_row_and_is_not_learned(small, name, content):
    Path(name).write_text(content)
    _, empty, _ = scored(small, name)
    assert (empty["message"], empty["bayes_verdict"], empty["verdict"]) == ("", "unsure", "unsure")
    assert "1 left out" in small("learn", "spam", name).err


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.csv", b'id,text\n1,a\n2,"open\n3,b\n', 3),
        ("a.csv", b"text,id\na,1\nx,y,2\nb,3\n", 3),
        ("a.jsonl", b'{"text":"a"}\n{"text\n{"text":"b"}', 2),
        (
            "a.jsonl",
            b'{"text":"a"}\n{"body":"x"}\n{"text":"b"}'.replace(b"\n", b"\n" * 9000, 1),
            9001,
        ),
        ("a.json", b'[{"text":"a"},\n7,\n{"text":"b"}]', 2),
        ("a.jsonl", b'{"text":"a"}\n{"text":"\xa3"}\n{"text":"b"}', 2),
        ("a.txt", b"a\n\xa3\nb\n", 2),
        ("a.txt", b"a\n" + b"x" * (2**24 + 1) + b"\nb\n", 2),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_is_named_and_the_rest_are_read(small, name, content, line):
    Path(name).write_bytes(content)
    result = small("score", name, "--format", "jsonl")
    assert [record["message"] for record in result.records] == ["a", "b"]
    assert result.refused(f"Error: {name}, line {line}:")


def test_score_files_raises_after_the_good_records(small):
    Path("a.txt").write_bytes(b"\xa3\nwin\n")
    records = KeywordFilter.from_files().score_files("a.txt")
    assert next(records)[0].message == "win"
    with pytest.raises(FilterError, match="line 1"):
        next(records)


def test_a_quoted_cell_late_in_a_tab_separated_file_stays_whole(small):
    Path("a.tsv").write_text(
        "id\ttext\n" + "1\thi\n" * 70_000 + '2\t"two\nlines"\n3\t"open\n4\tend\n'
    )
    assert messages_of(small, "a.tsv")[70_000:] == ["two\nlines", '"open', "end"]


def test_an_export_gives_the_line_of_each_record(small):
    export = {"about": {"messages": 2}, "messages": [{"text": "a"}, {"text": "b"}]}
    Path("a.json").write_text(json.dumps(export, indent=1))
    assert [(each["line"], each["message"]) for each in scored(small, "a.json")] == [
        (6, "a"),
        (9, "b"),
    ]
    Path("a.json").write_text(json.dumps(export))
    assert [each["line"] for each in scored(small, "a.json")] == [1, 2]


@pytest.mark.parametrize(
    ("start", "remedy"),
    [
        (b"PK\3\4", "CSV"),
        (b"%PDF-1.4", "export"),
        (b"\x1f\x8b", "unpack"),
        (b"<html><p>", "convert"),
    ],
)
def test_what_is_no_file_of_messages_is_refused_with_a_remedy(small, start, remedy):
    Path("a").write_bytes(start + b" win\n")
    assert small("score", "a").refused(remedy)


@pytest.mark.parametrize(
    "first", ["ham, please", "text,please", "[1] hi", "{hug} hi", "bob: hi", "From me"]
)
def test_chat_is_not_taken_for_another_format(small, first):
    write_lines("chat", [first])
    assert messages_of(small, "chat") == [first]


def test_encoding_is_for_messages_and_model_encoding_for_the_model(small):
    Path("spam.txt").write_bytes("£5\n".encode("utf-16"))
    Path("ham.txt").write_bytes("hi\n".encode("utf-16"))
    Path("list.txt").write_bytes("£\n".encode("utf-16"))
    Path("m.txt").write_bytes(b"\xa3\n")
    options = "--keywords", "list.txt", "--model-encoding", "utf-16", "--encoding", "cp1252"
    assert scored(small, "m.txt", *options)[0]["keywords"] == {"£": 1}


def test_input_format_and_columns_can_be_given(small):
    write_lines("a.txt", ["x|junk|win", "y|fine|hello"])
    options = "--input-format", "csv", "--column", 3, "--label-column", 2, "--spam-label", "junk"
    changes = small("learn", "labelled", "a.txt", *options, "--format", "csv").rows
    assert [(each["label"], each["message"]) for each in changes] == [
        ("spam", "win"),
        ("ham", "hello"),
    ]


def test_learn_skips_the_comments_of_a_sample_file(small):
    write_lines("other.txt", ["; from May", r"\; real", "new"])
    small("learn", "spam", "other.txt")
    assert read_lines("spam.txt")[4:] == [r"\; real", "new"]


@posix_only
def test_a_folder_gives_linked_subfolders_and_no_index_files(small):
    Path("box").mkdir()
    Path("elsewhere").mkdir()
    for name in "Junk.msf", "msgFilterRules.dat", "other.dat", "1:2,ST":
        Path("box", name).write_text("index")
    Path("box/Junk").write_text(MAIL.format("one", ""))
    Path("elsewhere/a.txt").write_text("two")
    Path("box/link").symlink_to("../elsewhere")
    Path("elsewhere/round").symlink_to("../box")
    assert messages_of(small, "box") == ["one", "two"]
    Path("box/broken").symlink_to("gone")
    assert small("score", "box").refused("broken")


@pytest.mark.parametrize("as_folder", [False, True])
def test_no_mail_is_lost_between_groups(small, as_folder):
    mails = [MAIL.format(number, "x" * 9000) for number in range(100, 200)]
    if as_folder:
        Path("box").mkdir()
        for number, mail in enumerate(mails, 100):
            Path("box", str(number)).write_text(mail)
    else:
        Path("box").write_text("".join(mails))
    assert [int(message[:3]) for message in messages_of(small, "box")] == list(range(100, 200))


@pytest.mark.parametrize("blank", ["", *filter(str.isspace, map(chr, range(0x1C, 0x3001)))])
def test_a_line_of_any_white_space_is_blank(small, blank):
    write_lines("a.txt", ["a", blank, f"{blank}b"])
    assert messages_of(small, "a.txt") == ["a", f"{blank}b"]
