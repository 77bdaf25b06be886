"""What only Python's callers meet."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from conftest import HAM, KEYWORDS, SPAM

from keyword_filter import FilterError, KeywordFilter


@pytest.fixture
def spam_filter():
    return KeywordFilter(SPAM, HAM, KEYWORDS, block=["friend"])


def test_threads_lose_no_sample_and_leave_no_old_model(spam_filter):
    def work(number):
        spam_filter.learn("spam", [f"urgent {number}"])
        spam_filter.score("urgent")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(100)))
    sys.setswitchinterval(interval)
    assert spam_filter.matrix()[-1].spam_hits == 101


@pytest.mark.parametrize(("verb", "hits"), [("learn_labelled", 4), ("forget", 1)])
def test_scoring_inside_an_edit_does_not_keep_the_old_model(spam_filter, verb, hits):
    def given():
        spam_filter.score("win")
        yield ("spam", "win again") if verb == "learn_labelled" else "free entry win win"

    getattr(spam_filter, verb)(given())
    assert spam_filter.matrix()[1].spam_hits == hits


def test_blank_samples_count_in_lists_no_more_than_in_files():
    assert KeywordFilter([*SPAM, "", " "], HAM, KEYWORDS).score("win") == KeywordFilter(
        SPAM, HAM, KEYWORDS
    ).score("win")


@pytest.mark.parametrize("name", ["threshold", "settings"])
def test_a_setting_cannot_be_assigned(spam_filter, name):
    with pytest.raises(AttributeError):
        setattr(spam_filter, name, 0.99)


@pytest.mark.parametrize("messages", ["win", pd.DataFrame({"text": ["win"]}), {"text": ["win"]}])
def test_what_is_no_list_of_messages_is_refused(spam_filter, messages):
    with pytest.raises(TypeError, match="one column"):
        spam_filter.score_many(messages)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_value_is_refused_with_its_position(spam_filter, missing):
    with pytest.raises(FilterError, match="position 1"):
        spam_filter.score_many(pd.Series(["win", missing]))
    with pytest.raises(FilterError, match="position 1"):
        spam_filter.learn("spam", ["win", missing])


def test_a_line_break_in_a_keyword_is_refused(spam_filter):
    for name in "keywords", "block":
        with pytest.raises(FilterError, match="one line"):
            spam_filter.add("a\nb", list=name)
    with pytest.raises(FilterError, match="one line"):
        KeywordFilter(SPAM, HAM, ["a\rb"])


def test_folds_are_not_ignored_beside_a_test_set(spam_filter):
    with pytest.raises(FilterError, match="folds"):
        spam_filter.evaluate(["win"], folds=3)


def test_scores_are_a_sequence_with_arrays_and_make_a_data_frame(spam_filter):
    messages = ["win win", "hello friend", "hello"]
    scores, singly = spam_filter.score_many(messages), list(map(spam_filter.score, messages))
    assert (list(scores), scores[-1], list(scores[::-1])) == (singly, singly[2], singly[::-1])
    assert list(scores[scores.where("spam")]) == singly[:2]
    frame = pd.DataFrame(scores)
    assert frame["verdict"].tolist() == ["spam", "spam", "ham"]
    for field in singly[0]._fields:
        assert getattr(scores, field).tolist() == frame[field].tolist()
    assert len(spam_filter.score_many([])) == 0


def test_hits_stay_with_their_messages_across_batches(spam_filter):
    messages = ["win " * (number % 7) + "x" * 500 for number in range(2000)]
    assert spam_filter.counts(messages)[:, 1].tolist() == [number % 7 for number in range(2000)]
