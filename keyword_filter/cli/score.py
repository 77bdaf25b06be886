"""The `score` command."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from keyword_filter import output
from keyword_filter.cli.options import (
    TABLE_ROWS,
    FilterOptions,
    Inputs,
    Limit,
    Texts,
    Watch,
    option,
)
from keyword_filter.cli.streams import (
    ExitCode,
    complain,
    decoded_argument,
    notify,
    progress_bar,
    write,
    write_in_order,
)
from keyword_filter.cli.watch import following, watch
from keyword_filter.errors import FilterError, require_choice
from keyword_filter.scoring.scorer import Selection
from keyword_filter.scoring.tally import Tally
from keyword_filter.settings import require

if TYPE_CHECKING:
    from keyword_filter.cli.opening import OpenedFilter
    from keyword_filter.messages.records import PendingBatch
    from keyword_filter.output.score_tables import ScoredRow
    from keyword_filter.output.terminal import Terminal
    from keyword_filter.scoring.scorer import Scorer

ScoreFormat = Literal["table", "csv", "jsonl", "mail"]
_ONLY_HELP = "Show only spam, ham, unsure or disagree. May be repeated."


def score(
    options: FilterOptions,
    files: Inputs = None,
    texts: Texts = None,
    format: Annotated[ScoreFormat, typer.Option(help="How to print the result.")] = "table",
    only: Annotated[list[str] | None, option("--only", _ONLY_HELP, "KIND")] = None,
    keep: Annotated[list[str] | None, option("--keep", "Copy this field too.", "NAME")] = None,
    limit: Limit = None,
    check: Annotated[bool, option("--check", "Exit with 1 if any is spam.")] = False,
    watching: Watch = False,
) -> None:
    """Score messages by both methods and the rules. With none given, score message.txt."""
    if format == "mail":
        if texts or only or keep or watching or limit is not None or len(files or []) > 1:
            raise FilterError("--format mail takes one mail, and no option for rows or fields")
        raise typer.Exit(_deliver(options, files[0] if files else "-", check))
    for each in only or []:
        require_choice("--only", each, Selection)
    if keep and (texts or not files):
        raise FilterError("--keep copies from a table, JSON or mail; name one, with no --text")
    spam_filter = options.open_to_score(starter=format == "table" and not check)
    inputs = _Inputs(spam_filter, files or [], texts or [], list(dict.fromkeys(keep or [])))
    limit = TABLE_ROWS if format == "table" and limit is None else limit
    run = _Run(
        spam_filter.snapshot.scorer, format, cast(list[Selection], only or []), inputs.keep, limit
    )
    if watching:
        if format != "table" or check or "-" in inputs.paths or inputs.is_stream:
            raise FilterError("--watch redraws a table of files; leave out -, --format and --check")
        watch(spam_filter, inputs.paths, inputs.all_rows, partial(_redraw, run, inputs), limit or 0)

    results = run.over(inputs, needs_all=check)
    if format == "table" and (results.tally.messages or not results.has_problems):
        _draw(output.terminal.Terminal(limit or 0), results, inputs)
    if results.has_problems:
        raise typer.Exit(ExitCode.ERROR)
    if check and results.tally.final["spam"]:
        raise typer.Exit(ExitCode.SPAM_FOUND)


@dataclass
class _Results:
    """Of one batch, or of all so far."""

    tally: Tally = field(default_factory=Tally)
    selected: int = 0
    rows: "list[ScoredRow]" = field(default_factory=list)  # for a table
    has_problems: bool = False


class _Inputs:
    """The messages to score, and the filter that they are for."""

    def __init__(
        self, spam_filter: "OpenedFilter", paths: list[str], texts: list[str], keep: list[str]
    ):
        self.filter, self.paths, self.keep = spam_filter, paths, keep
        self._texts = list(map(decoded_argument, texts))
        self._reading = spam_filter.snapshot.workspace.reading
        if not paths and not texts:
            self.paths = [str(spam_filter.snapshot.workspace.message_file())]
            self._reading = replace(self._reading, input_format="lines")
            if Path("/dev/stdin").is_fifo():
                notify("Scoring message.txt; to score stdin, give -.")
        self.is_stream = any(map(_is_stream, paths))
        self.are_several = len(paths) + bool(texts) > 1 or any(map(os.path.isdir, paths))

    def batches(self) -> "Iterator[PendingBatch]":
        from keyword_filter.messages.read_options import ReadOptions
        from keyword_filter.messages.reader import read_batches

        return read_batches(self.paths, ReadOptions(self._reading, keep=self.keep), self._texts)

    def all_rows(self) -> _Results:
        run, total = _Run(self.filter.snapshot.scorer, "table", [], self.keep, None), _Results()
        for _, (part, problems) in map(run.score_batch, self.batches()):
            if problems:
                raise FilterError(*problems)
            total.tally.add(part.tally)
            total.rows += part.rows
        return total


@dataclass
class _Run:
    """All that a worker needs to turn a batch into output."""

    scorer: "Scorer"
    format: ScoreFormat
    only: Sequence[Selection]
    keep: Sequence[str]
    room: int | None  # rows still to be shown

    def over(self, inputs: _Inputs, needs_all: bool) -> _Results:
        is_table, total, batches = self.format == "table", _Results(), inputs.batches()
        if inputs.is_stream and not is_table:  # A table's rows must all be from one model.
            batches = following(inputs.filter, batches, partial(setattr, self, "scorer"))
        # Workers read ahead, so they would keep a stream waiting and overshoot a limit.
        may_share = not inputs.is_stream and (is_table or self.room is None)
        if self.format == "csv":
            write(output.export.csv_header(output.export.score_fields("csv", self.keep)))
        with progress_bar(may_share and (is_table or not sys.stdout.isatty())) as progress:
            for part, problems in write_in_order(self.score_batch, batches, may_share):
                complain(*problems)
                total.tally.add(part.tally)
                total.selected += part.selected
                total.has_problems |= bool(problems)
                total.rows += part.rows[: self.room]
                if self.room is not None:
                    self.room = max(self.room - part.selected, 0)
                if self.room == 0 and not (is_table or needs_all):
                    break
                progress(f"Scored {total.tally.messages:,} messages", None)
        return total

    def score_batch(self, pending: "PendingBatch") -> tuple[bytes, tuple[_Results, list[str]]]:
        batch, data = pending(), b""
        scores = self.scorer.score(batch.messages)
        shown = scores.where(*self.only)
        results = _Results(Tally.of(scores), int(shown.sum()))
        if self.room is not None:
            shown &= shown.cumsum() <= self.room
        if not shown.all():
            batch, scores = batch.where(shown.tolist()), scores[shown]
        if self.format == "csv":
            data = output.export.scores_as_csv(batch, scores)
        elif self.format == "jsonl":
            data = output.export.scores_as_json_lines(batch, scores, self.keep)
        else:
            kept = batch.kept
            notes = (list(map("{}: {}".format, self.keep, values)) for values in kept)
            results.rows = list(zip(batch, scores, notes, strict=False))
        return data, (results, batch.problems)


def _draw(terminal: "Terminal", results: _Results, inputs: _Inputs) -> None:
    scorer = inputs.filter.snapshot.scorer
    output.score_tables.show_scores(terminal, results.rows, scorer, inputs.are_several)
    terminal.say_left_out(results.selected, "row")
    output.score_tables.show_summary(terminal, results.tally, scorer)


def _redraw(
    run: _Run, inputs: _Inputs, terminal: "Terminal", before: _Results | None, after: _Results
) -> None:
    """The rows whose verdict changed have first call on the room, whatever `--only` says."""
    was = {record.message: score.verdict for record, score, _ in (before or after).rows}
    changed, others = {}, {}
    for number, (record, score, notes) in enumerate(after.rows):
        kinds = {
            score.verdict,
            "disagree" if score.heuristic_verdict != score.bayes_verdict else "",
        }
        if (old := was.get(record.message, score.verdict)) != score.verdict:
            changed[number] = record, score, [*notes, f"● changed: {old} → {score.verdict}"]
        elif not run.only or kinds.intersection(run.only):
            others[number] = record, score, notes
    if before:
        terminal.say(f"{output.terminal.counted(len(changed), 'verdict')} changed.", "bold")
    rows = [row for _, row in sorted(islice((changed | others).items(), terminal.limit))]
    _draw(terminal, _Results(after.tally, len(changed) + len(others), rows), inputs)


def _deliver(options: FilterOptions, path: str, check: bool) -> ExitCode:
    """Write one mail back with its verdict. After any failure it is still written, with none."""
    from keyword_filter.messages.decoding import open_bytes
    from keyword_filter.messages.mail import read_mail
    from keyword_filter.messages.mbox import split_mbox
    from keyword_filter.output.mail_header import with_verdict_header

    with open_bytes(path) as file:
        if path != "-" and file.seekable() and file.peek(5)[:5] == b"From ":
            mails = sum(1 for _ in split_mbox(file, path))
            require(mails < 2, "the input of --format mail", f"an mbox of {mails:,}", "one mail")
            file.seek(0)
        raw, result = file.read(), None
    try:
        spam_filter = options.open_to_score(starter=False)
        result = spam_filter.score(
            read_mail(raw, spam_filter.snapshot.workspace.reading.encoding)[0]
        )
    finally:
        write(with_verdict_header(raw, result))
    return ExitCode.SPAM_FOUND if check and result.verdict == "spam" else ExitCode.SUCCESS


def _is_stream(path: str) -> bool:
    try:
        mode = (os.fstat(0) if path == "-" else Path(path).stat()).st_mode
    except OSError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))
