"""Rules about a field of a message, such as its sender."""

import email.policy
import json
import tarfile
from email.parser import BytesHeaderParser
from pathlib import Path

import pytest
from conftest import (
    posix_only,
    read_lines,
    read_record,
    running,
    scored,
    send,
    wait_until,
    write_lines,
)

from keyword_filter import KeywordFilter
from keyword_filter.messages.mail.mail_text import read_mail

PEST_RULE = "<from> pest@annoy.example"


def verdict(fields, block=(), allow=(), message="hello"):
    return KeywordFilter([], [], block=block, allow=allow).score(message, fields=fields).verdict


@pytest.mark.parametrize(
    ("rule", "fields", "is_blocked"),
    [
        (PEST_RULE, {"from": "pest@annoy.example"}, True),
        (PEST_RULE, {"From": '"Pest, The" <PEST@Annoy.example>'}, True),
        (PEST_RULE, {"from": "pest@annoy.example (The Pest)"}, True),
        (PEST_RULE, {"from": '"pest@annoy.example" <friend@good.example>'}, False),
        (PEST_RULE, {"from": '"A <pest@annoy.example>" <friend@good.example>'}, False),
        (PEST_RULE, {"from": "other.pest@annoy.example"}, False),
        (PEST_RULE, {"to": "pest@annoy.example"}, False),
        (PEST_RULE, {"from": None}, False),
        ("<from> The Pest <pest@annoy.example>", {"from": "pest@annoy.example"}, True),
        ("<From>pest@annoy.example", {"from": "pest@annoy.example"}, True),
        ("<from> @shop.example", {"from": "A <a@shop.example>"}, True),
        ("<from> *@shop.example", {"from": "a@shop.example"}, True),
        ("<from> @shop.example", {"from": "a@mail.shop.example"}, False),
        ("<from> @shop.example", {"from": "a@shop.example.test"}, False),
        ("<to> b@x.example", {"to": "a@x.example, B <b@x.example>"}, True),
        ("<list-id> dev.lists.example", {"List-Id": "Developers <dev.lists.example>"}, True),
        ("<author> bot7", {"author": "BOT7"}, True),
        ("<author> bot7", {"author": "bot77"}, False),
        ("<author> bot7", {"author": "I am <bot7>"}, False),
        ("<author> @bot7", {"author": "@bot7"}, True),
        ("<author.name> A B", {"Author": {"name": "a  b"}}, True),
        ("<user id> 7", {"user id": 7}, True),
        (PEST_RULE, {"from": "Pest <pest@annoy.example> (sent by a friend)"}, True),
        (PEST_RULE, {"from": "<@relay.example:pest@annoy.example>"}, True),
        (PEST_RULE, {"from": "pest @ annoy.example"}, True),
        (PEST_RULE, {"from": "friend@good.example, pest@annoy.example"}, True),
        (PEST_RULE, {"from": '"Pest <pest@annoy.example>'}, True),
        (PEST_RULE, {"from": "Deals@Shop [x <pest@annoy.example>"}, True),
        (PEST_RULE, {"from": "Pest pest@annoy.example"}, True),
        (PEST_RULE, {"from": '"pest"@annoy.example'}, True),
        (PEST_RULE, {"from": "'pest@annoy.example'"}, True),
        ("<author> *алёна*", {"author": "Алена"}, True),
        ("<from> @bücher.example", {"from": "a@xn--bcher-kva.example"}, True),
        ("<from> a@xn--bcher-kva.example", {"from": "A <a@BÜCHER.example>"}, True),
        ("<from> @good.example", {"from": "a@xn--good-.example"}, False),
        ("<from> *.bad.test", {"from": "A <a@n1.bad.test>"}, True),
        ("<from> *.bad.test", {"from": "a@n1.bad.test.example"}, False),
        ("<from> promo@*", {"from": "A <promo@x.example>"}, True),
        ("<from> *tech support*", {"from": "Acme Tech Support <a@x.example>"}, True),
        ("<from> *support", {"from": '"Acme Support" <a@x.example>'}, True),
        ("<from> @shop.example", {"from": '"a@shop.example" <a@x.example>'}, False),
        (r"<author> star\*", {"author": "star*"}, True),
        (r"<author> star\*", {"author": "stars"}, False),
        ("<author> *", {"author": "anyone"}, False),
    ],
)
def test_a_field_must_have_the_value(rule, fields, is_blocked):
    assert (verdict(fields, block=[rule]) == "spam") == is_blocked


def test_a_mention_of_the_sender_is_no_hit_unless_the_rule_is_escaped():
    assert verdict(None, block=[PEST_RULE], message=PEST_RULE) == "unsure"
    assert verdict(None, block=["\\" + PEST_RULE], message=PEST_RULE) == "spam"


def test_block_beats_allow_whichever_is_about_a_field():
    sender = {"from": "pest@annoy.example"}
    assert verdict(sender, allow=[PEST_RULE]) == "ham"
    assert verdict(sender, block=["hello"], allow=[PEST_RULE]) == "spam"
    assert verdict(sender, block=[PEST_RULE], allow=["hello"]) == "spam"


def test_an_exception_spares_one_address_of_a_domain():
    block = ["<from> @shop.example", "!<from> orders@shop.example"]
    assert verdict({"from": "news@shop.example"}, block) == "spam"
    assert verdict({"from": "orders@shop.example"}, block) == "unsure"


def test_many_messages_each_have_their_own_fields():
    spam_filter = KeywordFilter([], [], block=["<author> bot7"])
    scores = spam_filter.score_many(["a", "a"], fields=[{"author": "ann"}, {"author": "bot7"}])
    assert scores.verdict.tolist() == ["unsure", "spam"]
    with pytest.raises(TypeError, match="for each message"):
        spam_filter.score_many(["a", "a"], fields=[{}])


FILES = {
    "a.csv": "From,text\nfriend@good.example,hello\npest@annoy.example,hello\n",
    "a.jsonl": '{"text": "hello"}\n{"from": "pest@annoy.example", "text": "hello"}\n',
    "a.mbox": (
        "From a 09:00\nFrom: friend@good.example\n\nhello\n\n"
        "From a 09:00\nFrom: =?utf-8?q?P=C3=A9st?=\n <pest@annoy.example>\n\nhello\n"
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_sender_is_blocked_in_every_format(small, name):
    Path(name).write_text(FILES[name])
    small("keywords", "add", "--list", "block", PEST_RULE)
    friend, pest = scored(small, name)
    assert friend["verdict"] == "ham"
    assert pest["rule"] == f"block.txt:1: {PEST_RULE}"

    explanation = small("explain", "--file", name, "--line", pest["line"], "--format", "jsonl")
    assert "pest@annoy.example" in explanation.records[-1]["rule_hit"]
    with_rules = small("evaluate", "--test-spam", name, "--format", "jsonl").records[-1]
    assert with_rules["missed_spam"] == 1

    small("keywords", "remove", "--list", "block", PEST_RULE.upper())
    assert Path("block.txt").read_bytes() == b""


def test_delivery_allows_a_sender(small):
    write_lines("allow.txt", ["<from> @good.example"])
    write_lines("m.eml", ["From: Ann <ann@good.example>", "", "win money"])
    assert "; rule=allow" in small("score", "m.eml", "--format", "mail").out


@posix_only
def test_a_stream_takes_up_a_rule_about_a_field_that_it_did_not_need_before(small):
    line = json.dumps({"author": "bot7", "text": "hello"}) + "\n"
    with running("score", "-", "--input-format", "jsonl", "--format", "jsonl") as process:

        def is_blocked():
            send(process, line)
            return read_record(process)["verdict"] == "spam"

        assert not is_blocked()
        write_lines("block.txt", ["<author> bot7"])
        assert wait_until(is_blocked)


def test_adding_a_bare_address_mentions_the_sender_form(small):
    result = small("keywords", "add", "--list", "block", "pest@annoy.example")
    assert f"'{PEST_RULE}'" in result.err
    assert read_lines("block.txt") == ["pest@annoy.example"]


def test_a_whole_number_may_come_as_a_float():
    assert verdict({"id": 7.0}, block=["<id> 7"]) == "spam"


def test_a_sender_rule_that_cannot_work_gets_a_hint(small):
    add = "keywords", "add", "--list", "block"
    assert "'<from> @annoy.example'" in small(*add, "<from> annoy.example").err
    assert "is text, and no sender" in small(*add, PEST_RULE, "--rule-match", "substring").err


@pytest.mark.parametrize(
    ("list_name", "entry", "hint"),
    [
        ("keywords", "<author> bot7", "give --list block"),
        ("block", "<author.name> Pro*mo", "wildcard only at the start or the end"),
        ("block", "<author.name> ann", "cannot show what this rule hits"),
    ],
)
def test_any_rule_about_a_field_gets_its_hint(small, list_name, entry, hint):
    assert hint in small("keywords", "add", "--list", list_name, entry).err


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Ann <ann@work.example>, Bo <bo@work.example>", "ham"),
        ("ann@work.example, boss@work.example", "unsure"),
        ("ann@work.example <x@bad.test>", "unsure"),
        ("ann@work.example <bad>", "unsure"),
        ("ann@work.example (<x@bad.test>", "unsure"),
        ('"ann@work.example"', "unsure"),
        ("ann@work.example (Ann)", "ham"),
        ("Team: Ann <ann@work.example>;", "ham"),
        ('"ann@work.example" <x@bad.test>', "unsure"),
        ("=?utf-8?q?ann=40work=2Eexample?=", "unsure"),
        ("=?utf-8?q?=3Cann=40work=2Eexample=3E_=28?= <x@bad.test>", "unsure"),
        ("(" * 5000 + "ann@work.example", "unsure"),
        ('"' + '\\"' * 50_000 + " <ann@work.example>", "unsure"),
    ],
    ids=lambda value: value[:40],
)
def test_every_address_as_it_was_sent_must_be_allowed(cli, header, expected):
    write_lines("allow.txt", ["<from> *@work.example", "!<from> boss@work.example"])
    write_lines("m.eml", [f"From: {header}", "", "hello"])
    assert scored(cli, "m.eml")[0]["verdict"] == expected


def test_an_excepted_address_is_spared_whatever_its_name():
    rules = ["<from> *bank*", "!<from> @bank.example"]
    assert verdict({"from": "Your Bank <a@bad.test>"}, block=rules) == "spam"
    assert verdict({"from": "Your Bank <a@bank.example>"}, block=rules) == "unsure"


def test_audit_lists_rules_that_can_never_hit(cli):
    write_lines("block.txt", ["<from> annoy.example", PEST_RULE, "<author> a*b", "<author> a*"])
    findings = cli("keywords", "audit", "--format", "jsonl").records
    assert [(found["line"], found["problem"]) for found in findings] == [
        (1, "never hits"),
        (3, "never hits"),
    ]


def test_score_names_a_rule_about_a_field_that_no_message_has(cli):
    write_lines("block.txt", ["<author> bot7", "<auther> bot7"])
    write_lines("m.csv", ["author,text", "ann,hello"])
    (notice,) = cli("score", "m.csv", "--format", "csv").err.splitlines()
    assert notice.endswith("could not hit: block.txt:2: <auther> bot7")
    assert cli("score", "--text", "hello", "--format", "csv").err == ""


def test_every_address_that_email_finds_in_real_mail_is_hit_by_its_own_rule(corpora):
    with tarfile.open(corpora / "raw-mail.tar.gz") as archive:
        raw_mails = [archive.extractfile(member).read() for member in archive if member.isfile()]
    # One mail for each different header is enough.
    by_header = {read_mail(raw, None).headers("from"): raw for raw in raw_mails}
    for header, raw in by_header.items():
        sender = BytesHeaderParser(policy=email.policy.default).parsebytes(raw)["from"]
        for address in getattr(sender, "addresses", ()):
            if address.domain and address.addr_spec.isascii():
                assert verdict({"from": header}, block=[f"<from> {address.addr_spec}"]) == "spam", (
                    header
                )
