"""What `compare` shows: the picture, which method is right, the reasons, and some examples."""

from collections.abc import Sequence

from rich.text import Text

from keyword_filter.analysis.comparing.comparison import Comparison
from keyword_filter.analysis.comparing.disagreements import Disagreement
from keyword_filter.analysis.comparing.mcnemar import Contest
from keyword_filter.basics.numbers import counted, rounded_percent
from keyword_filter.output.tables.cells_and_columns import (
    HELD_OUT_NOTE,
    excerpt,
    is_sample_file,
    name_of_bayes,
    new_table,
    number_column,
    text_column,
    verdict_cell,
    word_column,
)
from keyword_filter.output.tables.scatter_picture import picture_of
from keyword_filter.output.terminal import Terminal
from keyword_filter.scoring.reasons import Reason
from keyword_filter.settings import Settings

_HALF_HEIGHT = 6
_SMALL_HALF_HEIGHT = 3
# Up to this many messages, a smaller picture has room for them all.
_FEW_MESSAGES = 50
_EXPLANATION_CHARACTERS = 1200
_VERDICT_WIDTH = 15
_SMALLEST_P = 0.001
# With so many, a split that may be chance is a near tie, and no sign of too few messages.
_MANY_DISAGREEMENTS = 100


def show_comparison(
    terminal: Terminal, comparison: Comparison, settings: Settings, is_brief: bool = False
) -> None:
    """A brief one has a smaller picture and no table of reasons, so as to fit on one screen."""
    if not comparison.message_count:
        no_samples = "The samples are too few to tell: none of them can be held out."
        terminal.print_line(no_samples if comparison.folds else "No messages to compare.")
        return
    terminal.print_line(_heading(comparison), "bold")
    if not is_brief:
        terminal.print_line(f"Bayes is {name_of_bayes(settings)}.", "dim")
        terminal.print()
    is_small = is_brief or comparison.message_count <= _FEW_MESSAGES
    for line in picture_of(
        comparison.points, terminal, _SMALL_HALF_HEIGHT if is_small else _HALF_HEIGHT
    ):
        terminal.print(line, no_wrap=True, overflow="crop")
    terminal.print()
    _show_outcome(terminal, comparison)
    if not comparison.cases:
        return
    if not is_brief:
        _show_reasons(terminal, comparison, settings)
    _show_examples(terminal, comparison, settings, is_brief)


def describe_contest(contest: Contest) -> list[str]:
    """Who is right where the methods disagree, and whether that means anything."""
    p_value = (
        f"p < {_SMALLEST_P}" if contest.p_value < _SMALLEST_P else f"p = {contest.p_value:.3f}"
    )
    heuristic_right, bayes_right = contest
    score = f"Bayes is right on {bayes_right:,}, and the heuristic on {heuristic_right:,}."
    if not contest.better and sum(contest) >= _MANY_DISAGREEMENTS:
        return [score, f"That may be chance ({p_value}), so neither is clearly better."]
    if not contest.better:
        return [
            score,
            f"That may be chance ({p_value}): these are too few to tell which is better.",
        ]
    winner = "Bayes" if contest.better == "bayes" else "the heuristic"
    return [score, f"That is more than chance would give ({p_value}), so {winner} is better here."]


def _heading(comparison: Comparison) -> str:
    labels = comparison.label_counts
    classes = f"{labels['spam']:,} spam and {labels['ham']:,} ham"
    if comparison.folds:
        samples = counted(comparison.message_count, "sample")
        return f"{samples} ({classes}), held out in {comparison.folds} folds"
    messages = counted(comparison.message_count, "message")
    if labels[None] == comparison.message_count:
        return f"{messages}, with no labels"
    unlabelled = f"; {labels[None]:,} with no label" if labels[None] else ""
    return f"{messages} ({classes}{unlabelled})"


def _show_outcome(terminal: Terminal, comparison: Comparison) -> None:
    disagreements = comparison.cases.total()
    has_labels = comparison.label_counts[None] < comparison.message_count
    if not disagreements:
        terminal.print_line("They agree on every message.", "bold")
        if has_labels:
            terminal.print_line("So these are too few to tell which method is better.")
        return
    parting = f"They part on {counted(disagreements, 'message')}."
    if not has_labels:
        terminal.print_line(parting, "bold")
        terminal.print_line(
            "To see which is right, give a table with labels, or no file for your samples."
        )
        return
    contest = comparison.contest()
    if sum(contest) < disagreements:
        parting += f" {sum(contest):,} of those have a label."
    score, meaning = describe_contest(contest)
    terminal.print_line(f"{parting} {score}", "bold")
    terminal.print_line(meaning)


def _show_reasons(terminal: Terminal, comparison: Comparison, settings: Settings) -> None:
    has_labels = any(case.label for case in comparison.cases)
    columns = [
        word_column("Reason"),
        text_column("How the methods differ"),
        number_column("Messages"),
    ]
    if has_labels:
        columns += [number_column("Heuristic\nright"), number_column("Bayes\nright")]
    table = new_table(*columns)
    for reason, count in comparison.reasons.items():
        numbers = [count, *comparison.contest([reason])] if has_labels else [count]
        cells = [f"{number:,}" for number in numbers]
        table.add_row(
            Text(reason, "bold"),
            _differences(settings)[reason],
            *cells,
            style="" if count else "dim",
        )
    terminal.print("", table)


def _differences(settings: Settings) -> dict[Reason, str]:
    """How the two formulas differ, with these settings."""
    is_multinomial = settings.bayes_variant == "multinomial"
    repeats = "The heuristic counts every hit, and Bayes each keyword only once."
    if is_multinomial:
        repeats = "Both count every hit, as this Bayes is multinomial."
    rates = "its shares of all hits" if is_multinomial else "them"
    cut = "a cut, learned from the samples" if settings.cut is None else "the cut that you set"
    prior = "the prior that you set" if settings.prior else "the share of spam (the prior)"
    absence = "" if is_multinomial else ", and counts absent keywords too"
    return {
        "repeats": repeats,
        "weights": f"The heuristic subtracts a keyword's rates in spam and ham, and Bayes divides "
        f"{rates}. So common keywords sway the heuristic, and rare, telling ones sway Bayes.",
        "baseline": f"The heuristic must pass {cut}. Bayes starts from {prior}{absence}.",
    }


def _show_examples(
    terminal: Terminal, comparison: Comparison, settings: Settings, is_brief: bool
) -> None:
    rows = comparison.examples(terminal.row_limit)
    if rows:
        terminal.print()
        _show_rows(terminal, rows, settings)
    terminal.print_rows_left_out(comparison.cases.total(), "disagreement")
    if rows and comparison.folds and not is_brief:
        terminal.print_line(HELD_OUT_NOTE, "dim")


def _show_rows(terminal: Terminal, rows: Sequence[Disagreement], settings: Settings) -> None:
    """A reason takes the whole width below its message, which no table of rich's can do."""
    label_width = len("Label  ") if any(row.label for row in rows) else 0
    line_width = max(len("Line"), *(len(str(row.line)) for row in rows))
    indent = label_width + line_width + 2
    verdicts_header = f"{'Heuristic':>{_VERDICT_WIDTH}}{'Bayes':>{_VERDICT_WIDTH}}"
    message_width = terminal.width_beside(indent + len(verdicts_header))
    label_header = "Label  " if label_width else ""
    header = f"{label_header}{'Line':>{line_width}}  {'Message':<{message_width}}"
    terminal.print_line(header + verdicts_header, "bold")
    terminal.print_line(
        ("-" if terminal.options.ascii_only else "─") * len(header + verdicts_header)
    )

    names_sources = len({row.source for row in rows if not is_sample_file(row.source)}) > 1
    last_source = None
    for row in rows:
        if names_sources and row.source != last_source:
            terminal.print_line(" " * indent + row.source, "bold italic")
        last_source = row.source
        label = verdict_cell(row.label)
        label.align("left", label_width)
        message = excerpt(row.message, message_width)
        message.align("left", message_width)
        terminal.print(
            Text.assemble(
                label, f"{row.line:>{line_width}}  ", message, *_verdict_cells(row, settings)
            )
        )
        explanation = excerpt(row.explanation, _EXPLANATION_CHARACTERS, style="dim")
        reason = Text.assemble((f"↳ {row.reason}: ", "bold"), explanation)
        for line in reason.wrap(terminal, terminal.width_beside(indent)):
            line.rstrip()
            terminal.print(Text(" " * indent) + line)


def _verdict_cells(row: Disagreement, settings: Settings) -> list[Text]:
    scores = [f"{row.heuristic:+z.3f}", rounded_percent(row.probability, settings.unsure_range)]
    cells = []
    for score, verdict in zip(scores, [row.heuristic_verdict, row.bayes_verdict], strict=True):
        cell = Text.assemble(score, " ", verdict_cell(verdict), " " * (len("spam") - len(verdict)))
        cell.align("right", _VERDICT_WIDTH)
        cells.append(cell)
    return cells
