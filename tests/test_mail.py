import mailbox
from email.message import EmailMessage
from pathlib import Path

import pytest

from keyword_filter import FilterError
from keyword_filter.messages.mail import read_mail


def mail_text(raw, encoding):
    return read_mail(raw, encoding)[0]


def mail(subject="Prize £", body="free café"):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.com", subject
    message.set_content(body, charset="latin-1", cte="base64")
    return message


def places(cli, *arguments):
    return [
        (Path(each["source"]).name, each["line"], each["message"])
        for each in cli("score", *arguments, "--format", "jsonl").records
    ]


def test_text_is_the_decoded_subject_and_body_without_attachments():
    message = mail()
    message.add_attachment("win money", filename="notes.txt")
    message.add_attachment(b"\0\1", "image", "png", disposition="inline")
    assert mail_text(bytes(message), None) == "Prize £\nfree café"


def test_html_gives_its_visible_text_and_link_targets():
    message = mail(body="harmless")
    html = (
        "<style>p {}</style><![x]><p>fr<b>ee</b><!-- no --></p><p>caf&eacute;</p>"
        '<a href="http://example.com">here</a><script>no()</script>R&D'
    )
    message.add_alternative(html, subtype="html")
    assert mail_text(bytes(message), None) == "Prize £\nfree café here http://example.com R&D"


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
    assert mail_text(raw, None).encode().startswith(b"free")


def test_half_a_character_is_replaced(small):
    Path("a.eml").write_bytes(b"Content-Type: text/plain; charset=utf-8\n\nfree \xff")
    Path("a.jsonl").write_bytes(rb'{"text": "free \ud800"}')
    assert [each[2] for each in places(small, "a.eml", "a.jsonl")] == ["free \ufffd"] * 2


def test_mime_nested_thousands_deep_is_refused():
    raw = b"".join(
        b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(3000)
    )
    with pytest.raises(FilterError, match="too deeply"):
        mail_text(raw, None)


@pytest.mark.parametrize("name", ["saved.mbox", "Inbox"])
def test_an_mbox_gives_each_mail_with_its_first_line(small, name):
    box = mailbox.mbox(name)
    box.add("Subject: one\n\nFrom here on\n")
    box.add(mail("two"))
    box.close()
    assert places(small, name) == [(name, 1, "one\nFrom here on"), (name, 6, "two\nfree café")]


def test_a_maildir_gives_its_mail_and_nothing_else(small):
    box = mailbox.Maildir("box")
    box.add(mail())
    box.add_folder("Junk").add(mail("other"))
    Path("box/tmp/partial").write_text("x")
    Path("box/dovecot-uidlist").write_text("x")
    assert [each[2] for each in places(small, "box")] == ["Prize £\nfree café"]


def test_a_folder_has_one_message_in_each_file_and_names_those_that_fail(small):
    files = {"a.txt": b"Note: one\r\ntwo", "b.txt": b"\xa3", "c": bytes(mail()), ".DS_Store": b"\0"}
    Path("box").mkdir()
    for name, content in files.items():
        Path("box", name).write_bytes(content)
    assert places(small, "box") == [("a.txt", 1, "Note: one\ntwo"), ("c", 1, "Prize £\nfree café")]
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
    assert mail_text(b"Content-Type: text/html\n\n" + html.encode(), None) == text


def test_a_header_of_semicolons_and_endless_nesting_end_at_once():
    assert (
        mail_text(b'Content-Type: text/plain; a="' + b";" * 1_600_000 + b"\n\nwin", None) == "win"
    )
    with pytest.raises(FilterError, match="too deeply"):
        mail_text(b"Content-Type: text/html\n\n" + b"</div>" * 10**5 + b"<div></x>" * 10**5, None)


def test_a_sender_cannot_mark_a_mail_as_deleted(small):
    Path("box").write_text("From a 09:00\nReceived: by x\nX-Mozilla-Status: 0008\n\nwin\n")
    assert places(small, "box") == [("box", 1, "win")]
