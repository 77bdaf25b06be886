"""The matcher: messages go in, and the hits of each keyword come out."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from keyword_filter.basics.arrays import Ints, run_edges
from keyword_filter.errors import FilterError
from keyword_filter.matching.engine.search import Search
from keyword_filter.matching.hits import HitCounts, Places, Span, Spans
from keyword_filter.matching.keyword_syntax import ANY_DIGIT, Keyword, Pattern
from keyword_filter.matching.named_keywords import NAMED_KEYWORDS, WrittenWords
from keyword_filter.matching.regexes import compile_regex, find_regex, is_plain_text
from keyword_filter.matching.text.bulk_normalizing import get_normalizer
from keyword_filter.matching.text.joined_messages import JoinedMessages, join_in_chunks, join_one
from keyword_filter.matching.text.prepared_text import PreparedText
from keyword_filter.settings import Settings


class Matcher:
    """Finds a list of keywords in messages. Results name a keyword by its number in the list.

    Most keywords are found all at once, by a `Search` of the normalized text. Named keywords and
    regular expressions are found one by one, in the text as it was given.
    """

    def __init__(self, keywords: Sequence[Keyword], settings: Settings) -> None:
        self.keywords = keywords
        self._settings = settings
        by_word = settings.match == "word"
        by_regex = settings.match == "regex"
        self._normalizer = get_normalizer(by_word, settings.case_sensitive or by_regex)

        patterns = [keyword.pattern for keyword in keywords]
        self._pattern_lengths = np.array([len(pattern.text) for pattern in patterns], np.intp)
        self._has_phrases = by_word and any(" " in pattern.text for pattern in patterns)

        # Each of these four is by the keyword's number.
        self._names: dict[int, str] = {}
        self._regexes: dict[int, regex.Pattern[str]] = {}
        digit_shapes: dict[int, Pattern] = {}
        literals: dict[int, Pattern] = {}
        for number, pattern in enumerate(patterns):
            if pattern.is_named:
                self._names[number] = pattern.text
            elif by_regex and not is_plain_text(pattern.text):
                self._regexes[number] = compile_regex(pattern.text)
            elif ANY_DIGIT in pattern.text:
                digit_shapes[number] = pattern
            else:
                literals[number] = pattern

        self._searches = []
        if literals:
            self._searches.append(Search(literals, self._normalizer, digits_alike=False))
        if digit_shapes:
            self._searches.append(Search(digit_shapes, self._normalizer, digits_alike=True))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # The search engines cannot be pickled, so a copy builds its own.
        return Matcher, (self.keywords, self._settings)

    def count(self, messages: Sequence[str]) -> HitCounts:
        """How often each keyword is in each message."""
        chunks = [self.count_joined(joined) for joined in join_in_chunks(messages)]
        return HitCounts.concatenate(chunks)

    def count_joined(self, joined: JoinedMessages) -> HitCounts:
        """The same, for one chunk of messages."""
        # Each hit becomes one number, with its message in the high bits and its keyword in the
        # low ones. Sorting then brings together the hits of one keyword in one message.
        keyword_bits = len(self.keywords).bit_length()
        packed_groups = [np.empty(0, np.intp)]
        for messages, keywords in self._messages_and_keywords(joined):
            packed_groups.append(messages << keyword_bits | keywords)
        packed = np.concatenate(packed_groups)
        packed.sort()

        edges = run_edges(packed)
        different = packed.take(edges[:-1])
        return HitCounts(
            message_numbers=different >> keyword_bits,
            keyword_numbers=different & (2**keyword_bits - 1),
            hits=edges[1:] - edges[:-1],
            message_lengths=joined.lengths,
            keyword_count=len(self.keywords),
        )

    def locate(self, joined: JoinedMessages) -> Spans:
        """Where each hit is, in the joined text as it was given."""
        groups = []
        for text, keywords, starts in self._search_prepared(joined):
            if len(starts):
                ends = starts + self._pattern_lengths[keywords]
                to_original = text.original_positions
                groups.append(Spans(to_original(starts), to_original(ends), keywords))
        for keyword, places in self._search_as_given(joined):
            keywords = np.full_like(places.starts, keyword)
            groups.append(Spans(places.starts, places.ends, keywords))
        return Spans.concatenate(groups)

    def spans(self, message: str) -> list[Span]:
        """The hits in one message, from left to right."""
        return self.locate(join_one(message)).as_list()

    def _messages_and_keywords(self, joined: JoinedMessages) -> Iterator[tuple[Ints | int, Ints]]:
        """The number of the message and of the keyword for each hit, in several groups."""
        for text, keywords, starts in self._search_prepared(joined):
            yield (text.message_numbers(starts) if len(joined) > 1 else 0), keywords
        for keyword, places in self._search_as_given(joined):
            yield joined.message_numbers(places.starts), np.full_like(places.starts, keyword)

    def _search_prepared(self, joined: JoinedMessages) -> Iterator[tuple[PreparedText, Ints, Ints]]:
        """Groups of hits: the text that was searched, the keywords, and their starts in it."""
        if not self._searches:
            return
        text = joined.prepared(self._normalizer)
        if self._has_phrases:
            text = text.single_spaced()
        for search in self._searches:
            for matches in search.find(text):
                yield text, matches.keyword_numbers, matches.starts

    def _search_as_given(self, joined: JoinedMessages) -> Iterator[tuple[int, Places]]:
        """The number of each named keyword and regular expression, with its hits."""
        if self._names:
            words = WrittenWords(joined)
            for number, name in self._names.items():
                yield number, NAMED_KEYWORDS[name](words)
        for number, expression in self._regexes.items():
            try:
                yield number, find_regex(expression, joined)
            except (TimeoutError, MemoryError):
                keyword = self.keywords[number]
                problem = f"{keyword.written} backtracks without end"
                remedy = "simplify it: look for a repeat inside a repeat"
                raise FilterError(f"{problem}; {remedy}").at(keyword.source, keyword.line) from None
