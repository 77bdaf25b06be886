"""What only Python's callers meet: threads, generators, pandas and values of the wrong type."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from conftest import HAM, KEYWORDS, SPAM, WAIT_SECONDS

from keyword_filter import FilterError, KeywordFilter

WIN = KEYWORDS.index("win")
URGENT = KEYWORDS.index("urgent")


@pytest.fixture
def spam_filter():
    return KeywordFilter(SPAM, HAM, KEYWORDS, block=["friend"])


@pytest.fixture
def racing_threads():
    """Four threads, between which Python switches so often that a race would show."""
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    threads = ThreadPoolExecutor(4)
    yield threads
    sys.setswitchinterval(usual_interval)
    threads.shutdown(wait=False, cancel_futures=True)


def test_threads_lose_no_sample_and_leave_no_old_model(spam_filter, racing_threads):
    def learn_and_score(number):
        spam_filter.learn("spam", [f"urgent {number}"])
        spam_filter.score("urgent")

    # Taking the results waits for the threads, and raises whatever they raised.
    list(racing_threads.map(learn_and_score, range(100), timeout=WAIT_SECONDS))
    assert spam_filter.matrix()[URGENT].spam_hits == 101


@pytest.mark.parametrize(
    ("method", "sample", "hits"),
    [("learn_labelled", ("spam", "win again"), 4), ("forget", "free entry win win", 1)],
)
def test_scoring_inside_an_edit_does_not_keep_the_old_model(spam_filter, method, sample, hits):
    def score_then_yield():
        spam_filter.score("win")
        yield sample

    edit = getattr(spam_filter, method)
    edit(score_then_yield())
    assert spam_filter.matrix()[WIN].spam_hits == hits


def test_blank_samples_count_in_lists_no_more_than_in_files():
    with_blanks = KeywordFilter([*SPAM, "", " "], HAM, KEYWORDS)
    without_blanks = KeywordFilter(SPAM, HAM, KEYWORDS)
    assert with_blanks.score("win") == without_blanks.score("win")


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
    for list_name in "keywords", "block":
        with pytest.raises(FilterError, match="one line"):
            spam_filter.add("a\nb", list=list_name)
    with pytest.raises(FilterError, match="one line"):
        KeywordFilter(SPAM, HAM, ["a\rb"])


def test_folds_are_not_ignored_beside_a_test_set(spam_filter):
    with pytest.raises(FilterError, match="folds"):
        spam_filter.evaluate(["win"], folds=3)


def test_scores_are_a_sequence_with_arrays_and_make_a_data_frame(spam_filter):
    messages = ["win win", "hello friend", "hello"]
    scores = spam_filter.score_many(messages)
    single_scores = [spam_filter.score(message) for message in messages]
    assert list(scores) == single_scores
    assert scores[-1] == single_scores[2]
    assert list(scores[::-1]) == single_scores[::-1]

    is_spam = scores.where("spam")
    assert list(scores[is_spam]) == single_scores[:2]

    frame = pd.DataFrame(scores)
    assert frame["verdict"].tolist() == ["spam", "spam", "ham"]
    for field in single_scores[0]._fields:
        assert getattr(scores, field).tolist() == frame[field].tolist()


def test_no_messages_give_no_scores(spam_filter):
    assert len(spam_filter.score_many([])) == 0


def test_hits_stay_with_their_messages_across_batches(spam_filter):
    expected_hits = [number % 7 for number in range(2000)]
    messages = ["win " * hits + "x" * 500 for hits in expected_hits]
    counts = spam_filter.counts(messages)
    assert counts[:, WIN].tolist() == expected_hits


def test_a_program_can_start_a_filter_in_an_empty_folder(tmp_path):
    spam_filter = KeywordFilter.open(tmp_path)
    assert "holds no samples" in str(spam_filter.why_no_model)
    spam_filter.learn("spam", SPAM)
    spam_filter.learn("ham", HAM)
    spam_filter.add("win")
    assert spam_filter.why_no_model is None
    assert KeywordFilter.from_files(tmp_path).sample_counts == (4, 5)


def test_a_records_own_fields_can_be_explained(tmp_path):
    path = tmp_path / "chat.csv"
    path.write_text("author,text\nbot7,hello\n")
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, block=["<author> bot7"])
    ((record, _),) = spam_filter.score_files(path)
    assert spam_filter.explain(record.message, record.fields).rule_hit == "bot7"
