"""`score --format mail`: one mail comes in, and goes out again with its verdict in a header."""

import io

from keyword_filter.cli.open_filter import open_to_score
from keyword_filter.cli.options.shared import SharedOptions
from keyword_filter.cli.printing_and_exit_codes import write_stdout
from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import open_bytes, source_name
from keyword_filter.messages.mail.mail_text import read_mail
from keyword_filter.messages.mail.mbox import split_mbox
from keyword_filter.output.exports.verdict_header import header_value_of, with_verdict_header
from keyword_filter.scoring.scorer import Score


def deliver(options: SharedOptions, path: str) -> Score:
    """Write the mail back. Whatever goes wrong in scoring, it is still written, with no verdict."""
    with open_bytes(path) as file:
        raw = file.read()
    verdict = None
    try:
        spam_filter = open_to_score(options, may_use_starter=False)
        reading = spam_filter.workspace.read_options.reading
        if reading.input_format != "eml":
            _refuse_mbox(raw, source_name(path))
        mail = read_mail(raw, reading.encoding)
        score = spam_filter.score(mail.text, mail.headers)
        verdict = header_value_of(score, spam_filter.settings.unsure_range)
        return score
    finally:
        write_stdout(with_verdict_header(raw, verdict))


def _refuse_mbox(raw: bytes, source: str) -> None:
    if not raw.startswith(b"From "):
        return
    mail_count = sum(1 for _ in split_mbox(io.BytesIO(raw), source))
    if mail_count > 1:
        raise FilterError(
            f"--format mail takes one mail, and {source} is an mbox of {mail_count:,}; "
            "split it with `formail -s`, or give --input-format eml if it is one mail"
        )
