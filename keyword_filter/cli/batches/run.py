"""One pass over a command's messages, batch by batch, in flat memory."""

import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from keyword_filter.api.filter import KeywordFilter
from keyword_filter.api.scored_batch import ScoredBatch
from keyword_filter.cli.batches.inputs import MessageInputs
from keyword_filter.cli.printing_and_exit_codes import (
    Output,
    print_errors,
    print_notices,
    write_stdout,
)
from keyword_filter.errors import FilterError, ProblemTally, summarized
from keyword_filter.messages.records import PendingBatch
from keyword_filter.notices import Notice, notice
from keyword_filter.output.progress_bar import ProgressBar

_SECONDS_BETWEEN_RELOADS = 0.1


Summary = TypeVar("Summary")


@dataclass
class BatchReport(Generic[Summary]):
    """What a command makes of one batch."""

    summary: Summary  # This is what the command's table needs.
    row_count: int  # This many messages are due a row, within the limit or not.
    exported: bytes  # These are the rows as CSV or JSON Lines.


# It is given the number of rows that are still wanted, or None for all, and a scored batch.
Reporter = Callable[[int | None, ScoredBatch], BatchReport[Summary]]


class _Result(NamedTuple, Generic[Summary]):
    report: BatchReport[Summary]
    message_count: int
    problems: list[Notice]


class BatchRun(Generic[Summary]):
    """Scores all the inputs. Exported rows are written at once, and `take` gets each summary."""

    def __init__(
        self,
        spam_filter: KeywordFilter,
        inputs: MessageInputs,
        output: Output,
        reporter: Reporter[Summary],
        take: Callable[[Summary], None],
    ) -> None:
        self._filter = spam_filter
        self._inputs = inputs
        self._output = output
        self._reporter = reporter
        self._take = take
        self._message_count = 0
        self._row_count = 0
        self.has_problems = False

    @property
    def has_only_problems(self) -> bool:
        return self.has_problems and not self._message_count

    def run(self, needs_every_verdict: bool = False) -> None:
        """Print each problem, and carry on. Unless `needs_every_verdict`, stop at the limit."""
        is_table = self._output.is_table
        may_end_early = not is_table and not needs_every_verdict
        # A bar would get between rows that are written to the same terminal.
        wants_bar = self._may_read_ahead() and (is_table or not sys.stdout.isatty())
        tally = ProblemTally()
        with ProgressBar(wants_bar) as bar, closing(self._problems_by_batch()) as batches:
            for problems in batches:
                # A stream has no end at which its problems could be summed up.
                if self._inputs.has_stream:
                    print_errors(*summarized(problems))
                else:
                    tally.add(problems)
                self.has_problems |= bool(problems)
                if may_end_early and self._rows_left() == 0:
                    break
                bar.update(f"Scored {self._message_count:,} messages")
        print_errors(*tally.summary())

    def run_or_raise(self) -> None:
        """Stop at the first problem. This is for `--watch`, which shows it on its screen."""
        with closing(self._problems_by_batch()) as batches:
            for problems in batches:
                if problems:
                    raise FilterError(*problems)

    def _problems_by_batch(self) -> Generator[list[Notice], None, None]:
        """Deal with each batch in turn, and give what could not be read of it."""
        with closing(self._results()) as results:
            for report, message_count, problems in results:
                write_stdout(report.exported)
                self._take(report.summary)
                self._row_count += report.row_count
                self._message_count += message_count
                yield problems

    def _results(self) -> Generator[_Result[Summary], None, None]:
        batches = self._inputs.batches()
        # The rows of a table must all come from one model.
        if self._inputs.has_stream and not self._output.is_table:
            batches = _following_edits(self._filter, batches)
        if self._may_read_ahead():
            result_of = partial(_result_of, self._reporter, self._output.limit)
            return self._filter.score_batches(batches, result_of, parallel=True)
        return self._filter.score_batches(batches, self._result_within_limit)

    def _result_within_limit(self, scored: ScoredBatch) -> _Result[Summary]:
        # A table may choose its rows from any batch, but what has been written is final.
        limit = self._output.limit if self._output.is_table else self._rows_left()
        return _result_of(self._reporter, limit, scored)

    def _may_read_ahead(self) -> bool:
        """Reading ahead would keep a stream waiting, and would write more rows than the limit."""
        has_export_limit = not self._output.is_table and self._output.limit is not None
        return not self._inputs.has_stream and not has_export_limit

    def _rows_left(self) -> int | None:
        if self._output.limit is None:
            return None
        return max(self._output.limit - self._row_count, 0)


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


def _result_of(
    reporter: Reporter[Summary], limit: int | None, scored: ScoredBatch
) -> _Result[Summary]:
    return _Result(reporter(limit, scored), len(scored.scores), scored.batch.problems)
