"""Tables of scores, and of the weights behind them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import MIN_EMIN, Context, Decimal

from rich.text import Text

from keyword_filter.escaping import for_terminal
from keyword_filter.messages.records import Record
from keyword_filter.output.terminal import (
    COLOURS,
    Highlight,
    Terminal,
    counted,
    digits_to_tell,
    exact_percent,
    excerpt,
    leaning,
    new_table,
    percent,
    signed,
    verdict,
)
from keyword_filter.scoring.explanation import BayesRule, Explanation
from keyword_filter.scoring.matrix_rows import MatrixRow
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.scorer import Score, Scorer
from keyword_filter.scoring.tally import Tally

_WIDE = 110
_KEYWORDS_WIDTH = 30
_MESSAGE_LINES = 12
_LIKELIHOODS, _MESSAGES = (">P(k|\nspam)", ">P(k|\nham)"), (">In\nspam", ">In\nham")
_FOLDERS = re.compile(r"^[^:]*/")  # of a rule's file, for which a row has no room
_NOTE_STYLES = {"↳": "bold", "●": "bold reverse"}

ScoredRow = tuple[Record, Score, list[str]]  # with notes to go below the message


def show_scores(
    terminal: Terminal, rows: Sequence[ScoredRow], scorer: Scorer, name_sources: bool
) -> None:
    model, has_rules = scorer.model, bool(scorer.rules.rules)
    is_wide = model is not None and terminal.width >= _WIDE
    headers, taken, weights = [">Line", "Message~"], 6, {}
    if model:
        headers += [*(["Keywords~"] if is_wide else []), ">Heuristic", "", "", ">Bayes", ""]
        taken += 34 + (_KEYWORDS_WIDTH if is_wide else 0)
        weights = {
            each.written: model.present_weights[n] for n, each in enumerate(scorer.matcher.keywords)
        }
    table = new_table(*headers, *(["Verdict"] if has_rules else []))
    room, source = terminal.room(taken + (9 if has_rules else 0)), None
    for (name, line, message, _), score, notes in rows:
        if name_sources and name != source:
            table.add_row("", Text(for_terminal(source := name), "bold italic"))
        shown = excerpt(message, 2 * room - 8, _highlights(message[: 16 * room], scorer))
        cells = [shown if message else Text("no text", "italic")]
        if model and is_wide:
            cells += [_hits(score, weights, 2 * _KEYWORDS_WIDTH - 10), *_scores(score, model)]
        elif model:
            cells[0] += Text("\n↳ ", "dim") + _hits(score, weights, 2 * room - 10)
            cells += _scores(score, model)
        for note in [f"↳ {_FOLDERS.sub('', score.rule)}", *notes] if score.rule else notes:
            cells[0] += Text("\n") + excerpt(note, 2 * room, style=_NOTE_STYLES.get(note[0], "dim"))
        table.add_row(str(line), *cells, *([verdict(score.verdict)] if has_rules else []))
    if is_wide:
        table.columns[2].max_width = _KEYWORDS_WIDTH
    if rows:
        terminal.print(table, "")


def show_summary(terminal: Terminal, tally: Tally, scorer: Scorer) -> None:
    def show_line(name: str, field: str, note: str) -> None:
        parts = Text(", ").join(
            Text(f"{getattr(tally, field)[n]:,} ") + verdict(n) for n in COLOURS
        )
        terminal.print(Text(f"{name:<10}", "bold"), parts, Text(f" ({note})", "dim"))

    if not (total := tally.messages):
        terminal.say("No messages to score.")
        return
    if model := scorer.model:
        low, high = map(exact_percent, model.settings.unsure_range)
        edges = f"spam above {high}" + (f", ham below {low}" if low != high else "")
        show_line("Heuristic", "heuristic", f"spam above {model.cut:+z.3f}")
        show_line("Bayes", "bayes", f"{model.settings.bayes_variant}; {edges}")
    if scorer.rules.rules:
        blocked, allowed = (tally.decided_by_rule[each] for each in ("spam", "ham"))
        show_line("Verdict", "final", f"rules block {blocked:,} and allow {allowed:,}")
    if model:
        agree = tally.agreements
        rest = f"; ≠ marks the other {total - agree:,}" if agree < total else ""
        terminal.say(f"The methods agree on {agree:,} of {counted(total, 'message')}{rest}.")
        legend = "A + keyword points to spam, a - to ham."
        if tally.unsure_without_hit:
            legend += " With neither, spam becomes unsure."
        terminal.say(legend, "dim")


def show_matrix(terminal: Terminal, rows: list[MatrixRow], model: Model, likelihoods: bool) -> None:
    headers = ">Line", "Keyword~", ">Spam\nhits", ">Ham\nhits", ">Spam\nmsgs", ">Ham\nmsgs"
    shares = _LIKELIHOODS if likelihoods else (">Spam\nrate", ">Ham\nrate")
    table = new_table(*headers, *shares, ">Heuristic\nweight", ">Bayes\nweight")
    for row in rows[: terminal.limit]:
        counts = row.spam_hits, row.ham_hits, row.spam_messages, row.ham_messages
        rates = [f"{row.spam_rate:.1%}", f"{row.ham_rate:.1%}"]
        cells = [f"{count:,}" for count in counts] + (_likelihoods(row) if likelihoods else rates)
        weights = signed(row.heuristic_weight, 3), signed(row.bayes_weight)
        table.add_row(str(row.line or ""), excerpt(row.keyword, 60), *cells, *weights)
    terminal.print(table)
    terminal.say_left_out(len(rows), "keyword")
    ham, spam = model.matrix.class_sizes[:, 0]
    sizes = f"{counted(len(rows), 'keyword')} in {spam:,} spam and {ham:,} ham samples"
    terminal.say(f"{sizes}. A positive weight points to spam.")


def show_explanation(
    terminal: Terminal, result: Explanation, scorer: Scorer, likelihoods: bool
) -> None:
    def conclude(name: str, called: str, reason: str) -> None:
        terminal.print(f"{name:<10}", verdict(called) + f": {for_terminal(reason)}")

    score, model, room = result.score, scorer.model, _MESSAGE_LINES * terminal.width
    highlights = _highlights(result.message[: 8 * room], scorer)
    terminal.print(excerpt(result.message, room, highlights), "", sep="\n")
    if model:
        _show_shares(terminal, result, likelihoods)
        side = "is" if score.heuristic > model.cut else "is not"
        reason = f"{score.heuristic:+z.3f} {side} above the cut of {model.cut:+z.3f}"
        conclude("Heuristic", score.heuristic_verdict, reason)
        likely = percent(score.probability, model.settings.unsure_range)
        reason = f"log odds of {score.log_odds:+z.2f} make spam {likely} likely"
        conclude("Bayes", score.bayes_verdict, f"{reason} ({model.settings.bayes_variant})")
    if scorer.rules.rules:
        conclude("Verdict", score.verdict, score.rule or "no rule hits")
    if result.bayes_rule:
        if not any(share.row.is_seen for share in result.shares):
            terminal.say("No keyword of the model was hit, so neither method says spam.")
        if (credit := result.absence_credit) < 1:
            terminal.say(f"The message is short, so absent keywords count for only {credit:.0%}.")
        _show_bayes_rule(terminal, result.bayes_rule, likely)


def _show_shares(terminal: Terminal, result: Explanation, likelihoods: bool) -> None:
    # Each part: its first cells, its share of the heuristic, and its share of the log odds.
    parts: list[tuple[list[str | Text], float | None, float]] = []
    for row, hits, heuristic, log_odds in result.shares[: terminal.limit]:
        counts = [f"{row.spam_messages:,}", f"{row.ham_messages:,}"]
        cells = [f"{hits:,}", *(_likelihoods(row) if likelihoods else counts)]
        parts.append(([str(row.line or ""), excerpt(row.keyword, 60), *cells], heuristic, log_odds))

    def add(name: str, heuristic: float | None, log_odds: float) -> None:
        parts.append((["", Text(name, "italic"), "", "", ""], heuristic, log_odds))

    if rest := result.shares[terminal.limit :]:
        sums = sum(each.heuristic for each in rest), sum(each.log_odds for each in rest)
        add(f"{len(rest):,} more", *sums)
    if result.absent_keywords:
        add(f"{result.absent_keywords:,} absent", None, result.absent)
    add("prior", None, result.prior)

    half = min(max((terminal.width - (68 if likelihoods else 62)) // 2, 4), 20)
    scale = half / (max(abs(log_odds) for _, _, log_odds in parts) or 1)
    headers = ">Line", "Keyword~", ">Hits", *(_LIKELIHOODS if likelihoods else _MESSAGES)
    table = new_table(*headers, ">Heuristic", ">Log\nodds", f"{'ham ':>{half}}│ spam")
    block = "#" if terminal.options.ascii_only else "█"
    for first, share, log_odds in parts:
        bar = block * round(abs(log_odds) * scale)
        left, right = (bar, "") if log_odds < 0 else ("", bar)
        drawn = Text.assemble((f"{left:>{half}}", "green"), ("│", "dim"), (right, "red"))
        table.add_row(*first, "" if share is None else signed(share, 3), signed(log_odds), drawn)
    totals = signed(result.score.heuristic, 3), signed(result.score.log_odds)
    table.add_row("", "total", "", "", "", *totals, style="bold")
    terminal.print(table, "")


def _show_bayes_rule(terminal: Terminal, rule: BayesRule, result: str) -> None:
    # A product of hundreds of likelihoods is too small for a float.
    given_spam, given_ham = (Decimal(each).exp(Context(4, Emin=MIN_EMIN)) for each in rule[1:])
    spam, ham = f"{rule.prior:.4g} × {given_spam:g}", f"{1 - rule.prior:.4g} × {given_ham:g}"
    relation, number = (result[0], result[1:]) if result[0] in "<>" else ("=", result)
    terminal.print("", "Bayes' rule, where m is this message:", sep="\n")
    terminal.say("P(spam|m) = P(spam) P(m|spam) / (P(spam) P(m|spam) + P(ham) P(m|ham))")
    terminal.say(f"          = {spam} / ({spam} + {ham})")
    terminal.say(f"          {relation} {number}")


def _likelihoods(row: MatrixRow) -> list[str]:
    return [f"{row.spam_likelihood:.3g}", f"{row.ham_likelihood:.3g}"] if row.is_seen else ["", ""]


def _highlights(message: str, scorer: Scorer) -> Iterator[Highlight]:
    for start, end, keyword in scorer.matcher.spans(message):
        yield start, end, leaning(scorer.model.present_weights[keyword] if scorer.model else 0)
    for start, end, rule in scorer.rules.spans(message):
        yield start, end, f"reverse {COLOURS[scorer.rules.rules[rule].label]}"


def _scores(score: Score, model: Model) -> list[Text]:
    digits = min(digits_to_tell(score.heuristic, [round(model.cut, 3)], 2), 4)
    return [
        Text(f"{score.heuristic:+z.{digits}f}"),
        verdict(score.heuristic_verdict),
        Text("≠" if score.heuristic_verdict != score.bayes_verdict else "", "bold yellow"),
        Text(percent(score.probability, model.settings.unsure_range)),
        verdict(score.bayes_verdict),
    ]


def _hits(score: Score, weights: Mapping[str, float], width: int) -> Text:
    """The strongest first. Quotes set off a phrase or a lone sign from its neighbours."""
    hits = []
    for name in sorted(score.keywords, key=lambda name: -abs(weights[name])):
        weight, count = weights[name], score.keywords[name]
        shown = f'"{name}"' if " " in name or not any(map(str.isalnum, name)) else name
        shown = ("+" if weight > 0 else "-" if weight < 0 else "") + shown
        hits.append(Text(for_terminal(f"{shown}×{count}" if count > 1 else shown), leaning(weight)))
    text = Text(" ").join(hits) if hits else Text("no keyword", "dim")
    text.truncate(width, overflow="ellipsis")
    return text
