"""A list whose samples have grown: its figures stay true, and the user is led to refresh it."""

import random
import shutil
from pathlib import Path

import pytest
from conftest import read_lines, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from starter_set import STARTER_HAM, STARTER_SPAM, bayes_metrics

from keyword_filter import KeywordFilter
from keyword_filter.analysis.suggesting.chooser import Chooser

LIST = Path("KeyWords.txt")
FINGERPRINTS = Path("KeyWords.seen.txt")
REFRESH = "keywords suggest --replace --write"
# This is the note of format version 3, which needs no file beside it.
NOTE = "; The {} suggestions above saw the first {} spam and {} ham samples."


def made_up_messages(label, count, rng):
    """Each has noise, and four of its class's 200 telling words. A few samples show only some."""
    messages = []
    for _ in range(count):
        words = [f"{label[0]}{letters(rng.randrange(200))}" for _ in range(4)]
        words += [f"n{letters(rng.randrange(300))}" for _ in range(4)]
        messages.append(" ".join(rng.sample(words, len(words))))
    return messages


def letters(number):
    """Two letters, which are too few to give a word a telling prefix."""
    return chr(ord("a") + number % 26) + chr(ord("a") + number // 26)


@pytest.fixture
def grown(cli):
    """A folder whose list was suggested from 60 of each class, before 600 more were learned."""
    rng = random.Random(0)
    for label in ("spam", "ham"):
        write_lines(f"{label}.txt", made_up_messages(label, 60, rng))
        write_lines(f"later-{label}.txt", made_up_messages(label, 600, rng))
        write_lines(f"future-{label}.txt", made_up_messages(label, 660, rng))
    assert "Saved" in cli("keywords", "suggest", "--write").err
    cli("learn", "spam", "later-spam.txt")
    cli("learn", "ham", "later-ham.txt")
    return cli


def future_metrics(cli):
    test_set = "--test-spam", "future-spam.txt", "--test-ham", "future-ham.txt"
    return cli("evaluate", *test_set, "--format", "jsonl").records[1]


def test_evaluate_gives_the_errors_of_the_real_list_and_a_refresh_mends_them(grown):
    real_errors = future_metrics(grown)["errors"]
    assert bayes_metrics(grown)["errors"] == approx(real_errors, rel=0.25)

    report = grown(*REFRESH.split(), "--format", "jsonl").records[0]
    assert report["errors_before"] == approx(real_errors, rel=0.25)
    assert report["errors_after"] < real_errors / 2
    assert future_metrics(grown)["errors"] < real_errors / 2
    assert bayes_metrics(grown)["errors"] == report["errors_after"]


def test_suggestions_that_were_deleted_in_an_editor_get_no_credit(cli):
    # Three in four spam say `win`, and nothing else tells them from ham.
    spam = [f"win {number}" for number in range(30)] + [f"zebra {number}" for number in range(10)]
    write_lines("spam.txt", spam)
    write_lines("ham.txt", [f"hey {number}" for number in range(60)])
    write_lines(LIST, ["zebra ; suggested", NOTE.format(3, 40, 60)])
    assert bayes_metrics(cli)["errors"] == 30


@pytest.mark.parametrize(("lookalikes", "is_saved"), [(5, True), (6, False)])
def test_a_threshold_from_the_samples_may_give_up_a_tenth_of_the_spam(cli, lookalikes, is_saved):
    # Twenty ham look just like some of the fifty spam, so a threshold spares them only together.
    spam = [f"win {letters(number)}" for number in range(lookalikes)]
    spam += [f"win prize {letters(number)}" for number in range(50 - lookalikes)]
    write_lines("spam.txt", spam)
    lookalike_ham = [f"win x{letters(number)}" for number in range(20)]
    write_lines("ham.txt", [*lookalike_ham, *(f"hey {letters(number)}" for number in range(980))])
    write_lines(LIST, ["win", "prize", "hey"])
    write_lines("keyword-filter.toml", ["prior = 0.5"])
    result = cli("evaluate", "--false-alarms", "0.1%", "--save")
    assert ("threshold" in Path("keyword-filter.toml").read_text()) == is_saved
    assert ("--test-ham" in result.err) != is_saved

    cli("evaluate", "--false-alarms", "0.1%", "--save", "--test-ham", "ham.txt")
    assert "threshold" in Path("keyword-filter.toml").read_text()


def test_a_refresh_does_not_advise_a_new_threshold(grown):
    write_lines("keyword-filter.toml", ["threshold = 0.9"])
    assert grown(*REFRESH.split()).err == "Saved KeyWords.txt.\n"


def test_block_rules_are_named_when_no_threshold_will_do(grown):
    write_lines("block.txt", ["n*"])
    assert "block rules cause 660" in grown("evaluate", "--false-alarms", "5%").err


def test_a_saved_threshold_holds_for_the_real_list(grown):
    grown("evaluate", "--false-alarms", "5%", "--save")
    assert future_metrics(grown)["false_alarms"] / 660 < 0.08


def test_a_copy_on_another_machine_gives_the_same_figures(grown, cache_folder):
    expected = bayes_metrics(grown)
    shutil.rmtree(cache_folder)
    assert bayes_metrics(grown) == expected


def test_learning_leaves_the_stand_ins_valid(grown, monkeypatch):
    # From here on, any command that chooses keywords fails.
    monkeypatch.setattr(Chooser, "choose", None)
    grown("learn", "spam", "--text", "one more")
    for command in ("evaluate", "keywords add zebra", "keywords audit"):
        assert grown(*command.split()).status == 0


def test_removing_a_suggestion_is_measured_on_the_real_list(grown):
    keyword = read_lines(LIST)[0].removesuffix(" ; suggested")
    (report,) = grown("keywords", "remove", "--format", "jsonl", "--", keyword).records
    assert report["errors_after"] != report["errors_before"]
    assert bayes_metrics(grown)["errors"] == report["errors_after"]


def test_later_samples_are_scored_with_the_real_keywords():
    # No fold would choose `zebra`, as no sample that the suggestions saw contains it.
    spam = ["win"] * 10 + [f"zebra {number}" for number in range(30)]
    ham = [f"hello {number}" for number in range(40)]
    lines = ["zebra ; suggested", NOTE.format(1, 10, 10)]
    result = KeywordFilter(spam, ham, lines, bayes="bernoulli").evaluate()
    later_spam = [message for message in result.messages if "zebra" in message.message]
    assert {message.bayes_verdict for message in later_spam} == {"spam"}


@pytest.mark.parametrize("command", ["evaluate", "learn ham --text x", "keywords audit"])
def test_commands_say_when_the_list_has_fallen_behind(grown, command):
    notices = grown(*command.split()).err
    assert "chosen from 60 spam and 60 ham" in notices
    assert REFRESH in notices
    grown(*REFRESH.split())
    assert "chosen from" not in grown(*command.split()).err


@pytest.mark.parametrize(("seen", "is_behind"), [(219, False), (218, True)])
def test_a_list_falls_behind_when_a_class_grows_by_a_fifth(seen, is_behind):
    # There are 262 spam samples, and 218 × 1.2 is 261.6.
    lines = ["free ; suggested", NOTE.format(1, seen, len(STARTER_HAM))]
    caveats = KeywordFilter(STARTER_SPAM, STARTER_HAM, lines).evaluate().caveats
    assert any("replace=True" in caveat for caveat in caveats) == is_behind


@pytest.mark.parametrize("label", ["spam", "ham"])
@pytest.mark.parametrize(("new_count", "is_behind"), [(9, False), (10, True)])
def test_a_small_list_falls_behind_only_with_ten_new_samples(label, new_count, is_behind):
    lines = ["free ; suggested", NOTE.format(1, 20, 20)]
    spam_filter = KeywordFilter(STARTER_SPAM[:20], STARTER_HAM[:20], lines)
    spam_filter.learn(label, [f"new {number}" for number in range(new_count)])
    assert bool(spam_filter.advice()) == is_behind


def test_a_list_with_no_fingerprints_says_how_to_renew_them(grown):
    FINGERPRINTS.unlink()
    assert "KeyWords.seen.txt is missing" in grown("evaluate").err
    grown(*REFRESH.split())
    _heading, *fingerprints = read_lines(FINGERPRINTS)
    assert len(fingerprints) == 1320
    assert REFRESH not in grown("evaluate").err


def test_an_older_lists_fingerprints_do_not_flatter_a_new_one(grown):
    older = FINGERPRINTS.read_bytes()
    grown(*REFRESH.split())
    expected = bayes_metrics(grown)
    FINGERPRINTS.write_bytes(older)
    assert bayes_metrics(grown) == expected
    assert "belongs to another list" in grown("evaluate").err


def test_a_stray_byte_order_mark_makes_no_other_sample(small):
    write_lines("spam.txt", ["free money", "win now\ufeff"])
    assert "moved" in small("learn", "ham", "--text", "win now").out


def test_a_note_of_version_3_is_read_until_the_list_is_refreshed(grown):
    expected = bayes_metrics(grown)
    *suggestions, _note = read_lines(LIST)
    write_lines(LIST, [*suggestions, NOTE.format(len(suggestions), 60, 60)])
    write_lines(FINGERPRINTS, ["0123456789ab"])
    assert bayes_metrics(grown) == expected
    grown(*REFRESH.split())
    assert "saw the first" not in LIST.read_text()


def test_all_suggestions_count_as_one_round(grown):
    *first_round, _note = read_lines(LIST)
    first, *_ = grown("keywords", "suggest", "--count", 20, "--write", "--format", "jsonl").records
    *suggestions, note = read_lines(LIST)
    assert suggestions[:-20] == first_round
    assert note.startswith(f"; The {len(suggestions)} suggestions above")
    assert bayes_metrics(grown)["errors"] == first["errors_after"]


def shuffle_lines(path, rng):
    lines = read_lines(path)
    write_lines(path, rng.sample(lines, len(lines)))


EDITS = st.lists(
    st.tuples(st.sampled_from(["spam", "ham", "forget"]), st.integers(0, 119)), max_size=25
)


@settings(max_examples=8)
@given(st.integers(0, 1000), EDITS)
def test_no_order_of_the_samples_changes_a_figure_or_a_refresh(tmp_path_factory, seed, edits):
    rng = random.Random(seed)
    messages = made_up_messages("spam", 60, rng) + made_up_messages("ham", 60, rng)
    folders = [tmp_path_factory.mktemp("filter") for _ in range(2)]
    results = []
    for folder, is_shuffled in zip(folders, [False, True], strict=True):
        write_lines(folder / "spam.txt", messages[:40])
        write_lines(folder / "ham.txt", messages[60:100])

        def opened(folder=folder, is_shuffled=is_shuffled):
            for name in ("spam.txt", "ham.txt") if is_shuffled else ():
                shuffle_lines(folder / name, rng)
            return KeywordFilter.open(folder)

        opened().suggest(write=True)
        for action, number in edits:
            if action == "forget":
                opened().forget([messages[number]])
            else:
                opened().learn(action, [messages[number]])
        evaluation = opened().evaluate()
        refresh = opened().suggest(replace=True)
        keywords = [report.keyword for report in refresh.keywords]
        results.append((evaluation.methods, evaluation.caveats, keywords, refresh.objection))
    assert results[0] == results[1]


def test_forget_names_the_suggestions_that_it_leaves_in_no_sample(small):
    write_lines(LIST, ["urgent ; suggested", "win ; suggested", "zebra"])
    notices = small("forget", "--text", "urgent call").err
    assert "what you forgot: `urgent`." in notices


def test_a_large_move_says_how_to_undo_it_and_that_does(cli):
    ham = [f"hello {number}" for number in range(6)]
    write_lines("spam.txt", ["win", ham[2]])
    write_lines("ham.txt", ham)
    write_lines("wrong.txt", [*ham[:3], "new", *ham[3:], ham[0]])
    assert "cut the last 6 lines of spam.txt" in cli("learn", "spam", "wrong.txt").err
    assert read_lines("spam.txt") == ["win", "new", *ham]
    assert "undo" not in cli("learn", "ham", "--text", ham[0]).err


def test_a_sample_in_both_classes_is_counted_and_named(small):
    write_lines("ham.txt", ["hello", "free  money", "freemoney"])
    assert "both spam and ham: 1." in small("evaluate").err
    findings = small("keywords", "audit", "--format", "jsonl").records
    (finding,) = [found for found in findings if found["problem"] == "in both classes"]
    assert (finding["source"], finding["line"], finding["keyword"]) == ("spam.txt", 2, "free money")
    assert "ham.txt, line 2" in finding["detail"]


def test_by_default_suggest_gives_all_that_help_and_shows_twenty(grown):
    table = grown(*REFRESH.split()).out
    suggested = sum(line.endswith("; suggested") for line in read_lines(LIST))
    assert 300 < suggested <= 500
    assert f"{suggested - 20} more keywords not shown" in table


def test_replace_never_writes_a_worse_list(grown):
    before = LIST.read_bytes()
    result = grown(*REFRESH.split(), "--count", 2)
    assert "worse" in result.out
    assert "the present list does better" in result.err
    assert LIST.read_bytes() == before


def test_replace_keeps_the_order_and_a_persons_lines(grown):
    own_line = "zebra ; suggested by a colleague, keep"
    before = [own_line, *read_lines(LIST)]
    write_lines(LIST, before)
    grown(*REFRESH.split())
    after = read_lines(LIST)
    staying = [line for line in before if line in after]
    assert staying[0] == own_line
    assert len(staying) > 10
    assert after[: len(staying)] == staying
    assert sum("suggestions above" in line for line in after) == 1


def test_suggest_fills_the_list_and_then_points_to_replace(grown, monkeypatch):
    monkeypatch.setattr("keyword_filter.analysis.suggesting.suggestions.FULL_LIST", 200)
    grown("keywords", "suggest", "--write")
    assert sum(line.endswith("; suggested") for line in read_lines(LIST)) == 200
    assert "--replace chooses them afresh" in grown("keywords", "suggest", "--write").out


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(60, 250))
def test_with_shuffled_labels_nothing_is_written(seed, spam_count):
    messages = random.Random(seed).sample(STARTER_SPAM + STARTER_HAM, 400)
    spam_filter = KeywordFilter(messages[:spam_count], messages[spam_count:])
    assert not spam_filter.suggest(write=True).written
    assert spam_filter.keywords == []


def test_audit_does_not_call_a_suggestion_redundant():
    spam = ["winner here", "win now", "winning"]
    ham = ["hello", "lunch"]
    for line, expected in (("winner", {"winner"}), ("winner ; suggested", set())):
        findings = KeywordFilter(spam, ham, ["win*", line]).audit()
        assert {found.keyword for found in findings if found.problem == "redundant"} == expected


def test_learn_advises_new_keywords_for_a_sample_that_is_still_misjudged(small):
    assert REFRESH in small("learn", "spam", "--text", "hello there").err
    write_lines("block.txt", ["parcel"])
    notices = small("learn", "ham", "--text", "hello, your parcel came").err
    assert "A rule decides" in notices
    assert REFRESH not in notices
