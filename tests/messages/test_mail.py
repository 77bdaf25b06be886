"""The text of a mail is what its reader would see, however the mail is encoded or stored."""

import binascii
import mailbox
from email.message import EmailMessage
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from pathlib import Path

import pytest
from conftest import messages_of, scored
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter import FilterError
from keyword_filter.messages.mail.mail_text import read_mail


def mail_text(raw):
    return read_mail(raw, encoding=None).text


def html_mail_text(html):
    return mail_text(b"Content-Type: text/html\n\n" + html.encode())


def mail(subject="Prize £", body="free café"):
    message = EmailMessage()
    message["From"] = "a@example.com"
    message["Subject"] = subject
    message.set_content(body, charset="latin-1", cte="base64")
    return message


def places(cli, path):
    """The file name, the line and the text of each message that `score` finds."""
    return [
        (Path(record["source"]).name, record["line"], record["message"])
        for record in scored(cli, path)
    ]


def test_text_is_the_decoded_subject_and_body_without_attachments():
    message = mail()
    message.add_attachment("win money", filename="notes.txt")
    message.add_attachment(b"\0\1", "image", "png", disposition="inline")
    assert mail_text(bytes(message)) == "Prize £\nfree café"


def test_html_gives_its_visible_text_and_link_targets():
    message = mail(body="harmless")
    html = (
        "<style>p {}</style><![x]><p>fr<b>ee</b><!-- no --></p><p>caf&eacute;</p>"
        '<a href="http://example.com">here</a><script>no()</script>R&D'
    )
    message.add_alternative(html, subtype="html")
    assert mail_text(bytes(message)) == "Prize £\nfree café here http://example.com R&D"


@pytest.mark.parametrize(
    "raw",
    [
        b"Content-Type: text/plain; charset=nonsense\n\nfree \xff",
        b"Content-Type: text/plain; charset=utf-8\n\nfree \xff",
        b"Content-Type: text/plain; charset=us-ascii\n\nfree \xc3\xa9",
        b"Content-Type: multipart/mixed; boundary=x\n\nfree",
        b"Content-Type: multipart/mixed; boundary=x\n\n--x\n\nfree",
        b"Content-Type: text/plain; charset=punycode\n\nfree",
        b"Content-Type: nonsense\n\nfree",
        b"Content-Transfer-Encoding: base64\n\nZnJlZQ",
        b"Subject: =?nonsense?q?free?= \xff =?utf-8?b?a?=\n\n",
        b"\xef\xbb\xbf\r\nSubject: =?utf-8?q?fr?=\r\n =?utf-8?q?ee?=\r\n\r\n",
        b"free, with no header",
    ],
)
def test_broken_mail_is_still_read(raw):
    # Encoding would fail if the text held half a character.
    as_utf8 = mail_text(raw).encode()
    assert as_utf8.startswith(b"free")


def test_half_a_character_is_replaced(small):
    Path("a.eml").write_bytes(b"Content-Type: text/plain; charset=utf-8\n\nfree \xff")
    Path("a.jsonl").write_bytes(rb'{"text": "free \ud800"}')
    assert messages_of(small, "a.eml", "a.jsonl") == ["free \ufffd"] * 2


def test_mime_nested_thousands_deep_is_refused():
    parts = [
        f"Content-Type: multipart/mixed; boundary={depth}\n\n--{depth}\n" for depth in range(3000)
    ]
    raw = "".join(parts).encode()
    with pytest.raises(FilterError, match="too deeply"):
        mail_text(raw)


@pytest.mark.parametrize("name", ["saved.mbox", "Inbox"])
def test_an_mbox_gives_each_mail_with_its_first_line(small, name):
    box = mailbox.mbox(name)
    box.add("Subject: one\n\nFrom here on\n")
    box.add(mail("two"))
    box.close()
    assert places(small, name) == [
        (name, 1, "one\nFrom here on"),
        (name, 6, "two\nfree café"),
    ]


@pytest.mark.parametrize("block_bytes", range(1, 30, 4))
def test_an_mbox_is_split_alike_whatever_the_block_size(small, monkeypatch, block_bytes):
    monkeypatch.setattr("keyword_filter.messages.mail.mbox.BLOCK_BYTES", block_bytes)
    Path("box").write_text("From a 09:00\nSubject: win\n\n>From me\n\n" * 3)
    assert places(small, "box") == [("box", line, "win\nFrom me") for line in (1, 6, 11)]


WORDS = st.lists(st.sampled_from(["win", "--", "é", "\n", "From:"]), min_size=1).map(" ".join)


@given(st.lists(WORDS, min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_the_parts_that_the_email_package_writes_are_read_back(texts, line_end):
    message = MIMEText("first")
    for text in texts:
        message = MIMEMultipart("mixed", _subparts=[MIMEMessage(message), MIMEText(f"a {text}")])
    raw = message.as_bytes(policy=message.policy.clone(linesep=line_end))
    assert mail_text(raw).split() == " a ".join(["first", *texts]).split()


def test_a_uuencoded_body_is_decoded():
    body = b"begin 644 a\n" + binascii.b2a_uu(b"win") + b"`\nend\n"
    assert mail_text(b"Content-Transfer-Encoding: x-uuencode\n\n" + body) == "win"


def test_a_maildir_gives_its_mail_and_nothing_else(small):
    box = mailbox.Maildir("box")
    box.add(mail())
    box.add_folder("Junk").add(mail("other"))
    Path("box/tmp/partial").write_text("x")
    Path("box/dovecot-uidlist").write_text("x")
    assert messages_of(small, "box") == ["Prize £\nfree café"]


def test_a_folder_has_one_message_in_each_file_and_names_those_that_fail(small):
    files = {
        "a.txt": b"Note: one\r\ntwo",
        "b.txt": b"\xa3",
        "c": bytes(mail()),
        ".DS_Store": b"\0",
    }
    Path("box").mkdir()
    for name, content in files.items():
        Path("box", name).write_bytes(content)
    assert places(small, "box") == [
        ("a.txt", 1, "Note: one\ntwo"),
        ("c", 1, "Prize £\nfree café"),
    ]
    assert small("score", "box").refused("b.txt, line 1", "--encoding")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("a<p hidden>x</p>", "a"),
        ('a<p style="color:red; DISPLAY : NONE"><b>x</b></p>', "a"),
        ('a<p style="opacity:0">x</p><p style="opacity:0.9">b</p>', "a b"),
        ('a<p style="max-height:0;overflow:hidden">x</p>', "a"),
        ('<div style="font-size:0">x<p style="font-size:14px">a</p></div>', "a"),
        ('<div style="visibility:hidden">x<p style="visibility:visible">a</p></div>', "a"),
        ('fr<span style="display:none">x</span>ee', "free"),
    ],
)
def test_hidden_text_is_left_out_and_text_shown_again_is_kept(html, text):
    assert html_mail_text(html) == text


def test_a_header_of_semicolons_is_read_at_once():
    header = b'Content-Type: text/plain; a="' + b";" * 1_600_000
    assert mail_text(header + b"\n\nwin") == "win"


@pytest.mark.parametrize(
    "markup",
    [
        pytest.param("<div>" * 10**5, id="nested"),
        pytest.param("<div><!--</div>-->" * 10**5, id="closed in comments"),
        pytest.param('<div title="</div>">' * 10**5, id="closed in attributes"),
        pytest.param("<p " + " ".join(f"a{n}" for n in range(150_000)) + ">", id="attributes"),
    ],
)
def test_endless_markup_hides_no_text(markup):
    text = html_mail_text(f"win {markup} money")
    assert text.startswith("win ")
    assert text.endswith(" money")


def test_the_cells_of_a_huge_table_stay_apart():
    html = "<table>" + "<tr><td>a</td><td>b</td>" * 3000
    assert html_mail_text(html).split() == ["a", "b"] * 3000


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<p style="display:none!important;display:block">x</p>a', "a"),
        ('<p hidden style="display:block">a</p>', "a"),
        ('<style>p{display:block!important}</style><p style="display:none">a</p>', "a"),
        ('<style>p{font-size:9px}</style><div style="font-size:0">x<p>a</p></div>', "a"),
        ('<div style="font-size:0">x<font size=3>a</font></div>', "a"),
        ('fr<div style="display:inline">ee</div><b style="display:block">a</b>', "free a"),
        ('<img alt="a"><input value="b"><input type=hidden value=x>', "a b"),
    ],
)
def test_text_that_may_be_shown_is_kept(html, text):
    assert html_mail_text(html) == text


@pytest.mark.parametrize(
    "charset", ["utf-16", "utf-32", "cp037", "hz-gb-2312", "zip", "idna", "\0"]
)
def test_no_charset_label_erases_plain_text(charset):
    raw = f"Content-Type: text/plain; charset={charset}\n\nwin money".encode()
    assert mail_text(raw) == "win money"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (b"d2luIA==\nbW9uZXk=", "win money"),
        (b"d2l!uIG1v bmV5", "win money"),
        (b"d2lu\n\n____\nThe list", "win\n____\nThe list"),
    ],
)
def test_base64_is_read_past_any_damage(body, text):
    assert mail_text(b"Content-Transfer-Encoding: base64\n\n" + body) == text


def test_a_character_may_be_split_between_encoded_words():
    assert mail_text(b"Subject: =?utf-8*en?q?caf=C3?= =?UTF-8?B?qQ?=\n\n") == "café"


def test_a_txt_is_one_mail_only_if_it_has_different_headers(small):
    Path("mail.txt").write_text("From: a@example.com\nSubject: win\n\nmoney\n")
    Path("lines.txt").write_text("Subject: win\n\nSubject: money\n")
    assert messages_of(small, "mail.txt") == ["win\nmoney"]
    assert messages_of(small, "lines.txt") == ["Subject: win", "Subject: money"]


def test_a_sender_cannot_mark_a_mail_as_deleted(small):
    Path("box").write_text("From a 09:00\nReceived: by x\nX-Mozilla-Status: 0008\n\nwin\n")
    assert places(small, "box") == [("box", 1, "win")]


def test_only_what_lies_between_the_boundaries_is_shown():
    raw = b"Content-Type: multipart/mixed; boundary=x\n\nbefore\n--x\n\nwin\n--x--\n\nafter"
    assert mail_text(raw) == "win"


def test_the_parts_of_a_digest_are_mails():
    raw = b"Content-Type: multipart/digest; boundary=x\n\n--x\n\nTo: b\n\nwin\n--x--"
    assert mail_text(raw) == "win"
