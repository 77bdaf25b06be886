"""`score --format mail`: a mail comes in, and goes out again with its verdict in a header."""

import re
from pathlib import Path

import pytest
from conftest import run_process, write_lines

# This has an mbox's envelope, a body line that looks like another, and a byte that is not UTF-8.
MAIL = b"From a 09:00\nFrom: a@example.com\nSubject: win money\n\nFrom here \xff\n"


def header_for_the_mail():
    """The header that the small filter must give to MAIL, worked out by hand.

    The mail has win and money, and lacks free, hello and urgent. A keyword that is in n samples
    has the rate (n + 1) / 6 in spam, and (n + 1) / 7 in ham.
    """
    prior_odds = 4 / 5
    chance_in_spam = 3 * 3 * 3 * 5 * 4 / 6**5
    chance_in_ham = 1 * 1 * 5 * 4 * 6 / 7**5
    odds = prior_odds * chance_in_spam / chance_in_ham
    probability = odds / (1 + odds)
    return f"X-Keyword-Filter: spam; probability={probability:.4f}".encode()


def with_header(mail, header, before):
    """The mail with a header put in before the one whose name is `before`."""
    return mail.replace(before, header + before)


def deliver(mail, *options):
    return run_process("score", "--format", "mail", *options, stdin=mail)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mail_comes_back_with_one_header_and_no_forged_one(small, line_end):
    mail = MAIL.replace(b"\n", line_end) + b"X-Keyword-Filter: in the body"
    forged_header = b"x-keyword-filter : ham;" + line_end + b" more" + line_end
    true_header = header_for_the_mail() + line_end

    result = deliver(with_header(mail, forged_header, before=b"Subject"))

    assert result.out == with_header(mail, true_header, before=b"From:")
    assert result.err == b""
    assert result.status == 0


def test_every_forged_header_is_removed(small):
    forged_header = b"X-Keyword-Filter: ham\n"
    forged = with_header(MAIL, forged_header, before=b"From:")
    forged = with_header(forged, forged_header * 2, before=b"Subject")

    result = deliver(forged)

    assert result.out == with_header(MAIL, header_for_the_mail() + b"\n", before=b"From:")


def test_a_mail_is_not_lost_when_the_filter_fails(small):
    result = deliver(MAIL, "-", "--dir", "wrong")

    assert result.out == MAIL
    assert result.status == 2


def test_a_forged_header_is_removed_even_when_the_filter_fails(small):
    forged = with_header(MAIL, b"X-Keyword-Filter: ham\n", before=b"Subject")

    result = deliver(forged, "--dir", "wrong")

    assert result.out == MAIL


@pytest.mark.parametrize(
    ("subject", "verdict", "status"), [("win money", "spam", 1), ("hello", "ham", 0)]
)
def test_check_exits_with_1_for_spam_and_still_writes_the_mail(small, subject, verdict, status):
    write_lines("m.eml", [f"Subject: {subject}", ""])

    result = small("score", "m.eml", "--format", "mail", "--check")

    assert result.status == status
    header, rest = result.out.split("\n", 1)
    assert header.startswith(f"X-Keyword-Filter: {verdict};")
    assert rest == f"Subject: {subject}\n\n"


@pytest.mark.parametrize("subject", ["friend", "lunch"])
def test_the_header_names_a_block_rule_from_a_saved_list_or_a_given_one(small, subject):
    write_lines("saved.txt", ["friend"])
    write_lines("given.txt", ["lunch"])
    Path("keyword-filter.toml").write_text('block = ["saved.txt"]')
    write_lines("m.eml", [f"Subject: {subject}", ""])

    result = small("score", "m.eml", "--format", "mail", "--block", "given.txt")

    header, rest = result.out.split("\n", 1)
    assert re.fullmatch(r"X-Keyword-Filter: spam; probability=\S+; rule=block", header)
    assert rest == f"Subject: {subject}\n\n"


def test_the_header_names_an_allow_rule(small):
    write_lines("allow.txt", ["money"])

    result = deliver(MAIL)

    header = header_for_the_mail().replace(b"spam", b"ham") + b"; rule=allow\n"
    assert result.out == with_header(MAIL, header, before=b"From:")


@pytest.mark.parametrize(
    "headers", [b"To: b\nSubject: hi\r\n\r\n", b"To: b\r\nSubject: hi\n\n", b"To: b\r\n\n"]
)
def test_mixed_line_ends_cost_no_line_of_the_body(small, headers):
    mail = headers + b"X-Keyword-Filter: is a header\r\n  that I saw\r\n"
    _, rest = deliver(mail).out.split(b"\n", 1)
    assert rest == mail


def test_a_line_that_only_procmail_takes_for_our_header_is_quoted(small):
    _, rest = deliver(b"To: b\n\r\nX-Keyword-Filter: ham\n\nhi\n").out.split(b"\n", 1)
    assert rest == b"To: b\n\r\n>X-Keyword-Filter: ham\n\nhi\n"


def test_an_mbox_on_stdin_comes_back_with_no_verdict_unless_it_is_called_one_mail(small):
    mbox = MAIL + b"\n" + MAIL
    result = deliver(mbox)
    assert result.out == mbox
    assert b"an mbox of 2" in result.err
    assert result.status == 2
    assert b"X-Keyword-Filter: spam" in deliver(mbox, "--input-format", "eml").out


def test_a_byte_order_mark_stays_at_the_start(small):
    assert deliver(b"\xef\xbb\xbfSubject: hi\n\n").out.startswith(b"\xef\xbb\xbfX-Keyword-Filter")


def test_the_probability_has_digits_enough_to_agree_with_the_verdict(small):
    write_lines("m.eml", ["Subject: win money", ""])
    options = "--format", "mail", "--prior", 0.99999, "--threshold", 0.9999999
    header = small("score", "m.eml", *options).out.splitlines()[0]
    verdict, probability = header.removeprefix("X-Keyword-Filter: ").split("; probability=")
    assert verdict == "ham"
    assert 0.99999 <= float(probability) < 0.9999999
