"""The choices that users make, checked once."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from keyword_filter.errors import FilterError

Match = Literal["word", "substring", "regex"]
Bayes = Literal["cautious", "bernoulli", "multinomial"]
Label = Literal["spam", "ham"]
ListName = Literal["keywords", "block", "allow"]
Only = Literal["spam", "ham", "unsure", "disagree"]
MatrixOrder = Literal["line", "keyword", "spam", "ham", "heuristic", "bayes"]
InputFormat = Literal["lines", "csv", "tsv", "json", "jsonl", "eml", "mbox"]
OutputFormat = Literal["table", "csv", "jsonl"]
# Told what is being done, and what share of it is finished.
Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Settings:
    """How keywords and rules are matched, and how hits become verdicts."""

    match: Match = "word"
    case_sensitive: bool = False
    all_words: bool = False
    bayes: Bayes | None = None
    alpha: float = 1.0
    prior: float | None = None
    threshold: float | None = None
    unsure: tuple[float, float] | None = None
    cut: float | None = None
    symbols: bool = False
    rule_match: Match = "word"

    def __post_init__(self) -> None:
        require_choice("--match", self.match, Match)
        require_choice("--rule-match", self.rule_match, Match)
        require_choice("--bayes", self.variant, Bayes)
        require(0 <= self.alpha <= 1e9, "--alpha", self.alpha, "a number from 0 to 1e9")
        for option, value in ("--prior", self.prior), ("--threshold", self.threshold):
            require(value is None or 0 < value < 1, option, value, "above 0 and below 1")
        require(math.isfinite(self.cut or 0), "--cut", self.cut, "a finite number")
        low, high = self.edges
        require(0 <= low <= high <= 1, "--unsure", f"{low}:{high}", "LOW:HIGH, rising, in 0 to 1")
        is_inside = self.threshold is None or low <= self.threshold <= high
        require(is_inside, "--threshold", self.threshold, f"inside --unsure {low}:{high}")
        require(self.all_words or not self.symbols, "--symbols", "alone", "given with --all-words")
        if self.all_words and self.match != "word":
            raise FilterError(f"--all-words counts whole words; leave out --match {self.match}")

    @property
    def variant(self) -> Bayes:
        return self.bayes or ("multinomial" if self.all_words else "cautious")

    @property
    def edges(self) -> tuple[float, float]:
        """Bayes says ham below the first probability, and spam above the second."""
        return self.unsure or (self.threshold or 0.5, self.threshold or 0.5)


@dataclass(frozen=True)
class Reading:
    """How to read files of messages. What is None is saved in the folder, or else found out."""

    encoding: str | None = None
    input_format: InputFormat | None = None
    column: str | int | None = None
    label_column: str | int | None = None
    spam_label: str | None = None
    html: bool | None = None

    def __post_init__(self) -> None:
        require_choice("--input-format", self.input_format or "lines", InputFormat)
        require_encoding("--encoding", self.encoding)


def no_progress(step: str, done: float) -> None:
    pass


def parse_unsure(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        raise FilterError(f"--unsure must be two numbers, like 0.2:0.9, not {text}") from None
    return low, high


def require(holds: bool, option: str, value: object, expected: str) -> None:
    if not holds:
        raise FilterError(f"{option} must be {expected}, not {value}")


def require_choice(option: str, value: object, choices: object) -> None:
    require(value in get_args(choices), option, value, f"one of {', '.join(get_args(choices))}")


def require_encoding(option: str, name: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except LookupError:
        require(False, option, name, "a name such as cp1252 or utf-16")
