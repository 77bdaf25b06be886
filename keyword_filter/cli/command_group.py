"""A group of commands that lists them by what people come for, and answers a wrong guess."""

import shlex
from typing import Any

from typer.core import TyperGroup

from keyword_filter.errors import FilterError

_ORDER = (
    "score",
    "compare",
    "keywords",
    "explain",
    "matrix",
    "evaluate",
    "learn",
    "forget",
    "init",
    "r-script",
    # These are under `keywords`.
    "add",
    "remove",
    "suggest",
    "audit",
    # These are under `learn`.
    "spam",
    "ham",
    "labelled",
)
_TO_SEE_LIST = "`keyword-filter matrix` lists the keywords, with their counts and weights"
_TO_EDIT_LIST = (
    "open KeyWords.txt in any editor, with one keyword on each line, "
    "or use `keyword-filter keywords add WORD` and `keywords remove WORD`"
)
_TO_TRAIN = (
    "nothing needs training, as every command counts spam.txt and ham.txt afresh. "
    "To add samples to those, use `keyword-filter learn spam FILE` and `learn ham FILE`"
)
_TO_SCORE = "`keyword-filter score FILE` scores messages"
_TO_REMOVE = "type `keyword-filter keywords remove WORD`"
_WHAT_TO_TYPE = {
    **dict.fromkeys(["list", "show", "ls"], _TO_SEE_LIST),
    **dict.fromkeys(["edit", "open"], _TO_EDIT_LIST),
    **dict.fromkeys(["train", "fit"], _TO_TRAIN),
    **dict.fromkeys(["classify", "predict", "check", "run"], _TO_SCORE),
    **dict.fromkeys(["remove", "delete", "rm"], _TO_REMOVE),
    "add": "type `keyword-filter keywords add WORD`",
    "suggest": "type `keyword-filter keywords suggest`",
    "audit": "type `keyword-filter keywords audit`",
    "test": "`keyword-filter evaluate` measures the filter",
    "help": "type `keyword-filter --help`",
}


class CommandGroup(TyperGroup):
    """The program itself, `keywords` or `learn`."""

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=_ORDER.index)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        typed = args[0]
        if typed not in self.commands and self.name == "learn":
            file = shlex.quote(typed)
            raise FilterError(
                f"say what the messages are: `learn spam {file}` or `learn ham {file}`, "
                f"or `learn labelled {file}` for a table with labels"
            )
        if typed not in self.commands and typed in _WHAT_TO_TYPE:
            raise FilterError(f"there is no command `{typed}`; {_WHAT_TO_TYPE[typed]}")
        return super().resolve_command(ctx, args)
