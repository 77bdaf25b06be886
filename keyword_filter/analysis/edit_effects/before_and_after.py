"""What changed between two results: before an edit, and after it."""

from collections.abc import Iterable
from typing import NamedTuple

from keyword_filter.analysis.evaluation.metrics import Metrics, measure_bayes, measure_heuristic
from keyword_filter.basics.arrays import Ints
from keyword_filter.messages.records import Record
from keyword_filter.scoring.model import MethodScores
from keyword_filter.scoring.verdicts import VERDICT_NAMES
from keyword_filter.workspace.loading.samples import Samples


class Verdicts(NamedTuple):
    """One message's verdicts. Without a model, the two methods have none."""

    heuristic: str | None
    bayes: str | None
    final: str


class VerdictChange(NamedTuple):
    """A message on which some verdict is no longer what it was."""

    record: Record
    before: Verdicts
    after: Verdicts

    @property
    def is_final(self) -> bool:
        """Whether the final verdict has changed."""
        return self.before.final != self.after.final


class BeforeAndAfter(NamedTuple):
    """The metrics of one method on either side of an edit."""

    before: Metrics
    after: Metrics


class ListScores(NamedTuple):
    """The held-out scores of one keyword list, and the cut that it has with all the samples."""

    held_out: MethodScores
    cut: float


class HeldOutEffect(NamedTuple):
    """The held-out results of two lists. Rules play no part in them."""

    heuristic: BeforeAndAfter
    bayes: BeforeAndAfter
    changes: list[VerdictChange]
    cut_before: float
    cut_after: float

    @property
    def gain(self) -> int:
        """How many fewer errors Bayes makes."""
        return self.bayes.before.errors - self.bayes.after.errors


def verdict_changes(
    before: Iterable[tuple[Record, Verdicts]], after: Iterable[tuple[Record, Verdicts]]
) -> list[VerdictChange]:
    """Compare two runs of records with their verdicts. Changed final verdicts come first.

    Records are paired by their text, since an edit may have moved, added or removed some. Copies
    of a text are paired in their order, as a rule about senders may give them different verdicts.
    """
    earlier: dict[str, list[Verdicts]] = {}
    for record, verdicts in reversed(list(before)):
        earlier.setdefault(record.message, []).append(verdicts)
    changes = []
    for record, verdicts in after:
        of_copies = earlier.get(record.message)
        old_verdicts = of_copies.pop() if of_copies else verdicts
        if old_verdicts != verdicts:
            changes.append(VerdictChange(record, old_verdicts, verdicts))
    return sorted(changes, key=lambda change: not change.is_final)


def with_verdicts(
    samples: Samples, methods: MethodScores, final: Ints
) -> Iterable[tuple[Record, Verdicts]]:
    """Each sample with the names of its verdicts, as `verdict_changes` takes them."""
    columns = (methods.heuristic_verdicts, methods.bayes_verdicts, final)
    verdicts = map(Verdicts, *(VERDICT_NAMES[column].tolist() for column in columns))
    return zip(samples.records, verdicts, strict=True)


def effect_on(samples: Samples, before: ListScores, after: ListScores) -> HeldOutEffect:
    is_spam = samples.is_spam
    old = before.held_out
    new = after.held_out
    return HeldOutEffect(
        heuristic=BeforeAndAfter(measure_heuristic(old, is_spam), measure_heuristic(new, is_spam)),
        bayes=BeforeAndAfter(measure_bayes(old, is_spam), measure_bayes(new, is_spam)),
        changes=verdict_changes(
            with_verdicts(samples, old, final=old.bayes_verdicts),
            with_verdicts(samples, new, final=new.bayes_verdicts),
        ),
        cut_before=before.cut,
        cut_after=after.cut,
    )
