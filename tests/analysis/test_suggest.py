"""`suggest`: what it finds, what it writes, and that its figures do not flatter it."""

import random
from pathlib import Path

import numpy as np
import pytest
from benchmarks.workloads import is_readable
from conftest import read_lines, write_lines
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from starter_set import (
    STARTER_HAM,
    STARTER_LIST,
    STARTER_SPAM,
    bayes_metrics,
    first_suggestion,
    init_with_suggestions,
    shuffled_messages,
    starter,
)

from keyword_filter import KeywordFilter
from keyword_filter.analysis.suggesting import chooser
from keyword_filter.analysis.suggesting.counting_candidates import find_presence
from keyword_filter.basics.progress import no_progress
from keyword_filter.matching.keyword_syntax import Pattern
from keyword_filter.settings import Settings


def test_with_shuffled_labels_suggested_keywords_evaluate_at_chance():
    messages = shuffled_messages()
    spam = messages[:250]
    ham = messages[250:]
    edit = KeywordFilter(spam, ham).suggest(100)
    _, reported = edit.held_out.bayes
    keywords = [suggestion.keyword for suggestion in edit.keywords]

    marked_lines = [f"{keyword} ; suggested" for keyword in keywords]
    honest = KeywordFilter(spam, ham, marked_lines).evaluate().bayes
    assert honest == reported
    assert honest.roc_auc == approx(0.5, abs=0.08)

    # Without their marks, the keywords are judged on the samples that chose them.
    flattered = KeywordFilter(spam, ham, keywords).evaluate().bayes
    assert flattered.roc_auc > 0.7


def greatest_overlap(counts):
    """The highest Jaccard index between the messages of any two keywords."""
    is_present = counts.T > 0
    in_both = is_present.astype(int) @ is_present.T
    in_one = in_both.diagonal()
    in_either = in_one + in_one[:, None] - in_both
    # The part above the diagonal holds every pair of different keywords once.
    return np.triu(in_both / in_either, 1).max()


def test_suggestions_read_back_as_they_were_scored():
    spam_filter = starter(["free"])
    edit = spam_filter.suggest(150, write=True)
    reported_rows = [suggestion.row for suggestion in edit.keywords]
    written_rows = [row._replace(line=None) for row in spam_filter.matrix()[1:]]
    assert reported_rows == written_rows
    assert edit.held_out.gain > 100

    counts = spam_filter.counts(STARTER_SPAM + STARTER_HAM)
    assert greatest_overlap(counts) <= 0.9


@pytest.mark.parametrize(
    ("marker", "expected"),
    [("{n}免费{n}", "免"), ("ฟรี", "ฟ"), ("приз", "приз"), ("{n}", r"\d{5}"), (";", r"\;")],
)
def test_suggest_finds_a_planted_sign_in_any_script(marker, expected):
    rng = random.Random(1)
    filler_words = ["red", "green", "blue", "cat", "dog"]
    filler = [" ".join(rng.choices(filler_words, k=6)) for _ in range(80)]
    ham = filler[40:]
    spam = []
    for text in filler[:40]:
        sign = marker.format(n=rng.randrange(10**4, 10**5))
        spam.append(f"{text} {sign}")

    edit = KeywordFilter(spam, ham).suggest(500)
    assert edit.keywords[0].keyword == expected
    assert len(edit.keywords) < 30
    # The filler is noise, which may mislead the model on one of the 80 messages.
    _, after = edit.held_out.bayes
    assert after.errors <= 1


def test_suggestions_are_marked(cli):
    cli("init")
    write_lines(STARTER_LIST, ["win"])
    cli("keywords", "suggest", "--count", 3, "--write")
    for line in read_lines(STARTER_LIST)[-4:-1]:
        assert line.endswith(" ; suggested")
    assert "chosen again without" in cli("evaluate").err


def test_a_removed_suggestion_stays_out_and_replace_chooses_afresh(cli):
    init_with_suggestions(cli)
    removed = first_suggestion()
    cli("keywords", "remove", "--", removed)
    assert read_lines(STARTER_LIST)[1] == f"; rejected: {removed}"

    records = cli("keywords", "suggest", "--replace", "--count", 29, "--format", "jsonl").records
    replacements = [record["keyword"] for record in records]
    assert len(replacements) == 29
    assert removed not in replacements

    cli("keywords", "suggest", "--replace", "--count", 100, "--write")
    lines = read_lines(STARTER_LIST)
    assert lines[:2] == ["free", f"; rejected: {removed}"]
    assert len(lines) == 103  # The last is the note of the samples.


def test_suggestions_that_do_not_help_are_not_written(cli):
    messages = shuffled_messages()
    write_lines("spam.txt", messages[:100])
    write_lines("ham.txt", messages[100:])
    result = cli("keywords", "suggest", "--count", 200, "--write")
    assert "did not help" in result.err
    assert not Path("KeyWords.txt").exists()
    assert bayes_metrics(cli)["mcc"] == 0


def test_few_suggestions_read_badly():
    edit = starter([]).suggest(300)
    reads_well = [is_readable(suggestion.keyword) for suggestion in edit.keywords]
    assert all(reads_well[:12])
    assert np.mean(reads_well) >= 0.88


@pytest.mark.parametrize("small_class", ["spam", "ham"])
def test_no_list_is_written_that_gets_most_of_a_small_class_wrong(small_class):
    spam = STARTER_SPAM[-10:] if small_class == "spam" else STARTER_SPAM
    ham = STARTER_HAM[-10:] if small_class == "ham" else STARTER_HAM
    edit = KeywordFilter(spam, ham).suggest(write=True)
    assert not edit.written
    assert f"of the 10 {small_class} samples wrong. Add more {small_class}" in edit.objection


@pytest.mark.parametrize("size", [9, 100])
def test_when_nothing_is_written_the_likely_causes_are_named(size):
    messages = shuffled_messages()
    objection = KeywordFilter(messages[:size], messages[-size:]).suggest(write=True).objection
    assert "unsorted pile" in objection
    assert ("30" in objection) == (size < 30)


@pytest.mark.parametrize("size", [30, 3000])
@pytest.mark.parametrize("marked_class", ["spam", "ham"])
def test_a_word_that_alone_parts_the_classes_comes_first(size, marked_class):
    words = " ".join(STARTER_HAM).split()
    chance = random.Random(0)
    texts = [" ".join(chance.sample(words, 8)) for _ in range(2 * size)]
    marked = [f"{text} zebra" for text in texts[:size]]
    plain = texts[size:]
    spam, ham = (marked, plain) if marked_class == "spam" else (plain, marked)

    edit = KeywordFilter(spam, ham).suggest(1)

    assert [report.keyword for report in edit.keywords] == ["zebra"]


def test_candidates_from_a_part_of_the_samples_are_counted_in_them_all(monkeypatch):
    monkeypatch.setattr(chooser, "_MOST_CHARACTERS_DRAWN_FROM", 500)
    spam = [f"{message} zebra" for message in STARTER_HAM[:200]]
    edit = KeywordFilter(spam, STARTER_HAM).suggest()
    assert (edit.keywords[0].keyword, edit.keywords[0].row.spam_messages) == ("zebra", 200)
    assert edit.held_out.bayes.after.errors <= 5


@given(
    st.lists(st.tuples(st.sets(st.sampled_from("abc")), st.booleans()), min_size=1, max_size=300)
)
def test_presence_holds_the_messages_of_each_keyword_and_class(rows):
    # The padding spreads the messages over several chunks.
    messages = [" ".join(sorted([*words] * 2)) + " " * 2000 for words, _ in rows]
    is_spam = np.array([is_spam for _, is_spam in rows])
    presence = find_presence(
        [Pattern("a"), Pattern("b"), Pattern("c c")], messages, is_spam, Settings(), no_progress
    )
    for number, word in enumerate("abc"):
        for found, of_spam in zip(presence.ham_and_spam(number), [False, True], strict=True):
            assert found.tolist() == [
                index
                for index, (words, label) in enumerate(rows)
                if word in words and label == of_spam
            ]
