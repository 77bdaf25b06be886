"""What the filter has to tell its user: an error, a caveat or some advice.

A notice stays data until it is printed. Only then does it become a sentence, in the terms of
whoever reads it: `--alpha` on the command line, and `alpha` in Python.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Audience = Literal["command line", "python"]


class Term(NamedTuple):
    """Something that a user may type, as each audience types it."""

    command_line: str
    python: str

    def worded_for(self, audience: Audience) -> str:
        return self.python if audience == "python" else self.command_line


class Notice(NamedTuple):
    """`kind` is a template for `str.format`. A value may be a `Term`, or another notice."""

    kind: str
    values: Mapping[str, object]
    source: str | None = None
    line: int | None = None

    def at(self, source: object, line: int | None = None) -> "Notice":
        """The same notice, about a file or a line of one."""
        return self._replace(source=str(source), line=line)

    def worded_for(self, audience: Audience) -> str:
        words = {
            name: value.worded_for(audience) if isinstance(value, Term | Notice) else value
            for name, value in self.values.items()
        }
        sentence = self.kind.format_map(words)
        if self.source is None:
            return sentence
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {sentence}"

    def __str__(self) -> str:
        return self.worded_for("python")


def notice(kind: str, /, **values: object) -> Notice:
    """A user's text belongs among the values, as a brace in it would spoil the template."""
    return Notice(kind, values)


def as_notice(said: Notice | str) -> Notice:
    """A plain string is a finished sentence, which reads the same to everyone."""
    if isinstance(said, Notice):
        return said
    return notice(said.replace("{", "{{").replace("}", "}}"))


def flag_of(option: str) -> str:
    """`--rule-match`, for the option that Python and keyword-filter.toml call `rule_match`."""
    return "--" + option.replace("_", "-")


def setting_term(option: str) -> Term:
    """An option by its bare name, which is the same in Python and in keyword-filter.toml."""
    return Term(flag_of(option), option)


def option_term(option: str, value: str | None = None) -> Term:
    """How to give an option, with a value or without."""
    if value is None:
        return Term(flag_of(option), f"`{option}`")
    return Term(f"{flag_of(option)} {value}", f'`{option}="{value}"`')


def learn_term(label: str) -> Term:
    return Term(f"`learn {label}`", f'`learn("{label}", messages)`')


AUDIT = Term("`keywords audit`", "`audit`")
ADD = Term("`keywords add`", "`add`")
SUGGEST_AND_WRITE = Term("`keywords suggest --write`", "`suggest(write=True)`")
REFRESH = Term("`keywords suggest --replace --write`", "`suggest(replace=True, write=True)`")
LIST_MISTAKES = Term("`evaluate --only mistakes`", "`evaluate().mistakes`")
FOLDER_OPTION = Term("--dir", "`directory`")

GET_KEYWORDS = notice("run {step} to choose keywords from the samples", step=SUGGEST_AND_WRITE)
