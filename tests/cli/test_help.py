"""`--help` groups a command's options, and lists only those that affect it."""

import re

import pytest

from keyword_filter.settings import OPTIONS


def options_by_section(cli, *command):
    sections = {}
    for section in cli(*command, "--help").out.split("\n\n"):
        title, _, rest = section.partition(":\n")
        sections[title] = re.findall(r"(?m)^  (--[\w-]+)", rest)
    return sections


def test_a_commands_own_options_come_before_the_groups(cli):
    sections = options_by_section(cli, "evaluate")
    own = sections["Options"]
    assert {"--dir", "--folds"} <= set(own)
    assert not {option.flag for option in OPTIONS.values()} & set(own)
    assert "--threshold" in sections["Verdicts"]
    assert list(sections).index("Options") < list(sections).index("Verdicts")


@pytest.mark.parametrize(
    ("command", "listed", "left_out"),
    [
        ("score", "--column", "--spam-label"),
        ("matrix", "--alpha", "--threshold"),
        ("keywords suggest", "--prior", "--encoding"),
        ("learn labelled", "--spam-label", "--alpha"),
    ],
)
def test_only_the_options_that_matter_are_listed(cli, command, listed, left_out):
    text = cli(*command.split(), "--help").out
    assert listed in text
    assert left_out not in text


def test_an_option_that_is_not_listed_is_still_accepted(small):
    assert small("matrix", "--threshold", 0.9) == small("matrix")
