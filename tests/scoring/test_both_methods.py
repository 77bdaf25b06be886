"""The heuristic and naive Bayes, checked against sums done by hand and against scikit-learn."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from conftest import HAM, KEYWORDS, SPAM, WAIT_SECONDS
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from keyword_filter import KeywordFilter

# Random messages are made of these keywords and of `x`, which is no keyword.
WORDS = list("abcdef")
MESSAGE = st.lists(st.sampled_from([*WORDS, "x"]), min_size=1).map(" ".join)
MESSAGES = st.lists(MESSAGE, min_size=1, max_size=9)
TEXTBOOK_VARIANTS = st.sampled_from(["bernoulli", "multinomial"])
SCIKIT_LEARN_MODELS = {"bernoulli": BernoulliNB, "multinomial": MultinomialNB}


def word_counts(messages):
    """An array with a row for each message and a column for each of WORDS."""
    rows = []
    for message in messages:
        words = message.split()
        rows.append([words.count(word) for word in WORDS])
    return np.array(rows)


def samples(with_keyword, without_keyword):
    """So many samples that hold the keyword `k`, and so many that do not."""
    return ["k"] * with_keyword + ["-"] * without_keyword


def test_the_heuristic_is_a_difference_of_frequencies():
    # A keyword weighs its hits per spam sample, of four, less its hits per ham sample, of five.
    win = 3 / 4
    free = 2 / 4 - 1 / 5
    hello = -2 / 5
    score = KeywordFilter(SPAM, HAM, KEYWORDS).score("win win free hello")
    assert score.heuristic == approx(2 * win + free + hello)
    assert score.keywords == {"win": 2, "free": 1, "hello": 1}


def test_the_textbook_posterior_for_weather():
    spam = samples(with_keyword=3, without_keyword=6)
    ham = samples(with_keyword=2, without_keyword=3)
    spam_filter = KeywordFilter(spam, ham, ["k"], alpha=0)
    assert spam_filter.score("k").probability == approx(0.6, abs=1e-9)


def test_the_textbook_posterior_for_mail():
    spam = samples(with_keyword=96, without_keyword=4)
    ham = samples(with_keyword=1, without_keyword=49)
    spam_filter = KeywordFilter(spam, ham, ["k"], alpha=0, prior=0.86)
    assert spam_filter.score("k").probability == approx(0.9966, abs=5e-5)


@given(
    spam=MESSAGES,
    ham=MESSAGES,
    messages=MESSAGES,
    bayes=TEXTBOOK_VARIANTS,
    alpha=st.floats(0.01, 5),
    prior=st.none() | st.floats(0.1, 0.9),
)
def test_posteriors_equal_scikit_learns(spam, ham, messages, bayes, alpha, prior):
    # Our model leaves out keywords that no sample has, so scikit-learn is not given them.
    sample_counts = word_counts(spam + ham)
    is_seen = sample_counts.any(axis=0)
    assume(is_seen.any())

    class_prior = None if prior is None else [1 - prior, prior]
    labels = [1] * len(spam) + [0] * len(ham)
    theirs = SCIKIT_LEARN_MODELS[bayes](alpha=alpha, class_prior=class_prior)
    theirs.fit(sample_counts[:, is_seen], labels)
    message_counts = word_counts(messages)[:, is_seen]
    expected = theirs.predict_proba(message_counts)[:, 1]

    ours = KeywordFilter(spam, ham, WORDS, bayes=bayes, alpha=alpha, prior=prior)
    assert ours.score_many(messages).probability == approx(expected, abs=1e-9)


def heuristic_errors(spam, ham, cut):
    """How many of its own samples the heuristic gets wrong. A cut of None is learned."""
    spam_filter = KeywordFilter(spam, ham, WORDS, cut=cut)
    verdicts = [score.heuristic_verdict for score in spam_filter.score_many(spam + ham)]
    missed_spam = len(spam) - verdicts[: len(spam)].count("spam")
    false_alarms = verdicts[len(spam) :].count("spam")
    return missed_spam + false_alarms


@given(spam=MESSAGES, ham=MESSAGES)
def test_no_cut_makes_fewer_errors_than_the_learned_one(spam, ham):
    assume(word_counts(spam + ham).any())
    scores = KeywordFilter(spam, ham, WORDS).score_many(spam + ham)
    below_every_score = -1e9
    cuts = {score.heuristic for score in scores} | {below_every_score}
    fewest_errors = min(heuristic_errors(spam, ham, cut) for cut in cuts)
    assert heuristic_errors(spam, ham, cut=None) == fewest_errors


@given(spam=MESSAGES, ham=MESSAGES, message=MESSAGE, bayes=TEXTBOOK_VARIANTS | st.just("cautious"))
def test_the_parts_of_an_explanation_add_up(spam, ham, message, bayes):
    assume(word_counts(spam + ham).any())
    explanation = KeywordFilter(spam, ham, WORDS, bayes=bayes).explain(message)
    score = explanation.score

    from_keywords = sum(share.log_odds for share in explanation.shares)
    log_odds = explanation.prior + explanation.absent + from_keywords
    assert log_odds == approx(score.log_odds, abs=1e-9)

    heuristic = sum(share.heuristic for share in explanation.shares)
    assert heuristic == approx(score.heuristic, abs=1e-9)

    prior, log_likelihood_in_spam, log_likelihood_in_ham = explanation.bayes_rule
    as_spam = prior * math.exp(log_likelihood_in_spam)
    as_ham = (1 - prior) * math.exp(log_likelihood_in_ham)
    assert as_spam / (as_spam + as_ham) == approx(score.probability)


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({}, "spam"),
        ({"threshold": 0.7}, "ham"),
        ({"threshold": 0.6}, "unsure"),
        ({"unsure": (0.4, 0.7)}, "unsure"),
        ({"unsure": (0.55, 0.7)}, "unsure"),
        ({"unsure": (0.7, 0.9)}, "ham"),
        ({"unsure": (0.1, 0.2)}, "spam"),
        ({"unsure": (0, 1)}, "unsure"),
    ],
)
def test_verdicts_for_a_posterior_of_60_percent(settings, verdict):
    spam = samples(with_keyword=3, without_keyword=1)
    ham = samples(with_keyword=2, without_keyword=1)
    spam_filter = KeywordFilter(spam, ham, ["k"], alpha=0, **settings)
    assert spam_filter.score("k").bayes_verdict == verdict


def test_with_no_hit_on_the_model_neither_method_says_spam():
    # This prior and this cut would otherwise make every message spam.
    spam_filter = KeywordFilter(SPAM, HAM, [*KEYWORDS, "unseen"], prior=0.999, cut=-1)
    for score in spam_filter.score_many(["nothing", "unseen"]):
        assert score.probability > 0.9
        assert score.heuristic_verdict == "unsure"
        assert score.bayes_verdict == "unsure"


@pytest.mark.parametrize("alpha", [0, 1])
def test_thousands_of_hits_score_finitely(alpha):
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, bayes="multinomial", alpha=alpha)
    score = spam_filter.score("win " * 9999)
    assert math.isfinite(score.log_odds)
    assert score.probability == 1
    assert score.bayes_verdict == "spam"


def test_a_pickled_filter_scores_alike():
    message = "call 07700 900123 to win"
    original = KeywordFilter.starter()
    score = original.score(message)
    copy = pickle.loads(pickle.dumps(original))
    assert copy.score(message) == score


SCORE_AND_CHECK_IMPORTS = """
import sys
import keyword_filter

keyword_filter.KeywordFilter.starter().score("x")
assert "typer" not in sys.modules
assert "rich" not in sys.modules
"""


def test_imports_stay_light():
    # This process has imported everything already, so the check needs a new one.
    command = [sys.executable, "-c", SCORE_AND_CHECK_IMPORTS]
    result = subprocess.run(command, capture_output=True, timeout=WAIT_SECONDS)
    assert result.returncode == 0, result.stderr
