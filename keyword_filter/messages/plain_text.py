"""Plain text to messages: one on each line, or one in the whole file."""

from collections.abc import Iterable
from itertools import compress, count

from keyword_filter.basics.limits import MAX_MESSAGE_CHARACTERS, MESSAGE_TOO_LONG
from keyword_filter.basics.message_fields import no_fields
from keyword_filter.errors import FilterError
from keyword_filter.messages.decoding import Block
from keyword_filter.messages.records import SURROGATE, Batch
from keyword_filter.messages.sample_lines import sample_of_line
from keyword_filter.notices import Notice


def batch_of_lines(block: Block, as_samples: bool = False) -> Batch:
    """A message for each line that is not blank. With `as_samples`, comments are blank too."""
    lines, problems = decodable_lines(block)
    if as_samples:
        lines = list(map(sample_of_line, lines))
    trimmed = list(map(str.strip, lines))
    messages = list(compress(lines, trimmed))
    batch = Batch(
        sources=[block.source] * len(messages),
        lines=list(compress(count(block.first_line), trimmed)),
        messages=messages,
        labels=[None] * len(messages),
        fields=[no_fields] * len(messages),
        problems=problems,
    )
    if len(block.data) <= MAX_MESSAGE_CHARACTERS:
        return batch

    # Only now can a line be too long. `add` checks that, but is too slow for every block.
    checked = Batch(problems=problems)
    for record in batch:
        checked.add(record.source, record.line, record.message)
    return checked


def whole_text(blocks: Iterable[Block]) -> str:
    """All the lines of a file, as one message."""
    text = ""
    for block in blocks:
        text += block.text()
        if len(text) > MAX_MESSAGE_CHARACTERS:
            raise FilterError(MESSAGE_TOO_LONG).at(block.source, 1)
        text += "\n"
    return text.strip("\n")


def decodable_lines(block: Block) -> tuple[list[str], list[Notice]]:
    """The lines, with those that cannot be decoded made blank; and the problem that names them."""
    try:
        return block.lines(), []
    except FilterError:
        lines = block.data.decode(errors="surrogateescape").split("\n")
    bad_indexes = [index for index, line in enumerate(lines) if SURROGATE.search(line)]
    for index in bad_indexes:
        lines[index] = ""
    first_bad_line = block.first_line + bad_indexes[0]
    error = block.encoding.error(block.source, first_bad_line, other_lines=len(bad_indexes) - 1)
    return lines, list(error.problems)
