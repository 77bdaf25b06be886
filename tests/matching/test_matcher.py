"""How often a keyword is found in a message, and where."""

import re
import sys

import pytest
import regex
from conftest import cases
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import FilterError, KeywordFilter, Settings
from keyword_filter.matching import regexes
from keyword_filter.matching.engine import automaton
from keyword_filter.matching.keyword_list import parse_keyword_list
from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Pattern, parse_argument
from keyword_filter.matching.matcher import Matcher
from keyword_filter.matching.text.normalizing import normalize

# This makes a text long enough to be searched by the word table instead of the automaton.
PADDING = "~" * 2000


def count(keyword, message, **settings):
    """The number of hits of one keyword in one message."""
    spam_filter = KeywordFilter([], [], [keyword], **settings)
    return spam_filter.counts([message])[0, 0]


@pytest.mark.parametrize("case", cases("matching.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_rule(case):
    keyword = case["keyword"]
    message = case["message"]
    assert count(keyword, message, match=case["match"]) == case["count"]
    assert count(keyword, message + PADDING, match=case["match"]) == case["count"]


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


def test_case_sensitive_keeps_case_and_normalizes_the_rest():
    assert count("FREE", "free FREE ＦＲＥＥ", case_sensitive=True) == 2
    assert count("Aa", "aa Aa", case_sensitive=True, match="substring") == 1


def test_a_phrase_does_not_run_into_the_next_message():
    spam_filter = KeywordFilter([], [], ["easy cash"])
    counts = spam_filter.counts(["easy", "cash", "easy ", " cash"])
    assert not counts.any()


def test_keywords_that_normalize_alike_count_once():
    listed = ["free", "FREE ; again", "£", "£*", r"\d\d", r"\d{2}"]
    assert KeywordFilter([], [], listed).keywords == ["free", "£", r"\d\d"]


def test_normalizing_a_normalized_character_changes_nothing():
    # The first eighth of Unicode holds nearly all the characters that normalizing changes.
    characters = map(chr, range(sys.maxunicode // 8))
    normalized_characters = set(normalize("\n".join(characters)))
    normalized_text = "\n".join(sorted(normalized_characters))
    assert normalize(normalized_text) == normalized_text


def is_word_character(character):
    # Chinese is written without spaces, so its characters do not join into words.
    if character in "免费":
        return False
    return bool(regex.match(r"[\p{L}\p{M}\p{N}_]", character))


def is_inside_word(text, position):
    """Whether one word runs on from the character before this position."""
    return is_word_character(text[position - 1]) and is_word_character(text[position])


def is_hit(pattern, text, start):
    end = start + len(pattern.text)
    expression = re.escape(pattern.text).replace(re.escape(ANY_DIGIT), "[0-9]")
    if not re.fullmatch(expression, text[start:end]):
        return False
    starts_well = pattern.open_start or not is_inside_word(text, start)
    ends_well = pattern.open_end or not is_inside_word(text, end)
    return starts_well and ends_well


def slow_count(pattern, text):
    """Count hits by applying the rules of matching at each position in turn."""
    # A NUL at either end gives the first and the last character a neighbour.
    text = f"\0{text}\0"
    hits = 0
    position = 1
    while position < len(text):
        if is_hit(pattern, text, position):
            hits += 1
            position += len(pattern.text)
        else:
            position += 1
    return hits


def text_made_of(pieces, **sizes):
    return st.lists(st.sampled_from(pieces), **sizes).map("".join)


def is_visible(text):
    return bool(text.strip(" \t\u200b\u0332\u3164"))


# Random text is made of few pieces, so that hits are common. Most of them are hard to normalize.
PIECES = [*"aaabb  01.£$Aеб免ßé_\u0301\u0323\u200b\tᴀ’…´٣οά\u0332™\u3164", "aaaaaaaa", "ab ab"]
MESSAGES = st.lists(text_made_of([*PIECES, "\n"], max_size=25), min_size=1)
KEYWORD_BODIES = text_made_of([*PIECES, r"\d"], min_size=1, max_size=3).filter(is_visible)
WILDCARDS = st.sampled_from(["", "", "*"])
KEYWORDS = st.tuples(WILDCARDS, KEYWORD_BODIES, WILDCARDS).map("".join)

# Filler keywords change how the search works. Many words bring in the word table, and many
# different letters make each letter take two bytes.
MANY_WORDS = [f"w{number}" for number in range(120)]
MANY_LETTERS = [chr(code) for code in range(0x1200, 0x1280)]
FILLERS = st.sampled_from([[], MANY_WORDS, MANY_LETTERS])


@given(
    written=st.lists(KEYWORDS, min_size=1),
    messages=MESSAGES,
    fillers=FILLERS,
    case_sensitive=st.booleans(),
    is_padded=st.booleans(),
)
def test_matcher_equals_a_plain_slow_one(written, messages, fillers, case_sensitive, is_padded):
    settings = Settings(case_sensitive=case_sensitive)
    keywords = parse_keyword_list(written + fillers, settings, "").listed
    padding = [PADDING] if is_padded else []
    counts = Matcher(keywords, settings).count(messages + padding).to_dense()

    patterns = [keyword.pattern for keyword in keywords[: len(written)]]
    for number, message in enumerate(messages):
        text = normalize(message.replace("\n", " "), case_sensitive)
        expected = [slow_count(pattern, text) for pattern in patterns]
        assert counts[number, : len(written)].tolist() == expected


@given(keyword=st.text("abAß ;*", min_size=1, max_size=3).filter(str.strip), messages=MESSAGES)
def test_substrings_equal_str_count(keyword, messages):
    counts = KeywordFilter([], [], [keyword], match="substring").counts(messages)
    substring = keyword.strip().casefold()
    expected = [message.casefold().count(substring) for message in messages]
    assert counts[:, 0].tolist() == expected


def can_be_a_pattern(text):
    return text != "" and text == text.strip(" ")


@given(st.text("ab;*\\d £" + ANY_DIGIT).map(normalize).filter(can_be_a_pattern))
def test_a_spelled_pattern_reads_back(text):
    line = Pattern(text).spell()
    keywords = parse_keyword_list([line], Settings(), "").listed
    assert keywords[0].pattern == Pattern(text)


def test_hits_across_search_windows_count_once(monkeypatch):
    monkeypatch.setattr(automaton, "_WINDOW_CHARACTERS", 7)
    assert count("ha ha", "ha " * 101) == 50


def test_spans_point_into_the_message_as_given():
    message = "Groß…  fr\u200bee  ＣＡＳＨ!"
    keywords = [parse_argument(text, Settings()) for text in ("gross", "free cash", "!")]
    spans = Matcher(keywords, Settings()).spans(message)
    found = [message[span.start : span.end] for span in spans]
    assert found == ["Groß", "fr\u200bee  ＣＡＳＨ", "!"]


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
    marks = "\u0301\u0323" * 500_000
    assert count("free", f"a{marks} free") == 1
