"""The list of all the commands but `score`, in the order in which `--help` shows them."""

import typer

from keyword_filter.cli.commands import keywords, learn
from keyword_filter.cli.commands.evaluate import evaluate
from keyword_filter.cli.commands.explain import explain
from keyword_filter.cli.commands.init import init
from keyword_filter.cli.commands.matrix import matrix
from keyword_filter.cli.commands.r_script import R_SCRIPT_OPTIONS, r_script
from keyword_filter.cli.shared_options import with_shared_options


def add_other_commands(app: typer.Typer) -> None:
    app.command()(with_shared_options(explain))
    app.command()(with_shared_options(matrix))
    app.command()(with_shared_options(evaluate))
    app.command()(with_shared_options(learn.forget))
    app.command()(init)
    app.command()(with_shared_options(r_script, R_SCRIPT_OPTIONS))

    group = _add_group(app, "keywords", "Edit, check and extend the keywords and rules.")
    group.command()(with_shared_options(keywords.add))
    group.command()(with_shared_options(keywords.remove))
    group.command()(with_shared_options(keywords.audit))
    group.command()(with_shared_options(keywords.suggest))

    group = _add_group(app, "learn", "Add messages to the samples.")
    group.command()(with_shared_options(learn.spam))
    group.command()(with_shared_options(learn.ham))
    group.command()(with_shared_options(learn.labelled))


def _add_group(app: typer.Typer, name: str, description: str) -> typer.Typer:
    group = typer.Typer(help=description, no_args_is_help=True)
    app.add_typer(group, name=name)
    return group
