"""Keeps the text of strangers from acting on a terminal or a spreadsheet."""

import re

# Controls, except tab and line feed; line separators; direction overrides; undecodable bytes.
ACTIVE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# The bytes that those characters start with in UTF-8.
ACTIVE_LEAD_BYTES = bytes({*range(0x20), 0x7F, 0xC2, 0xE2} - {0x09, 0x0A})
FORMULA_STARTS = ("=", "+", "-", "@", "\t")


def escaped(text: str) -> str:
    if text.isprintable():
        return text
    return ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def for_spreadsheet(text: str) -> str:
    is_formula = text.lstrip(" \n").startswith(FORMULA_STARTS)
    return "'" * is_formula + escaped(text)


def visible(text: str) -> str:
    """Text for one line of a terminal."""
    return escaped(re.sub(r"[\t\n]", " ", text))
