import mailbox
from email.message import EmailMessage
from pathlib import Path

import pytest

from keyword_filter import FilterError
from keyword_filter.messages.mail import mail_text


def mail(subject="Prize £", body="free café"):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.com", subject
    message.set_content(body, charset="latin-1", cte="base64")
    return message


def scored(cli, *arguments):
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
    Path("a.eml").write_bytes(b"Content-Type: text/plain; charset=utf-7\n\nfree +2AA-")
    Path("a.jsonl").write_bytes(rb'{"text": "free \ud800"}')
    assert [each[2] for each in scored(small, "a.eml", "a.jsonl")] == ["free \ufffd"] * 2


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
    assert scored(small, name) == [(name, 1, "one\nFrom here on"), (name, 6, "two\nfree café")]


def test_a_maildir_gives_its_mail_and_nothing_else(small):
    box = mailbox.Maildir("box")
    box.add(mail())
    box.add_folder("Junk").add(mail("other"))
    Path("box/tmp/partial").write_text("x")
    Path("box/dovecot-uidlist").write_text("x")
    assert [each[2] for each in scored(small, "box")] == ["Prize £\nfree café"]


def test_a_folder_has_one_message_in_each_file_and_names_those_that_fail(small):
    files = {"a.txt": b"Note: one\r\ntwo", "b.txt": b"\xa3", "c": bytes(mail()), ".DS_Store": b"\0"}
    Path("box").mkdir()
    for name, content in files.items():
        Path("box", name).write_bytes(content)
    assert scored(small, "box") == [("a.txt", 1, "Note: one\ntwo"), ("c", 1, "Prize £\nfree café")]
    assert small("score", "box").refused("b.txt, line 1", "--encoding")
