"""Many rows with one fault make one error, with a count."""

import re
from collections.abc import Iterable

_AT_LINE = re.compile(r"(?s)(?P<source>.*?), line \d+: (?P<fault>.*)")
# Two faults are the same if they differ only in the values that they quote or count.
_VALUE = re.compile(r'".*"|\d[\d,]*', re.DOTALL)
_MOST_NAMED = 50


class ProblemList:
    """Keeps the first problem of each kind in each file, and counts the others."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._repeats: dict[str, int] = {}

    def add(self, problems: Iterable[str]) -> None:
        for problem in problems:
            at_line = _AT_LINE.match(problem)
            kind = at_line["source"] + _VALUE.sub("", at_line["fault"]) if at_line else problem
            self._first.setdefault(kind, problem)
            self._repeats[kind] = self._repeats.get(kind, -1) + 1

    def summary(self) -> list[str]:
        lines = []
        for kind, problem in list(self._first.items())[:_MOST_NAMED]:
            repeats = self._repeats[kind]
            lines.append(f"{problem} ({repeats + 1:,} rows are like this)" if repeats else problem)
        if unnamed := len(self._first) - len(lines):
            lines.append(f"and {unnamed:,} more problems")
        return lines


def summarized(problems: Iterable[str]) -> list[str]:
    problem_list = ProblemList()
    problem_list.add(problems)
    return problem_list.summary()
