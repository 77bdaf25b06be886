"""The choices that users make, checked once."""

import io
import math
from dataclasses import dataclass
from typing import Literal, get_args

from keyword_filter.errors import FilterError

Match = Literal["word", "substring", "regex"]
Bayes = Literal["bernoulli", "multinomial"]
Label = Literal["spam", "ham"]
Selection = Literal["spam", "ham", "unsure", "disagree"]
MatrixOrder = Literal["line", "keyword", "spam", "ham", "heuristic", "bayes"]
InputFormat = Literal["lines", "csv", "tsv", "jsonl", "eml", "mbox"]
OutputFormat = Literal["table", "csv", "jsonl"]

DEFAULT_FOLDS = 5
DEFAULT_SUGGESTIONS = 20


@dataclass(frozen=True)
class Settings:
    """How keywords are matched, and how hits become verdicts."""

    match: Match = "word"
    case_sensitive: bool = False
    all_words: bool = False
    bayes: Bayes | None = None
    alpha: float = 1.0
    prior: float | None = None
    threshold: float = 0.5
    unsure: tuple[float, float] | None = None
    cut: float | None = None

    def __post_init__(self) -> None:
        require_choice("--match", self.match, Match)
        require_choice("--bayes", self.variant, Bayes)
        require(0 <= self.alpha <= 1e9, "--alpha", self.alpha, "a number from 0 to 1e9")
        for option, value in ("--prior", self.prior), ("--threshold", self.threshold):
            require(value is None or 0 < value < 1, option, value, "above 0 and below 1")
        require(math.isfinite(self.cut or 0), "--cut", self.cut, "a finite number")
        low, high = self.unsure or (0, 1)
        require(0 <= low <= high <= 1, "--unsure", f"{low}:{high}", "LOW:HIGH, rising, in 0 to 1")
        if self.all_words and self.match != "word":
            raise FilterError(f"--all-words counts whole words; leave out --match {self.match}")

    @property
    def variant(self) -> Bayes:
        return self.bayes or ("multinomial" if self.all_words else "bernoulli")


@dataclass(frozen=True)
class Reading:
    """How to read the files that the user names."""

    encoding: str | None = None
    input_format: InputFormat | None = None
    column: str | int | None = None
    label_column: str | int | None = None
    spam_label: str | None = None

    def __post_init__(self) -> None:
        require_choice("--input-format", self.input_format or "lines", InputFormat)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            require(False, "--encoding", self.encoding, "a name such as cp1252 or utf-16")


def require(holds: bool, option: str, value: object, expected: str) -> None:
    if not holds:
        raise FilterError(f"{option} must be {expected}, not {value}")


def require_choice(option: str, value: object, choices: object) -> None:
    require(value in get_args(choices), option, value, f"one of {', '.join(get_args(choices))}")
