"""Lays out a command's `--help`: its own options first, and then the shared ones by purpose."""

from typing import Any

from typer.core import TyperCommand

FILES = ("spam", "ham", "keywords", "model_encoding")
RULES = ("block", "allow", "rule_match")
READING = ("column", "input_format", "encoding", "html")
LABELLING = ("label_column", "spam_label")
MATCHING = ("match", "case_sensitive")
ALL_WORDS = ("all_words", "symbols")
WEIGHTS = ("bayes", "alpha")
VERDICTS = ("threshold", "unsure", "prior", "cut")

_GROUPS = {
    "Reading messages": READING + LABELLING,
    "Verdicts": VERDICTS + WEIGHTS,
    "More rules": RULES,
    "Matching keywords": MATCHING + ALL_WORDS,
    "Other files than the folder's own": FILES,
}


class GroupedCommand(TyperCommand):
    """A command whose help has a section for each group. typer does that only with rich."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = []
        options = {}
        for parameter in self.get_params(ctx):
            record = parameter.get_help_record(ctx)
            if record and parameter.param_type_name == "argument":
                arguments.append((parameter.metavar, getattr(parameter, "help", "")))
            elif record:
                options[parameter.name] = record

        shared = {}
        for title, names in _GROUPS.items():
            shared[title] = [options.pop(name) for name in names if name in options]
        sections = {"Arguments": arguments, "Options": list(options.values()), **shared}
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=24)
