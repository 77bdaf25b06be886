"""Rules hit what a moderator means: no borrowed link is allowed, and no prose is blocked."""

from pathlib import Path

import pytest
from conftest import cases, scored, write_lines
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import KeywordFilter


def is_hit(message, block=(), allow=()):
    return bool(KeywordFilter([], [], block=block, allow=allow).score(message).rule)


@pytest.mark.parametrize("case", cases("rules.jsonl"), ids=lambda case: case["topic"])
def test_examples_of_every_kind(case):
    assert is_hit(case["message"], case.get("block", []), case.get("allow", [])) == case["hit"]


@pytest.mark.parametrize("case", cases("verdicts.jsonl"), ids=lambda case: case["topic"])
def test_the_verdicts_on_whole_files(cli, case):
    for name in "block", "allow":
        write_lines(f"{name}.txt", case.get(name, []))
    Path(case["file"]).write_bytes(case["content"].encode())
    assert [record["verdict"] for record in scored(cli, case["file"])] == case["verdicts"]


@pytest.mark.parametrize(
    "message",
    [
        "paypal.com",
        "(https://www.paypal.com/signin?next=/home).",
        "HTTPS://PAYPAL.COM:443",
        "[pay here](https://paypal.com)",
        '<a href="https://paypal.com">',
        "try paypal.com, or cash",
        "paypal.com...",
        "https://user@paypal.com/",
        "请访问paypal.com。谢谢",
        "👉paypal.com👍 •paypal.com URL:paypal.com well...see paypal.com @5pm",
        "Site: *paypal.com*, e.g. at 10:30 for $1.50",
        "mail help@paypal.com or see //www.paypal.com/a.html",
    ],
)
def test_an_allowed_domain_hits_where_it_is_the_host(message):
    assert is_hit(message, allow=["paypal.com"])


@pytest.mark.parametrize(
    "message",
    [
        "paypal.com.evil.example",
        "paypal.com。evil.example",
        "paypal.com%2eevil.example",
        "paypal.com-login.example",
        "secure-paypal.com",
        "secure\u2010paypal.com",
        "https://secure~paypal.com",
        "раypаl.com",
        "𝐩𝐚𝐲𝐩𝐚𝐥.com",
        "https://paypal.com:443@evil.example",
        "https://evil.example\\@paypal.com",
        "https://evil.example?next=https://paypal.com",
        "evil.example#paypal.com",
        "evil.example/(paypal.com)",
        "paypal.com@evil.example",
        "not paypal.com.evil.example but paypal.com",
        "paypal.com or 203.0.113.7/login",
        "paypal.com or //evil",
        "https://paypal.com/\u3164evil.example",
        "https://paypal.com/👉evil.example",
        "https://paypal.com的。com/x",
        "paypal.com or tel:+15550100",
        "paypal.com or evil\u200b.\u200bexample",
        "paypal.com or пример.рф",
        "paypal.com or 𝐞𝐯𝐢𝐥．𝐭𝐞𝐬𝐭",
        "https://paypal.com/go?to=https://evil.example",
        "https://paypal.com(@3405803783",
        "xn--paypal-.com paypal.com",
        "[paypal.com](https://evil.example)",
        "evil.example/" + "a" * 3000 + ".paypal.com",
    ],
    ids=lambda message: message[:40],
)
def test_an_allowed_domain_does_not_hit_where_it_is_borrowed(message):
    assert not is_hit(message, allow=["paypal.com"])


@pytest.mark.parametrize(
    ("entry", "message", "expected"),
    [
        ("video.example/@ours", "at https://video.example/@ours?tab=1", True),
        ("video.example/@ours", "at video.example/@ours.", True),
        ("video.example/@ours", "video.example/@ours.gift", False),
        ("video.example/@ours", "video.example/@ours/../@theirs", False),
        ("video.example/@ours", "my-video.example/@ours", False),
        ("good.example/", "good.example/anything", True),
        ("https://good.example", "https://good.example.bad.test", False),
        ("*.good.example", "shop.good.example.bad.test", False),
        ("*.good.example", "https://shop.good.example", True),
        ("help@good.example", "write to help@good.example.", True),
        ("help@good.example", "no.help@good.example", False),
        ("our shop", "OUR  Shop", True),
        ("our shop", "our shоp", False),
        ("наш магазин", "Наш магазин", True),
    ],
)
def test_paths_addresses_and_words_are_allowed_strictly(entry, message, expected):
    assert is_hit(message, allow=[entry]) == expected


def test_a_blocked_domain_hits_wherever_it_stands():
    assert is_hit("https://short.example/?to=bad.test", block=["bad.test"])


@pytest.mark.parametrize(
    ("entry", "message", "expected"),
    [
        ("islam", "it is 1am already", False),
        ("these", "paid the $ 3 fee", False),
        ("theresa", "there's a way", False),
        ("force", "a meter for c & e", False),
        ("therein", "not there! Not now", False),
        ("orina", "online,or,in,a shop", False),
        ("penis", "a pen|is", False),
        ("bet365", "I bet 3.65 on it", False),
        ("lucky88", "so lucky. 88 came", False),
        ("12345", "at 12:34 5 came", False),
        ("free money", "Entry is free.Money goes to charity", False),
        ("free money", "free - money back", False),
        ("lotto", "won 1-0, 7 to go", False),
        ("lotto", "1 0 7 7 0", False),
        ("1️⃣", "only 1 left", False),
        ("bonus", "b 0 n u 5", True),
        ("casino", "c|a|s|i|n|o", True),
        ("casino", "c!a!s!i!n!o", True),
        ("viagra", "v|agra", True),
        ("shop.example", "shop . example", True),
        ("luckyspin", "𝐥𝐮𝐜𝐤𝐲 𝐬𝐩𝐢𝐧", True),
        ("goldencasino", "gol den casino", True),
        ("🅱️", "🅱️ruh", True),
    ],
)
def test_prose_is_told_from_disguise(entry, message, expected):
    assert is_hit(message, block=[entry]) == expected


PROSE = st.lists(
    st.sampled_from(
        ["to", "as", "is", "it", "so", "at", "lot", "set", "9:31", "10-7", "$5", "1.07", "5am", "3"]
    ),
    max_size=12,
).map(" ".join)


@given(st.lists(PROSE, min_size=1))
def test_short_words_and_numbers_spell_no_rule(messages):
    rules = ["togel", "lotto", "asses", "asset", "toast", "atlas", "tosses", "isles", "sites"]
    assert "spam" not in KeywordFilter([], [], block=rules).score_many(messages).verdict


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("ＵＳＢを買った", False),
        ("ＦＲＥＥ gift", True),
        ("10 kΩ", False),
        ("ℹ️ info", False),
        ("ＬＵ Ｃ Ｋ Ｙ ＷＩ Ｎ", True),
        ("A 𝐗 𝐿 𝟽 𝟩 𝟽", True),
        ("CO₂ m² H₂O", False),
        ("ＰＣ と ＴＶ ＣＤ", False),
        ("① milk ② eggs ③ tea", False),
    ],
)
def test_ordinary_typography_is_not_disguised(message, expected):
    assert is_hit(message, block=["<disguised>"]) == expected


@pytest.mark.parametrize(
    "message",
    [
        "[https://good.example/login](https://bad.test)",
        "[log in at good.example now](https://bad.test)",
        "<https://bad.test|Log in at good.example>",
        "good.example https://bad.test/login",
        "good.example <https://bad.test>",
    ],
)
def test_a_links_label_is_not_where_it_leads(message):
    assert not is_hit(message, allow=["good.example"])
    assert is_hit(message.replace("bad.test", "good.example"), allow=["good.example"])


@pytest.mark.parametrize(
    ("message", "hit"),
    [
        ("Parking is free\nMoney is due on Friday", True),
        ("It's free—money goes to charity", False),
        ("get free\nmoney now", True),
        ("FREE\nMONEY", True),
    ],
)
def test_a_phrase_may_wrap_but_does_not_run_past_a_dash(message, hit):
    assert is_hit(message, block=["free money"]) == hit


@pytest.mark.parametrize("entry", ["bücher.example", "xn--bcher-kva.example"])
@pytest.mark.parametrize("message", ["https://bücher.example/a", "xn--bcher-kva.example"])
def test_both_spellings_of_a_domain_are_one(entry, message):
    assert is_hit(message, allow=[entry])
    assert is_hit(message, block=[entry])


def test_links_may_be_allowed_by_different_rules_but_not_past_an_exception():
    allow = ["good.example", "video.example/@ours", "!forum.good.example"]
    assert is_hit("good.example and video.example/@ours", allow=allow)
    assert not is_hit("good.example and video.example/@theirs", allow=allow)
    assert not is_hit("good.example and forum.good.example/post", allow=allow)


def test_a_phrase_stays_out_of_the_body_in_every_chunk():
    spam_filter = KeywordFilter([], [], block=["free money"])
    messages = ["x" * 300_000, "Room is free\nMoney matters", "Offer\nGet Free\nMoney"]
    fields = [{}, {"subject": "Room is free"}, {"subject": "Offer"}]
    assert spam_filter.score_many(messages, fields).verdict.tolist() == ["unsure", "unsure", "spam"]


@pytest.mark.parametrize(
    ("entry", "message"), [("ещё", "ЕЩЕ"), ("еще", "Ещё"), ("еще", "еще\u0308")]
)
def test_russian_yo_is_ye(entry, message):
    assert is_hit(message, block=[entry])


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("m.jsonl", ['{"text": "https://paypal.com", "entities": [{"url": "https://paypal.co"}]}']),
        (
            "m.eml",
            ["Content-Type: text/html", "", '<base href="//a.test"><a href="x">paypal.com</a>'],
        ),
        ("m.eml", ["Content-Type: text/html", "", 'paypal.com <v:roundrect href="//a.test">Go']),
    ],
)
def test_a_target_that_is_not_written_out_is_a_link_too(cli, name, lines):
    write_lines("allow.txt", ["paypal.com"])
    write_lines(name, lines)
    assert scored(cli, name)[0]["verdict"] == "unsure"
