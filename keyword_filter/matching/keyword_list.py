"""The lines of KeyWords.txt to a list of keywords."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import regex

from keyword_filter.errors import FilterError
from keyword_filter.matching.entries import require_room
from keyword_filter.matching.keyword_syntax import (
    Keyword,
    Pattern,
    is_blank,
    parse_argument,
    parse_pattern,
)
from keyword_filter.matching.suggestion_notes import SuggestionNote, notes_in
from keyword_filter.matching.text.characters import UNSPACED_CHARACTER, WORD_CHARACTER
from keyword_filter.matching.text.normalizing import normalize
from keyword_filter.settings import Settings

# Three comments have a meaning: `prize ; suggested`, `; rejected: prize`, and suggest's note.
SUGGESTED_MARK = "suggested"
REJECTED_MARK = "rejected:"

_UP_TO_COMMENT = re.compile(r"(?:[^\\;]+|\\.?)*+", re.DOTALL)


class KeywordList(NamedTuple):
    """What a list holds."""

    listed: list[Keyword]  # They are in the order of the file, with any duplicates.
    rejected: list[Keyword]  # They were suggested once, and then removed by a person.
    notes: dict[int, SuggestionNote]  # They are by their line.


def parse_keyword_list(lines: Sequence[str], settings: Settings, source: str) -> KeywordList:
    """Parse the lines of a list. `source` is its name, for errors."""
    listed: list[Keyword] = []
    rejected: list[Keyword] = []
    for number, line in enumerate(lines, 1):
        written, comment = split_comment(line, settings)
        if not is_blank(written):
            try:
                require_room(len(listed), "keywords")
                pattern = parse_pattern(written, settings)
            except FilterError as error:
                raise error.at(source, number) from None
            # A comment that says anything more is a person's, and so is its keyword.
            is_suggested = comment.strip().lower() == SUGGESTED_MARK
            listed.append(Keyword(written, pattern, number, source, is_suggested))
        elif comment.lower().startswith(REJECTED_MARK):
            # If no keyword follows the mark, this is a comment like any other.
            with suppress(FilterError):
                keyword = parse_argument(comment[len(REJECTED_MARK) :], settings)
                rejected.append(keyword._replace(line=number))
    return KeywordList(listed, rejected, notes_in(lines))


def split_comment(line: str, settings: Settings) -> tuple[str, str]:
    """The entry on a line, trimmed, and the comment after its first `;` that is not escaped."""
    if ";" not in line or settings.match == "substring":
        return line.strip(), ""
    comment = _UP_TO_COMMENT.sub("", line, count=1)
    entry = line.removesuffix(comment)
    return entry.strip(), comment.lstrip("; \t")


def all_words(messages: Sequence[str], settings: Settings) -> list[Keyword]:
    """The list for `--all-words`. In a script without spaces, each character is a word."""
    # Most words come many times, and need to be normalized only once.
    pieces = set(chain.from_iterable(map(str.split, messages)))
    text = "\n".join(normalize(piece, settings.case_sensitive) for piece in pieces)
    lone_character = r"\S" if settings.symbols else UNSPACED_CHARACTER
    words = set(regex.findall(rf"(?V1){WORD_CHARACTER}+|{lone_character}", text))
    return [Keyword(word, Pattern(word)) for word in sorted(words)]
