"""JSON text to values, as chat programs really write it."""

import json
import math
import re
from contextlib import suppress
from typing import Any

import orjson

# Python cannot copy, print or send to a worker what is nested several hundred deep.
_DEEPEST = 200
# Telegram Desktop writes a control character as `\x1B`, which JSON does not allow.
_ESCAPE = re.compile(r"\\(?:x(?P<hex>[0-9a-fA-F]{2})|.)")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')


def _finite_or_as_written(number: str) -> float | str:
    """No float holds `1e400`, and `--keep` must still copy it."""
    value = float(number)
    return value if math.isfinite(value) else number


# JSON has no NaN or Infinity, though some programs write them. They are read as null.
_DECODER = json.JSONDecoder(parse_float=_finite_or_as_written, parse_constant=lambda _: None)


def decode_json(text: str) -> Any:
    """Raises ValueError if it is no JSON. What is nested absurdly deep is read as null."""
    if "\\x" in text:
        text = _ESCAPE.sub(lambda found: rf"\u00{found['hex']}" if found["hex"] else found[0], text)
    if len(text) <= 2 * _DEEPEST or text.count("[") + text.count("{") <= _DEEPEST:
        return _DECODER.decode(text)
    with suppress(RecursionError, orjson.JSONEncodeError):
        value = _DECODER.decode(text)
        orjson.dumps(value)  # This refuses what is deep, far sooner than a walk could find it.
        return value
    return _DECODER.decode(_without_depths(text))


def _without_depths(text: str) -> str:
    kept = []
    kept_from = 0
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == _DEEPEST:
                kept += [text[kept_from : token.start()], "null"]
                kept_from = len(text)
        elif token[0] in ("]", "}"):
            if depth == _DEEPEST:
                kept_from = token.end()
            depth -= 1
    return "".join([*kept, text[kept_from:]])
