"""keyword-filter.toml, and what happens in a folder that holds no filter at all."""

import tomllib
from pathlib import Path

import pytest
from conftest import scored, write_lines

from keyword_filter import FilterError, KeywordFilter

SETTINGS = Path("keyword-filter.toml")


def verdicts(cli, *arguments):
    return [record["verdict"] for record in scored(cli, *arguments)]


@pytest.fixture
def folder(small):
    """A filter in a folder below the current one, with saved settings."""
    folder = Path("d")
    folder.mkdir()
    for name in "spam.txt", "ham.txt":
        Path(name).rename(folder / name)
    write_lines(folder / "list.txt", ["win", "hello"])
    settings = ['keywords = "list.txt"', "threshold = 0.99", "case_sensitive = true"]
    (folder / SETTINGS).write_text("\n".join(settings))
    return folder


def test_saved_settings_apply(small, folder):
    lower_case, upper_case = scored(small, "--dir", folder, "--text", "win", "--text", "WIN")

    assert lower_case["verdict"] == "ham"
    assert lower_case["keywords"] == {"win": 1}
    assert upper_case["verdict"] == "ham"
    assert upper_case["keywords"] == {}


@pytest.mark.parametrize("cutoff", ["--threshold=0.5", "--unsure=0.2:0.6"])
def test_the_command_line_wins(small, folder, cutoff):
    texts = ["--text", "win", "--text", "WIN"]
    options = ["--dir", folder, cutoff, "--no-case-sensitive"]

    assert verdicts(small, *texts, *options) == ["spam", "spam"]


def test_saved_settings_apply_in_python_and_an_argument_wins(folder):
    as_saved = KeywordFilter.from_files("d")
    assert as_saved.score("win").verdict == "ham"

    with_argument = KeywordFilter.from_files("d", threshold=0.5)
    assert with_argument.score("win").verdict == "spam"


def test_a_given_threshold_replaces_a_saved_range(small):
    SETTINGS.write_text("unsure = [0.001, 0.999]")

    assert verdicts(small, "--text", "win money") == ["unsure"]
    assert verdicts(small, "--text", "win money", "--threshold", 0.5) == ["spam"]


@pytest.mark.parametrize(("threshold", "new_range"), [(0.75, [0.25, 0.75]), (0.125, [0.125] * 2)])
def test_a_saved_range_follows_a_newly_saved_threshold(small, threshold, new_range):
    SETTINGS.write_text("unsure = [0.25, 0.99]\n")

    KeywordFilter.from_files().save_threshold(threshold)

    saved = tomllib.loads(SETTINGS.read_text())
    assert saved["threshold"] == threshold
    assert saved["unsure"] == new_range


@pytest.mark.parametrize("saved_path", ['"rules.txt"', '["rules.txt"]'])
def test_a_saved_rule_path_starts_from_the_filters_folder(small, folder, saved_path):
    write_lines(folder / SETTINGS, ['keywords = "list.txt"', f"block = {saved_path}"])
    write_lines(folder / "rules.txt", ["friend"])
    # The current folder has a file of the same name, which must not be read.
    write_lines("rules.txt", ["lunch"])

    assert verdicts(small, "--dir", folder, "--text", "hello friend") == ["spam"]
    assert verdicts(small, "--dir", folder, "--text", "hello lunch") == ["ham"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("treshold", "0.9"),
        ("threshold", "99"),
        ("alpha", '"x"'),
        ("all_words", "1"),
        ("rule_match", '"x"'),
        ("unsure", "[1]"),
        ("model_encoding", '"x"'),
    ],
)
def test_a_bad_setting_is_named(small, name, value):
    SETTINGS.write_text(f"{name} = {value}")

    assert small("score", "--text", "x").refused(SETTINGS.name, name)


@pytest.mark.parametrize(
    "command",
    ["score --check", "score --format csv", "matrix --format jsonl", "evaluate --format csv"],
)
def test_output_for_a_program_never_comes_from_the_starter_set(cli, command):
    assert cli(*command.split()).refused("init")


def test_python_never_uses_the_starter_set(cli):
    with pytest.raises(FilterError, match="init"):
        KeywordFilter.from_files()


@pytest.mark.parametrize(
    "saved",
    [
        "unsure = [ # [low, high]\n  0.1, # low\n  0.2,\n]\n",
        "\ufeffunsure = '0.1:0.2'\r\n# threshold = 0.3\r\n",
        "'threshold' = 0.15 # was [0.5]\nunsure = [0.1, 0.2]",
        'spam_label = """\nthreshold = 0.3\n"""\nunsure = [0.1, 0.2]\n',
    ],
)
def test_a_saved_threshold_leaves_a_file_that_loads_with_its_comments(small, saved):
    path = Path("keyword-filter.toml")
    path.write_bytes(saved.encode())
    KeywordFilter.from_files().save_threshold(0.75)
    assert KeywordFilter.from_files().settings.unsure == (0.1, 0.75)
    assert path.read_bytes().count(b"#") == saved.count("#")


@pytest.mark.parametrize(
    "option", ["--prior=0.9", "--bayes=multinomial", "--keywords=other.txt", "--block=other.txt"]
)
def test_a_threshold_found_under_an_unsaved_option_is_not_saved(small, option):
    write_lines("other.txt", ["win"])
    flag, _, _ = option.partition("=")
    assert small("evaluate", "--false-alarms", "25%", "--save", option).refused(flag, "not saved")
    assert not Path("keyword-filter.toml").exists()


def test_an_option_that_equals_the_saved_one_does_not_stop_saving(small):
    write_lines("keyword-filter.toml", ["prior = 0.4"])
    options = "--prior", 0.4, "--keywords", "KeyWords.txt", "--cut", 1
    assert small("evaluate", "--false-alarms", "25%", "--save", *options).status == 0


@pytest.mark.parametrize(
    ("saved", "content"),
    [
        ('label_column = "mine"', b"text,label,mine\ncaf\xc3\xa9,ham,1\n"),
        ('column = "said"', b"text,said,label\nno,caf\xc3\xa9,spam\n"),
        ('spam_label = "junk"', b"text,label\ncaf\xc3\xa9,junk\n"),
        ('encoding = "cp1252"', b"text,label\ncaf\xe9,spam\n"),
        ('input_format = "jsonl"', b'{"text": "caf\xc3\xa9", "label": "spam"}\n'),
        ("html = true", b"text,label\n<b>caf&eacute;</b>,spam\n"),
    ],
)
def test_each_saved_reading_option_applies(small, saved, content):
    write_lines("keyword-filter.toml", [saved])
    Path("new.csv").write_bytes(content)
    (change,) = small("learn", "labelled", "new.csv", "--format", "jsonl").records
    assert (change["label"], change["message"]) == ("spam", "café")
