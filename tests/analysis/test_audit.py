"""`audit`: the problems that it finds in a keyword list, and how it reports them."""

import pytest
from conftest import HAM, KEYWORDS, SPAM, write_lines
from starter_set import STARTER_KEYWORDS, starter

from keyword_filter import KeywordFilter


def test_audit_names_each_problem_by_line():
    keywords = [*KEYWORDS, "FREE", "free entry", "fr\u200biend", "w.*n", "mon*"]
    findings = KeywordFilter(SPAM, HAM, keywords).audit()
    problems = {
        (finding.line, finding.problem) for finding in findings if finding.problem != "marginal"
    }
    assert problems == {
        (1, "redundant"),
        (6, "duplicate"),
        (7, "redundant"),
        (8, "malformed"),
        (9, "malformed"),
        (9, "unused"),
    }


@pytest.mark.parametrize("bayes", ["cautious", "bernoulli", "multinomial"])
def test_removing_a_harmful_keyword_saves_what_audit_says(bayes):
    spam_filter = starter(bayes=bayes)
    findings = [
        finding for finding in spam_filter.audit() if finding.problem in ("harmful", "marginal")
    ]
    assert any(finding.examples for finding in findings)

    for finding in findings:
        removal = spam_filter.remove(finding.keyword, dry_run=True)
        before, after = removal.held_out.bayes
        assert finding.detail.endswith(f"from {before.errors} to {after.errors}")
        errors_saved = before.errors - after.errors
        expected_problem = "harmful" if errors_saved >= 3 else "marginal"
        assert finding.problem == expected_problem


def test_audit_finds_keywords_in_just_the_same_samples():
    spam = [f"red fox {number}" for number in range(5)]
    (finding,) = KeywordFilter(spam, HAM, ["red", "fox"]).audit()
    assert finding.keyword == "fox"
    assert finding.detail == 'in just the same samples as "red" (line 1)'


def test_audit_lists_what_matters_and_counts_the_rest(small):
    unused = [f"unheard{number}" for number in range(20)]
    write_lines("KeyWords.txt", [*unused, "win", "WIN"])
    table = small("keywords", "audit").out
    assert "duplicate" in table
    assert "unheard" not in table
    assert "20 unused" in table

    longer_table = small("keywords", "audit", "--limit", 30).out
    assert "unheard19" in longer_table


def test_a_suggested_keyword_is_never_called_harmful():
    # In the starter's list, `£` is. This note says that the suggestion saw no sample.
    lines = [f"{line} ; suggested" if line == "£" else line for line in STARTER_KEYWORDS]
    lines.append("; The 1 suggestions above saw the first 0 spam and 0 ham samples.")
    for keywords, expected in (STARTER_KEYWORDS, "harmful"), (lines, "marginal"):
        problems = [found.problem for found in starter(keywords).audit() if found.keyword == "£"]
        assert problems == [expected]
