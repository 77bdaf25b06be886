r"""The lines of spam.txt and ham.txt: one sample each.

A line that starts with `; ` is a comment. So a sample that starts that way is stored with a `\`
before it, and one that starts with `\; ` gets one more.
"""

import re

LINE_END = re.compile(r"\r\n?|\n")

_COMMENT_OR_ESCAPED = re.compile(r"\\*; ")


def sample_of_line(line: str) -> str:
    """The message on a line. It is empty if the line is a comment."""
    if not _COMMENT_OR_ESCAPED.match(line):
        return line
    return "" if line.startswith(";") else line.removeprefix("\\")


def line_of_sample(message: str) -> str:
    """The line that stores a message."""
    line = LINE_END.sub(" ", message).replace("\0", " ")
    return "\\" + line if _COMMENT_OR_ESCAPED.match(line) else line
