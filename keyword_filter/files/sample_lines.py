"""How a message is kept on one line of spam.txt or ham.txt."""

import re

_LINE_BREAK = re.compile(r"\r\n|[\r\n\0]")
_COMMENT_OR_ESCAPED = re.compile(r"\\*; ")


def sample_of_line(line: str) -> str:
    """The message on a line, or nothing for a comment."""
    if _COMMENT_OR_ESCAPED.match(line):
        return line[1:] if line[0] == "\\" else ""
    return line


def line_of_sample(message: str) -> str:
    line = on_one_line(message)
    return "\\" + line if _COMMENT_OR_ESCAPED.match(line) else line


def on_one_line(message: str) -> str:
    return _LINE_BREAK.sub(" ", message)
