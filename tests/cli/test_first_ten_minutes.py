"""What a newcomer types or saves either works, or is answered with what to do."""

import codecs
from pathlib import Path

import pytest
from conftest import HAM, KEYWORDS, SPAM, messages_of, run_process, scored, write_lines


def test_a_first_edit_leads_to_a_filter_that_works(cli):
    assert cli("keywords", "add", "jackpot").refused("keyword-filter init")
    assert cli("score").status == 0
    cli("init")
    assert "Saved" in cli("keywords", "add", "jackpot").err
    assert {"spam", "ham"} <= {record["verdict"] for record in scored(cli)}


def test_init_beside_a_lone_list_says_how_to_extend_it(cli):
    write_lines("KeyWords.txt", ["jackpot"])
    assert "keywords suggest --write" in cli("init").err


@pytest.mark.parametrize("command", ["score --text x", "compare", "matrix", "evaluate"])
def test_a_keyword_in_no_sample_is_named_under_a_table_only(small, command):
    assert "In no sample" not in small(*command.split()).err
    write_lines("KeyWords.txt", [*KEYWORDS, "moeny"])
    assert "In no sample, and so of no weight: `moeny`." in small(*command.split()).err
    assert "moeny" not in small(*command.split(), "--format", "csv").err


@pytest.mark.parametrize("others", [[], ["hello"]])
@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("[Ww]in", "--match regex"),
        ("free|prize", "--match regex"),
        ("free, win, money", "a line of its own"),
        ("free,win", "a line of its own"),
        ("free win money hello urgent", "a line of its own"),
    ],
)
def test_a_list_for_r_or_on_one_line_gets_its_remedy(small, line, remedy, others):
    write_lines("KeyWords.txt", [line, *others])
    assert remedy in small("score", "--text", "win").err
    assert remedy in small("keywords", "add", line).err


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (["score", "win free money"], "--text 'win free money'"),
        (["compare", "win", "free"], "--text 'win free'"),
        (["learn", "spam", "Win now! $(reboot)"], "--text 'Win now! $(reboot)'"),
        (["score", "win it", "hi"], "--text 'win it' --text hi"),
        (["explain", "win", "free"], "quotes"),
        (["keywords", "list"], "keyword-filter matrix"),
        (["keywords", "edit"], "open KeyWords.txt"),
        (["suggest"], "keyword-filter keywords suggest"),
        (["train"], "learn spam FILE"),
        (["learn", "new one.txt"], "learn spam 'new one.txt'"),
    ],
)
def test_a_wrong_guess_is_told_what_to_type(small, typed, advice):
    assert small(*typed).refused(advice)


@pytest.mark.parametrize("file", [[], ["message.txt"]])
def test_explain_takes_a_line_of_the_file_that_score_reads(small, file):
    write_lines("message.txt", ["hello", "", "win money"])
    assert small("explain", *file, "--line", 3).out.startswith("win money\n")


def test_removing_a_misspelled_keyword_names_the_listed_one(small):
    assert "but it has `money`" in small("keywords", "remove", "mony").err


def test_help_lists_first_what_people_come_for(cli):
    commands = cli("--help").out.partition("Commands:")[2].split("\n")[1:4]
    assert [line.split()[0] for line in commands] == ["score", "compare", "keywords"]


def save_with_mark(path, lines, encoding):
    Path(path).write_bytes(("\ufeff" + "".join(f"{line}\r\n" for line in lines)).encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_folder_with_byte_order_marks_is_read_and_edited_in_its_encoding(small, encoding):
    write_lines("keyword-filter.toml", ["prior = 0.3"])
    expected = scored(small, "--text", "win")
    files = {
        "spam.txt": SPAM,
        "ham.txt": HAM,
        "KeyWords.txt": KEYWORDS,
        "keyword-filter.toml": ["prior = 0.3"],
    }
    for name, lines in files.items():
        save_with_mark(name, lines, encoding)
    assert scored(small, "--text", "win") == expected

    small("keywords", "add", "£")
    small("learn", "spam", "--text", "£5 💰")
    save_with_mark("expected", [*KEYWORDS, "£"], encoding)
    assert Path("KeyWords.txt").read_bytes() == Path("expected").read_bytes()
    assert Path("spam.txt").read_bytes().decode(encoding).endswith("\r\n£5 💰\r\n")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("m.txt", ["win £5"]),
        ("m.txt", ["label\ttext", "spam\twin £5"]),
        ("m.csv", ["id,text", "1,win £5"]),
        ("m", ['{"text": "win £5"}']),
        ("m.eml", ["Subject: win £5", ""]),
    ],
)
def test_messages_in_utf_16_are_read_whatever_encoding_is_saved(small, name, lines):
    write_lines("keyword-filter.toml", ['encoding = "cp1252"'])
    save_with_mark(name, lines, "utf-16-le")
    assert messages_of(small, name) == ["win £5"]


def test_utf_16_may_be_piped_and_utf_32_named(small):
    piped = run_process("score", "-", "--format", "csv", stdin="win £5\r\n".encode("utf-16"))
    assert '"win £5"' in piped.out.decode()
    Path("m.txt").write_bytes(codecs.BOM_UTF32_LE + "£5".encode("utf-32-le"))
    assert messages_of(small, "m.txt", "--encoding", "utf-32") == ["£5"]


def test_the_first_error_in_an_ansi_folder_gives_the_whole_remedy(small):
    for name in "spam.txt", "message.txt":
        Path(name).write_bytes("win £5\n".encode("cp1252"))
    assert small("score").refused("--model-encoding cp1252", "--encoding cp1252")
    assert messages_of(small, "--model-encoding", "cp1252", "--encoding", "cp1252") == ["win £5"]


def test_one_table_serves_as_both_classes_only_by_its_labels(small):
    both = "--test-spam", "m.csv", "--test-ham", "m.csv"
    write_lines("m.csv", ["Message,Type", "win,Spam", "hello,Not Spam", "lunch,Not Spam"])
    assert "1 spam and 2 ham" in small("evaluate", *both).out
    write_lines("m.csv", ["Message,Id", "win,1", "hello,2"])
    assert small("evaluate", *both).refused("both spam and ham")
    assert small("matrix", "--spam", "spam.txt", "--ham", "spam.txt").refused("both spam and ham")


@pytest.mark.parametrize("labels", [["spam", "ham", "smishing"], ["smishing", "spam", "ham"]])
def test_a_third_label_is_never_taken_for_ham(small, labels):
    write_lines("m.csv", ["label,text", *(f"{label},text of {label}" for label in labels)])
    assert small("learn", "labelled", "m.csv", "--spam-label", "spam").refused('label "smishing"')
