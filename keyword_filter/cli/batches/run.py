"""One pass of `score` over its inputs, batch by batch."""

import sys
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.api.scored_batch import ScoredBatch, ScoreRow
from keyword_filter.cli.batches.inputs import ScoreInputs
from keyword_filter.cli.printing_and_exit_codes import (
    OutputFormat,
    print_errors,
    print_notices,
    write_stdout,
)
from keyword_filter.errors import FilterError, ProblemTally, summarized
from keyword_filter.messages.records import PendingBatch
from keyword_filter.notices import Notice, notice
from keyword_filter.output.exports.score import (
    scores_as_csv,
    scores_as_json_lines,
    scores_csv_header,
)
from keyword_filter.output.progress_bar import ProgressBar
from keyword_filter.scoring.scorer import Selection
from keyword_filter.scoring.verdict_totals import Tally

_SECONDS_BETWEEN_RELOADS = 0.1


class RowChoice(NamedTuple):
    """Which messages get a row, and in what form."""

    format: OutputFormat
    only: Sequence[Selection]
    limit: int | None
    kept_names: Sequence[str]


@dataclass
class RunResult:
    """The result of one batch, or of all batches so far."""

    tally: Tally = field(default_factory=Tally)
    selected: int = 0  # This many messages were of the kinds wanted, within the limit or not.
    table_rows: list[ScoreRow] = field(default_factory=list)
    exported: bytes = b""  # This is CSV or JSON Lines that is still to be written.
    problems: list[Notice] = field(default_factory=list)


class ScoreRun:
    """Scores all the inputs. CSV and JSON Lines are written at once. A table's rows are kept."""

    def __init__(self, spam_filter: KeywordFilter, inputs: ScoreInputs, choice: RowChoice) -> None:
        self._filter = spam_filter
        self._inputs = inputs
        self._choice = choice
        self._is_table = choice.format == "table"
        self.total = RunResult()
        self.has_problems = False

    def run(self, needs_every_verdict: bool) -> None:
        """Print each problem, and carry on. Unless `needs_every_verdict`, stop at the limit."""
        if self._choice.format == "csv":
            write_stdout(scores_csv_header(self._choice.kept_names))
        may_end_early = not self._is_table and not needs_every_verdict
        # A bar would get between rows that are written to the same terminal.
        wants_bar = self._may_read_ahead() and (self._is_table or not sys.stdout.isatty())
        problems = ProblemTally()
        with ProgressBar(wants_bar) as bar, closing(self.batch_results()) as results:
            for result in results:
                write_stdout(result.exported)
                # A stream has no end at which its problems could be summed up.
                if self._inputs.has_stream:
                    print_errors(*summarized(result.problems))
                else:
                    problems.add(result.problems)
                self.has_problems |= bool(result.problems)
                if may_end_early and self._rows_left() == 0:
                    break
                bar.update(f"Scored {self.total.tally.message_count:,} messages")
        print_errors(*problems.summary())

    def batch_results(self) -> Generator[RunResult, None, None]:
        """The result of each batch in turn, once it has been added to `total`."""
        batches = self._inputs.batches()
        # The rows of a table must all come from one model.
        if self._inputs.has_stream and not self._is_table:
            batches = _following_edits(self._filter, batches)
        if self._may_read_ahead():
            summarize = partial(_result_of, self._choice)
            results = self._filter.score_batches(batches, summarize, parallel=True)
        else:
            results = self._filter.score_batches(batches, self._result_within_limit)
        with closing(results):
            for result in results:
                self.total.table_rows += result.table_rows[: self._rows_left()]
                self.total.selected += result.selected
                self.total.tally.add(result.tally)
                yield result

    def _may_read_ahead(self) -> bool:
        """Reading ahead would keep a stream waiting, and would write more rows than the limit."""
        has_export_limit = not self._is_table and self._choice.limit is not None
        return not self._inputs.has_stream and not has_export_limit

    def _result_within_limit(self, scored: ScoredBatch) -> RunResult:
        return _result_of(self._choice._replace(limit=self._rows_left()), scored)

    def _rows_left(self) -> int | None:
        if self._choice.limit is None:
            return None
        # Every selected message has had a row so far, or else none are left.
        return max(self._choice.limit - self.total.selected, 0)


def _following_edits(
    spam_filter: KeywordFilter, batches: Iterator[PendingBatch]
) -> Iterator[PendingBatch]:
    """The batches of a stream. Before each, the filter takes up any edit to its files."""
    next_look = 0.0
    for pending in batches:
        if time.monotonic() > next_look:
            _reload(spam_filter)
            next_look = time.monotonic() + _SECONDS_BETWEEN_RELOADS
        yield pending


def _reload(spam_filter: KeywordFilter) -> None:
    before = spam_filter.scorer
    try:
        if not spam_filter.reload():
            return
    except FilterError as error:
        for problem in error.problems:
            print_notices(notice("Keeping the last good model: {problem}", problem=problem))
        return
    had_rules = {rule.source for rule in before.rules.rules}
    has_rules = {rule.source for rule in spam_filter.scorer.rules.rules}
    for source in sorted(had_rules - has_rules):
        print_notices(f"The rules of {source} no longer apply, as it is empty or gone.")


def _result_of(choice: RowChoice, scored: ScoredBatch) -> RunResult:
    """Count the verdicts of one batch, and format its rows."""
    is_shown = scored.scores.where(*choice.only)
    result = RunResult(
        tally=Tally.of(scored.scores),
        selected=int(is_shown.sum()),
        problems=scored.batch.problems,
    )
    if choice.limit is not None:
        is_shown &= is_shown.cumsum() <= choice.limit
    shown = scored.keeping(is_shown)

    if choice.format == "csv":
        result.exported = scores_as_csv(shown, choice.kept_names)
    elif choice.format == "jsonl":
        result.exported = scores_as_json_lines(shown, choice.kept_names)
    else:
        result.table_rows = shown.table_rows(choice.kept_names)
    return result
