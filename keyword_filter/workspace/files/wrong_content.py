"""Refuses lines that would load, but not as what they are: git's conflict marks, or JSON."""

from collections.abc import Sequence

from keyword_filter.errors import FilterError
from keyword_filter.messages.format_detection import starts_as_json

_LINES_TO_JUDGE_BY = 10
_OUTER_MARKS = ("<<<<<<< ", ">>>>>>> ")


def require_list(lines: Sequence[str], source: str) -> None:
    """Raise unless these can be the lines of a list of keywords or rules."""
    if starts_as_json("\n".join(lines[:_LINES_TO_JUDGE_BY])):
        remedy = "give a text file with one entry on each line, such as `jq -r '.[]'` makes"
        raise FilterError(f"{source} is JSON; {remedy}")
    # Either outer mark is enough. A lone `=======` may be meant, as a keyword or a divider.
    for number, line in enumerate(lines, 1):
        if line.startswith(_OUTER_MARKS):
            raise _conflict_error(source, number)


def refuse_conflict_in_samples(lines: Sequence[str], source: str) -> None:
    """Spam may well start with arrows, so it takes all three marks, in their order."""
    numbers = [number for number, line in enumerate(lines, 1) if is_conflict_mark(line)]
    signs = "".join(lines[number - 1][0] for number in numbers)
    if "<=>" in signs:
        raise _conflict_error(source, numbers[signs.index("<=>")])


def is_conflict_mark(line: str) -> bool:
    return line == "=======" or line.startswith(_OUTER_MARKS)


def _conflict_error(source: str, line: int) -> FilterError:
    remedy = "keep the lines that you want, and delete those with <<<<<<<, ======= and >>>>>>>"
    return FilterError(f"git has marked a merge conflict here; {remedy}").at(source, line)
