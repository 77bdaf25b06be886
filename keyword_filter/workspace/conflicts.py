"""Refuses a file in which git has left the marks of a merge conflict."""

from collections.abc import Sequence

from keyword_filter.errors import FilterError, error_at

_OUTER_MARKS = ("<<<<<<< ", ">>>>>>> ")


def refuse_conflict_in_list(lines: Sequence[str], source: str) -> None:
    """Either outer mark is enough. A lone `=======` may be meant, as a keyword or a divider."""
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
    return error_at(source, line, f"git has marked a merge conflict here; {remedy}")
