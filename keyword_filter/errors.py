"""The one error that users see, and the usual ways to raise it."""

from typing import get_args


class FilterError(ValueError):
    """Input that cannot be used. Each argument is one problem: its place, cause and remedy."""

    @property
    def problems(self) -> tuple[str, ...]:
        return self.args

    def __str__(self) -> str:
        return "\n".join(self.problems)


def error_at(source: str, line: int, problem: object) -> FilterError:
    """An error that names the file and the line of its problem."""
    return FilterError(f"{source}, line {line}: {problem}")


def bad_option(option: str, value: object, expected: str) -> FilterError:
    """An error such as "--folds must be from 2 to 100, not 1"."""
    return FilterError(f"{option} must be {expected}, not {value}")


def require_choice(option: str, value: object, choices: object) -> None:
    """Raise unless the value is one of those in `choices`, which is a `Literal` type."""
    allowed = get_args(choices)
    if value not in allowed:
        raise bad_option(option, value, f"one of {', '.join(allowed)}")
