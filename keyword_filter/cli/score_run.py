"""One run of `score`: parcels in, rows and totals out."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np

from keyword_filter.cli.parallel import map_in_order
from keyword_filter.cli.streams import complain, progress_bar, write
from keyword_filter.messages.text import STDIN, PendingBatch
from keyword_filter.output.export import SCORE_HEADER, scores_as_csv, scores_as_json_lines
from keyword_filter.records import Record
from keyword_filter.scoring.model import VERDICTS, Score, Scorer
from keyword_filter.settings import OutputFormat, Selection


@dataclass
class Results:
    """Of one parcel, or of all so far."""

    verdicts: Counter[tuple[str, str]] = field(default_factory=Counter)  # heuristic and Bayes
    selected: int = 0
    problems: int = 0
    table_rows: list[tuple[Record, Score]] = field(default_factory=list)

    @property
    def found_spam(self) -> bool:
        return any(count and bayes == "spam" for (_, bayes), count in self.verdicts.items())


@dataclass
class ScoreRun:
    scorer: Scorer
    output: OutputFormat
    only: Selection | None
    room: int | None  # rows still to be shown

    def run(
        self, parcels: Iterable[PendingBatch], paths: Sequence[str], needs_all: bool
    ) -> Results:
        is_table, has_stream = self.output == "table", any(map(_is_stream, paths))
        # Workers read ahead, so they would keep a stream waiting and overshoot a limit.
        is_serial = has_stream or (self.room is not None and not is_table)
        if self.output == "csv":
            write(SCORE_HEADER)
        total = Results()
        with progress_bar(not has_stream and (is_table or not sys.stdout.isatty())) as progress:
            for part, data, problems in (map if is_serial else map_in_order)(self._score, parcels):
                write(data)
                complain(*problems)
                total.verdicts += part.verdicts
                total.selected += part.selected
                total.problems += part.problems
                total.table_rows += part.table_rows[: self.room]
                if self.room is not None:
                    self.room = max(self.room - part.selected, 0)
                if self.room == 0 and not (is_table or needs_all):
                    break
                progress(f"Scored {total.verdicts.total():,} messages", None)
        return total

    def _score(self, parcel: PendingBatch) -> tuple[Results, bytes, list[str]]:
        batch = parcel()
        problems, scores = batch.problems, self.scorer.score(batch.messages)
        pairs = scores.judgement.heuristic_verdict * len(VERDICTS) + scores.judgement.bayes_verdict
        tally = zip(product(VERDICTS, VERDICTS), np.bincount(pairs).tolist(), strict=False)

        shown = scores.where(self.only) if self.only else np.ones(len(scores), bool)
        results = Results(Counter(dict(tally)), int(shown.sum()), len(problems))
        if self.room is not None:
            shown &= shown.cumsum() <= self.room
        if not shown.all():
            batch, scores = batch.where(shown.tolist()), scores.of_messages(shown)
        if self.output == "table":
            results.table_rows = list(zip(batch, scores, strict=True))
            return results, b"", problems
        as_bytes = scores_as_csv if self.output == "csv" else scores_as_json_lines
        return results, as_bytes(batch, scores), problems


def _is_stream(path: str) -> bool:
    try:
        mode = (os.fstat(0) if path == STDIN else Path(path).stat()).st_mode
    except OSError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))
