"""Keeps the text of strangers from acting on a terminal or a spreadsheet."""

import re

UNSAFE_CHARACTER = re.compile(
    r"[\0-\x08\x0b-\x1f\x7f-\x9f"  # Control characters, apart from the tab and the line feed.
    r"\u2028-\u202e\u2066-\u2069"  # Line separators, and marks that change the text's direction.
    r"\ud800-\udfff]"  # Python keeps bytes that it could not decode as these.
)
# A spreadsheet runs a cell that starts like this, unless a quote stands before it. A formula that
# has quotes already gets one more, so that taking one off always gives the original text.
_FORMULA = re.compile(r"'*[ \n]*[=+\-@\t]")
_AFTER_BACKSLASH = "(?:x[01789]|u20[26])[0-9a-f]|x5c"
_WRITTEN_ESCAPE = re.compile(rf"\\(?:{_AFTER_BACKSLASH})")
# A backslash is escaped only where the text could be taken for an escape.
_MISLEADING_BACKSLASH = re.compile(rf"\\(?={_AFTER_BACKSLASH})")


def for_terminal(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would act on."""
    return _escape_unsafe(re.sub(r"[\t\n]", " ", text))


def for_spreadsheet(text: str) -> str:
    """The text as a cell that no spreadsheet runs as a formula."""
    cell = _escape_unsafe(_MISLEADING_BACKSLASH.sub(_escape, text))
    return "'" + cell if _FORMULA.match(text) else cell


def from_spreadsheet(cell: str) -> str:
    """Undo `for_spreadsheet`."""
    if _FORMULA.match(cell):
        cell = cell.removeprefix("'")
    return _WRITTEN_ESCAPE.sub(_unescape, cell)


def _escape_unsafe(text: str) -> str:
    r"""Write each unsafe character as an escape such as `\x1b`."""
    if text.isprintable():
        return text
    return UNSAFE_CHARACTER.sub(_escape, text)


def _escape(character: re.Match[str]) -> str:
    code = ord(character[0])
    return rf"\x{code:02x}" if code < 0x100 else rf"\u{code:04x}"


def _unescape(escape: re.Match[str]) -> str:
    hex_digits = escape[0][2:]
    character = chr(int(hex_digits, 16))
    return character if character == "\\" or UNSAFE_CHARACTER.match(character) else escape[0]
