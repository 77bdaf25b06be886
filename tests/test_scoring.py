import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from conftest import HAM, KEYWORDS, SPAM
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from keyword_filter import KeywordFilter

WORDS = list("abcdef")
MESSAGES = st.lists(
    st.lists(st.sampled_from([*WORDS, "x"]), min_size=1).map(" ".join), min_size=1, max_size=9
)
VARIANTS = st.sampled_from(["bernoulli", "multinomial"])


def word_counts(messages):
    return np.array([[message.split().count(word) for word in WORDS] for message in messages])


def test_the_heuristic_is_a_difference_of_frequencies():
    score = KeywordFilter(SPAM, HAM, KEYWORDS).score("win win free hello")
    assert score.heuristic == approx(2 * 3 / 4 + (2 / 4 - 1 / 5) - 2 / 5)
    assert score.keywords == {"win": 2, "free": 1, "hello": 1}


def test_textbook_posteriors():
    weather = KeywordFilter(["k"] * 3 + ["-"] * 6, ["k"] * 2 + ["-"] * 3, ["k"], alpha=0)
    assert weather.score("k").probability == approx(0.6, abs=1e-9)
    mail = KeywordFilter(["k"] * 96 + ["-"] * 4, ["k"] + ["-"] * 49, ["k"], alpha=0, prior=0.86)
    assert mail.score("k").probability == approx(0.9966, abs=5e-5)


@given(MESSAGES, MESSAGES, MESSAGES, VARIANTS, st.floats(0.01, 5), st.none() | st.floats(0.1, 0.9))
def test_posteriors_equal_scikit_learns(spam, ham, messages, bayes, alpha, prior):
    counts = word_counts(spam + ham)
    seen = counts.any(axis=0)
    assume(seen.any())
    peer = BernoulliNB if bayes == "bernoulli" else MultinomialNB
    model = peer(alpha=alpha, class_prior=prior and [1 - prior, prior])
    model.fit(counts[:, seen], [1] * len(spam) + [0] * len(ham))
    ours = KeywordFilter(spam, ham, WORDS, bayes=bayes, alpha=alpha, prior=prior)
    expected = model.predict_proba(word_counts(messages)[:, seen])[:, 1]
    assert ours.score_many(messages).probability == approx(expected, abs=1e-9)


@given(MESSAGES, MESSAGES)
def test_no_cut_makes_fewer_errors_than_the_learned_one(spam, ham):
    assume(word_counts(spam + ham).any())

    def errors(cut):
        scores = KeywordFilter(spam, ham, WORDS, cut=cut).score_many(spam + ham)
        return sum((s.heuristic_verdict == "spam") != (n < len(spam)) for n, s in enumerate(scores))

    scores = KeywordFilter(spam, ham, WORDS).score_many(spam + ham)
    assert errors(None) == min(errors(cut) for cut in {-1e9, *(s.heuristic for s in scores)})


@given(MESSAGES, MESSAGES, MESSAGES, VARIANTS | st.just("cautious"))
def test_the_parts_of_an_explanation_add_up(spam, ham, messages, bayes):
    assume(word_counts(spam + ham).any())
    parts = KeywordFilter(spam, ham, WORDS, bayes=bayes).explain(messages[0])
    log_odds = parts.prior + parts.absent + sum(share.log_odds for share in parts.shares)
    assert log_odds == approx(parts.score.log_odds, abs=1e-9)
    assert sum(share.heuristic for share in parts.shares) == approx(parts.score.heuristic, abs=1e-9)
    prior, given_spam, given_ham = parts.bayes_rule
    joint = prior * math.exp(given_spam), (1 - prior) * math.exp(given_ham)
    assert joint[0] / sum(joint) == approx(parts.score.probability)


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
    spam_filter = KeywordFilter(["k"] * 3 + ["-"], ["k"] * 2 + ["-"], ["k"], alpha=0, **settings)
    assert spam_filter.score("k").bayes_verdict == verdict


def test_with_no_hit_on_the_model_neither_method_says_spam():
    spam_filter = KeywordFilter(SPAM, HAM, [*KEYWORDS, "unseen"], prior=0.999, cut=-1)
    for score in spam_filter.score_many(["nothing", "unseen"]):
        assert score.probability > 0.9
        assert (score.heuristic_verdict, score.bayes_verdict) == ("unsure", "unsure")


@pytest.mark.parametrize("alpha", [0, 1])
def test_thousands_of_hits_score_finitely(alpha):
    score = KeywordFilter(SPAM, HAM, KEYWORDS, bayes="multinomial", alpha=alpha).score(
        "win " * 9999
    )
    assert math.isfinite(score.log_odds)
    assert (score.probability, score.bayes_verdict) == (1, "spam")


def test_a_pickled_filter_scores_alike():
    spam_filter = KeywordFilter.starter()
    score = spam_filter.score("call 07700 900123 to win")
    assert pickle.loads(pickle.dumps(spam_filter)).score("call 07700 900123 to win") == score


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import keyword_filter as k; k.KeywordFilter.starter().score('x')", "typer rich"),
    ],
)
def test_imports_stay_light(code, unwanted):
    check = f"{code}; import sys; assert not set({unwanted.split()}) & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True).returncode == 0
