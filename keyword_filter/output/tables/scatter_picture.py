"""The picture of `compare`: the heuristic across, Bayes up, and a mark for each cell's messages.

The cut and the threshold are its axes, so the disagreements lie in two corners.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from rich.text import Text

from keyword_filter.analysis.comparing.scatter import Point
from keyword_filter.output.tables.cells_and_columns import VERDICT_COLOURS
from keyword_filter.output.terminal import Terminal
from keyword_filter.settings import Label

_GUTTER = 10
_WIDEST_HALF = 45
# For messages with no label, a mark says how many there are: at least so many.
_MARKS_BY_COUNT = {100: "#", 10: "O", 2: "o", 1: "·"}
_IN_ASCII = str.maketrans("·│─┼←→", ".|-+<>")


def picture_of(points: Counter[Point], terminal: Terminal, half_height: int) -> list[Text]:
    """The lines of the picture, with its key below it."""
    half_width = min(terminal.width_beside(_GUTTER + 1) // 2, _WIDEST_HALF)
    has_labels = any(point.label for point in points)
    cells = _cells(points, half_width, half_height)

    def line_of(row: int) -> Text:
        line = Text.assemble((_row_title(row, half_height).ljust(_GUTTER), "bold"))
        for column in range(-half_width, half_width):
            if column == 0:
                line.append("│", "dim")
            line.append(_mark(cells[column, row], has_labels))
        return line

    corners = Counter[tuple[bool, bool]]()
    for point, count in points.items():
        corners[point.across >= 0, point.up >= 0] += count
    bayes_alone = Text(f"Bayes alone says spam: {corners[False, True]:,}", "bold yellow")
    heuristic_alone = Text(f"the heuristic alone: {corners[True, False]:,}", "bold yellow")
    lines = [
        _in_corners(bayes_alone, Text(f"both say spam: {corners[True, True]:,}"), half_width),
        *map(line_of, reversed(range(half_height))),
        Text(" " * _GUTTER + "─" * half_width + "┼" + "─" * half_width, "dim"),
        *map(line_of, reversed(range(-half_height, 0))),
        _in_corners(Text(f"neither: {corners[False, False]:,}"), heuristic_alone, half_width),
        Text(
            "← heuristic: not spam".rjust(_GUTTER + half_width - 1) + "   heuristic: spam →", "bold"
        ),
        _key(points, has_labels),
    ]
    for line in lines:
        if terminal.options.ascii_only:
            line.plain = line.plain.translate(_IN_ASCII)
        line.rstrip()
    return lines


def _cells(
    points: Counter[Point], half_width: int, half_height: int
) -> defaultdict[tuple[int, int], Counter[Label | None]]:
    """By column and row, how many messages of each label lie there."""
    column_of = _scale((point.across for point in points), half_width)
    row_of = _scale((point.up for point in points), half_height)
    cells = defaultdict[tuple[int, int], Counter[Label | None]](Counter)
    for point, count in points.items():
        cells[column_of(point.across), row_of(point.up)][point.label] += count
    return cells


def _scale(places: Iterable[int], cells_on_each_side: int) -> Callable[[int], int]:
    """Takes a place to its cell, so that the furthest on each side is at the picture's edge."""
    different = set(places)
    reach_above = max(max(different) + 1, 1)
    reach_below = max(-min(different), 1)
    return lambda place: place * cells_on_each_side // (reach_above if place >= 0 else reach_below)


def _row_title(row: int, half_height: int) -> str:
    middle = half_height // 2
    titles = {middle: "Bayes:", middle - 1: "spam", -middle - 1: "Bayes:", -middle - 2: "not spam"}
    return titles.get(row, "")


def _mark(labels: Counter[Label | None], has_labels: bool) -> Text:
    if not labels:
        return Text(" ")
    if not has_labels:
        return Text(
            next(mark for least, mark in _MARKS_BY_COUNT.items() if labels.total() >= least), "cyan"
        )
    if labels["spam"] and labels["ham"]:
        return Text("*", "yellow")
    if labels["spam"]:
        return Text("x", VERDICT_COLOURS["spam"])
    return Text("·", VERDICT_COLOURS["ham"]) if labels["ham"] else Text("?", "dim")


def _key(points: Counter[Point], has_labels: bool) -> Text:
    examples: dict[str, dict[Label | None, int]]
    if has_labels:
        examples = {
            "really spam": {"spam": 1},
            "really ham": {"ham": 1},
            "some of each": {"spam": 1, "ham": 1},
        }
        if not all(point.label for point in points):
            examples["no label"] = {None: 1}
    else:
        examples = {
            "one message": {None: 1},
            "2 or more": {None: 2},
            "10 or more": {None: 10},
            "100 or more": {None: 100},
        }
    entries = [
        Text.assemble(_mark(Counter(labels), has_labels), " ", (meaning, "dim"))
        for meaning, labels in examples.items()
    ]
    return Text(" " * _GUTTER) + Text("   ").join(entries)


def _in_corners(left: Text, right: Text, half_width: int) -> Text:
    left_padding = " " * (half_width - len(left))
    right_padding = " " * (half_width - len(right))
    return Text.assemble(" " * _GUTTER, left, left_padding, ("│", "dim"), right_padding, right)
