"""`evaluate`: its metrics, its cross-validation, and the thresholds that it finds."""

import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import write_lines
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.naive_bayes import BernoulliNB
from starter_set import STARTER_HAM, STARTER_SPAM, bayes_metrics, starter

from keyword_filter import KeywordFilter
from keyword_filter.analysis.evaluation.metrics import measure

# `measure` takes verdicts as numbers: 0 is ham, 1 is unsure and 2 is spam.
UNSURE_VERDICT = 1
SPAM_VERDICT = 2

# A row says whether a message is spam, and gives its verdict and its score.
SCORED_ROWS = st.tuples(st.booleans(), st.integers(0, 2), st.integers(-3, 3))


def only_one_is_spam(first, second):
    """Whether two verdicts or labels differ, if "unsure" counts as ham."""
    return (first == "spam") != (second == "spam")


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(SCORED_ROWS, min_size=2))
def test_metrics_equal_scikit_learns(rows):
    columns = zip(*rows, strict=True)
    is_spam, verdicts, scores = map(np.array, columns)
    assume(0 < is_spam.sum() < len(rows))

    said_spam = verdicts == SPAM_VERDICT
    _, false_alarms, missed, _ = metrics.confusion_matrix(is_spam, said_spam).ravel()
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        is_spam, said_spam, average="binary"
    )
    expected = {
        "errors": false_alarms + missed,
        "false_alarms": false_alarms,
        "missed_spam": missed,
        "unsure": sum(verdicts == UNSURE_VERDICT),
        "accuracy": metrics.accuracy_score(is_spam, said_spam),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "mcc": metrics.matthews_corrcoef(is_spam, said_spam),
        "roc_auc": metrics.roc_auc_score(is_spam, scores),
    }
    assert measure(is_spam, verdicts, scores)._asdict() == approx(expected)


def scikit_learns_held_out_errors():
    """The errors of `BernoulliNB` on the starter set, in five folds."""
    messages = STARTER_SPAM + STARTER_HAM
    counts = starter().counts(messages)
    is_spam = np.arange(len(messages)) < len(STARTER_SPAM)
    checksums = [zlib.crc32(message.casefold().encode()) for message in messages]
    fold_numbers = np.array(checksums) % 5

    errors = 0
    for fold_number in range(5):
        is_held_out = fold_numbers == fold_number
        is_training = ~is_held_out
        # A keyword that no training sample contains takes no part.
        is_seen = counts[is_training].any(axis=0)
        training_counts = counts[is_training][:, is_seen]
        held_out_counts = counts[is_held_out][:, is_seen]
        model = BernoulliNB().fit(training_counts, is_spam[is_training])
        # A message without any keyword is never called spam.
        has_keyword = held_out_counts.any(axis=1)
        said_spam = model.predict(held_out_counts) & has_keyword
        errors += sum(said_spam != is_spam[is_held_out])
    return errors


def test_cross_validation_equals_scikit_learns():
    errors = scikit_learns_held_out_errors()
    result = starter(bayes="bernoulli").evaluate()
    assert result.bayes.errors == errors
    assert result.thresholds[0.5].errors == errors

    bayes_mistakes = [
        mistake
        for mistake in result.mistakes
        if only_one_is_spam(mistake.bayes_verdict, mistake.label)
    ]
    assert len(bayes_mistakes) == errors

    lead_of_bayes = result.contest.bayes_right - result.contest.heuristic_right
    assert lead_of_bayes == result.heuristic.errors - errors


def test_two_samples_can_be_evaluated():
    result = KeywordFilter(["win"], ["hello"], ["win"]).evaluate()
    assert result.bayes.unsure == 2
    assert "Too few samples: 2 could not" in result.caveats[0]


def test_a_test_set_is_not_called_held_out(small):
    write_lines("test.txt", ["; comment", "free money", "hello there"])
    result = small("evaluate", "--test-spam", "test.txt")
    assert "2 spam and 0 ham, in the test set" in result.out
    assert "1 of the test messages are also samples" in result.err


def test_an_edit_reports_what_evaluate_gives_before_and_after():
    spam_filter = starter(["free", "win"])
    before = spam_filter.evaluate().bayes
    addition = spam_filter.add("your", "FREE", "zzz")
    after = spam_filter.evaluate().bayes
    outcomes = [change.outcome for change in addition.keywords]
    assert outcomes == ["added", "already listed", "added"]
    assert addition.held_out.bayes == (before, after)

    removal = spam_filter.remove("your", "zzz")
    _, after_removal = removal.held_out.bayes
    assert after_removal == before


def test_absent_keywords_alone_do_not_convict_a_short_message():
    ham = ["thanks for the notes from the meeting about our budget"] * 9 + ["ok then"]
    spam = ["cheap pills and watches for sale at a very low price ok"] * 9 + ["thanks"]
    keywords = ["thanks", "notes", "meeting", "budget", "about", "our"]
    bernoulli_filter = KeywordFilter(spam, ham, keywords, bayes="bernoulli")
    default_filter = KeywordFilter(spam, ham, keywords)
    assert bernoulli_filter.score("Thanks, got it.").verdict == "spam"
    assert default_filter.score("Thanks, got it.").verdict == "ham"


def test_evaluate_lists_disagreements(cli):
    cli("init")
    result = starter().evaluate()
    rows = cli("evaluate", "--only", "disagree", "--format", "csv").rows
    assert len(rows) == result.contest.bayes_right + result.contest.heuristic_right
    for row in rows:
        assert only_one_is_spam(row["heuristic_verdict"], row["bayes_verdict"])


@pytest.mark.parametrize("option", ["--mistakes", "--only=mistakes"])
def test_evaluate_lists_mistakes(cli, option):
    cli("init")
    rows = cli("evaluate", option, "--format", "csv").rows
    wrong_rows = [row for row in rows if only_one_is_spam(row["verdict"], row["label"])]
    assert len(wrong_rows) == starter().evaluate().bayes.errors


def test_evaluate_names_the_fold_count(cli):
    cli("init")
    assert "3 folds" in cli("evaluate", "--folds", 3).out


def is_in_band(probability, band):
    """A band leaves out its upper edge, unless that edge is 1."""
    if band.high == 1:
        return band.low <= probability
    return band.low <= probability < band.high


def test_bands_and_thresholds_follow_from_the_held_out_messages():
    result = starter(threshold=0.7, prior=0.999).evaluate()
    for band in result.bands:
        labels = [
            message.label for message in result.messages if is_in_band(message.probability, band)
        ]
        assert band.messages == len(labels)
        assert band.spam == labels.count("spam")
    assert result.thresholds[0.7] == result.bayes

    # The table goes on until the first threshold that gives no false alarm.
    *_, before_last, last = result.thresholds.values()
    assert before_last.false_alarms > 0
    assert last.false_alarms == 0
    assert max(result.thresholds) > 0.999


@pytest.mark.parametrize("saved", ["", "# why\nthreshold = 0.6 # so\n", "unsure = [\n0.1, 0.2]"])
def test_false_alarms_finds_and_saves_the_lowest_threshold(cli, saved):
    cli("init")
    settings_file = Path("keyword-filter.toml")
    settings_file.write_text(saved)
    held_out = starter().evaluate().messages
    ham_probabilities = [message.probability for message in held_out if message.label == "ham"]
    # Of 250 ham, 3% allows seven false alarms, so the eighth highest must pass.
    eighth_highest = sorted(ham_probabilities)[-8]

    (found,) = cli("evaluate", "--false-alarms", "3%", "--save", "--format", "jsonl").records
    assert eighth_highest <= found["threshold"] <= eighth_highest + 0.001
    assert found["false_alarms"] == 7
    assert bayes_metrics(cli)["false_alarms"] == 7
    # The file keeps its comments.
    assert settings_file.read_text().count("#") == saved.count("#")
    assert cli("evaluate", "--false-alarms", "0.001").refused("too little ham", "1,000")


def test_a_test_message_that_is_also_a_sample_is_scored_as_when_held_out():
    spam_filter = starter(["free"])
    spam_filter.suggest(30, write=True)
    spam_filter.learn("ham", ["A later sample about your free prize"])
    held_out = {row.message: row.probability for row in spam_filter.evaluate().messages}
    samples = [*STARTER_HAM[:40], "A later sample about your free prize"]
    new = "A new message about your free prize"

    result = spam_filter.evaluate(test_ham=[*samples, new])
    expected = [*map(held_out.get, samples), spam_filter.score(new).probability]
    assert [row.probability for row in result.messages] == pytest.approx(expected)
    assert "41 of the test messages are also samples" in result.caveats[-1]


def test_wrong_final_verdicts_come_first_among_the_mistakes():
    mistakes = starter().evaluate().mistakes
    is_final_wrong = [(row.verdict == "spam") != (row.label == "spam") for row in mistakes]
    assert is_final_wrong == sorted(is_final_wrong, reverse=True)
    assert False in is_final_wrong


def test_evaluate_says_what_its_figures_describe(small):
    assert "These figures describe your samples" in small("evaluate").out
    assert "describe your samples" not in small("evaluate", "--test-ham", "ham.txt").out
