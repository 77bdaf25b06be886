"""Block rules see through disguises such as `b.0.n.u.s`, and leave ordinary words alone."""

import re
from itertools import combinations, groupby

import pytest
from conftest import cases
from hypothesis import given, settings
from hypothesis import strategies as st

from keyword_filter import KeywordFilter
from keyword_filter.rules.disguises.spellings import SUBSTITUTES

# Each row has a letter, a sign that may stand for it, and a word that holds the letter.
SIGNS_FOR_LETTERS = [
    ("a", "4", "charm"),
    ("a", "@", "charm"),
    ("b", "8", "number"),
    ("e", "3", "check"),
    ("g", "9", "urgent"),
    ("i", "1", "prize"),
    ("i", "|", "prize"),
    ("i", "!", "prize"),
    ("l", "1", "clock"),
    ("l", "|", "clock"),
    ("o", "0", "money"),
    ("s", "5", "husky"),
    ("s", "$", "husky"),
    ("t", "7", "extra"),
]


def blocks(entry, message):
    """Whether a block list with this one entry makes the message spam."""
    spam_filter = KeywordFilter([], [], block=[entry])
    return spam_filter.score(message).verdict == "spam"


@pytest.mark.parametrize("case", cases("disguises.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_disguise(case):
    assert blocks(case["entry"], case["message"]) == case["as_rule"]
    if "as_keyword" in case:
        counts = KeywordFilter([], [], [case["entry"]]).counts([case["message"]])
        assert counts.any() == case["as_keyword"]


@pytest.mark.parametrize(
    ("entry", "message", "blocked"),
    [
        ("viagra", "v!@gr@", True),
        ("casino*", "c4sinos", True),
        ("casino", "at𝐜𝐚𝐬𝐢𝐧𝐨now", True),
        ("работа", "р а б о т а", True),
        ("заработок", "3apa6oтoк", True),
        ("免费领取", "免 费 领 取", True),
        ("shop.example", "shop[.]example", True),
        ("easy cash", "3asy-cash", True),
        ("07700900123", "07700 900 123", True),
        ("=hello", "h3llo", True),
        ("*casino*", "Lucas in Oslo", False),
        ("together", "we went to get her", False),
        ("the rapist", "my therapist", False),
        ("easy cash", "easy. Cash is king", False),
        ("cash.app", "a cash app", False),
        ("#giveaway", "a giveaway", False),
        ("m0ney", "my money", False),
        ("schön", "schon", False),
        ("prizes", "prize 5", False),
        ("bikini", "bikin!", False),
        ("lucky88", "lucky888", False),
        ("phone", "iPhone micro\u00adphone", False),
        ("free", "f r e e", False),
    ],
)
def test_more_disguises_and_false_blocks(entry, message, blocked):
    assert blocks(entry, message) == blocked


@pytest.mark.parametrize(("letter", "sign", "word"), SIGNS_FOR_LETTERS)
def test_a_sign_stands_for_its_letter(letter, sign, word):
    assert blocks(word, word.replace(letter, sign))


def test_no_sign_is_missing_from_the_table_above():
    tested = {(letter, sign) for letter, sign, _ in SIGNS_FOR_LETTERS}
    known = {(letter, sign) for letter, signs in SUBSTITUTES.items() for sign in signs}
    assert tested == known


@pytest.mark.parametrize(("entry", "message"), [("claim", "ciaim"), ("prize", "prlze")])
def test_i_and_l_do_not_stand_for_each_other(entry, message):
    assert not blocks(entry, message)


def test_five_symbols_may_stand_between_letters_but_not_six():
    assert blocks("bonus", "b-----o-n-u-s")
    assert not blocks("bonus", "b------o-n-u-s")


def test_underscores_split_letters_as_other_symbols_do():
    assert blocks("bonus", "b_o_n_u_s")


def test_a_wildcard_lets_a_disguise_lie_inside_a_word_only_in_one_piece():
    assert blocks("*casino*", "myc4sinos")
    assert not blocks("*casino*", "myc.a.s.i.n.o")
    assert not blocks("*casino*", "c.a.s.i.n.os")


def test_spaced_capitals_may_follow_a_word_without_a_gap():
    assert blocks("bonus", "getB O N U S")
    assert not blocks("bonus", "getb o n u s")


def runs_of_letters(text):
    """The letters of a text without repeats, and how often each is repeated.

    For `book`, they are `bok` and [1, 2, 1].
    """
    letters = ""
    lengths = []
    for letter, run in groupby(text):
        letters += letter
        lengths.append(len(list(run)))
    return letters, lengths


def spell(words, entry):
    """Whether the words together spell the entry, perhaps with zeros and stretched letters."""
    words = [word.replace("0", "o") for word in words]
    letters, wanted_lengths = runs_of_letters(entry)
    found_letters, found_lengths = runs_of_letters("".join(words))
    if found_letters != letters:
        return False
    for letter, wanted, found in zip(letters, wanted_lengths, found_lengths, strict=True):
        is_in_one_word = any(letter * found in word for word in words)
        is_stretched = found > max(wanted, 2) and is_in_one_word
        if found != wanted and not is_stretched:
            return False
    return True


def look_disguised(words):
    """Whether these are more likely to be pieces of one word than ordinary words."""
    if len(words) == 1:
        return True
    if any(re.fullmatch("0+[a-z]{0,2}|[a-z]0+", word) for word in words):
        # A number stands for a letter only among spaced letters.
        return all(len(word) == 1 for word in words)
    if any("0" in word for word in words):
        return True
    lone_letters = [word for word in words if len(word) == 1]
    return len(lone_letters) > len("".join(words)) / 2


def slow_blocks(entry, message):
    """Decide by trying the rules for disguises on every run of words."""
    words = message.split()
    if entry in words:
        return True
    if len(entry) < 5:
        return False
    for start, end in combinations(range(len(words) + 1), 2):
        run = words[start:end]
        if spell(run, entry) and look_disguised(run):
            return True
    return False


def spellings_of(letter):
    """Ways to write one letter. The plain ones are listed often, so that many messages hit."""
    plain = [letter] * 6
    spaced = [letter + " "] * 3
    changed = [letter * 2, letter * 4, letter.replace("o", "0")]
    return st.sampled_from(plain + spaced + changed)


def messages_like(entry):
    surroundings = st.sampled_from(["", " ", "s ", " s", "b", "x "])
    letters = map(spellings_of, entry)
    return st.tuples(surroundings, *letters, surroundings).map("".join)


@settings(max_examples=500)
@given(data=st.data(), entry=st.sampled_from(["bonus", "books", "bonu", "snobs"]))
def test_disguises_equal_a_plain_slow_matcher(data, entry):
    messages = data.draw(st.lists(messages_like(entry), min_size=1))
    scores = KeywordFilter([], [], block=[entry]).score_many(messages)
    blocked = [verdict == "spam" for verdict in scores.verdict]
    assert blocked == [slow_blocks(entry, message) for message in messages]


def test_a_disguise_does_not_run_into_the_next_message():
    scores = KeywordFilter([], [], block=["bonus"]).score_many(["b o n", "u s"])
    assert "spam" not in scores.verdict


@pytest.mark.parametrize("near_miss", ["b ", "b", "b o n u ", "o"])
def test_a_megabyte_of_near_misses_does_not_hide_a_hit(near_miss):
    megabyte = near_miss * (10**6 // len(near_miss))
    stretched_bonus = "b" + "o" * 10**5 + "nus"
    assert blocks("bonus", f"{megabyte} x {stretched_bonus}")
