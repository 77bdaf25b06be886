"""The one error that users see, the usual ways to raise it, and how many are summed up."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import get_args

from keyword_filter.notices import Notice, as_notice, notice, setting_term

_MOST_PROBLEMS_NAMED = 50


class FilterError(ValueError):
    """Input that cannot be used. Each of its problems gives a place, a cause and a remedy."""

    def __init__(self, *problems: Notice | str) -> None:
        self.problems = tuple(map(as_notice, problems))
        super().__init__(*map(str, self.problems))

    def __str__(self) -> str:
        return "\n".join(self.args)

    def at(self, source: object, line: int | None = None) -> "FilterError":
        """The same error, from a caller who knows in which file or on which line it arose."""
        return FilterError(*(problem.at(source, line) for problem in self.problems))


def refusal(kind: str, /, **values: object) -> FilterError:
    """An error with one problem, which is given as to `notice`."""
    return FilterError(notice(kind, **values))


def bad_option(option: str, value: object, expected: Notice | str) -> FilterError:
    """An error such as "--folds must be from 2 to 100, not 1". `option` is its name in Python."""
    return refusal(
        "{option} must be {expected}, not {value}",
        option=setting_term(option),
        expected=expected,
        value=str(value),
    )


def require_choice(option: str, value: object, choices: object) -> None:
    """Raise unless the value is one of those in `choices`, which is a `Literal` type."""
    allowed = get_args(choices)
    if value not in allowed:
        raise bad_option(option, value, f"one of {', '.join(allowed)}")


class ProblemTally:
    """Keeps the first problem of each kind in each file, and counts the others."""

    def __init__(self) -> None:
        self._first: dict[Hashable, Notice] = {}
        self._counts = Counter[Hashable]()

    def add(self, problems: Iterable[Notice]) -> None:
        for problem in problems:
            is_of_a_row = problem.line is not None
            key = (problem.source, problem.kind) if is_of_a_row else str(problem)
            self._first.setdefault(key, problem)
            self._counts[key] += 1

    def summary(self) -> list[Notice]:
        named = list(self._first)[:_MOST_PROBLEMS_NAMED]
        problems = [_with_count(self._first[key], self._counts[key]) for key in named]
        if unnamed := len(self._first) - len(named):
            problems.append(notice("and {count:,} more problems", count=unnamed))
        return problems


def summarized(problems: Iterable[Notice]) -> list[Notice]:
    """Many rows with one fault make one problem, with a count."""
    tally = ProblemTally()
    tally.add(problems)
    return tally.summary()


def _with_count(problem: Notice, rows: int) -> Notice:
    if rows == 1:
        return problem
    values = {**problem.values, "rows_alike": rows}
    kind = problem.kind + " ({rows_alike:,} rows are like this)"
    return problem._replace(kind=kind, values=values)
