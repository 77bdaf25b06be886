"""Many messages as one text, so that each step of a search is one call for them all."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from keyword_filter.basics.arrays import Ints, run_edges
from keyword_filter.basics.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.errors import FilterError
from keyword_filter.matching.text.bulk_normalizing import Normalizer
from keyword_filter.matching.text.characters import code_points
from keyword_filter.matching.text.prepared_text import MESSAGE_SEPARATOR, PreparedText

# This is large enough to hide the cost of each numpy call, and small enough that the arrays stay
# in the processor's fast memory.
_CHUNK_CHARACTERS = 2**17


class JoinedMessages:
    """Messages as they were given, joined into `text`. Message n is `text[starts[n]:ends[n]]`."""

    def __init__(self, messages: Sequence[str], lengths: Ints, first_number: int = 0) -> None:
        self.first_number = first_number  # So many messages came in earlier chunks.
        self.messages = messages
        self.lengths = lengths
        self.text = MESSAGE_SEPARATOR.join(messages)
        self.codes = code_points(self.text)
        if np.count_nonzero(self.codes == ord(MESSAGE_SEPARATOR)) >= len(messages):
            # A message's own line feeds become other white space, so that they separate nothing.
            one_line_each = [message.replace(MESSAGE_SEPARATOR, "\r") for message in messages]
            self.text = MESSAGE_SEPARATOR.join(one_line_each)
            self.codes = code_points(self.text)
        self._prepared: dict[Normalizer, PreparedText] = {}

    def __len__(self) -> int:
        return len(self.messages)

    @cached_property
    def ends(self) -> Ints:
        return np.asarray((self.lengths + len(MESSAGE_SEPARATOR)).cumsum() - 1)

    @property
    def starts(self) -> Ints:
        return self.ends - self.lengths

    def message_numbers(self, positions: Ints) -> Ints:
        """The number of the message at each position of `text`."""
        return self.ends.searchsorted(positions)

    def prepared(self, normalizer: Normalizer) -> PreparedText:
        """The text prepared for a search. The work is done once, however many search it."""
        if normalizer not in self._prepared:
            self._prepared[normalizer] = normalizer.prepare(self.codes)
        return self._prepared[normalizer]


def join_in_chunks(messages: Sequence[str]) -> Iterator[JoinedMessages]:
    """The messages in order, in chunks of about the same size. There is always at least one."""
    lengths = np.fromiter(map(len, messages), np.intp, len(messages))
    if lengths.sum() < 2 * _CHUNK_CHARACTERS:
        yield JoinedMessages(messages, lengths)
        return
    if lengths.max() > MAX_MESSAGE_CHARACTERS:
        raise FilterError(MESSAGE_TOO_LONG)
    for start, end in pairwise(chunk_edges(lengths)):
        yield JoinedMessages(messages[start:end], lengths[start:end], start)


def chunk_edges(lengths: Ints) -> list[int]:
    """For messages of these lengths, the first of each chunk, and then the end of the last."""
    chunk_numbers = (lengths + 1).cumsum() // _CHUNK_CHARACTERS
    edges: list[int] = run_edges(chunk_numbers).tolist()
    return edges


def join_one(message: str) -> JoinedMessages:
    return JoinedMessages([message], np.array([len(message)]))
