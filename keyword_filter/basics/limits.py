"""The largest input that is accepted. docs/formats.md lists these for users."""

MAX_MESSAGE_CHARACTERS = 16 * 2**20
MAX_MAIL_BYTES = 64 * 2**20
MAX_KEYWORD_CHARACTERS = 1_000
MAX_LIST_ENTRIES = 1_000_000

MESSAGE_TOO_LONG = "a message may be 16 MiB at most; split it or leave it out"
