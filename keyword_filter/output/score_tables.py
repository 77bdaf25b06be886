"""Tables of scores, and of the weights behind them."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from keyword_filter.escaping import visible
from keyword_filter.output.terminal import (
    Terminal,
    counted,
    excerpt,
    new_table,
    percent,
    signed,
    verdict,
)
from keyword_filter.records import Record
from keyword_filter.scoring.explanation import Explanation, MatrixRow
from keyword_filter.scoring.model import Model, Score, Scorer

_SCORES_WIDTH = 40  # of all columns but the message and the keywords
_KEYWORDS_WIDTH = 26
_WIDE = 110


def show_scores(
    terminal: Terminal, rows: Sequence[tuple[Record, Score]], scorer: Scorer, name_sources: bool
) -> None:
    wide = terminal.width >= _WIDE
    room = max(terminal.width - _SCORES_WIDTH - wide * _KEYWORDS_WIDTH, 10)
    table = new_table(
        ">Line", "Message~", *["Keywords~"] * wide, ">Heuristic", "", "", ">Bayes", ""
    )
    source = None
    for record, score in rows:
        spans = scorer.matcher.spans(record.message[: 16 * room])
        cells = [excerpt(record.message, 2 * room - 8, spans, scorer.model.bayes.present)]
        if wide:
            cells.append(_hits(score, 2 * _KEYWORDS_WIDTH - 8))
        else:
            cells[0] += Text("\n↳ ", "dim") + _hits(score, 2 * room - 10)
        if name_sources and record.source != source:
            source = record.source
            table.add_row("", Text(visible(source), "bold italic"))
        disagree = score.heuristic_verdict != score.bayes_verdict
        table.add_row(
            str(record.line),
            *cells,
            f"{score.heuristic:+z.2f}",
            verdict(score.heuristic_verdict),
            Text("≠" if disagree else "", "bold yellow"),
            percent(score.probability),
            verdict(score.bayes_verdict),
        )
    if wide:
        table.columns[2].max_width = _KEYWORDS_WIDTH
    terminal.print(table, "")


def show_summary(terminal: Terminal, verdicts: Counter[tuple[str, str]], scorer: Scorer) -> None:
    """`verdicts` counts the messages for each pair of heuristic and Bayes verdicts."""
    settings, total = scorer.model.settings, verdicts.total()
    if not total:
        terminal.say("No messages to score.")
        return
    rules = f"spam above {scorer.model.cut:+z.3f}", f"spam above {settings.threshold * 100:g}%"
    for method, name in enumerate(["Heuristic", "Bayes"]):
        line = Text(f"{name:<11}", "bold")
        parts = []
        for each in "spam", "ham", "unsure":
            number = sum(count for pair, count in verdicts.items() if pair[method] == each)
            parts.append(Text(f"{number:,} ") + verdict(each))
        terminal.print(line, Text(", ").join(parts), Text(f"  ({rules[method]})", "dim"), sep="")
    agree = sum(count for (heuristic, bayes), count in verdicts.items() if heuristic == bayes)
    rest = f"; ≠ marks the other {total - agree:,}" if agree < total else ""
    terminal.say(f"They agree on {agree:,} of {counted(total, 'message')}{rest}.")


def _hits(score: Score, width: int) -> Text:
    hits = [f"{name} ×{count}" if count > 1 else name for name, count in score.keywords.items()]
    text = excerpt(", ".join(hits) or "no keyword", width)
    text.stylize("dim")
    return text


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
