"""`compare`: which messages the methods part on, the reason for each, and which is better."""

import math
import re

import pytest
from conftest import HAM, KEYWORDS, SPAM, read_lines
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from starter_set import starter

from keyword_filter import FilterError, KeywordFilter
from keyword_filter.analysis.comparing.mcnemar import Contest


def worked_out_reason(spam_filter, message):
    """The reason and its keyword, from the matrix alone and one keyword at a time."""
    rows = {row.keyword: row for row in spam_filter.matrix()}
    score = spam_filter.score(message)
    cut = spam_filter.scorer.model.cut
    towards_bayes = 1 if score.bayes_verdict == "spam" else -1
    is_multinomial = spam_filter.settings.bayes == "multinomial"
    times = {keyword: hits if is_multinomial else 1 for keyword, hits in score.keywords.items()}

    once = sum(times[keyword] * rows[keyword].heuristic_weight for keyword in times)
    if (once > cut + 1e-9) == (score.bayes_verdict == "spam"):
        extra = {key: (score.keywords[key] - 1) * rows[key].heuristic_weight for key in times}
        return "repeats", min(extra, key=lambda keyword: towards_bayes * extra[keyword])

    def usual(field):
        appearances = {row: row.spam_messages + row.ham_messages for row in rows.values()}
        total = sum(abs(getattr(row, field)) * count for row, count in appearances.items())
        return total / sum(appearances.values()) or 1

    in_bayes = {key: times[key] * rows[key].bayes_weight / usual("bayes_weight") for key in times}
    scale = usual("heuristic_weight")
    gaps = {key: in_bayes[key] - times[key] * rows[key].heuristic_weight / scale for key in times}
    _, threshold = spam_filter.settings.unsure_range
    bayes_margin = (score.log_odds - math.log(threshold / (1 - threshold))) / usual("bayes_weight")
    heuristic_margin = (once - cut) / scale
    by_weights = sum(gaps.values())
    by_baseline = bayes_margin - heuristic_margin - by_weights

    reason = "weights" if towards_bayes * (by_weights - by_baseline) > 0 else "baseline"
    # Without that difference, one method or the other must change sides.
    part = by_weights if reason == "weights" else by_baseline
    assert towards_bayes * part >= min(abs(bayes_margin), abs(heuristic_margin)) - 1e-9
    if reason == "baseline":
        return reason, None
    return reason, max(gaps, key=lambda keyword: towards_bayes * gaps[keyword])


def test_a_repeat_is_the_reason_where_counting_once_would_agree():
    # `free` weighs 2/4 - 1/5 = 0.3, so it passes the cut only if it is counted twice.
    (row,) = KeywordFilter(SPAM, HAM, KEYWORDS, cut=0.5).compare(["free free"]).disagreements
    assert (row.reason, row.keyword, row.heuristic_verdict) == ("repeats", "free", "spam")
    assert "comes twice" in row.explanation
    assert "+0.300, which is not above its cut of +0.500" in row.explanation


def test_repeats_that_are_not_the_reason_are_mentioned():
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, cut=0.1)
    once, twice = spam_filter.compare(["free", "free free"]).disagreements
    assert "Repeats" not in once.explanation
    assert twice.reason != "repeats"
    assert twice.explanation.endswith("would still disagree, with +0.300.")


def test_a_rare_keyword_sways_bayes_and_a_common_one_the_heuristic():
    spam = ["www"] * 10 + ["call"] * 70 + ["other"] * 20
    ham = ["call"] * 40 + ["other"] * 60
    spam_filter = KeywordFilter(spam, ham, ["www", "call"], cut=0.2, threshold=0.7)
    rare, common = spam_filter.compare(["www", "call"]).disagreements
    assert (rare.reason, rare.keyword, rare.bayes_verdict) == ("weights", "www", "spam")
    assert "rare but telling: in 10% of spam and no ham" in rare.explanation
    assert (common.heuristic_verdict, common.bayes_verdict) == ("spam", "ham")


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"cut": 9}, "cut of +9.000"), ({"prior": 1e-6}, "not above +0.00 (50%)")],
)
def test_a_cut_or_a_prior_that_asks_too_much_is_the_baseline(settings, words):
    (row,) = KeywordFilter(SPAM, HAM, KEYWORDS, **settings).compare(["win money"]).disagreements
    assert (row.reason, row.keyword) == ("baseline", None)
    assert words in row.explanation


@given(
    st.lists(st.lists(st.sampled_from([*KEYWORDS, "zebra"]), max_size=6).map(" ".join), max_size=8),
    st.fixed_dictionaries(
        {},
        optional={
            "bayes": st.sampled_from(["bernoulli", "multinomial"]),
            "unsure": st.just((0.1, 0.9)),
            "cut": st.sampled_from([-0.33, 1.07]),
            "prior": st.sampled_from([0.05, 0.9]),
        },
    ),
)
def test_every_reason_agrees_with_a_plain_calculation(messages, settings):
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, **settings)
    scores = spam_filter.score_many(messages)
    says_spam_alone = (scores.heuristic_verdict == "spam") != (scores.bayes_verdict == "spam")
    rows = spam_filter.compare(messages).disagreements
    assert [row.line - 1 for row in rows] == says_spam_alone.nonzero()[0].tolist()
    for row in rows:
        assert (row.reason, row.keyword) == worked_out_reason(spam_filter, row.message)


@pytest.mark.parametrize("corpus", ["sms", "enron1"])
def test_reasons_on_real_messages_agree_with_a_plain_calculation(corpora, corpus):
    spam, ham = (read_lines(corpora / corpus / name) for name in ("spam.txt", "ham.txt"))
    spam_filter = KeywordFilter(spam, ham, read_lines(corpora / "lists" / "typical-40.txt"))
    rows = spam_filter.compare(spam + ham).disagreements
    assert len(rows) > 50
    for row in rows[:100]:
        assert (row.reason, row.keyword) == worked_out_reason(spam_filter, row.message)


@given(st.integers(0, 300), st.integers(1, 300), st.sampled_from([0, 10**5]))
def test_the_p_value_is_scipys(first, second, more):
    contest = Contest(first + more, second + more)
    assert contest.p_value == pytest.approx(binomtest(first + more, sum(contest)).pvalue, rel=1e-6)


@pytest.mark.parametrize(
    ("right", "better"), [((0, 0), None), ((0, 5), None), ((0, 6), "bayes"), ((6, 0), "heuristic")]
)
def test_six_of_six_is_the_least_that_beats_chance(right, better):
    # 2 / 2⁵ is 0.0625, and 2 / 2⁶ is 0.031.
    assert Contest(*right).better == better


@pytest.mark.parametrize("settings", [{}, {"unsure": (0.1, 0.9)}])
def test_on_the_samples_it_parts_just_where_evaluate_does(settings):
    spam_filter = starter(**settings)
    comparison = spam_filter.compare()
    evaluation = spam_filter.evaluate()

    def places(rows):
        return sorted((row.source, row.line, row.probability) for row in rows)

    assert places(comparison.disagreements) == places(evaluation.disagreements)
    lead = evaluation.heuristic.errors - evaluation.bayes.errors
    assert comparison.bayes_right - comparison.heuristic_right == lead
    assert sum(comparison.reasons.values()) == len(comparison.disagreements)


def test_labels_say_who_is_right_and_must_fit_the_messages():
    spam_filter = KeywordFilter(SPAM, HAM, KEYWORDS, cut=9)
    comparison = spam_filter.compare(["win"] * 4, ["spam", "spam", "ham", None])
    assert (comparison.bayes_right, comparison.heuristic_right, comparison.better) == (2, 1, None)
    with pytest.raises(FilterError, match=re.escape("each of the 1 messages")):
        spam_filter.compare(["win"], ["junk"])
