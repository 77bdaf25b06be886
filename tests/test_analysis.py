import random
import shutil
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from benchmarks.workloads import is_readable
from conftest import HAM, KEYWORDS, ROOT, SPAM, read_lines, write_lines
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.naive_bayes import BernoulliNB

from keyword_filter import KeywordFilter
from keyword_filter.analysis.chooser import Chooser
from keyword_filter.analysis.metrics import measure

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
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        is_spam, said_spam, average="binary"
    )
    assert ours._asdict() == approx(
        {
            "errors": false_alarms + missed,
            "false_alarms": false_alarms,
            "missed_spam": missed,
            "unsure": sum(verdicts == 1),
            "accuracy": metrics.accuracy_score(is_spam, said_spam),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "mcc": metrics.matthews_corrcoef(is_spam, said_spam),
            "roc_auc": metrics.roc_auc_score(is_spam, scores),
        }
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
    result = starter(bayes="bernoulli").evaluate()
    assert result.bayes.errors == result.thresholds[0.5].errors == errors
    wrong = [
        each for each in result.mistakes if (each.bayes_verdict == "spam") != (each.label == "spam")
    ]
    assert len(wrong) == errors
    assert result.only_bayes_right - result.only_heuristic_right == result.heuristic.errors - errors


def test_two_samples_can_be_evaluated():
    result = KeywordFilter(["win"], ["hello"], ["win"]).evaluate()
    assert result.bayes.unsure == 2
    assert "Too few samples: for 2," in result.caveats[0]


def test_a_test_set_is_not_called_held_out(small):
    write_lines("test.txt", ["; comment", "free money", "hello there"])
    result = small("evaluate", "--test-spam", "test.txt")
    assert "2 spam and 0 ham, in the test set" in result.out
    assert "1 of the test messages are also samples" in result.err


def test_with_shuffled_labels_suggested_keywords_evaluate_at_chance():
    messages = random.Random(0).sample(STARTER_SPAM + STARTER_HAM, 500)
    suggested = KeywordFilter(messages[:250], messages[250:]).suggest(100)
    words = [each.keyword for each in suggested.keywords]
    marked = KeywordFilter(
        messages[:250], messages[250:], [f"{word} ; suggested" for word in words]
    )
    honest = marked.evaluate().bayes
    assert honest == suggested.held_out.bayes[1]
    assert honest.roc_auc == approx(0.5, abs=0.08)
    assert KeywordFilter(messages[:250], messages[250:], words).evaluate().bayes.roc_auc > 0.7


def test_suggestions_read_back_as_they_were_scored():
    spam_filter = starter(["free"])
    edit = spam_filter.suggest(150, write=True)
    assert [each.row for each in edit.keywords] == [
        row._replace(line=None) for row in spam_filter.matrix()[1:]
    ]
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
    assert edit.held_out.bayes[1].errors <= 1  # of 80: the filler is noise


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
    assert {each for each in found if each[1] != "marginal"} == {
        (1, "redundant"),
        (6, "duplicate"),
        (7, "redundant"),
        (8, "malformed"),
        (9, "malformed"),
        (9, "unused"),
    }


@pytest.mark.parametrize("bayes", ["cautious", "bernoulli", "multinomial"])
def test_removing_a_harmful_keyword_saves_what_audit_says(bayes):
    spam_filter = starter(bayes=bayes)
    harmful = [each for each in spam_filter.audit() if each.problem in ("harmful", "marginal")]
    assert any(each.examples for each in harmful)
    for each in harmful:
        before, after = spam_filter.remove(each.keyword, dry_run=True).held_out.bayes
        assert each.detail.endswith(f"from {before.errors} to {after.errors}")
        assert (each.problem == "harmful") == (before.errors - after.errors >= 3)


def test_audit_finds_keywords_in_just_the_same_samples():
    spam = [f"red fox {number}" for number in range(5)]
    (finding,) = KeywordFilter(spam, HAM, ["red", "fox"]).audit()
    assert (finding.keyword, finding.detail) == (
        "fox",
        'in just the same samples as "red" (line 1)',
    )


def test_audit_lists_what_matters_and_counts_the_rest(small):
    write_lines("KeyWords.txt", [*(f"unheard{number}" for number in range(20)), "win", "WIN"])
    out = small("keywords", "audit").out
    assert ("duplicate" in out, "unheard" in out, "20 unused" in out) == (True, False, True)
    assert "unheard19" in small("keywords", "audit", "--limit", 30).out


def test_absent_keywords_alone_do_not_convict_a_short_message():
    ham = ["thanks for the notes from the meeting about our budget"] * 9 + ["ok then"]
    spam = ["cheap pills and watches for sale at a very low price ok"] * 9 + ["thanks"]
    listed = ["thanks", "notes", "meeting", "budget", "about", "our"]
    assert (
        KeywordFilter(spam, ham, listed, bayes="bernoulli").score("Thanks, got it.").verdict
        == "spam"
    )
    assert KeywordFilter(spam, ham, listed).score("Thanks, got it.").verdict == "ham"


@pytest.fixture
def tuned(cli):
    cli("init")
    write_lines(LIST, ["free"])
    cli("keywords", "suggest", "--count", 30, "--write")
    return cli


LIST = Path("keywords/KeyWords.txt")


def test_a_removed_suggestion_stays_out_and_replace_chooses_afresh(tuned):
    first = read_lines(LIST)[1].removesuffix(" ; suggested")
    tuned("keywords", "remove", "--", first)
    assert read_lines(LIST)[1] == f"; rejected: {first}"
    again = tuned("keywords", "suggest", "--replace", "--format", "jsonl").records
    assert (len(again), first in [each["keyword"] for each in again]) == (29, False)
    tuned("keywords", "suggest", "--replace", "--count", 10, "--write")
    assert read_lines(LIST)[:2] == ["free", f"; rejected: {first}"]
    assert len(read_lines(LIST)) == 12


def test_suggestions_that_do_not_help_are_not_written(cli):
    messages = random.Random(0).sample(STARTER_SPAM + STARTER_HAM, 500)
    write_lines("spam.txt", messages[:100])
    write_lines("ham.txt", messages[100:])
    assert "did not help" in cli("keywords", "suggest", "--count", 200, "--write").err
    assert not Path("KeyWords.txt").exists()
    assert cli("evaluate", "--format", "jsonl").records[1]["mcc"] == 0


def test_edits_after_suggest_choose_nothing_again_and_agree_with_evaluate(tuned, monkeypatch):
    monkeypatch.setattr(Chooser, "choose", None)
    first = read_lines(LIST)[1].removesuffix(" ; suggested")
    for verb, keyword in ("add", "lunch"), ("remove", first), ("remove", "lunch"):
        (edit,) = tuned("keywords", verb, "--format", "jsonl", "--", keyword).records
        assert tuned("evaluate", "--format", "jsonl").records[1]["errors"] == edit["errors_after"]
    assert tuned("keywords", "audit", "--threshold", 0.9).status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
def test_the_cache_is_private_and_changes_no_figure(tuned, cache_folder):
    def figures():
        return tuned("evaluate", "--format", "csv")

    expected, (path,) = figures(), cache_folder.iterdir()
    assert (cache_folder.stat().st_mode & 0o77, path.stat().st_mode & 0o77) == (0, 0)
    for damaged in b"", b"\xff", path.read_bytes().replace(b'["', b'["x'):
        path.write_bytes(damaged)
        assert figures() == expected
    write_lines("samples/ham.txt", STARTER_HAM[::2])
    beside_stale = figures()
    shutil.rmtree(cache_folder)
    cache_folder.touch()
    assert figures() == beside_stale != expected


def test_evaluate_lists_disagreements_and_mistakes(cli):
    cli("init")
    result = starter().evaluate()
    rows = cli("evaluate", "--only", "disagree", "--format", "csv").rows
    assert len(rows) == result.only_bayes_right + result.only_heuristic_right
    assert all(
        (row["heuristic_verdict"] == "spam") != (row["bayes_verdict"] == "spam") for row in rows
    )
    for option in "--mistakes", "--only=mistakes":
        rows = cli("evaluate", option, "--format", "csv").rows
        assert (
            sum((row["verdict"] == "spam") != (row["label"] == "spam") for row in rows)
            == result.bayes.errors
        )
    assert "3 folds" in cli("evaluate", "--folds", 3).out


def test_bands_and_thresholds_follow_from_the_held_out_messages():
    result = starter(threshold=0.7, prior=0.999).evaluate()
    for low, high, messages, spam in result.bands:
        labels = [
            each.label for each in result.messages if low <= each.probability < high + (high == 1)
        ]
        assert (messages, spam) == (len(labels), labels.count("spam"))
    assert result.thresholds[0.7] == result.bayes
    *_, before_last, last = result.thresholds.values()
    assert (before_last.false_alarms > 0, last.false_alarms, max(result.thresholds) > 0.999) == (
        True,
        0,
        True,
    )


@pytest.mark.parametrize("saved", ["", "# why\nthreshold = 0.6 # so\n", "unsure = [\n0.1, 0.2]"])
def test_false_alarms_finds_and_saves_the_lowest_threshold(cli, saved):
    cli("init")
    Path("keyword-filter.toml").write_text(saved)
    ham = sorted(each.probability for each in starter().evaluate().messages if each.label == "ham")
    (found,) = cli("evaluate", "--false-alarms", "1%", "--save", "--format", "jsonl").records
    assert ham[-3] <= found["threshold"] <= ham[-3] + 0.001  # 1% of 250 allows two.
    assert (
        cli("evaluate", "--format", "jsonl").records[1]["false_alarms"]
        == found["false_alarms"]
        == 2
    )
    assert Path("keyword-filter.toml").read_text().count("#") == saved.count("#")
    assert cli("evaluate", "--false-alarms", "0.001").refused("too little ham", "1,000")


def test_few_suggestions_read_badly():
    keywords = [each.keyword for each in starter([]).suggest(300).keywords]
    assert all(map(is_readable, keywords[:12]))
    assert np.mean(list(map(is_readable, keywords))) >= 0.88
