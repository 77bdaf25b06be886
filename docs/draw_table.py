"""Draws the README's picture, docs/table.svg, from the starter set."""

import io
import re
from pathlib import Path

from keyword_filter import KeywordFilter
from keyword_filter.messages.read_options import ReadOptions
from keyword_filter.messages.reader import read_batches
from keyword_filter.output.tables.score import show_scores, show_summary
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.verdict_totals import Tally
from keyword_filter.settings import Reading

DOCS = Path(__file__).parent


def draw() -> str:
    spam_filter = KeywordFilter.from_files(DOCS.parent)
    batches = read_batches([spam_filter.workspace.message_file()], ReadOptions(Reading()))
    (scored,) = spam_filter.score_batches(batches, lambda scored: scored)
    rows = scored.table_rows(kept_names=[])
    tally = Tally.of(scored.scores)

    terminal = Terminal(file=io.StringIO(), width=120, record=True)
    show_scores(terminal, rows, spam_filter.scorer, name_sources=False)
    show_summary(terminal, tally, spam_filter.scorer)
    picture = terminal.export_svg(title="keyword-filter score", unique_id="table")
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # No fonts from the web.


if __name__ == "__main__":
    (DOCS / "table.svg").write_text(draw(), "utf-8")
