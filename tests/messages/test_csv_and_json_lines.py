"""CSV, TSV and JSON Lines, as people save them."""

import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
from conftest import messages_of, write_lines
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import FilterError, Reading
from keyword_filter.messages import decoding
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_records


def read(name, content, labels="required", **reading):
    """The records of a file with this name and content. Other arguments go to `Reading`."""
    encoding = reading.get("encoding", "utf-8")
    options = ReadOptions(Reading(**reading), labels=labels)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode(encoding))
        return read_records([path], options)


def labelled_messages(records):
    return [(record.label, record.message) for record in records]


@pytest.mark.parametrize(
    ("name", "content", "reading"),
    [
        # Names, labels, line endings and delimiters come in many spellings.
        ("a.csv", 'label,text\nspam,"win, now"\nham,hello\n', {}),
        ("A.CSV", '\ufeffCLASS,Message\r\nSPAM,"win, now"\r\nHam,hello', {}),
        ("a.csv", 'body,category\r"win, now",TRUE\rhello,false\r', {}),
        ("a.csv", "id;sms;label\n1;win, now;1\n2;hello;0\n", {}),
        ("a.csv", "sep=|\nlabel|text\nspam|win, now\nham|hello\n", {}),
        ("a.csv", 'Text,Spam?\n"win, now",Y\nhello,N\n', {}),
        ("a.csv", 'label,text\nyes,"win, now"\nNo,hello\n', {}),
        ("bare", "label|text\nspam|win, now\nham|hello\n", {}),
        # With no header, text may still have spilled over a comma.
        ("a.csv", "1,spam,win, now,\n2,ham,hello,,\n", {"column": 3}),
        # Titles and empty rows may stand above the header.
        ("a.csv", 'Export,\nMade in 2024,\n,\nlabel,text\n\nspam,"win, now"\n,\nham,hello\n\n', {}),
        ("a.csv", 'Made,2024,\nid,label,text\n1,spam,"win, now"\n2,ham,hello\n', {}),
        ("a.csv", "Our messages\n\nv1,v2,,\nspam,win, now,\nham,hello,,\n", {}),
        # Cells may be padded, columns may move, and names may be missing.
        ("a.csv", 'label, text\nspam, "win, now"\nham, hello\n', {}),
        ("a.csv", 'text,spam\n"win, now",1\nhello,0\n', {}),
        ("a.csv", ',label,text\n0,spam,"win, now"\n1,ham,hello\n', {}),
        ("a.csv", 'spam,"win, now"\nham,hello\n', {}),
        # Options say what the file does not.
        ("a.csv", '1,"win, now"\n0,hello\n', {"label_column": 1}),
        ("a.csv", 'a,b,c\nx,1,"win, now"\ny,0,hello\n', {"column": "C", "label_column": "2"}),
        ("a.csv", 'label,text\nJunk,"win, now"\nok,hello\n', {"spam_label": "junk"}),
        ("a.csv", 'label,text\n0,"win, now"\n1,hello\n', {"spam_label": "0"}),
        # These files are tab-separated, though their names do not say so.
        ("a.txt", 'label\ttext\r\nspam\t"win, now"\r\nham\thello\r\n', {"encoding": "utf-16"}),
        ("bare", "spam\twin, now\nham\thello\n", {}),
        # The fields of JSON Lines are chosen as columns are.
        ("a.jsonl", '{"Text": "win, now", "label": true}\n\n{"label": 0, "text": "hello"}', {}),
        ("a", '{"m":"win, now","y":"spam"}\n{"m":"hello","y":"ham"}', {"input_format": "jsonl"}),
    ],
)
def test_reads_as_a_clean_file(name, content, reading):
    records = read(name, content, **reading)
    assert labelled_messages(records) == [("spam", "win, now"), ("ham", "hello")]


def test_a_message_that_is_a_column_name_is_not_a_header():
    records = read("a.csv", "spam,text\nham,message\n")
    assert labelled_messages(records) == [("spam", "text"), ("ham", "message")]


@pytest.mark.parametrize(
    "messages", [['"open', "b", "c"], ['"open', "b", 'close"'], ['"a" b', '"c"']]
)
def test_unpaired_quotes_in_tab_separated_text_are_characters(messages):
    content = "".join(f"ham\t{message}\n" for message in messages)
    records = read("a.tsv", content)
    assert [record.message for record in records] == messages


def test_line_is_where_the_record_starts():
    long_message = "c" * 300_000
    content = 'Title\n\nid,text\n1,"a\nb"\n\n2,' + long_message
    records = read("a.csv", content, labels="ignored")
    assert [record.line for record in records] == [4, 7]
    assert [len(record.message) for record in records] == [3, 300_000]


def test_a_spreadsheets_tab_delimited_txt_is_a_table():
    records = read("a.txt", "Id\tText\r\n1\thi\r\n", labels="ignored")
    assert labelled_messages(records) == [(None, "hi")]


def test_one_column_keeps_its_commas():
    records = read("a.csv", "text\nhi, you\nyes, me\n", labels="ignored")
    assert [record.message for record in records] == ["hi, you", "yes, me"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "label,a,b\nspam,x,y\n", '`column`: 1 "label", 2 "a", 3 "b"'),
        ("a.csv", "label,text,body\nspam,x,y\n", "`column`"),
        ("a.csv", "id,text\n1,x\n", "`label_column`"),
        ("a.csv", "label,text\nspam,x\nmaybe,y\n", 'line 3: unknown label "maybe"'),
        ("a.csv", "spam,x\nham,y\n,z\n", 'line 3: unknown label ""'),
        ("a.csv", 'label,text\nspam,"x\nham,y\n', "line 2: a quote"),
        ("a.csv", "text,label\nx,ham\nx, y,spam\n", "line 3: expected 2 cells and found 3"),
        ("a.jsonl", '{"text": "x", "label": 1}\n{', "line 2: this is not JSON"),
        ("a.jsonl", '{"text": {"x": 1}, "label": 1}', "no plain text"),
        pytest.param("a.jsonl", '{"a":' + "[" * 100_000, "not JSON", id="nested"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(FilterError, match=cause):
        read(name, content)


@pytest.mark.parametrize("labels", [["junk", "ok", "maybe"], ["ok", "ok"]])
def test_spam_label_is_no_licence_to_guess(labels):
    rows = "".join(f"{label},x\n" for label in labels)
    with pytest.raises(FilterError, match="junk"):
        read("a.csv", "label,text\n" + rows, spam_label="junk")


def test_many_rows_with_one_fault_give_one_error():
    rows = "".join(f"kind {number},x\n" for number in range(20_000))
    with pytest.raises(FilterError) as raised:
        read("a.csv", "label,text\n" + rows)
    (problem,) = map(str, raised.value.problems)
    assert "line 2:" in problem
    assert "20,000 rows" in problem


def test_score_also_counts_the_rows_with_one_fault(small):
    Path("a.csv").write_text("text,id\n" + "a,1\nx,y,2\n" * 10_000)
    (error,) = small("score", "a.csv", "--format", "csv").err.splitlines()
    assert "10,000 rows" in error


def test_a_column_that_is_usually_filled_is_no_spill():
    records = read("a.csv", "1,win,bob\n2,hello,ann\n", labels="ignored", column=2)
    assert [record.message for record in records] == ["win", "hello"]


def test_ham_cannot_be_the_label_for_spam():
    with pytest.raises(FilterError, match="spam_label"):
        Reading(spam_label="Ham")


LABELS = st.sampled_from(["spam", "ham"])
# Random messages are full of the characters that mean something in CSV.
MESSAGES = st.text('ab ,;"\n|é').filter(str.strip)
ROWS = st.lists(st.tuples(LABELS, MESSAGES), min_size=1)


@given(ROWS, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_the_csv_module_writes_reads_back(rows, delimiter, quoting):
    content = io.StringIO()
    writer = csv.writer(content, delimiter=delimiter, quoting=quoting)
    writer.writerow(["label", "text"])
    writer.writerows(rows)
    records = read("a.csv", content.getvalue())
    assert labelled_messages(records) == rows


@given(ROWS)
def test_what_the_json_module_writes_reads_back(rows):
    content = "\n".join(json.dumps({"label": label, "text": text}) for label, text in rows)
    records = read("a.jsonl", content)
    assert labelled_messages(records) == rows


@pytest.mark.parametrize("limit", ["BLOCK_BYTES", "_MOST_LINES_IN_BLOCK"])
def test_only_line_feeds_and_returns_end_a_line_whatever_the_block_size(monkeypatch, limit):
    monkeypatch.setattr(decoding, limit, 3)
    records = read("a.txt", "\ufeffé\u2028a\x0cb\r\n \r\n; c\rd\n", labels="ignored")
    assert [record.line for record in records] == [1, 3, 4]
    assert [record.message for record in records] == ["é\u2028a\x0cb", "; c", "d"]


def test_a_column_of_numbers_is_no_spill_even_with_gaps():
    records = read("a.csv", "1,win,5\n2,hello,\n", labels="ignored", column=2)
    assert [record.message for record in records] == ["win", "hello"]


def test_a_name_that_comes_again_in_its_column_is_data():
    records = read("a.csv", "message,hi\nmessage,yo\n", labels="ignored", column=2)
    assert [record.message for record in records] == ["hi", "yo"]


@pytest.mark.parametrize(
    ("header", "expected"), [("id,comment_text,likes", "one"), ("id,comment,text", "two")]
)
def test_a_comment_is_the_text_unless_another_column_has_a_better_name(small, header, expected):
    write_lines("m.csv", [header, "1,one,two"])
    assert messages_of(small, "m.csv") == [expected]
