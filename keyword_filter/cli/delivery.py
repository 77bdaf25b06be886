"""`score --format mail`: one mail comes in, and goes out again with its verdict in a header."""

from keyword_filter.cli.opening import open_to_score
from keyword_filter.cli.shared_options import SharedOptions
from keyword_filter.cli.stdout import write_stdout
from keyword_filter.errors import bad_option
from keyword_filter.messages.decoding import STDIN, open_bytes
from keyword_filter.messages.mail import read_mail
from keyword_filter.messages.mbox import split_mbox
from keyword_filter.output.mail_header import with_verdict_header
from keyword_filter.scoring.scorer import Score


def deliver(options: SharedOptions, path: str) -> Score:
    """Write the mail back. Whatever goes wrong in scoring, it is still written, with no verdict."""
    raw = _read_one_mail(path)
    score = None
    try:
        spam_filter = open_to_score(options, may_use_starter=False)
        mail = read_mail(raw, spam_filter.workspace.reading.encoding)
        score = spam_filter.snapshot.scorer.score([mail.text], [mail.headers])[0]
        return score
    finally:
        write_stdout(with_verdict_header(raw, score))


def _read_one_mail(path: str) -> bytes:
    with open_bytes(path) as file:
        if path != STDIN and file.seekable() and file.peek().startswith(b"From "):
            mail_count = sum(1 for _ in split_mbox(file, path))
            if mail_count > 1:
                found = f"an mbox of {mail_count:,}"
                raise bad_option("the input of --format mail", found, "one mail")
            file.seek(0)
        return file.read()
