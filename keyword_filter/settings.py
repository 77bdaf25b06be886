"""The options that all commands share. Each is declared here, and nowhere else.

The command line and the reader of keyword-filter.toml both take their options from `OPTIONS`.
So a new field in one of the three classes below is a new option in both, and in Python.
"""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from pathlib import Path
from typing import Any, Literal, NamedTuple

from keyword_filter.errors import bad_option, refusal, require_choice
from keyword_filter.notices import flag_of, notice, option_term, setting_term

Label = Literal["spam", "ham"]
ListName = Literal["keywords", "block", "allow"]
MatchMode = Literal["word", "substring", "regex"]
BayesVariant = Literal["cautious", "bernoulli", "multinomial"]
InputFormat = Literal["lines", "csv", "tsv", "json", "jsonl", "eml", "mbox"]
PathLike = str | Path

LABELS: tuple[Label, Label] = ("spam", "ham")
OTHER_LABEL: dict[Label, Label] = {"spam": "ham", "ham": "spam"}
DEFAULT_FOLD_COUNT = 5
FOLDS_WITH_TEST_SET = notice(
    "{folds} is for testing on the samples; leave it out with a test set",
    folds=option_term("folds"),
)


class Kind(Enum):
    """What an option takes. This decides how it is typed on the command line, and how saved."""

    SWITCH = auto()
    CHOICE = auto()
    NUMBER = auto()
    RANGE = auto()
    TEXT = auto()
    COLUMN = auto()
    FILE = auto()
    FILES = auto()


def _option(kind: Kind, description: str, metavar: str | None = None, default: Any = None) -> Any:
    """A dataclass field that is also an option. `--help` shows `metavar` in place of its value."""
    metadata = {"kind": kind, "description": description, "metavar": metavar}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class FileChoices:
    """Which files make up the filter, where they are not the usual ones in its folder."""

    spam: PathLike | None = _option(
        Kind.FILE, "Read the spam samples from this file, in place of spam.txt.", "FILE"
    )
    ham: PathLike | None = _option(
        Kind.FILE, "Read the good samples from this file, in place of ham.txt.", "FILE"
    )
    keywords: PathLike | None = _option(
        Kind.FILE, "Read the keywords from this file, in place of KeyWords.txt.", "FILE"
    )
    model_encoding: str | None = _option(
        Kind.TEXT, "The encoding of the samples, keywords and rules. Default: UTF-8.", "NAME"
    )
    block: Sequence[Path] = _option(
        Kind.FILES, "Also apply the block rules in this file. May be repeated.", "FILE", default=()
    )
    allow: Sequence[Path] = _option(
        Kind.FILES, "Also apply the allow rules in this file. May be repeated.", "FILE", default=()
    )

    def __post_init__(self) -> None:
        _require_encoding("model_encoding", self.model_encoding)


@dataclass(frozen=True)
class Reading:
    """How to read files of messages. What is None is saved in the folder, or else found out."""

    encoding: str | None = _option(
        Kind.TEXT, "The encoding of the messages, such as cp1252. Default: UTF-8.", "NAME"
    )
    input_format: InputFormat | None = _option(
        Kind.CHOICE, "The format of the messages, if it is not recognized."
    )
    column: str | int | None = _option(
        Kind.COLUMN, "The column or JSON field with the text, by name or number.", "NAME|N"
    )
    label_column: str | int | None = _option(
        Kind.COLUMN, "The column or JSON field that says spam or ham.", "NAME|N"
    )
    spam_label: str | None = _option(
        Kind.TEXT, "The label that means spam in your table, such as junk.", "LABEL"
    )
    html: bool | None = _option(
        Kind.SWITCH, "Read each message as HTML, and take its visible text."
    )

    def __post_init__(self) -> None:
        if self.input_format:
            require_choice("input_format", self.input_format, InputFormat)
        _require_encoding("encoding", self.encoding)
        if str(self.spam_label).strip().casefold() == "ham":
            raise bad_option("spam_label", self.spam_label, "your table's word for spam")


@dataclass(frozen=True)
class Settings:
    """How keywords and rules are matched, and how hits become verdicts."""

    rule_match: MatchMode = _option(
        Kind.CHOICE,
        "How rules are matched, in the lists that you name or else in the folder's own. "
        "Default: word.",
        default="word",
    )
    match: MatchMode = _option(
        Kind.CHOICE, "How keywords are matched. Default: word.", default="word"
    )
    case_sensitive: bool = _option(
        Kind.SWITCH, "Tell capital letters from small ones in keywords.", default=False
    )
    all_words: bool = _option(
        Kind.SWITCH, "Use every word of the samples in place of the keywords.", default=False
    )
    symbols: bool = _option(
        Kind.SWITCH, "With --all-words, count symbols such as ! as words.", default=False
    )
    bayes: BayesVariant | None = _option(
        Kind.CHOICE,
        "The kind of naive Bayes. Default: cautious, which is bernoulli, except that absent "
        "keywords alone cannot make a short message spam.",
    )
    alpha: float = _option(
        Kind.NUMBER,
        "Add this to each count, so that rare keywords weigh less. Default: 1.",
        "X",
        default=1.0,
    )
    prior: float | None = _option(
        Kind.NUMBER, "The share of spam to expect. Default: its share of the samples.", "P"
    )
    threshold: float | None = _option(
        Kind.NUMBER, "Call a message spam above this probability. Default: 0.5.", "P"
    )
    unsure: tuple[float, float] | None = _option(
        Kind.RANGE, "Call a message unsure between these probabilities, as in 0.2:0.9.", "LOW:HIGH"
    )
    cut: float | None = _option(
        Kind.NUMBER,
        "The heuristic says spam above this score. Default: the best for the samples.",
        "X",
    )

    def __post_init__(self) -> None:
        require_choice("match", self.match, MatchMode)
        require_choice("rule_match", self.rule_match, MatchMode)
        require_choice("bayes", self.bayes_variant, BayesVariant)
        self._check_numbers()
        self._check_combinations()

    @property
    def bayes_variant(self) -> BayesVariant:
        """The variant that was asked for, or else the one that suits the list."""
        if self.bayes:
            return self.bayes
        return "multinomial" if self.all_words else "cautious"

    @property
    def unsure_range(self) -> tuple[float, float]:
        """Bayes says ham below the first probability, and spam above the second."""
        threshold = self.threshold or 0.5
        return self.unsure or (threshold, threshold)

    def _check_numbers(self) -> None:
        if not 0 <= self.alpha <= 1e9:
            raise bad_option("alpha", self.alpha, "a number from 0 to 1e9")
        require_probability("prior", self.prior)
        require_probability("threshold", self.threshold)
        if self.cut is not None and not math.isfinite(self.cut):
            raise bad_option("cut", self.cut, "a finite number")
        low, high = self.unsure_range
        if not 0 <= low <= high <= 1:
            raise bad_option("unsure", f"{low}:{high}", "from 0 to 1, with the lower number first")

    def _check_combinations(self) -> None:
        low, high = self.unsure_range
        if self.threshold is not None and not low <= self.threshold <= high:
            unsure = setting_term("unsure")
            inside = notice("inside {unsure} {low}:{high}", unsure=unsure, low=low, high=high)
            raise bad_option("threshold", self.threshold, inside)
        if self.symbols and not self.all_words:
            raise refusal(
                "{symbols} works only with {all_words}; add that, or leave it out",
                symbols=setting_term("symbols"),
                all_words=setting_term("all_words"),
            )
        if self.all_words and self.match != "word":
            raise refusal(
                "{all_words} counts whole words; leave out {match} {mode}",
                all_words=setting_term("all_words"),
                match=setting_term("match"),
                mode=self.match,
            )


class Option(NamedTuple):
    """The declaration of one option. `name` is as in Python and in keyword-filter.toml."""

    name: str
    annotation: Any
    kind: Kind
    description: str
    metavar: str | None

    @property
    def flag(self) -> str:
        return flag_of(self.name)


OPTIONS = {
    declared.name: Option(declared.name, declared.type, **declared.metadata)
    for declared in (*fields(FileChoices), *fields(Reading), *fields(Settings))
}


def sort_options(values: Mapping[str, Any]) -> tuple[FileChoices, Reading, Settings]:
    """Sort options, given by name, into their three classes. That also checks their values."""
    remaining = dict(values)

    def take(group: type[FileChoices | Reading]) -> dict[str, Any]:
        names = [declared.name for declared in fields(group)]
        return {name: remaining.pop(name) for name in names if name in remaining}

    file_choices = FileChoices(**take(FileChoices))
    reading = Reading(**take(Reading))
    return file_choices, reading, Settings(**remaining)


def given_reading(values: Mapping[str, Any]) -> Reading:
    """Just the reading options, of options that are given by name."""
    return Reading(**{declared.name: values.get(declared.name) for declared in fields(Reading)})


def parse_range(text: str) -> tuple[float, float]:
    """The two numbers of `--unsure LOW:HIGH`."""
    try:
        low, high = text.split(":")
        return float(low), float(high)
    except ValueError:
        raise bad_option("unsure", text, "two numbers, like 0.2:0.9") from None


def require_probability(option: str, value: float | None) -> None:
    if value is not None and not 0 < value < 1:
        raise bad_option(option, value, "above 0 and below 1")


def _require_encoding(option: str, name: str | None) -> None:
    # `codecs.lookup` would also accept codecs such as "hex", which are not for text.
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except LookupError:
        raise bad_option(option, name, "a name such as cp1252 or utf-16") from None
