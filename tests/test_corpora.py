"""Published and independently measured figures, on the public corpora."""

import re
import shutil
import statistics
import tarfile

import pytest
from benchmarks.workloads import false_block_test, is_readable
from conftest import read_lines
from pytest import approx
from sklearn.naive_bayes import GaussianNB

from keyword_filter import KeywordFilter


@pytest.fixture
def split(corpora):
    names = "spam", "ham", "test-spam", "test-ham"
    return [read_lines(corpora / "sms-split" / f"{name}.txt") for name in names]


def test_all_words_reproduces_the_tutorial(split):
    spam_filter = KeywordFilter(*split[:2], all_words=True)
    assert spam_filter.evaluate(*split[2:]).bayes.errors == 1114 - 1101
    rows = spam_filter.matrix()
    assert len(rows) == 7784
    assert sum(row.spam_hits for row in rows) == 15190
    assert sum(row.ham_hits for row in rows) == 57238
    winner = "WINNER!! This is the secret code to unlock the money: C3421."
    scores = spam_filter.score_many([winner, "Sounds good, Tom, then see u there"])
    assert [score.log_odds for score in scores] == approx([4.243, -9.624], abs=1e-3)


def test_a_list_of_every_word_and_symbol(split):
    spam, ham, test_spam, test_ham = split
    # Curly apostrophes and the ellipsis fold to the symbols that are left out.
    tokens = sorted(set(re.findall(r"\w+|[^\w\s.,'‘’…]", " ".join(spam + ham))))
    keywords = [re.sub(r"[\\;*]", r"\\\g<0>", token) for token in tokens]
    for prior, right in (None, 1101), (0.5, 1084):
        spam_filter = KeywordFilter(
            spam, ham, keywords, case_sensitive=True, bayes="multinomial", prior=prior
        )
        assert spam_filter.evaluate(test_spam, test_ham).bayes.errors == 1114 - right
    model = GaussianNB().fit(spam_filter.counts(spam + ham), [1] * len(spam) + [0] * len(ham))
    predicted = model.predict(spam_filter.counts(test_spam + test_ham))
    assert sum(predicted == [1] * len(test_spam) + [0] * len(test_ham)) == 1037


def test_forty_typical_keywords(split, corpora):
    def forty(**settings):
        return KeywordFilter(*split[:2], read_lines(corpora / "lists/typical-40.txt"), **settings)

    counts = {
        row.keyword: (row.spam_hits, row.ham_hits, row.spam_messages, row.ham_messages)
        for row in forty().matrix()
    }
    assert counts["free"] == (175, 48, 133, 47)
    assert counts["call"] == (289, 197, 265, 186)
    assert counts["£"] == (260, 5, 204, 5)
    score = forty().score("URGENT! Call now to claim your free £100 prize")
    assert (score.heuristic, score.log_odds) == approx((1.495570, 23.111353), abs=5e-7)
    for settings, method, expected in [
        ({}, "bayes", (6, 31)),
        ({"bayes": "bernoulli"}, "bayes", (6, 31)),
        ({"bayes": "multinomial"}, "bayes", (2, 84)),
        ({"cut": 0}, "heuristic", (102, 7)),
    ]:
        metrics = forty(**settings).evaluate(*split[2:]).methods[method]
        assert (metrics.false_alarms, metrics.missed_spam) == expected


def classes(folder):
    return [read_lines(folder / f"{label}.txt") for label in ("spam", "ham")]


def test_suggested_lists_beat_the_classic_filter_and_read_well(corpora):
    errors = []
    for name, classic in ("sms", 83), ("youtube", 160), ("enron1", 120), ("judol", 623):
        edit = KeywordFilter(*classes(corpora / name)).suggest(500)
        errors.append(edit.held_out.bayes[1].errors)
        assert errors[-1] < classic
        assert sum(is_readable(each.keyword) for each in edit.keywords) >= 0.88 * len(edit.keywords)
    assert statistics.geometric_mean(errors) <= 78


def test_a_list_of_sites_blocks_their_disguised_adverts(corpora):
    spam_filter = KeywordFilter([], [], block=read_lines(corpora / "lists/judol-sites.txt"))
    spam, ham = (spam_filter.score_many(each).where("spam") for each in classes(corpora / "judol"))
    assert spam.mean() >= 0.9
    assert ham.sum() <= 12


def test_words_of_spam_alone_block_next_to_no_ham(corpora):
    rules, ham = false_block_test(corpora)
    assert KeywordFilter([], [], block=rules).score_many(ham).where("spam").sum() <= 6


def test_a_saved_threshold_holds_its_false_alarm_rate(cli, corpora):
    for name in "spam.txt", "ham.txt":
        shutil.copyfile(corpora / "sms" / name, name)
    cli("keywords", "suggest", "--count", 200, "--write")
    cli("evaluate", "--false-alarms", "0.1%", "--save")
    assert cli("evaluate", "--format", "jsonl").records[1]["false_alarms"] == 4


@pytest.mark.parametrize(
    ("arguments", "summary"),
    [
        (["SMSSpamCollection"], "5,574 messages (747 spam, 4,827 ham)"),
        (["kaggle-spam.csv", "--encoding", "cp1252"], "5,572 messages (747 spam, 4,825 ham)"),
        (["Youtube04-Eminem.csv"], "448 messages (245 spam, 203 ham)"),
    ],
)
def test_tables_as_published(cli, corpora, arguments, summary):
    cli("init", "--empty")
    result = cli("learn", "labelled", corpora / "as-published" / arguments[0], *arguments[1:])
    assert summary in result.out


def test_kaggles_file_needs_its_encoding_and_keeps_spilled_text(small, corpora):
    path = corpora / "as-published/kaggle-spam.csv"
    assert small("learn", "labelled", path).refused("line 7", "--encoding")
    records = small("score", path, "--encoding", "cp1252", "--format", "jsonl").records
    assert next(each for each in records if each["line"] == 97)["message"].endswith('450Ppw 16"')


def test_enron_folders_as_published(cli, corpora):
    with tarfile.open(corpora / "as-published/enron1.tar.gz") as archive:
        archive.extractall(filter="data")
    arguments = "matrix", "--all-words", "--spam", "enron1/spam", "--ham", "enron1/ham"
    refusal = cli(*arguments)
    assert (refusal.status, refusal.err.count("--model-encoding")) == (2, 15)
    assert "1,500 spam and 3,672 ham" in cli(*arguments, "--model-encoding", "latin-1").out


def test_the_wordpress_blocklist_loads_unchanged(cli, corpora):
    keywords = corpora / "lists/wordpress-blocklist.txt"
    options = "--match", "substring", "--keywords", keywords, "--dir", corpora / "youtube"
    (record,) = cli("score", *options, "--text", "go;URL=x", "--format", "jsonl").records
    assert record["keywords"][";url="] == 1
    options = "--rule-match", "substring", "--block", keywords, "--dir", corpora / "youtube"
    options += "--keywords", corpora / "lists/typical-40.txt"
    (record,) = cli("score", *options, "--text", "free;URL=x", "--format", "jsonl").records
    assert (record["keywords"], record["rule"].endswith(": ;url=")) == ({"free": 1}, True)
