"""How a run ends. Scripts rely on these, so 1 must never mean anything but spam."""

from enum import IntEnum


class ExitCode(IntEnum):
    """The last two are how a shell reports death by SIGINT and by SIGPIPE."""

    SUCCESS = 0
    SPAM_FOUND = 1
    ERROR = 2
    INTERRUPTED = 130
    CLOSED_PIPE = 141
