"""Values to CSV and JSON Lines, in UTF-8, such that a stranger's text stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from keyword_filter.basics.escaping import UNSAFE_CHARACTER, for_spreadsheet

# For each byte, this says whether a text that starts with it may be a formula.
_MAY_START_FORMULA = np.array([chr(byte) in "=+-@\t \n'" for byte in range(256)])
# No UTF-8 has this byte, so it can stand between texts.
_SEPARATOR = 0xFF


def csv_header(fields: Sequence[str]) -> bytes:
    names = [name.encode() if name.isidentifier() else csv_cell(name) for name in fields]
    return b",".join(names) + b"\n"


def csv_row(values: Iterable[object]) -> bytes:
    return b",".join(map(csv_cell, values)) + b"\n"


def csv_cell(value: object) -> bytes:
    """Text is always quoted, None is empty, and a tuple of texts has one on each line."""
    if value is None:
        return b""
    if isinstance(value, tuple):
        value = "\n".join(value)
    if isinstance(value, str):
        return b'"' + _inside_quotes(value) + b'"'
    return orjson.dumps(value)


def csv_text_cells(texts: Sequence[str]) -> list[bytes]:
    """What `csv_cell` gives for each text, without the quotes around it, and far quicker."""
    cells = list(map(str.encode, texts))
    for index in _needing_care(cells, also=b'"\\'):
        cells[index] = _inside_quotes(texts[index])
    return cells


def json_lines(records: Iterable[Mapping[str, Any]]) -> bytes:
    lines = list(map(orjson.dumps, records))
    # JSON may leave some unsafe characters as they are. Escaped, they read back the same.
    for index in _needing_care(lines):
        lines[index] = UNSAFE_CHARACTER.sub(_json_escape, lines[index].decode()).encode()
    return b"\n".join([*lines, b""])


def _inside_quotes(text: str) -> bytes:
    return for_spreadsheet(text).replace('"', '""').encode()


def _json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _needing_care(texts: Sequence[bytes], also: bytes = b"") -> set[int]:
    """The indexes of the texts that may be a formula, or hold an unsafe character or `also`.

    Few do. Finding them in the bytes of all the texts at once is many times as fast as running
    the regular expressions of `escaping.py` on each.
    """
    # Each text has a separator before it, and the padding lets every byte have two after it.
    joined = bytes([_SEPARATOR]).join([b"", *texts]) + b".."
    data = np.frombuffer(joined, np.uint8)
    is_suspect = data < 0x20
    for byte in (0x7F, 0xC2, 0xE2, _SEPARATOR, *also):
        is_suspect |= data == byte
    suspects = is_suspect.nonzero()[0]
    first = data.take(suspects)
    second = data.take(suspects + 1)
    third = data.take(suspects + 2)

    starts_text = first == _SEPARATOR
    needs_care = starts_text & _MAY_START_FORMULA.take(second)
    needs_care |= (first < 0x80) & (first != ord("\n"))  # ASCII's controls, and `also`
    needs_care |= (first == 0xC2) & (second < 0xA0)  # U+0080 to U+009F
    needs_care |= (first == 0xE2) & (second == 0x80) & (third >= 0xA8)  # U+2028 to U+203F
    needs_care |= (first == 0xE2) & (second == 0x81)  # U+2040 to U+207F
    text_indexes = starts_text.cumsum() - 1
    return set(text_indexes[needs_care].tolist())
