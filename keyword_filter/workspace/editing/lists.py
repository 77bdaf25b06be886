"""Edits a list of keywords or of rules. Both are lines of entries, and are edited alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from keyword_filter.matching.entries import Entry, distinct
from keyword_filter.matching.keyword_list import (
    REJECTED_MARK,
    SUGGESTED_MARK,
    SampleCounts,
    SampleNote,
    parse_keyword_list,
    sample_notes_in,
)
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.rules.syntax import parse_rules
from keyword_filter.settings import Label, ListName
from keyword_filter.workspace.files.editable_lines import Document
from keyword_filter.workspace.files.filter_file import locked
from keyword_filter.workspace.files.wrong_content import require_list
from keyword_filter.workspace.finding.workspace import Workspace


@dataclass(frozen=True)
class ListChange:
    """Entries to add to a list, and entries to remove from it."""

    list_name: ListName
    added: Sequence[Entry] = ()
    removed: Sequence[Entry] = ()
    # Then the earlier suggestions go, but for those that are among the added ones.
    replaces_suggestions: bool = False
    # These are the samples that the added entries were suggested from, if they were.
    seen: SampleCounts | None = None

    def save(self, workspace: Workspace) -> None:
        file = workspace.files[self.list_name]
        with locked(file):
            # The file is read under the lock, as another command may have edited it meanwhile.
            document = file.open_document()
            self.apply(document, workspace)
            file.save(document)

    def apply(self, document: Document, workspace: Workspace) -> None:
        unwanted = {entry.identity for entry in self.removed}
        wanted = {entry.identity for entry in self.added}
        staying = set()
        entries = parse_entries(document.lines, self.list_name, workspace)
        lines_to_remove = self._outdated_notes(document)
        for entry in entries:
            is_replaced = (
                self.replaces_suggestions and _is_suggested(entry) and entry.identity not in wanted
            )
            if _is_suggested(entry) and entry.identity in unwanted:
                # The mark keeps `suggest` from offering it again.
                document.replace(entry.line, f"; {REJECTED_MARK} {entry.written}")
            elif is_replaced or entry.identity in unwanted:
                lines_to_remove.add(entry.line)
            else:
                staying.add(entry.identity)
        document.remove(lines_to_remove)
        document.append(_line_of(entry) for entry in self.added if entry.identity not in staying)
        if self.seen:
            note = SampleNote(_suggestions_without_note(document, workspace), self.seen)
            document.append([note.as_line()])

    def _outdated_notes(self, document: Document) -> set[int]:
        """The lines of the sample notes that this change's own note takes the place of."""
        if not self.seen:
            return set()
        notes = sample_notes_in(document.lines)
        return {
            line
            for line, note in notes.items()
            if self.replaces_suggestions or note.seen == self.seen
        }


def _suggestions_without_note(document: Document, workspace: Workspace) -> int:
    """How many suggestions stand below the last sample note, counting the rejected ones."""
    keyword_list = parse_keyword_list(document.lines, workspace.settings, "")
    last_note = max(keyword_list.sample_notes, default=0)
    suggested = [keyword for keyword in keyword_list.listed if keyword.is_suggested]
    return sum(keyword.line > last_note for keyword in distinct(suggested + keyword_list.rejected))


def lower_sample_notes(workspace: Workspace, forgotten: Mapping[Label, Sequence[int]]) -> None:
    """Take forgotten samples out of the notes, or later ones would move up and pass as seen.

    `forgotten` has the place that each had among the samples of its class, from 1.
    """
    file = workspace.files["keywords"]
    if not sample_notes_in(file.open_document().lines):
        return
    with locked(file):
        document = file.open_document()
        for line, note in sample_notes_in(document.lines).items():
            spam = note.seen.spam - sum(place <= note.seen.spam for place in forgotten["spam"])
            ham = note.seen.ham - sum(place <= note.seen.ham for place in forgotten["ham"])
            if (spam, ham) != note.seen:
                document.replace(line, note._replace(seen=SampleCounts(spam, ham)).as_line())
        file.save(document)


def parse_entries(
    lines: Sequence[str], list_name: ListName, workspace: Workspace
) -> Sequence[Entry]:
    """The keywords or the rules on the lines of one of the workspace's lists."""
    source = workspace.files[list_name].name
    require_list(lines, source)
    if list_name == "keywords":
        return parse_keyword_list(lines, workspace.settings, source).listed
    rule_file = workspace.own_rule_file(list_name)
    return parse_rules(lines, rule_file.label, rule_file.match, source)


def _is_suggested(entry: Entry) -> bool:
    return isinstance(entry, Keyword) and entry.is_suggested


def _line_of(entry: Entry) -> str:
    return f"{entry.written} ; {SUGGESTED_MARK}" if _is_suggested(entry) else entry.written
