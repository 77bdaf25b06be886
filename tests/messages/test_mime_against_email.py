"""Our MIME splitter finds what the `email` package does, and reads past damage."""

import base64
import email
import email.policy
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyword_filter.messages.mail.mail_text import read_mail
from keyword_filter.messages.mail.mime import Part

PIECES = ["win", "für", "免费", " ", "\n", "\n\n", "--", "=", "From ", "To: x", "a" * 90, "=?"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def leaf(text, subtype, transfer_encoding, charset):
    part = EmailMessage()
    part.set_content(text, subtype=subtype, cte=transfer_encoding, charset=charset)
    return part


def multipart(subtype, parts):
    container = EmailMessage()
    container["Content-Type"] = f"multipart/{subtype}"
    container.set_payload(parts)
    return container


def forwarded(mail):
    container = EmailMessage()
    container.set_content(mail)
    return container


LEAVES = st.builds(
    leaf,
    TEXTS,
    st.sampled_from(["plain", "html"]),
    st.sampled_from(["base64", "quoted-printable", "8bit"]),
    st.sampled_from(["utf-8", "gb18030"]),
)
MAILS = st.recursive(
    LEAVES,
    lambda parts: (
        st.builds(
            multipart,
            st.sampled_from(["mixed", "alternative"]),
            st.lists(parts, min_size=1, max_size=3),
        )
        | st.builds(forwarded, parts)
    ),
    max_leaves=6,
)


@given(MAILS, st.sampled_from(["\n", "\r\n"]))
def test_the_parts_are_those_that_email_finds(mail, line_end):
    raw = mail.as_bytes(policy=email.policy.default.clone(linesep=line_end))
    theirs = [
        (part.get_content_type(), part.get_content_charset(), part.get_payload(decode=True))
        for part in email.message_from_bytes(raw).walk()
        if not part.is_multipart()
    ]
    ours = [
        (part.type.name, part.type.charset, part.content())
        for part in Part(memoryview(raw)).leaves()
    ]
    assert ours == theirs


@given(
    st.lists(st.sampled_from(["win", "für", "免费", "a" * 40, "_", "?"]), min_size=1).map(" ".join)
)
def test_a_subject_is_what_email_wrote(subject):
    mail = EmailMessage()
    mail["Subject"] = subject
    raw = mail.as_bytes()
    expected = email.message_from_bytes(raw, policy=email.policy.default)["subject"]
    assert read_mail(raw, None).text.split() == expected.split()


@pytest.mark.parametrize(
    "text", ["try our luckyspin", "try our luckyspins"], ids=["padded", "unpadded"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_footer_below_base64_stays_as_it_is(text, line_end):
    lines = [
        "Content-Transfer-Encoding: base64",
        "",
        base64.b64encode(text.encode()).decode(),
        "",
        "Scanned on arrival",
    ]
    assert (
        read_mail(line_end.join(lines).encode(), None).text.split()
        == f"{text} Scanned on arrival".split()
    )


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b'Content-Type: "text/html"\n\nw<b>i</b>n', "win"),
        (b'Content-Type: "text/html; charset=utf-8"\n\nw<b>i</b>n', "win"),
        (b"Content-Type: text/html charset=latin1\n\nf<b>\xfc</b>r", "für"),
        (b"Content-Type: text/plain; format=flowed; delsp=yes\n\nw \nin", "win"),
        (b"Subject: =?latin1?q?f=FCr_gr\xfcn?=\n\n", "für grün"),
        (b"To: a\nbroken\nSubject: hi\nContent-Transfer-Encoding: base64\n\nd2lu", "hi broken win"),
        (b"Content-Transfer-Encoding: base64\nX-Bad Name: 1\n\nd2lu", "win"),
        (b"To: a\nHello\non-line at https://a.test", "Hello on-line at https://a.test"),
        (b"Subject: hi\nno blank line\nNote: this\n\nend", "hi no blank line Note: this end"),
    ],
)
def test_no_text_is_lost_to_a_sloppy_header(raw, expected):
    assert read_mail(raw, None).text.split() == expected.split()


@pytest.mark.parametrize("as_file", [False, True])
def test_an_attached_mail_is_read_with_the_rest(as_file):
    spam = leaf("Claim it", "plain", "base64", "utf-8")
    spam["Subject"] = "A prize"
    report = leaf("Is this spam?", "plain", "8bit", "utf-8")
    if as_file:
        report.add_attachment(spam.as_bytes(), "application", "octet-stream", filename="a.eml")
    else:
        report.add_attachment(spam)
    report.add_attachment("Not this", filename="notes.txt")
    assert (
        read_mail(report.as_bytes(), None).text.replace("\n\n", "\n")
        == "Is this spam?\nA prize\nClaim it"
    )


@pytest.mark.parametrize(
    "left_open",
    [
        f'<a href="https://a.test/{"x" * 50_000}">',
        "".join(f"<b id={number}>" for number in range(1500)),
    ],
    ids=["link", "styles"],
)
def test_a_tag_that_is_left_open_does_not_multiply_the_text(left_open):
    raw = f"Content-Type: text/html\n\n<p>{left_open}{'<p>a' * 2400} win".encode()
    text = read_mail(raw, None).text
    assert len(text) < 2 * len(raw)
    assert "win" in text.split()
