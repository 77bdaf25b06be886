"""No message is lost or swapped for another cell, whatever the file."""

import csv
import io
import tempfile
from pathlib import Path

import pytest
from conftest import (
    WAIT_SECONDS,
    Result,
    cases,
    messages_of,
    read_lines,
    scored,
    start,
    write_lines,
)
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from keyword_filter import FilterError, KeywordFilter, Reading


def score_case(cli, case):
    """Score the content of a case from its file, or through a pipe if the file is `-`."""
    content = case["content"].encode(case.get("encoding", "utf-8"))
    arguments = ["score", case["file"], "--format", "jsonl", *case.get("options", [])]
    if case["file"] != "-":
        Path(case["file"]).write_bytes(content)
        return cli(*arguments)
    process = start(*arguments)
    try:
        out, err = process.communicate(content, timeout=WAIT_SECONDS)
    finally:
        process.kill()
    return Result(process.returncode, out.decode(), err.decode())


@pytest.mark.parametrize("case", cases("inputs.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_rule(small, case):
    result = score_case(small, case)
    messages = [record["message"] for record in result.records]
    # The cases write any run of white space as one space, and leave out empty messages.
    found = [" ".join(message.split()) for message in messages if message]
    chose_to_refuse = case.get("may_refuse") and result.status != 0

    if "includes" in case:
        assert set(case["includes"]) <= set(found)
    elif case.get("refused") or chose_to_refuse:
        assert result.status == 2
        assert result.records == []
    else:
        assert result.status == 0
        assert found == case["messages"]
        if "rows" in case:
            assert len(result.records) == case["rows"]


@pytest.mark.parametrize("case", cases("lost-text.jsonl"), ids=lambda case: case["topic"])
def test_no_text_is_lost(small, case):
    result = score_case(small, case)
    messages = [" ".join(record["message"].split()) for record in result.records]
    assert result.status == 0
    assert len(messages) == case.get("rows", len(messages))
    for text in case["contains"]:
        assert any(text in message for message in messages)


# Many of these cells could be mistaken for the name of a column.
CELLS = st.sampled_from(["text", "sms", "spam", "Text", "7", "101", "win a prize", "hi", "a, b"])
TITLES = st.lists(st.sampled_from(["Export of May", "text", "2027"]), max_size=2)
# Each header comes with the index of the column that holds the text.
HEADERS = [
    (["text"], 0),
    (["id", "text"], 1),
    (["message", "author"], 0),
    (["channel", "id", "body"], 2),
    (["a", "b"], 1),
]
ANY_FILTER = KeywordFilter(["win"], ["hi"], ["win"])


def looks_like_a_header(row):
    """A row that is all names, a text column's among them, is a header to any reader."""
    is_all_names = set(row) <= {"text", "sms", "Text", "hi", "spam"}
    names_a_text_column = any(cell in ("text", "sms", "Text") for cell in row)
    return is_all_names and names_a_text_column


def as_csv(rows, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows(rows)
    return content.getvalue()


def messages_in_csv(content, reading):
    """The messages that are read from a file named a.csv with this content."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        path.write_text(content, newline="")
        return [record.message for record, _ in ANY_FILTER.score_files(path, reading=reading)]


@settings(max_examples=1500)
@given(
    data=st.data(),
    layout=st.sampled_from(HEADERS),
    has_header=st.booleans(),
    by_number=st.booleans(),
    delimiter=st.sampled_from(",;\t"),
)
def test_every_message_of_a_table_comes_back_or_the_file_is_refused(
    data, layout, has_header, by_number, delimiter
):
    header, text_column = layout
    width = len(header)
    any_row = st.lists(CELLS, min_size=width, max_size=width)
    rows = data.draw(st.lists(any_row, min_size=1, max_size=5))

    top_rows = []
    if has_header and width > 1:
        empty_cells = [""] * (width - 1)
        top_rows = [[title, *empty_cells] for title in data.draw(TITLES)]
    if has_header:
        top_rows.append(header)
    content = as_csv(top_rows + rows, delimiter)

    # No reader could tell what was meant in these three kinds of table.
    lacks_header_but_seems_not_to = not has_header and looks_like_a_header(rows[0])
    assume(not lacks_header_but_seems_not_to)
    has_meaningless_names = header == ["a", "b"] and not by_number
    assume(not has_meaningless_names)
    has_one_column_with_bare_commas = width == 1 and "a, b" in content and delimiter != ","
    assume(not has_one_column_with_bare_commas)

    reading = Reading(column=text_column + 1 if by_number else None)
    try:
        found = messages_in_csv(content, reading)
    except FilterError as error:
        assert "a.csv" in str(error)
        return

    columns = [list(cells) for cells in zip(*rows, strict=True)]
    if has_header or by_number or width == 1:
        assert found[-len(rows) :] == columns[text_column]
    else:
        # Nothing says which column was meant, but one of them is there whole.
        assert found in columns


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
    assert empty["message"] == ""
    assert empty["bayes_verdict"] == "unsure"
    assert empty["verdict"] == "unsure"
    assert "1 left out" in small("learn", "spam", name).err


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        pytest.param("a.csv", b'id,text\n1,a\n2,"open\n3,b\n', 3, id="open quote"),
        pytest.param("a.csv", b"text,id\na,1\nx,y,2\nb,3\n", 3, id="extra cell"),
        pytest.param("a.jsonl", b'{"text":"a"}\n{"text\n{"text":"b"}', 2, id="broken JSON"),
        pytest.param("a.json", b'[{"text":"a"},\n7,\n{"text":"b"}]', 2, id="no object"),
        pytest.param(
            "a.jsonl", b'{"text":"a"}\n{"text":"\xa3"}\n{"text":"b"}', 2, id="JSON not in UTF-8"
        ),
        pytest.param("a.txt", b"a\n\xa3\nb\n", 2, id="line not in UTF-8"),
        pytest.param("a.txt", b"a\n" + b"x" * (2**24 + 1) + b"\nb\n", 2, id="line too long"),
    ],
)
def test_a_bad_record_is_named_and_the_rest_are_read(small, name, content, line):
    Path(name).write_bytes(content)
    result = small("score", name, "--format", "jsonl")
    assert [record["message"] for record in result.records] == ["a", "b"]
    assert result.refused(f"Error: {name}, line {line}:")


def test_score_files_raises_after_the_good_records(small):
    Path("a.txt").write_bytes(b"\xa3\nwin\n")
    results = KeywordFilter.from_files().score_files("a.txt")
    record, _ = next(results)
    assert record.message == "win"
    with pytest.raises(FilterError, match="line 1"):
        next(results)


def test_a_quoted_cell_late_in_a_tab_separated_file_stays_whole(small):
    plain_rows = "1\thi\n" * 70_000
    rows_with_quotes = '2\t"two\nlines"\n3\t"open\n4\tend\n'
    Path("a.tsv").write_text("id\ttext\n" + plain_rows + rows_with_quotes)
    assert messages_of(small, "a.tsv")[70_000:] == ["two\nlines", '"open', "end"]


@pytest.mark.parametrize(
    ("first_bytes", "remedy"),
    [
        (b"PK\3\4", "CSV"),
        (b"%PDF-1.4", "export"),
        (b"\x1f\x8b", "unpack"),
        (b"<html><p>", "convert"),
    ],
)
def test_what_is_no_file_of_messages_is_refused_with_a_remedy(small, first_bytes, remedy):
    Path("a").write_bytes(first_bytes + b" win\n")
    assert small("score", "a").refused(remedy)


@pytest.mark.parametrize(
    "first_line", ["ham, please", "text,please", "[1] hi", "{hug} hi", "bob: hi", "From me"]
)
def test_chat_is_not_taken_for_another_format(small, first_line):
    write_lines("chat", [first_line])
    assert messages_of(small, "chat") == [first_line]


def test_encoding_is_for_messages_and_model_encoding_for_the_model(small):
    Path("spam.txt").write_bytes("£5\n".encode("utf-16"))
    Path("ham.txt").write_bytes("hi\n".encode("utf-16"))
    Path("list.txt").write_bytes("£\n".encode("utf-16"))
    Path("m.txt").write_bytes(b"\xa3\n")
    options = ["--keywords", "list.txt", "--model-encoding", "utf-16", "--encoding", "cp1252"]
    records = scored(small, "m.txt", *options)
    assert records[0]["keywords"] == {"£": 1}


def test_input_format_and_columns_can_be_given(small):
    write_lines("a.txt", ["x|junk|win", "y|fine|hello"])
    options = ["--input-format", "csv", "--column", 3, "--label-column", 2, "--spam-label", "junk"]
    changes = small("learn", "labelled", "a.txt", *options, "--format", "csv").rows
    assert [change["label"] for change in changes] == ["spam", "ham"]
    assert [change["message"] for change in changes] == ["win", "hello"]


def test_learn_skips_the_comments_of_a_sample_file(small):
    write_lines("other.txt", ["; from May", r"\; real", "new"])
    small("learn", "spam", "other.txt")
    # The first four lines are the samples that were there before.
    assert read_lines("spam.txt")[4:] == [r"\; real", "new"]


# The range starts after the line feed and the carriage return, and ends at Unicode's last space.
WHITE_SPACE = [chr(code) for code in range(0x1C, 0x3001) if chr(code).isspace()]


@pytest.mark.parametrize("blank", ["", *WHITE_SPACE])
def test_a_line_of_any_white_space_is_blank(small, blank):
    write_lines("a.txt", ["a", blank, f"{blank}b"])
    assert messages_of(small, "a.txt") == ["a", f"{blank}b"]
