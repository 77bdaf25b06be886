"""An error or a caveat is worded for whoever reads it: on the command line, or in Python."""

import pickle
from pathlib import Path

import pytest
from conftest import HAM, SPAM, write_lines

from keyword_filter import FilterError, KeywordFilter


@pytest.mark.parametrize(
    ("settings", "arguments", "in_python", "on_command_line"),
    [
        ({"alpha": -1}, ["--alpha", -1], "alpha must be", "--alpha must be"),
        ({"symbols": True}, ["--symbols"], "only with all_words", "only with --all-words"),
        (
            {"all_words": True, "match": "regex"},
            ["--all-words", "--match", "regex"],
            "leave out match regex",
            "leave out --match regex",
        ),
    ],
)
def test_a_bad_setting_is_named_as_it_was_typed(
    small, settings, arguments, in_python, on_command_line
):
    with pytest.raises(FilterError) as raised:
        KeywordFilter(SPAM, HAM, **settings)
    assert in_python in str(raised.value)
    assert "--" not in str(raised.value)
    assert small("matrix", *arguments).refused(on_command_line)


def test_a_remedy_names_a_method_in_python_and_a_command_otherwise(small):
    write_lines("KeyWords.txt", [])
    spam_filter = KeywordFilter.from_files()
    with pytest.raises(FilterError, match=r"run `suggest\(write=True\)`"):
        spam_filter.score("win")
    assert "`suggest(write=True)`" in spam_filter.evaluate().caveats[0]
    assert small("matrix").refused("run `keywords suggest --write`")
    assert "`keywords suggest --write`" in small("evaluate").err


def test_a_problem_has_its_place_even_after_pickling():
    with pytest.raises(FilterError) as raised:
        KeywordFilter(SPAM, HAM, ["win", "*"]).score("win")
    (problem,) = pickle.loads(pickle.dumps(raised.value)).problems
    assert (problem.source, problem.line) == ("keywords", 2)


def test_a_users_braces_and_dashes_stay_as_they_are(small):
    assert small("score", "{0}{x.txt").refused("{0}{x.txt")
    Path("keyword-filter.toml").write_text('bayes = "--my-{own}"')
    assert small("matrix").refused("bayes must be one of", "not --my-{own}")
