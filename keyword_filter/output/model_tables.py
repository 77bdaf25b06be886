"""Tables that lay the model open: the matrix, and the explanation of one message."""

from collections.abc import Sequence

from rich.text import Text

from keyword_filter.output.style import (
    Terminal,
    counted,
    excerpt,
    new_table,
    percent,
    signed,
    verdict,
)
from keyword_filter.scoring.explanation import Explanation, MatrixRow
from keyword_filter.scoring.model import Model

_MESSAGE_LINES = 12
_NUMBERS_WIDTH = 62


def show_matrix(terminal: Terminal, rows: Sequence[MatrixRow], model: Model, limit: int) -> None:
    table = new_table(
        *(">Line", "Keyword~", ">Spam\nhits", ">Ham\nhits", ">Spam\nmsgs", ">Ham\nmsgs"),
        *(">Spam\nrate", ">Ham\nrate", ">Heuristic\nweight", ">Bayes\nweight"),
    )
    for row in rows[:limit]:
        counts = row.spam_hits, row.ham_hits, row.spam_messages, row.ham_messages
        table.add_row(
            str(row.line or ""),
            excerpt(row.keyword, 60),
            *(f"{count:,}" for count in counts),
            *(f"{rate:.1%}" for rate in (row.spam_rate, row.ham_rate)),
            signed(row.heuristic_weight, 3),
            signed(row.bayes_weight),
        )
    terminal.print(table)
    terminal.say_left_out(limit, len(rows), "keyword")
    spam, ham = model.matrix
    terminal.say(
        f"{counted(len(rows), 'keyword')} in {spam.samples:,} spam and {ham.samples:,} ham "
        "samples. A positive weight points to spam."
    )


def show_explanation(
    terminal: Terminal, explanation: Explanation, model: Model, limit: int
) -> None:
    message, score, spans, shares, prior, absent, absent_keywords, cut = explanation
    terminal.print(
        excerpt(message, _MESSAGE_LINES * terminal.width, spans, model.bayes.present), ""
    )

    # Each part: its first cells, its share of the heuristic, and its share of the log odds.
    parts: list[tuple[list[str | Text], float | None, float]] = []
    for row, hits, heuristic, log_odds in shares[:limit]:
        counts = (f"{count:,}" for count in (hits, row.spam_messages, row.ham_messages))
        parts.append(
            ([str(row.line or ""), excerpt(row.keyword, 60), *counts], heuristic, log_odds)
        )
    if rest := shares[limit:]:
        sums = sum(share.heuristic for share in rest), sum(share.log_odds for share in rest)
        parts.append((_aside(f"{len(rest):,} more"), *sums))
    if absent_keywords:
        parts.append((_aside(f"{absent_keywords:,} absent"), None, absent))
    parts.append((_aside("prior"), None, prior))

    half = min(max((terminal.width - _NUMBERS_WIDTH) // 2, 4), 20)
    scale = half / (max(abs(log_odds) for _, _, log_odds in parts) or 1)
    table = new_table(
        *(">Line", "Keyword~", ">Hits", ">In\nspam", ">In\nham", ">Heuristic", ">Log\nodds"),
        f"{'ham ':>{half}}│ spam",
    )
    block = "#" if terminal.options.ascii_only else "█"
    for cells, share, log_odds in parts:
        bar = block * round(abs(log_odds) * scale)
        left, right = (bar, "") if log_odds < 0 else ("", bar)
        drawn = Text.assemble((f"{left:>{half}}", "green"), ("│", "dim"), (right, "red"))
        table.add_row(*cells, "" if share is None else signed(share, 3), signed(log_odds), drawn)
    totals = signed(score.heuristic, 3), signed(score.log_odds)
    table.add_row("", "total", "", "", "", *totals, style="bold")
    terminal.print(table, "")

    side = "is" if score.heuristic > cut else "is not"
    reason = f"{score.heuristic:+z.3f} {side} above the cut of {cut:+z.3f}"
    terminal.print("Heuristic ", verdict(score.heuristic_verdict) + f": {reason}")
    reason = f"log odds of {score.log_odds:+z.2f} make spam {percent(score.probability)} likely"
    terminal.print("Bayes     ", verdict(score.bayes_verdict) + f": {reason}")
    if not any(share.row.seen for share in shares):
        terminal.say("No keyword of the model was hit, so neither method says spam.")


def _aside(text: str) -> list[str | Text]:
    return ["", Text(text, "italic"), "", "", ""]
