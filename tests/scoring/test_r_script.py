"""The `r-script` command prints what the original R script prints."""

from pathlib import Path

import pytest
from conftest import cases


@pytest.mark.parametrize("case", cases("r-script.jsonl"), ids=lambda case: case["case"])
def test_prints_what_r_printed(cli, case):
    for name, text in case["files"].items():
        Path(name).write_bytes(text.encode())
    result = cli("r-script")
    if case["printed"] is None:
        # R gave no number for these files.
        assert result.refused(".txt")
    else:
        assert float(result.out) == pytest.approx(case["printed"], abs=1e-9)
        assert "no probability" in result.err


def test_the_starter_list_is_valid_in_r(cli):
    assert cli("r-script").status == 0


def run_with(cli, pattern, message):
    """Run the script on a message that is also the only spam sample.

    If the pattern hits the message n times, it weighs n. So the script prints 100 - 100 n².
    """
    files = {
        "spam.txt": message,
        # No pattern in these tests hits this invisible character.
        "ham.txt": "\u180e",
        "message.txt": message,
        "KeyWords.txt": f"{pattern}\nlast",
    }
    for name, text in files.items():
        Path(name).write_bytes(text.encode())
    return cli("r-script")


# The counts are those of stringr's str_count.
@pytest.mark.parametrize(
    ("pattern", "message", "count"),
    [
        ("[:digit:]", "call 12345", 5),
        ("[[:punct:]]", "a$+!", 1),
        ("[a-z&&[^e]]", "free", 2),
        ("[a-z--e]", "free", 2),
        (r"\Qa+\E", "a+", 1),
        (r"[\Qa+\E]", "a+b", 2),
        ("[:alnum:]", "é٣ _", 2),
        (r"\p{Lu}{2}", "FREE", 2),
    ],
)
def test_patterns_count_as_in_r(cli, pattern, message, count):
    result = run_with(cli, pattern, message)
    assert float(result.out) == 100 - 100 * count**2


@pytest.mark.parametrize("pattern", ["[[a-z]-[e]]", "[a||b]", "a{,3}", r"\mfree", r"a\Kb"])
def test_a_pattern_that_r_reads_otherwise_is_refused_by_name(cli, pattern):
    result = run_with(cli, pattern, "free")
    assert result.refused(pattern, "line 1")
