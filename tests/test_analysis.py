import random
import zlib

import numpy as np
import pytest
from conftest import HAM, KEYWORDS, ROOT, SPAM, read_lines, write_lines
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.naive_bayes import BernoulliNB

from keyword_filter import KeywordFilter
from keyword_filter.analysis.cross_validation import measure

STARTER_SPAM, STARTER_HAM = (
    [line for line in read_lines(ROOT / "samples" / name) if not line.startswith("; ")]
    for name in ("spam.txt", "ham.txt")
)
STARTER_KEYWORDS = read_lines(ROOT / "keywords/KeyWords.txt")


def starter(keywords=STARTER_KEYWORDS, **settings):
    return KeywordFilter(STARTER_SPAM, STARTER_HAM, keywords, **settings)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2), st.integers(-3, 3)), min_size=2))
def test_metrics_equal_scikit_learns(rows):
    is_spam, verdicts, scores = map(np.array, zip(*rows, strict=True))
    assume(0 < is_spam.sum() < len(rows))
    ours, said_spam = measure(is_spam, verdicts, scores), verdicts == 2
    _, false_alarms, missed, _ = metrics.confusion_matrix(is_spam, said_spam).ravel()
    assert ours[1:4] == (false_alarms, missed, sum(verdicts == 1))
    assert ours[4:] == approx(
        (
            metrics.accuracy_score(is_spam, said_spam),
            *metrics.precision_recall_fscore_support(is_spam, said_spam, average="binary")[:3],
            metrics.matthews_corrcoef(is_spam, said_spam),
            metrics.roc_auc_score(is_spam, scores),
        )
    )


def test_cross_validation_equals_scikit_learns():
    messages = STARTER_SPAM + STARTER_HAM
    counts, is_spam = starter().counts(messages), np.arange(len(messages)) < len(STARTER_SPAM)
    folds = np.array([zlib.crc32(message.casefold().encode()) % 5 for message in messages])
    errors = 0
    for test in (folds == fold for fold in range(5)):
        seen = counts[:, counts[~test].any(axis=0)]
        said_spam = BernoulliNB().fit(seen[~test], is_spam[~test]).predict(seen[test])
        errors += sum((said_spam & seen[test].any(axis=1)) != is_spam[test])
    result = starter().evaluate()
    assert result.bayes.errors == result.thresholds[0.5].errors == errors
    wrong = [
        each for each in result.mistakes if (each.bayes_verdict == "spam") != (each.label == "spam")
    ]
    assert len(wrong) == errors
    assert result.only_bayes_right - result.only_heuristic_right == result.heuristic.errors - errors


def test_two_samples_can_be_evaluated():
    result = KeywordFilter(["win"], ["hello"], ["win"]).evaluate()
    assert (result.untrained, result.bayes.unsure) == (2, 2)


def test_a_test_set_is_not_called_held_out(small):
    write_lines("test.txt", ["; comment", "free money", "hello there"])
    result = small("evaluate", "--test-spam", "test.txt")
    assert "2 spam and 0 ham, in the test set" in result.out
    assert "1 of the test messages are also samples" in result.err


def test_with_shuffled_labels_suggested_keywords_evaluate_at_chance():
    messages = random.Random(0).sample(STARTER_SPAM + STARTER_HAM, 500)
    spam_filter = KeywordFilter(messages[:250], messages[250:])
    suggested = spam_filter.suggest(100, write=True)
    honest = spam_filter.evaluate().bayes
    assert honest == suggested.held_out.bayes[1]
    assert honest.roc_auc == approx(0.5, abs=0.08)
    unmarked = KeywordFilter(messages[:250], messages[250:], spam_filter.keywords)
    assert unmarked.evaluate().bayes.roc_auc > 0.7


def test_suggestions_read_back_as_they_were_scored():
    spam_filter = starter(["free"])
    edit = spam_filter.suggest(150, write=True)
    assert [each.row[1:] for each in edit.keywords] == [row[1:] for row in spam_filter.matrix()[1:]]
    assert edit.held_out.gain > 100
    present = spam_filter.counts(STARTER_SPAM + STARTER_HAM).T > 0
    shared = present.astype(int) @ present.T
    overlap = shared / (shared.diagonal() + shared.diagonal()[:, None] - shared)
    assert np.triu(overlap, 1).max() <= 0.9


@pytest.mark.parametrize(
    ("marker", "expected"),
    [("{n}免费{n}", "免"), ("ฟรี", "ฟ"), ("приз", "приз"), ("{n}", r"\d{5}"), (";", r"\;")],
)
def test_suggest_finds_a_planted_sign_in_any_script(marker, expected):
    rng = random.Random(1)
    filler = [" ".join(rng.choices(["red", "green", "blue", "cat", "dog"], k=6)) for _ in range(80)]
    spam = [f"{text} {marker}".format(n=rng.randrange(10**4, 10**5)) for text in filler[:40]]
    edit = KeywordFilter(spam, filler[40:]).suggest(500)
    assert edit.keywords[0].keyword == expected
    assert len(edit.keywords) < 30
    assert edit.held_out.bayes[1].errors == 0


def test_an_edit_reports_what_evaluate_gives_before_and_after():
    spam_filter = starter(["free", "win"])
    before = spam_filter.evaluate().bayes
    edit = spam_filter.add("your", "FREE", "zzz")
    assert [each.outcome for each in edit.keywords] == ["added", "already listed", "added"]
    assert edit.held_out.bayes == (before, spam_filter.evaluate().bayes)
    assert spam_filter.remove("your", "zzz").held_out.bayes[1] == before


def test_audit_names_each_problem_by_line():
    listed = [*KEYWORDS, "FREE", "free entry", "fr\u200biend", "w.*n", "mon*"]
    found = {(each.line, each.problem) for each in KeywordFilter(SPAM, HAM, listed).audit()}
    assert {each for each in found if each[1] != "harmful"} == {
        (1, "redundant"),
        (6, "duplicate"),
        (7, "redundant"),
        (8, "malformed"),
        (9, "malformed"),
        (9, "unused"),
    }


@pytest.mark.parametrize("bayes", ["bernoulli", "multinomial"])
def test_removing_a_harmful_keyword_saves_what_audit_says(bayes):
    spam_filter = starter(bayes=bayes)
    harmful = [each for each in spam_filter.audit() if each.problem == "harmful"]
    assert any(each.examples for each in harmful)
    for each in harmful:
        before, after = spam_filter.remove(each.keyword, dry_run=True).held_out.bayes
        assert each.detail.endswith(f"from {before.errors} to {after.errors}")
