"""Several lists of rules side by side, and what the commands say about them."""

from pathlib import Path

import pytest
from conftest import scored, write_lines

from keyword_filter import FilterError, KeywordFilter

SAVED = ['block = ["wp.txt"]', 'rule_match = "substring"']
GIVEN = ["--block", "wp.txt", "--rule-match", "substring"]


@pytest.fixture
def lists(small):
    write_lines("block.txt", ["casino*"])
    write_lines("allow.txt", ["ok"])
    write_lines("wp.txt", ["url=", "pills*"])
    return small


def rule_for(cli, message, *options):
    return scored(cli, "--text", message, *options)[0]["rule"]


@pytest.mark.parametrize(("saved", "given"), [(SAVED, []), ([], GIVEN)])
def test_a_substring_list_runs_beside_the_folders_own_rules(lists, saved, given):
    write_lines("keyword-filter.toml", saved)
    assert rule_for(lists, "[myURL=x]", *given) == "wp.txt:1: url="
    assert rule_for(lists, "pills", *given) == ""
    assert rule_for(lists, "c4sinos", *given) == "block.txt:1: casino*"
    assert rule_for(lists, "facebook", *given) == ""


def test_a_given_list_is_not_read_as_the_saved_one_is(lists):
    write_lines("keyword-filter.toml", SAVED)
    write_lines("more.txt", ["lotto*"])
    write_lines("patterns.txt", [r"\d{5}x"])
    assert rule_for(lists, "lottos", "--block", "more.txt") == "more.txt:1: lotto*"
    as_regex = "--block", "patterns.txt", "--rule-match", "regex"
    assert rule_for(lists, "a12345xy", *as_regex).startswith("patterns.txt")
    assert rule_for(lists, "[myURL=x]", *as_regex).startswith("wp.txt")


def test_with_no_list_named_rule_match_is_for_the_folders_own(lists):
    write_lines("keyword-filter.toml", ['rule_match = "substring"'])
    assert rule_for(lists, "facebook") == "allow.txt:1: ok"


def test_an_edit_reads_the_folders_list_in_its_own_way(lists):
    write_lines("keyword-filter.toml", SAVED)
    (report,) = lists("keywords", "add", "--list", "block", "mon*", "--format", "jsonl").records
    assert report["spam_messages"] == 2


def test_remove_says_where_a_rule_goes_on_blocking(lists):
    write_lines("keyword-filter.toml", SAVED)
    result = lists("keywords", "remove", "--list", "block", "URL=")
    assert "in another list" in result.out
    assert "wp.txt, line 1" in result.err


@pytest.mark.parametrize("output", ["table", "csv", "jsonl"])
def test_explain_gives_the_text_that_a_rule_hit(lists, output):
    message = "hello " * 500 + "at C4SINO tonight"
    assert "C4SINO" in lists("explain", message, "--format", output).out
    assert KeywordFilter.from_files().explain(message).rule_hit == "C4SINO"


def test_audit_names_a_rule_whose_note_is_part_of_it(cli):
    write_lines("block.txt", ["# a note", "luckyspin # new wave", "number #1", "other ; a note"])
    (finding,) = cli("keywords", "audit", "--format", "jsonl").records
    assert finding["line"] == 2
    assert finding["problem"] == "malformed"
    assert "block.txt" in cli("keywords", "audit").out


@pytest.mark.parametrize("option", ["--block", "--keywords"])
@pytest.mark.parametrize("content", ['["a", "b"]', '[\n  "a",\n  "b"\n]', '{"words": ["a"]}'])
def test_a_json_file_is_refused_as_a_list(small, option, content):
    Path("list.json").write_text(content)
    assert small("score", "--text", "x", option, "list.json").refused("list.json is JSON")


def test_the_limit_on_entries_holds_for_rules(monkeypatch):
    monkeypatch.setattr("keyword_filter.matching.entries.MAX_LIST_ENTRIES", 2)
    with pytest.raises(FilterError, match="block, line 3: a list may hold 2 rules"):
        KeywordFilter([], [], block=["a", "b", "c"]).score("x")


def test_a_rule_is_never_written_into_the_keyword_list(small):
    write_lines("block.txt", ["win"])
    result = small("keywords", "add", "--keywords", "block.txt", "--list", "block", "casino")
    assert result.refused("is the keyword list")
