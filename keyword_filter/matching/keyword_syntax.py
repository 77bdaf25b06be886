"""The syntax of one keyword: from what a person writes to the pattern that is looked for."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from keyword_filter.basics.limits import MAX_KEYWORD_CHARACTERS
from keyword_filter.errors import FilterError
from keyword_filter.matching.named_keywords import NAMED_KEYWORDS
from keyword_filter.matching.regexes import compile_regex
from keyword_filter.matching.text.bulk_normalizing import get_normalizer
from keyword_filter.matching.text.characters import VISIBLE_CHARACTER, WORD
from keyword_filter.settings import Settings

# In a pattern's text, this stands for `\d`. No keyword holds a line feed, and normalizing leaves
# line feeds alone.
ANY_DIGIT = "\n"

_ESCAPE = re.compile(r"\\(?:(?P<literal>[\\;*])|d(?:\{(?P<digits>[0-9]+)\})?)")
_ESCAPE_OR_SEMICOLON = re.compile(r"(?P<escape>\\.)|;")
_NEEDS_ESCAPE = re.compile(rf"[\\;*]|{ANY_DIGIT}+")
_TOO_LONG = f"a keyword may be {MAX_KEYWORD_CHARACTERS:,} characters at most; shorten it"


class Pattern(NamedTuple):
    """What a keyword looks for. `Win*` has the text `win` and an open end."""

    text: str  # It is normalized already.
    open_start: bool = False
    open_end: bool = False
    is_named: bool = False  # Then the text is a name, such as `<emoji>`.

    @property
    def has_wildcard(self) -> bool:
        return self.open_start or self.open_end

    def spell(self) -> str:
        """The keyword, in the syntax of `--match word`, that has this pattern."""
        text = _NEEDS_ESCAPE.sub(_escape, self.text)
        if text.lower() in NAMED_KEYWORDS and not self.is_named:
            text = "\\" + text
        before = "*" if self.open_start else ""
        after = "*" if self.open_end else ""
        return before + text + after


class Keyword(NamedTuple):
    """An entry of the keyword list. Its line is 0 if it is not from a file."""

    written: str
    pattern: Pattern
    line: int = 0
    source: str = ""
    is_suggested: bool = False

    @property
    def identity(self) -> Hashable:
        return self.pattern


def parse_pattern(written: str, settings: Settings) -> Pattern:
    """The pattern of a keyword that is not blank, and has no comment after it."""
    if len(written) > MAX_KEYWORD_CHARACTERS:
        raise FilterError(_TOO_LONG)
    if "\n" in written or "\r" in written or "\0" in written:
        raise FilterError("a keyword must be one line of text; use a space")

    if settings.match == "regex":
        compile_regex(written)  # This raises if it is no regular expression.
        return Pattern(written)
    normalizer = get_normalizer(settings.match == "word", settings.case_sensitive)
    if settings.match == "substring":
        return Pattern(normalizer.normalize(written))
    if written.lower() in NAMED_KEYWORDS:
        return Pattern(written.lower(), is_named=True)

    literal = _parse_stars_and_escapes(written)
    text = normalizer.normalize(literal.text).strip(" ")
    if text:
        # A wildcard beside a symbol changes nothing, so `£*` and `£` are one keyword.
        return Pattern(
            text,
            open_start=literal.open_start and is_word_character(text[0]),
            open_end=literal.open_end and is_word_character(text[-1]),
        )
    if literal.has_wildcard:
        raise FilterError(rf"{written} would match everywhere; write \* for a star, or remove it")
    # It is made of marks that normalizing drops, so as it stands it will never hit.
    return literal


def parse_argument(text: str, settings: Settings) -> Keyword:
    """A keyword that is given on its own, as to `keywords add`. There, `;` starts no comment."""
    written = text.strip()
    if settings.match != "substring":
        written = _ESCAPE_OR_SEMICOLON.sub(lambda found: found["escape"] or r"\;", written)
    try:
        if is_blank(written):
            raise FilterError("it is blank; give a word, phrase or symbol")
        return Keyword(written, parse_pattern(written, settings))
    except FilterError as error:
        raise error.at(f'keyword "{text[:40]}"') from None


def is_blank(trimmed: str) -> bool:
    """Whether a text, already trimmed of white space, shows nothing."""
    if trimmed.isascii():
        return not trimmed
    return not VISIBLE_CHARACTER.search(trimmed)


def is_word_character(character: str) -> bool:
    """Whether a character of a pattern's text belongs to a word."""
    return character == ANY_DIGIT or bool(WORD.match(character))


def _parse_stars_and_escapes(written: str) -> Pattern:
    """The pattern of a keyword in word syntax, before its text is normalized."""
    if written.startswith("\\") and written[1:].lower() in NAMED_KEYWORDS:
        return Pattern(written[1:])
    if "*" not in written and "\\" not in written:
        return Pattern(written)

    open_start = written.startswith("*")
    open_end = _ESCAPE.sub("_", written).endswith("*")  # An escaped star is no wildcard.
    text = written.removeprefix("*")
    if open_end:
        text = text.removesuffix("*")
    text = _ESCAPE.sub(_unescape, text)
    if len(text) > MAX_KEYWORD_CHARACTERS:
        raise FilterError(_TOO_LONG)
    return Pattern(text, open_start, open_end)


def _escape(special: re.Match[str]) -> str:
    if not special[0].startswith(ANY_DIGIT):
        return "\\" + special[0]
    return r"\d" if len(special[0]) == 1 else rf"\d{{{len(special[0])}}}"


def _unescape(escape: re.Match[str]) -> str:
    if escape["literal"]:
        return escape["literal"]
    digits = int(escape["digits"] or 1)
    if not 1 <= digits <= MAX_KEYWORD_CHARACTERS:
        raise FilterError(rf"in \d{{n}}, n must be from 1 to {MAX_KEYWORD_CHARACTERS:,}")
    return ANY_DIGIT * digits
