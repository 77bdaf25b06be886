"""Draws the README's pictures from what the commands really print for the starter set."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

DOCS = Path(__file__).parent
WIDTH = 80
COMMANDS = {"score": ["score"], "compare": ["compare", "--limit", "2"]}


def draw(name: str) -> str:
    environment = os.environ | {"COLUMNS": str(WIDTH), "FORCE_COLOR": "1", "TERM": "xterm"}
    environment.pop("NO_COLOR", None)
    command = [sys.executable, "-m", "keyword_filter", *COMMANDS[name], "--dir", str(DOCS.parent)]
    printed = subprocess.check_output(command, env=environment, encoding="utf-8")

    console = Console(file=io.StringIO(), width=WIDTH, record=True)
    console.print(Text.from_ansi(printed), no_wrap=True, crop=True)
    title = " ".join(["keyword-filter", *COMMANDS[name]])
    picture = console.export_svg(title=title, unique_id=name)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # No fonts from the web.


if __name__ == "__main__":
    for name in COMMANDS:
        (DOCS / f"{name}.svg").write_text(draw(name), "utf-8")
