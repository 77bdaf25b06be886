"""The list of all the commands but `score`, with the shared options that each lists."""

import typer

from keyword_filter.cli.command_group import CommandGroup
from keyword_filter.cli.commands import keywords, learn
from keyword_filter.cli.commands.compare import compare
from keyword_filter.cli.commands.evaluate import evaluate
from keyword_filter.cli.commands.explain import explain
from keyword_filter.cli.commands.init import init
from keyword_filter.cli.commands.matrix import matrix
from keyword_filter.cli.commands.r_script import R_SCRIPT_OPTIONS, r_script
from keyword_filter.cli.options.help_layout import (
    ALL_WORDS,
    FILES,
    LABELLING,
    MATCHING,
    READING,
    RULES,
    VERDICTS,
    WEIGHTS,
    GroupedCommand,
)
from keyword_filter.cli.options.shared import add_command
from keyword_filter.settings import OPTIONS

_SAMPLE_FILES = ("spam", "ham", "model_encoding")


def add_other_commands(app: typer.Typer) -> None:
    add_command(app, compare, listed=OPTIONS.keys() - RULES)
    add_command(app, explain, listed=OPTIONS.keys() - LABELLING)
    add_command(app, matrix, listed=FILES + MATCHING + ALL_WORDS + WEIGHTS)
    add_command(app, evaluate, listed=OPTIONS)
    add_command(app, learn.forget, listed=_SAMPLE_FILES + READING)
    app.command(cls=GroupedCommand)(init)
    add_command(app, r_script, listed=R_SCRIPT_OPTIONS, accepted=R_SCRIPT_OPTIONS)

    group = _add_group(app, "keywords", "Edit the list: add, remove, suggest or audit keywords.")
    for command in keywords.add, keywords.remove, keywords.audit:
        add_command(group, command, listed=FILES + RULES + MATCHING + WEIGHTS + VERDICTS)
    add_command(group, keywords.suggest, listed=("case_sensitive", *FILES, *WEIGHTS, *VERDICTS))

    group = _add_group(app, "learn", "Add messages to the samples.")
    add_command(group, learn.spam, listed=_SAMPLE_FILES + READING)
    add_command(group, learn.ham, listed=_SAMPLE_FILES + READING)
    add_command(group, learn.labelled, listed=_SAMPLE_FILES + READING + LABELLING)


def _add_group(app: typer.Typer, name: str, description: str) -> typer.Typer:
    group = typer.Typer(cls=CommandGroup, help=description, no_args_is_help=True)
    app.add_typer(group, name=name)
    return group
