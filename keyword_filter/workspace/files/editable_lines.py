"""The text of a file as lines to edit, such that nothing else in it changes."""

from collections.abc import Collection, Iterable

from keyword_filter.messages.decoding import BOM
from keyword_filter.messages.sample_lines import LINE_END


class Document:
    """Each line keeps its own line end. The file keeps its BOM, and its last line end or none."""

    def __init__(self, text: str) -> None:
        self._has_bom = text.startswith(BOM)
        self.lines = LINE_END.split(text.removeprefix(BOM))
        self._line_ends: list[str] = LINE_END.findall(text)
        self._usual_line_end = self._line_ends[-1] if self._line_ends else "\n"

        self._lacks_last_line_end = self.lines[-1] != ""
        if self._lacks_last_line_end:
            self._line_ends.append(self._usual_line_end)
        else:
            self.lines.pop()  # What follows the last line end is no line.

    @classmethod
    def of_lines(cls, lines: Iterable[str]) -> "Document":
        document = cls("")
        document.append(lines)
        return document

    def append(self, lines: Iterable[str]) -> None:
        new_lines = list(lines)
        self.lines += new_lines
        self._line_ends += [self._usual_line_end] * len(new_lines)

    def replace(self, number: int, line: str) -> None:
        """Replace a line. Lines are numbered from 1."""
        self.lines[number - 1] = line

    def remove(self, numbers: Collection[int]) -> None:
        """Remove lines. Lines are numbered from 1."""
        kept = [index for index in range(len(self.lines)) if index + 1 not in numbers]
        self.lines = [self.lines[index] for index in kept]
        self._line_ends = [self._line_ends[index] for index in kept]

    def text(self) -> str:
        text = "".join(line + end for line, end in zip(self.lines, self._line_ends, strict=True))
        if self._lacks_last_line_end and self.lines:
            text = text.removesuffix(self._line_ends[-1])
        # A first line that itself starts with U+FEFF needs a real BOM before it, to keep it.
        if self._has_bom or text.startswith(BOM):
            return BOM + text
        return text
