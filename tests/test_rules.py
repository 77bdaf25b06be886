import re
from itertools import combinations, groupby
from pathlib import Path

import pytest
from conftest import HAM, KEYWORDS, SPAM, cases, read_lines, scored, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from keyword_filter import FilterError, KeywordFilter


def verdict(message, block=(), allow=(), **options):
    return KeywordFilter([], [], block=block, allow=allow, **options).score(message).verdict


@pytest.mark.parametrize("case", cases("disguises.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_disguise(case):
    entry, message = case["entry"], case["message"]
    assert (verdict(message, [entry]) == "spam") == case["as_rule"]
    if "as_keyword" in case:
        assert KeywordFilter([], [], [entry]).counts([message]).any() == case["as_keyword"]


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
    assert (verdict(message, [entry]) == "spam") == blocked


def slow_blocks(entry, message):
    """The rules for disguises, tried on every run of words."""

    def spells(words):
        runs = [
            [(letter, len(list(run))) for letter, run in groupby(text)]
            for text in (entry, "".join(words).replace("0", "o"))
        ]
        if [letter for letter, _ in runs[0]] != [letter for letter, _ in runs[1]]:
            return False
        for (letter, wanted), (_, found) in zip(*runs, strict=True):
            in_one_word = any(letter * found in word.replace("0", "o") for word in words)
            if found != wanted and not (found > max(wanted, 2) and in_one_word):
                return False
        has_inner_digit = any(re.search("[a-z]0+[a-z]", word) for word in words)
        unlike_words = len(words) > 2 and sum(len(word) > 2 for word in words) < 2
        return len(words) == 1 or has_inner_digit or unlike_words

    words = message.split()
    runs = (words[start:end] for start, end in combinations(range(len(words) + 1), 2))
    return entry in words or (len(entry) >= 5 and any(map(spells, runs)))


@settings(max_examples=500)
@given(st.data(), st.sampled_from(["bonus", "books", "bonu", "snobs"]))
def test_disguises_equal_a_plain_slow_matcher(data, entry):
    def disguised(letter):
        return st.sampled_from(
            [letter] * 6 + [letter + " "] * 3 + [letter * 2, letter * 4, letter.replace("o", "0")]
        )

    context = st.sampled_from(["", " ", "s ", " s", "b", "x "])
    messages = data.draw(
        st.lists(st.tuples(context, *map(disguised, entry), context).map("".join), min_size=1)
    )
    verdicts = KeywordFilter([], [], block=[entry]).score_many(messages).verdict
    assert (verdicts == "spam").tolist() == [slow_blocks(entry, each) for each in messages]


def test_a_disguise_does_not_run_into_the_next_message():
    assert "spam" not in KeywordFilter([], [], block=["bonus"]).score_many(["b o n", "u s"]).verdict


@pytest.mark.parametrize("filler", ["b ", "b", "b o n u ", "o"])
def test_a_megabyte_of_near_misses_does_not_hide_a_hit(filler):
    assert (
        verdict(filler * (10**6 // len(filler)) + " x b" + "o" * 10**5 + "nus", ["bonus"]) == "spam"
    )


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Essex", "spam"),
        ("Sussex", "unsure"),
        ("Sussex sex", "spam"),
        (" Hello\u200b ", "spam"),
        ("hello you", "unsure"),
        ("#tag", "spam"),
        ("# a note; note", "unsure"),
        ("a ! b", "spam"),
        ("my channel", "ham"),
        ("my channel sex", "spam"),
        ("my ch4nnel", "unsure"),
        ("bad channel", "unsure"),
        ("sex channel", "spam"),
    ],
)
def test_syntax_and_precedence(message, expected):
    block = ["*sex* ; why", "!sussex", "=hello", "# a note", "#", "; note", "#tag", r"\!"]
    assert verdict(message, block, ["channel", "!bad channel", "!sex channel"]) == expected


def test_rule_match_is_apart_from_match():
    block = ["# note", "!x;y", "=a"]
    assert [
        verdict(each, block, rule_match="substring") for each in ("A!X;YZ", "b=a", "# note", "a")
    ] == ["spam", "spam", "unsure", "unsure"]
    assert [
        verdict(each, ["=a|ab", r"\d{3}"], rule_match="regex") for each in ("ab", "x123", "abc")
    ] == ["spam", "spam", "unsure"]
    assert verdict("WINDOW", ["win"], match="substring") == "unsure"
    assert verdict("WIN", ["win"], case_sensitive=True) == "spam"


@pytest.mark.parametrize(
    ("rule", "match"), [("!", "word"), ("*", "word"), ("(", "regex"), ("a|", "regex")]
)
def test_a_bad_rule_names_its_file_and_line(small, rule, match):
    write_lines("allow.txt", ["fine", rule])
    assert small("score", "--text", "x", "--rule-match", match).refused("allow.txt, line 2")


def test_rules_decide_and_leave_the_methods_as_they_are(small):
    texts = "--text", "hello friend", "--text", "win money", "--text", "free money"
    before = scored(small, *texts)
    write_lines("block.txt", ["# note", "friend"])
    write_lines("more.txt", ["win"])
    decided = [("spam", "block.txt:2: friend"), ("ham", "more.txt:1: win"), ("spam", "")]
    assert scored(small, *texts, "--allow", "more.txt") == [
        record | {"verdict": verdict, "rule": rule}
        for record, (verdict, rule) in zip(before, decided, strict=True)
    ]
    rows = small("score", *texts, "--allow", "more.txt", "--format", "csv").rows
    assert [(row["verdict"], row["rule"]) for row in rows] == decided
    assert len(scored(small, *texts, "--only", "spam")) == 3
    assert small("score", "--text", "hello friend", "--check").status == 1
    assert small("score", "--text", "win money", "--allow", "more.txt", "--check").status == 0
    for command in ["score", "--text"], ["explain"]:
        assert "block.txt:2: friend" in small(*command, "my friend").out


def test_with_no_rules_nothing_new_is_on_the_screen(small):
    for command in ["score", "--text", "win"], ["explain", "win"], ["evaluate"]:
        assert not re.search("Verdict|rules", small(*command).out)


def test_rules_work_alone_and_the_starter_set_stays_out(cli):
    write_lines("a.txt", ["bonus"])
    write_lines("b.txt", ["other"])
    options = "--block", "a.txt", "--block", "b.txt", "--text", "b0nus", "--text", "free prize"
    rows = cli("score", *options, "--format", "csv").rows
    assert [(row["verdict"], row["probability"], row["bayes_verdict"]) for row in rows] == [
        ("spam", "", ""),
        ("unsure", "", ""),
    ]
    assert scored(cli, *options)[0]["heuristic"] is None
    table = cli("score", *options)
    assert ("Bayes" in table.out, table.err) == (False, "")
    assert "a.txt:1: bonus" in cli("explain", "b0nus", "--block", "a.txt").out
    cli("learn", "spam", "--text", "x")
    assert "Only the rules apply: ham.txt holds no samples" in cli("score", *options).err


def test_explain_highlights_a_disguise_as_it_was_written(small, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    write_lines("block.txt", ["bonus"])
    for written in "B.0.N.U.S", "b̲o̲n̲u̲s̲":
        assert f"ß… \x1b[1;4;7;31m{written}\x1b[0m now" in small("explain", f"ß… {written} now").out


def test_evaluate_and_audit_apply_the_rules(small):
    spam_filter = KeywordFilter(
        SPAM, HAM, KEYWORDS, block=["call", "money", "win"], allow=["free", "hello", "see", "now"]
    )
    metrics = spam_filter.evaluate().with_rules
    assert (metrics.false_alarms, metrics.missed_spam) == (1, 0)
    found = {(each.keyword, each.problem): each.examples for each in spam_filter.audit()}
    assert found["call", "blocks ham"] == ("call me hello",)
    assert found["now", "allows spam"] == ("win money now",)
    write_lines("block.txt", ["call"])
    assert "With rules" in small("evaluate").out
    assert "blocks ham" in small("keywords", "audit").out


@pytest.mark.parametrize(("name", "other"), [("block", "call me hello"), ("allow", "urgent call")])
def test_add_and_remove_edit_a_list_of_rules(small, name, other):
    assert other in small("keywords", "add", "--list", name, "call", "--dry-run").out
    assert not Path(f"{name}.txt").exists()
    rows = small("keywords", "add", "--list", name, "call", "=call", "--format", "csv").rows
    assert [(row["spam_messages"], row["examples"]) for row in rows] == [("1", other), ("0", "")]
    assert "already listed" in small("keywords", "add", "--list", name, "CALL").out
    small("keywords", "remove", "--list", name, "CALL")
    assert (read_lines(f"{name}.txt"), read_lines("KeyWords.txt")) == (["=call"], KEYWORDS)


def test_a_comment_is_not_added_as_a_rule():
    with pytest.raises(FilterError, match="comment"):
        KeywordFilter([], []).add("# x", list="block")


def test_learn_says_when_a_sample_is_still_misjudged(small):
    assert "1 of 2" in small("learn", "spam", "--text", "hello there", "--text", "win big").err
    assert small("learn", "spam", "--text", "win more money").err == ""


@pytest.mark.parametrize(
    ("name", "message", "hits"),
    [
        (
            "<disguised>",
            "𝐰𝐢𝐧 frее b̲o̲n̲u̲s̲ c a s h, not café, 2ª, ٥, мир or a b c",
            ["𝐰𝐢𝐧", "frее", "b̲o̲n̲u̲s̲", "c a s h"],
        ),
        ("<capitals>", "WIN ПРИЗ, not OK, Win, MP3 or 免费领", ["WIN", "ПРИЗ"]),
        ("<emoji>", "💰✅, not 1, # or ©", ["💰", "✅"]),
        ("<Letters and digits>", "150p b0nus, not 150 or p", ["150p", "b0nus"]),
        (r"\<emoji>", "💰 <emoji>", ["<emoji>"]),
    ],
)
def test_named_keywords(name, message, hits):
    spam_filter = KeywordFilter([message], ["plain"], [name])
    assert [message[span.start : span.end] for span in spam_filter.explain(message).spans] == hits
    assert spam_filter.counts(["a b", "c d", message]).tolist() == [[0], [0], [len(hits)]]
