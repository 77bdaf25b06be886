"""How block and allow rules are written, and which of them decides a message."""

import pytest

from keyword_filter import FilterError, KeywordFilter


def score(message, block=(), allow=(), **options):
    """The score from a filter that has only rules. Where no rule hits, it is unsure."""
    spam_filter = KeywordFilter([], [], block=block, allow=allow, **options)
    return spam_filter.score(message)


def verdict(message, block=(), allow=(), **options):
    return score(message, block, allow, **options).verdict


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Essex", "spam"),
        ("Sussex", "unsure"),
        ("Sussex sex", "spam"),
        (" Hello\u200b ", "spam"),
        ("hello you", "unsure"),
        ("#tag", "spam"),
        ("# a note; note", "unsure"),
        ("a ! b", "spam"),
        ("my channel", "ham"),
        ("my channel sex", "spam"),
        ("my ch4nnel", "unsure"),
        ("bad channel", "unsure"),
        ("sex channel", "spam"),
    ],
)
def test_syntax_and_precedence(message, expected):
    block = ["*sex* ; why", "!sussex", "=hello", "# a note", "#", "; note", "#tag", r"\!"]
    allow = ["channel", "!bad channel", "!sex channel"]
    assert verdict(message, block, allow) == expected


def test_a_disguised_block_rule_beats_a_plain_allow_rule():
    assert verdict("my channel has a b0nus", block=["bonus"], allow=["channel"]) == "spam"


def test_a_plain_block_does_not_hide_a_disguise_in_another_message():
    spam_filter = KeywordFilter([], [], block=["bonus"])
    scores = spam_filter.score_many(["b0nus", "bonus", "hello", "b0nus"])
    assert scores.verdict.tolist() == ["spam", "spam", "unsure", "spam"]


def test_the_first_rule_in_the_list_is_cited():
    cited = score("casino bonus", block=["bonus", "casino"]).rule
    assert cited.endswith(":1: bonus")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("my annual b0nus", "unsure"),
        ("my annual bonus, and a b0nus", "spam"),
    ],
)
def test_an_exception_covers_a_disguise_only_where_it_lies(message, expected):
    block = ["bonus", "!annual bonus", "!annual b0nus"]
    assert verdict(message, block) == expected


def test_a_short_exception_inside_a_long_one_does_not_cut_it_short():
    block = ["bonus", "!the annual staff bonus", "!annual"]
    assert verdict("the annual staff bonus", block) == "unsure"


def test_a_whole_message_rule_looks_at_both_sides_of_its_hit():
    spam_filter = KeywordFilter([], [], block=["=hello"])
    scores = spam_filter.score_many(["oh hello", "hello", "hello you", "oh h3llo"])
    assert scores.verdict.tolist() == ["unsure", "spam", "unsure", "unsure"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("A!X;YZ", "spam"),
        ("b=a", "spam"),
        ("# note", "unsure"),
        ("a", "unsure"),
    ],
)
def test_substring_rules_have_comment_lines_but_no_signs(message, expected):
    block = ["# note", "!x;y", "=a"]
    assert verdict(message, block, rule_match="substring") == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("ab", "spam"),
        ("x123", "spam"),
        ("abc", "unsure"),
    ],
)
def test_rules_can_be_regular_expressions(message, expected):
    block = ["=a|ab", r"\d{3}"]
    assert verdict(message, block, rule_match="regex") == expected


def test_the_matching_options_of_keywords_do_not_apply_to_rules():
    assert verdict("WINDOW", ["win"], match="substring") == "unsure"
    assert verdict("WIN", ["win"], case_sensitive=True) == "spam"


def test_a_comment_is_not_added_as_a_rule():
    with pytest.raises(FilterError, match="comment"):
        KeywordFilter([], []).add("# x", list="block")


@pytest.mark.parametrize(
    ("block", "allow", "expected"),
    [
        (["*sex*"], ["!sussex"], "spam"),
        (["!sussex"], ["*sex*"], "ham"),
        (["*sex*", "!sussex"], ["*sex*"], "ham"),
        (["<town> sussex"], ["!<town> sussex"], "spam"),
        (["!<town> sussex"], ["<town> sussex"], "ham"),
    ],
)
def test_an_exception_holds_only_on_its_own_side(block, allow, expected):
    spam_filter = KeywordFilter([], [], block=block, allow=allow)
    assert spam_filter.score("Sussex", {"town": "Sussex"}).verdict == expected
