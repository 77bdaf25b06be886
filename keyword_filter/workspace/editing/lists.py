"""Edits a list of keywords or of rules. Both are lines of entries, and are edited alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyword_filter.matching.entries import Entry, distinct
from keyword_filter.matching.keyword_list import (
    REJECTED_MARK,
    SUGGESTED_MARK,
    parse_keyword_list,
)
from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.matching.suggestion_notes import note_line, notes_in
from keyword_filter.rules.syntax import parse_rules
from keyword_filter.settings import ListName
from keyword_filter.workspace.files.editable_lines import Document
from keyword_filter.workspace.files.filter_file import locked
from keyword_filter.workspace.files.fingerprints import checksum_of, fingerprint_lines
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
    # These are the fingerprints of the samples that the added entries were suggested from, if any.
    seen: frozenset[str] = frozenset()

    def save(self, workspace: Workspace) -> None:
        file = workspace.files[self.list_name]
        with locked(file):
            # The file is read under the lock, as another command may have edited it meanwhile.
            document = file.open_document()
            self.apply(document, workspace)
            if self.seen:
                # This comes first. Beside older fingerprints, the new list would be flattered.
                workspace.files["seen"].save(Document.of_lines(fingerprint_lines(self.seen)))
            file.save(document)

    def apply(self, document: Document, workspace: Workspace) -> None:
        unwanted = {entry.identity for entry in self.removed}
        wanted = {entry.identity for entry in self.added}
        staying = set()
        entries = parse_entries(document.lines, self.list_name, workspace)
        lines_to_remove = set(notes_in(document.lines)) if self.seen else set()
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
            count = _suggestion_count(document, workspace)
            file_name = workspace.files["seen"].path.name
            document.append([note_line(count, file_name, checksum_of(self.seen))])


def _suggestion_count(document: Document, workspace: Workspace) -> int:
    """How many suggestions a list has, counting the rejected ones."""
    keyword_list = parse_keyword_list(document.lines, workspace.settings, "")
    suggested = [keyword for keyword in keyword_list.listed if keyword.is_suggested]
    return len(distinct(suggested + keyword_list.rejected))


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
