"""Published and independently measured figures, on the public corpora."""

import random
import re
import shutil
import statistics
import tarfile
from typing import NamedTuple

import pytest
from benchmarks.workloads import classes_of, false_block_test, is_readable
from conftest import read_lines
from pytest import approx
from sklearn.naive_bayes import GaussianNB
from starter_set import bayes_metrics

from keyword_filter import KeywordFilter


class Split(NamedTuple):
    """The SMS corpus, divided into samples and a test set."""

    spam: list[str]
    ham: list[str]
    test_spam: list[str]
    test_ham: list[str]


@pytest.fixture
def split(corpora):
    folder = corpora / "sms-split"
    return Split(
        spam=read_lines(folder / "spam.txt"),
        ham=read_lines(folder / "ham.txt"),
        test_spam=read_lines(folder / "test-spam.txt"),
        test_ham=read_lines(folder / "test-ham.txt"),
    )


@pytest.fixture
def forty_keywords(corpora):
    return read_lines(corpora / "lists/typical-40.txt")


def spam_and_ham(folder):
    return read_lines(folder / "spam.txt"), read_lines(folder / "ham.txt")


def right_count_of(spam_filter, split):
    """`evaluate` would hold out the test messages that are also samples. The tutorial did not."""
    caught = spam_filter.score_many(split.test_spam).where("spam").sum()
    flagged = spam_filter.score_many(split.test_ham).where("spam").sum()
    return caught + len(split.test_ham) - flagged


def test_all_words_reproduces_the_tutorial(split):
    spam_filter = KeywordFilter(split.spam, split.ham, all_words=True)
    assert right_count_of(spam_filter, split) == 1101

    rows = spam_filter.matrix()
    assert len(rows) == 7784
    assert sum(row.spam_hits for row in rows) == 15190
    assert sum(row.ham_hits for row in rows) == 57238

    spam = "WINNER!! This is the secret code to unlock the money: C3421."
    ham = "Sounds good, Tom, then see u there"
    spam_score, ham_score = spam_filter.score_many([spam, ham])
    assert spam_score.log_odds == approx(4.243, abs=1e-3)
    assert ham_score.log_odds == approx(-9.624, abs=1e-3)


def every_word_and_symbol(messages):
    """Every word and symbol as a keyword, apart from full stops, commas and apostrophes."""
    # Curly apostrophes and the ellipsis are normalized to the symbols that are left out.
    tokens = set(re.findall(r"\w+|[^\w\s.,'‘’…]", " ".join(messages)))
    # In a keyword list, a backslash, a semicolon and a star must be escaped.
    return [re.sub(r"[\\;*]", r"\\\g<0>", token) for token in sorted(tokens)]


def test_a_list_of_every_word_and_symbol(split):
    samples = split.spam + split.ham
    keywords = every_word_and_symbol(samples)
    for prior, right_count in (None, 1101), (0.5, 1084):
        spam_filter = KeywordFilter(
            split.spam, split.ham, keywords, case_sensitive=True, bayes="multinomial", prior=prior
        )
        assert right_count_of(spam_filter, split) == right_count

    # The counts do not depend on the prior, so either filter serves.
    sample_labels = [1] * len(split.spam) + [0] * len(split.ham)
    model = GaussianNB().fit(spam_filter.counts(samples), sample_labels)
    test_counts = spam_filter.counts(split.test_spam + split.test_ham)
    test_labels = [1] * len(split.test_spam) + [0] * len(split.test_ham)
    assert sum(model.predict(test_counts) == test_labels) == 1037


@pytest.mark.parametrize(
    ("keyword", "spam_hits", "ham_hits", "spam_messages", "ham_messages"),
    [("free", 175, 48, 133, 47), ("call", 289, 197, 265, 186), ("£", 260, 5, 204, 5)],
)
def test_the_matrix_of_forty_typical_keywords(
    split, forty_keywords, keyword, spam_hits, ham_hits, spam_messages, ham_messages
):
    matrix = KeywordFilter(split.spam, split.ham, forty_keywords).matrix()
    (row,) = [row for row in matrix if row.keyword == keyword]
    assert row.spam_hits == spam_hits
    assert row.ham_hits == ham_hits
    assert row.spam_messages == spam_messages
    assert row.ham_messages == ham_messages


def test_a_score_by_forty_typical_keywords(split, forty_keywords):
    spam_filter = KeywordFilter(split.spam, split.ham, forty_keywords)
    score = spam_filter.score("URGENT! Call now to claim your free £100 prize")
    assert score.heuristic == approx(1.495570, abs=5e-7)
    assert score.log_odds == approx(23.111353, abs=5e-7)


@pytest.mark.parametrize(
    ("settings", "method", "false_alarms", "missed_spam"),
    [
        ({}, "bayes", 6, 31),
        ({"bayes": "bernoulli"}, "bayes", 6, 31),
        ({"bayes": "multinomial"}, "bayes", 2, 84),
        ({"cut": 0}, "heuristic", 102, 7),
    ],
)
def test_the_errors_of_forty_typical_keywords(
    split, forty_keywords, settings, method, false_alarms, missed_spam
):
    spam_filter = KeywordFilter(split.spam, split.ham, forty_keywords, **settings)
    on_spam = getattr(spam_filter.score_many(split.test_spam), f"{method}_verdict")
    on_ham = getattr(spam_filter.score_many(split.test_ham), f"{method}_verdict")
    assert (on_ham == "spam").sum() == false_alarms
    assert (on_spam != "spam").sum() == missed_spam


def test_suggested_lists_beat_the_classic_filter_and_read_well(corpora):
    errors_of_classic_filter = {"sms": 83, "youtube": 160, "enron1": 120, "judol": 623}
    error_counts = []
    for name, classic_errors in errors_of_classic_filter.items():
        spam, ham = spam_and_ham(corpora / name)
        edit = KeywordFilter(spam, ham).suggest(500)
        _, after = edit.held_out.bayes
        assert after.errors < classic_errors
        error_counts.append(after.errors)

        readable_count = sum(is_readable(suggestion.keyword) for suggestion in edit.keywords)
        assert readable_count >= 0.88 * len(edit.keywords)
    assert statistics.geometric_mean(error_counts) <= 78


def test_a_list_of_sites_blocks_their_disguised_adverts(corpora):
    sites = read_lines(corpora / "lists/judol-sites.txt")
    spam_filter = KeywordFilter([], [], block=sites)
    spam, ham = spam_and_ham(corpora / "judol")
    is_spam_blocked = spam_filter.score_many(spam).where("spam")
    is_ham_blocked = spam_filter.score_many(ham).where("spam")
    assert is_spam_blocked.mean() >= 0.9
    assert is_ham_blocked.sum() <= 12


def test_words_of_spam_alone_block_next_to_no_ham(corpora):
    rules, ham = false_block_test(corpora)
    spam_filter = KeywordFilter([], [], block=rules)
    is_blocked = spam_filter.score_many(ham).where("spam")
    assert is_blocked.sum() <= 6


def test_a_saved_threshold_holds_its_false_alarm_rate(cli, corpora):
    for name in "spam.txt", "ham.txt":
        shutil.copyfile(corpora / "sms" / name, name)
    cli("keywords", "suggest", "--count", 200, "--write")
    cli("evaluate", "--false-alarms", "0.1%", "--save")
    assert bayes_metrics(cli)["false_alarms"] == 4


@pytest.mark.parametrize(
    ("name", "options", "summary"),
    [
        ("SMSSpamCollection", [], "5,574 messages (747 spam, 4,827 ham)"),
        ("kaggle-spam.csv", ["--encoding", "cp1252"], "5,572 messages (747 spam, 4,825 ham)"),
        ("Youtube04-Eminem.csv", [], "448 messages (245 spam, 203 ham)"),
    ],
)
def test_tables_as_published(cli, corpora, name, options, summary):
    cli("init", "--empty")
    result = cli("learn", "labelled", corpora / "as-published" / name, *options)
    assert summary in result.out


def test_kaggles_file_needs_its_encoding_and_keeps_spilled_text(small, corpora):
    path = corpora / "as-published/kaggle-spam.csv"
    assert small("learn", "labelled", path).refused("line 7", "--encoding")

    records = small("score", path, "--encoding", "cp1252", "--format", "jsonl").records
    (spilled,) = [record for record in records if record["line"] == 97]
    assert spilled["message"].endswith('450Ppw 16"')


def test_enron_folders_as_published(cli, corpora):
    with tarfile.open(corpora / "as-published/enron1.tar.gz") as archive:
        archive.extractall(filter="data")
    arguments = ["matrix", "--all-words", "--spam", "enron1/spam", "--ham", "enron1/ham"]
    refusal = cli(*arguments)
    assert refusal.status == 2
    assert refusal.err.count("--model-encoding") == 15

    result = cli(*arguments, "--model-encoding", "latin-1")
    assert "1,500 spam and 3,672 ham" in result.out


def test_the_wordpress_blocklist_loads_unchanged_as_keywords(cli, corpora):
    options = ["--dir", corpora / "youtube"]
    options += ["--keywords", corpora / "lists/wordpress-blocklist.txt"]
    options += ["--match", "substring"]
    (record,) = cli("score", *options, "--text", "go;URL=x", "--format", "jsonl").records
    assert record["keywords"][";url="] == 1


def test_the_wordpress_blocklist_loads_unchanged_as_rules(cli, corpora):
    options = ["--dir", corpora / "youtube"]
    options += ["--keywords", corpora / "lists/typical-40.txt"]
    options += ["--block", corpora / "lists/wordpress-blocklist.txt"]
    options += ["--rule-match", "substring"]
    (record,) = cli("score", *options, "--text", "free;URL=x", "--format", "jsonl").records
    assert record["keywords"] == {"free": 1}
    assert record["rule"].endswith(": ;url=")


@pytest.mark.parametrize("name", ["judol", "enron1"])
def test_a_list_whose_samples_have_grown_is_measured_truly_and_refreshed(corpora, name):
    spam, ham = classes_of(corpora / name)
    random.Random(0).shuffle(spam)
    random.Random(0).shuffle(ham)
    spam_filter = KeywordFilter(spam[:200:2], ham[:200:2])
    spam_filter.suggest(100, write=True)
    spam_filter.learn("spam", spam[::2])
    spam_filter.learn("ham", ham[::2])

    def errors_on_other_half():
        return spam_filter.evaluate(spam[1::2], ham[1::2]).bayes.errors

    real_errors = errors_on_other_half()
    assert spam_filter.evaluate().bayes.errors == approx(real_errors, rel=0.25)
    assert spam_filter.suggest(write=True, replace=True).held_out.gain > real_errors / 4
    assert errors_on_other_half() < 0.75 * real_errors
