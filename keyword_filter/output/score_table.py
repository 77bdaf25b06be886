"""The comparison table: a row for each message, and a summary."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from keyword_filter.output.inert import visible
from keyword_filter.output.style import Terminal, counted, excerpt, new_table, percent, verdict
from keyword_filter.records import Record
from keyword_filter.scoring.scores import Score, Scorer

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
