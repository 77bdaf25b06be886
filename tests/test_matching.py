import re
import sys

import pytest
import regex
from conftest import cases
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import FilterError, KeywordFilter, Settings
from keyword_filter.matching import automaton, regexes
from keyword_filter.matching.keyword_list import parse_keyword_list
from keyword_filter.matching.keywords import ANY_DIGIT, Pattern, parse_argument
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.normalizing import normalize

# Long enough to bring in the word table.
PADDING = "~" * 2000


def count(keyword, message, **settings):
    return KeywordFilter([], [], [keyword], **settings).counts([message])[0, 0]


@pytest.mark.parametrize("case", cases("matching.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_rule(case):
    keyword, message, match = case["keyword"], case["message"], case["match"]
    assert count(keyword, message, match=match) == case["count"]
    assert count(keyword, message + PADDING, match=match) == case["count"]


@pytest.mark.parametrize(
    ("keyword", "message", "expected"),
    [
        (r"09\d{3}", "٠٩١٢٣ and ٠٨١٢٣", 1),
        ("nokia", "NΟΚIA", 1),
        ("paypal", "рaураl", 1),
        ("easy cash", "easy \u200b \r\n cash", 1),
        ("한", "\u1112\u1161\u11ab", 1),
        ("cafe*", "café", 0),
        ("a\\\\", "a\\ b", 1),
        (r"*1\d*", "2111", 1),
        ("internationalisations", "internationalisation internationalisations " + PADDING, 1),
    ],
)
def test_harder_examples(keyword, message, expected):
    assert count(keyword, message) == expected


def test_case_sensitive_keeps_case_and_folds_the_rest():
    assert count("FREE", "free FREE ＦＲＥＥ", case_sensitive=True) == 2
    assert count("Aa", "aa Aa", case_sensitive=True, match="substring") == 1


def test_a_phrase_does_not_run_into_the_next_message():
    assert not KeywordFilter([], [], ["easy cash"]).counts(["easy", "cash", "easy ", " cash"]).any()


def test_keywords_that_fold_alike_count_once():
    listed = ["free", "FREE ; again", "£", "£*", r"\d\d", r"\d{2}"]
    assert KeywordFilter([], [], listed).keywords == ["free", "£", r"\d\d"]


def test_folding_a_folded_character_changes_nothing():
    folded = "\n".join(sorted(set(normalize("\n".join(map(chr, range(sys.maxunicode // 8)))))))
    assert normalize(folded) == folded


def is_word(character):
    return bool(regex.match(r"[\p{L}\p{M}\p{N}_]", character)) and character not in "免费"


def slow_count(pattern, text):
    """The rules, applied at each position in turn."""
    shape = re.compile(re.escape(pattern.text).replace(re.escape(ANY_DIGIT), "[0-9]"))
    text, hits, start = f"\0{text}\0", 0, 1
    while start < len(text):
        end = start + len(pattern.text)
        if (
            shape.fullmatch(text[start:end])
            and (pattern.open_start or not (is_word(text[start]) and is_word(text[start - 1])))
            and (pattern.open_end or not (is_word(text[end - 1]) and is_word(text[end])))
        ):
            hits, start = hits + 1, end
        else:
            start += 1
    return hits


PIECES = [*"aaabb  01.£$Aеб免ßé_\u0301\u0323\u200b\tᴀ’…´٣οά\u0332™\u3164", "aaaaaaaa", "ab ab"]
MESSAGES = st.lists(
    st.lists(st.sampled_from([*PIECES, "\n"]), max_size=25).map("".join), min_size=1
)
BODIES = st.lists(st.sampled_from([*PIECES, r"\d"]), min_size=1, max_size=3).map("".join)
STARS = st.sampled_from(["", "", "*"])
KEYWORDS = st.tuples(
    STARS, BODIES.filter(lambda body: body.strip(" \t\u200b\u0332\u3164")), STARS
).map("".join)
# Enough words for the table, and enough letters to need two bytes for each.
FILLERS = st.sampled_from(
    [[], [f"w{n}" for n in range(120)], list(map(chr, range(0x1200, 0x1280)))]
)


@given(st.lists(KEYWORDS, min_size=1), MESSAGES, FILLERS, st.booleans(), st.booleans())
def test_matcher_equals_a_plain_slow_one(written, messages, fillers, case_sensitive, padded):
    settings = Settings(case_sensitive=case_sensitive)
    keywords = parse_keyword_list(written + fillers, settings, "").listed
    counts = Matcher(keywords, settings).count(messages + [PADDING] * padded).to_dense()
    for message, row in zip(messages, counts, strict=False):
        text = normalize(message.replace("\n", " "), case_sensitive)
        expected = [slow_count(keyword.pattern, text) for keyword in keywords[: len(written)]]
        assert row[: len(written)].tolist() == expected


@given(st.text("abAß ;*", min_size=1, max_size=3).filter(str.strip), MESSAGES)
def test_substrings_equal_str_count(keyword, messages):
    counts = KeywordFilter([], [], [keyword], match="substring").counts(messages)
    assert counts[:, 0].tolist() == [
        m.casefold().count(keyword.strip().casefold()) for m in messages
    ]


@given(st.text("ab;*\\d £" + ANY_DIGIT).map(normalize).filter(lambda t: t == t.strip(" ") != ""))
def test_a_spelled_pattern_reads_back(text):
    assert parse_keyword_list([Pattern(text).spell()], Settings(), "").listed[0].pattern == Pattern(
        text
    )


def test_hits_across_search_windows_count_once(monkeypatch):
    monkeypatch.setattr(automaton, "_WINDOW_CHARACTERS", 7)
    assert count("ha ha", "ha " * 101) == 50


def test_spans_point_into_the_message_as_given():
    message = "Groß…  fr\u200bee  ＣＡＳＨ!"
    keywords = [parse_argument(text, Settings()) for text in ("gross", "free cash", "!")]
    spans = Matcher(keywords, Settings()).spans(message)
    assert [message[start:end] for start, end, _ in spans] == ["Groß", "fr\u200bee  ＣＡＳＨ", "!"]


@pytest.mark.parametrize(
    ("keyword", "match", "cause"),
    [
        ("*", "word", "everywhere"),
        ("* *", "word", "everywhere"),
        (r"\d{999999999}", "word", "1,000"),
        (r"\d{600}\d{600}", "word", "1,000"),
        ("a" * 1001, "substring", "1,000"),
        ("(", "regex", "no regular expression"),
        (r"\d{999999999}", "regex", "repeats"),
        ("((a{999}){999}){999}", "regex", "repeats"),
    ],
)
def test_a_bad_keyword_is_refused_with_its_line(keyword, match, cause):
    with pytest.raises(FilterError, match=f"keywords, line 2: .*{cause}"):
        KeywordFilter([], [], ["fine", keyword], match=match).counts([])


def test_endless_backtracking_stops_with_an_error(monkeypatch):
    monkeypatch.setattr(regexes, "_SECONDS_PER_MESSAGE", 0.05)
    with pytest.raises(FilterError, match=r"line 1: .*backtracks"):
        count("(a|aa)+$", "a" * 80 + "!", match="regex")


def test_a_pile_of_combining_marks_does_not_hide_the_rest():
    assert count("free", "a" + "\u0301\u0323" * 500_000 + " free") == 1
