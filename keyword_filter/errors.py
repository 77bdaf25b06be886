"""The one error that users see, and the limits on input that raise it."""

MAX_MESSAGE_LENGTH = 16 * 2**20
MAX_MAIL_BYTES = 64 * 2**20  # with its attachments
MAX_KEYWORD_LENGTH = 1_000
MAX_KEYWORDS = 1_000_000

MESSAGE_TOO_LONG = "a message may be 16 MiB at most; split it or leave it out"


class FilterError(ValueError):
    """Input that cannot be used. Each argument is one problem: its place, cause and remedy."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def error_at(source: str, line: int, problem: object) -> FilterError:
    return FilterError(f"{source}, line {line}: {problem}")
