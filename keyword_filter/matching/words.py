"""Splits folded text into tokens, for lists that are drawn from the samples."""

from collections.abc import Iterator, Sequence

import regex

from keyword_filter.matching.characters import UNSPACED, WORD_CHARACTER
from keyword_filter.matching.folding import fold
from keyword_filter.matching.keywords import Keyword, Pattern

_WORD = regex.compile(rf"(?V1){WORD_CHARACTER}+|{UNSPACED}")
_TOKEN = regex.compile(rf"(?V1) ?(?:{WORD_CHARACTER}+|{UNSPACED}\p{{M}}*|[^ ])")


def all_words(messages: Sequence[str], case_sensitive: bool) -> list[Keyword]:
    """A keyword for every word. In a script without spaces, each character is a word."""
    words: set[str] = set()
    for chunk in {chunk for message in messages for chunk in message.split()}:
        words.update(_WORD.findall(fold(chunk, case_sensitive)))
    return [Keyword(word, Pattern(word)) for word in sorted(words)]


def tokens(messages: Sequence[str], case_sensitive: bool) -> Iterator[list[str]]:
    """Each message's words and symbols. A token keeps the space before it, if it has one."""
    for message in messages:
        yield _TOKEN.findall(fold(message.replace("\n", " "), case_sensitive))
