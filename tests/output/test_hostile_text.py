"""Text from a message, a keyword or a file's name cannot control a terminal or a spreadsheet."""

import pytest
from conftest import HAM, SPAM, messages_of, write_lines

# This holds a formula, rich's markup, an emoji code, terminal escapes and a change of direction.
HOSTILE = "=cmd() [/b] :smile: \x1b[31m \x1b]8;;x\x07 \x9b \u202e free"
HOSTILE_FILE_NAME = HOSTILE.replace("/", "")
# The emoji would appear if rich were allowed to replace ":smile:".
FORBIDDEN_CHARACTERS = set("\x1b\x07\x9b\u202e😄")


def plain_words_of(command):
    return " ".join(word for word in command if word.isalpha())


@pytest.mark.parametrize("output_format", ["table", "csv", "jsonl"])
@pytest.mark.parametrize(
    "command",
    [
        ["score", HOSTILE_FILE_NAME, "--text", HOSTILE],
        ["score", HOSTILE_FILE_NAME + "gone"],
        ["explain", HOSTILE],
        ["matrix"],
        ["evaluate", "--mistakes"],
        ["keywords", "audit"],
        ["keywords", "add", HOSTILE + " x"],
        ["keywords", "remove", HOSTILE],
        ["keywords", "suggest"],
        ["learn", "spam", "--text", HOSTILE],
    ],
    ids=plain_words_of,
)
def test_hostile_text_stays_inert(small, monkeypatch, command, output_format):
    monkeypatch.setenv("COLUMNS", "250")
    write_lines(HOSTILE_FILE_NAME, [HOSTILE])
    write_lines("ham.txt", [*HAM, HOSTILE + " win money"])
    write_lines("spam.txt", [*SPAM, HOSTILE, HOSTILE + "!"])
    write_lines("KeyWords.txt", ["win", "money", HOSTILE.replace(";", r"\;")])

    result = small(*command, "--format", output_format)
    # Only the command that names a missing file may fail.
    assert result.status == 0 or result.refused("gone")
    assert FORBIDDEN_CHARACTERS.isdisjoint(result.out)
    assert FORBIDDEN_CHARACTERS.isdisjoint(result.err)
    if output_format == "csv":
        for row in result.rows:
            assert not any(cell.startswith("=") for cell in row.values())


def test_hostile_text_is_shown_and_json_is_exact(small):
    table = small("score", "--text", HOSTILE).out
    assert r"=cmd() [/b] :smile: \x1b[31m" in table
    assert messages_of(small, "--text", HOSTILE) == [HOSTILE]


@pytest.mark.parametrize("message", ["=1", "+1", "-1", "@a", "\t=1", "  =1"])
def test_a_formula_gets_a_leading_quote(small, message):
    (row,) = small("score", f"--text={message}", "--format", "csv").rows
    assert row["message"] == f"'{message}"
