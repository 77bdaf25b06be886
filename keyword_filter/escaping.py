"""Keeps the text of strangers from acting on a terminal or a spreadsheet."""

import re

# Controls, except tab and line feed; line separators; direction overrides; undecodable bytes.
ACTIVE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A formula gets a quote before it. So does one that has quotes already, to tell the two apart.
_FORMULA = re.compile(r"'*[ \n]*[=+\-@\t]")
_ESCAPE = re.compile(r"\\(?:x[01789]|u20[26])[0-9a-f]")


def escaped(text: str) -> str:
    if text.isprintable():
        return text
    return ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def visible(text: str) -> str:
    """Text for one line of a terminal."""
    return escaped(re.sub(r"[\t\n]", " ", text))


def for_spreadsheet(text: str) -> str:
    return "'" + escaped(text) if _FORMULA.match(text) else escaped(text)


def from_spreadsheet(cell: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        character = chr(int(escape[0][2:], 16))
        return character if ACTIVE.match(character) else escape[0]

    return _ESCAPE.sub(unescaped, cell.removeprefix("'") if _FORMULA.match(cell) else cell)
