"""The cache saves time, and never changes a figure."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, scored, write_lines
from starter_set import STARTER_HAM, bayes_metrics, first_suggestion, init_with_suggestions

from keyword_filter.analysis.suggesting.chooser import Chooser
from keyword_filter.workspace.loading import samples
from keyword_filter.workspace.loading.cache import Cache, cache_key

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")

GROUP_AND_OTHER_PERMISSIONS = 0o77


def test_edits_after_suggest_choose_nothing_again_and_agree_with_evaluate(cli, monkeypatch):
    init_with_suggestions(cli)
    # From here on, any command that chooses keywords fails.
    monkeypatch.setattr(Chooser, "choose", None)
    edits = [("add", "lunch"), ("remove", first_suggestion()), ("remove", "lunch")]
    for action, keyword in edits:
        (edit,) = cli("keywords", action, "--format", "jsonl", "--", keyword).records
        assert bayes_metrics(cli)["errors"] == edit["errors_after"]
    assert cli("keywords", "audit", "--threshold", 0.9).status == 0


@linux_only
def test_the_cache_is_private_and_changes_no_figure(cli, cache_folder):
    def evaluate():
        return cli("evaluate", "--format", "csv")

    init_with_suggestions(cli)
    expected = evaluate()
    (cache_file,) = cache_folder.iterdir()
    assert cache_folder.stat().st_mode & GROUP_AND_OTHER_PERMISSIONS == 0
    assert cache_file.stat().st_mode & GROUP_AND_OTHER_PERMISSIONS == 0

    with_other_keywords = cache_file.read_bytes().replace(b'["', b'["x')
    for damaged in b"", b"\xff", with_other_keywords:
        cache_file.write_bytes(damaged)
        assert evaluate() == expected

    write_lines("samples/ham.txt", STARTER_HAM[::2])
    with_stale_cache = evaluate()
    assert with_stale_cache != expected

    # With a file in the folder's place, there can be no cache at all.
    shutil.rmtree(cache_folder)
    cache_folder.touch()
    assert evaluate() == with_stale_cache


@pytest.fixture
def chooses_afresh(small, monkeypatch):
    """A function that runs `evaluate`, and says whether the folds had to choose their stand-ins."""
    calls = []
    real_choose = Chooser.choose

    def recording_choose(*arguments, **options):
        calls.append(arguments)
        return real_choose(*arguments, **options)

    def run_evaluate(*options):
        calls.clear()
        result = small("evaluate", *options)
        assert result.status == 0
        return bool(calls)

    monkeypatch.setattr(Chooser, "choose", recording_choose)
    return run_evaluate


@linux_only
@pytest.mark.parametrize(
    ("first_options", "other_options"),
    [
        pytest.param(["--alpha=1"], ["--alpha=2"], id="alpha"),
        pytest.param(["--prior=0.2"], ["--prior=0.8"], id="prior"),
        pytest.param([], ["--case-sensitive"], id="case_sensitive"),
        pytest.param(["--folds=5"], ["--folds=3"], id="folds"),
    ],
)
def test_stand_ins_are_not_reused_under_another_option(
    chooses_afresh, first_options, other_options
):
    write_lines("KeyWords.txt", ["win ; suggested"])
    assert chooses_afresh(*first_options)
    assert not chooses_afresh(*first_options)
    assert chooses_afresh(*other_options)


@linux_only
def test_stand_ins_are_not_reused_after_other_given_keywords(chooses_afresh):
    # The given keywords are the unmarked ones above the last suggestion.
    write_lines("KeyWords.txt", ["hello", "win ; suggested"])
    assert chooses_afresh()
    assert not chooses_afresh()

    write_lines("KeyWords.txt", ["money", "win ; suggested"])
    assert chooses_afresh()


@pytest.fixture
def large(cli):
    """Over 1 MB of samples. `win` is in three of four spam, and in one of four ham."""
    padding = " x" * 100_000
    write_lines("spam.txt", [word + padding for word in ["win", "win", "win", "Hey"]])
    write_lines("ham.txt", [word + padding for word in ["win", "hey", "hey", "hey"]])
    write_lines("KeyWords.txt", ["win"])
    return cli


def probability_of(cli, text, *options):
    (record,) = scored(cli, "--text", text, "--bayes", "bernoulli", *options)
    return record["probability"]


@pytest.mark.parametrize("named", [(), ("--spam", "spam.txt", "--ham", "ham.txt")])
def test_large_samples_are_counted_once(large, monkeypatch, named):
    first = scored(large, "--text", "win", *named)
    # From here on, parsing any sample fails.
    monkeypatch.setattr(samples, "sample_of_line", None)
    assert scored(large, "--text", "win", *named) == first
    # The odds are (3 + 1) to (1 + 1), or with more smoothing (3 + 3) to (1 + 3).
    assert probability_of(large, "win", *named) == pytest.approx(4 / 6)
    assert probability_of(large, "win", "--alpha", 3, *named) == pytest.approx(6 / 10)


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(large):
    probability_of(large, "win")
    ham = Path("ham.txt")
    before = ham.stat()
    ham.write_bytes(ham.read_bytes().replace(b"hey", b"win", 2))
    os.utime(ham, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert probability_of(large, "win") == pytest.approx(1 / 2)


def test_the_counts_follow_the_list_and_how_it_is_matched(large):
    probability_of(large, "win")
    write_lines("KeyWords.txt", ["hey"])
    assert probability_of(large, "hey") == pytest.approx(2 / 6)
    assert probability_of(large, "hey", "--case-sensitive") == pytest.approx(1 / 5)


def test_the_counts_follow_the_match_mode(large):
    write_lines("KeyWords.txt", ["win", "in"])
    probability_of(large, "win")
    # As a substring, `in` is wherever `win` is, so each doubles the odds.
    assert probability_of(large, "win", "--match", "substring") == pytest.approx(4 / 5)


def test_the_counts_follow_which_file_is_spam(large):
    named = "--spam", "ham.txt", "--ham", "spam.txt"
    probability_of(large, "win")
    assert probability_of(large, "win", *named) == pytest.approx(2 / 6)


def test_other_code_does_not_use_what_this_code_has_cached(tmp_path):
    package = shutil.copytree(ROOT / "keyword_filter", tmp_path / "keyword_filter")
    program = "from keyword_filter.workspace.loading.cache import *; print(cache_key('counts'))"

    def key_of_copy():
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)

    first_key = key_of_copy()
    assert key_of_copy() == first_key
    with (package / "matching" / "text" / "normalizing.py").open("a") as file:
        file.write("# Another version.\n")
    assert key_of_copy() != first_key


def test_the_counts_follow_the_encoding(large):
    Path("spam.txt").write_bytes(Path("spam.txt").read_bytes().replace(b"Hey", b"\xe9"))
    probability_of(large, "win", "--model-encoding", "cp1252")
    assert large("score", "--text", "win").refused("not UTF-8")


def test_results_of_one_kind_do_not_push_out_those_of_another(cli):
    slow_key = cache_key("folds", "a")
    Cache(on_disk=True).store(slow_key, 1)
    for number in range(150):
        Cache(on_disk=True).store(cache_key("counts", str(number)), 2)
    assert Cache(on_disk=True).load(slow_key) == 1
