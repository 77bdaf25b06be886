"""What changed between two results: before an edit, and after it."""

from collections.abc import Iterable
from typing import NamedTuple

from keyword_filter.analysis.evaluation.metrics import Metrics, measure_bayes, measure_heuristic
from keyword_filter.basics.arrays import Ints
from keyword_filter.messages.records import Record
from keyword_filter.scoring.model import MethodScores
from keyword_filter.scoring.verdicts import VERDICT_NAMES
from keyword_filter.workspace.loading.samples import Samples


class VerdictChange(NamedTuple):
    """A message whose verdict is no longer what it was."""

    source: str
    line: int
    label: str | None
    before: str
    after: str
    message: str


class BeforeAndAfter(NamedTuple):
    """The metrics of one method on either side of an edit."""

    before: Metrics
    after: Metrics


class HeldOutEffect(NamedTuple):
    """The held-out results of two lists. `changes` are those of Bayes's verdicts."""

    heuristic: BeforeAndAfter
    bayes: BeforeAndAfter
    changes: list[VerdictChange]

    @property
    def gain(self) -> int:
        """How many fewer errors Bayes makes."""
        return self.bayes.before.errors - self.bayes.after.errors


def verdict_changes(
    before: Iterable[tuple[Record, str]], after: Iterable[tuple[Record, str]]
) -> list[VerdictChange]:
    """Compare two runs of records with their verdicts.

    Records are paired by their text, since an edit may have moved, added or removed some. Copies
    of a text are paired in their order, as a rule about senders may give them different verdicts.
    """
    earlier: dict[str, list[str]] = {}
    for record, verdict in reversed(list(before)):
        earlier.setdefault(record.message, []).append(verdict)
    changes = []
    for record, verdict in after:
        of_copies = earlier.get(record.message)
        old_verdict = of_copies.pop() if of_copies else verdict
        if old_verdict != verdict:
            change = VerdictChange(
                record.source, record.line, record.label, old_verdict, verdict, record.message
            )
            changes.append(change)
    return changes


def with_verdicts(samples: Samples, verdicts: Ints) -> Iterable[tuple[Record, str]]:
    """Each sample with the name of its verdict, as `verdict_changes` takes them."""
    return zip(samples.records, VERDICT_NAMES[verdicts].tolist(), strict=True)


def effect_on(samples: Samples, before: MethodScores, after: MethodScores) -> HeldOutEffect:
    is_spam = samples.is_spam
    return HeldOutEffect(
        heuristic=BeforeAndAfter(
            measure_heuristic(before, is_spam), measure_heuristic(after, is_spam)
        ),
        bayes=BeforeAndAfter(measure_bayes(before, is_spam), measure_bayes(after, is_spam)),
        changes=verdict_changes(
            with_verdicts(samples, before.bayes_verdicts),
            with_verdicts(samples, after.bayes_verdicts),
        ),
    )
