"""Edits a list of keywords or of rules. Both are lines of entries, and are edited alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyword_filter.matching.keyword_list import REJECTED_MARK, SUGGESTED_MARK, parse_keyword_list
from keyword_filter.matching.keywords import Keyword
from keyword_filter.matching.rule_syntax import parse_rules
from keyword_filter.settings import ListName
from keyword_filter.workspace.document import Document
from keyword_filter.workspace.files import locked
from keyword_filter.workspace.workspace import RULE_LABELS, Workspace


@dataclass(frozen=True)
class ListChange:
    """Entries to add to a list, and entries to remove from it."""

    list_name: ListName
    added: Sequence[Keyword] = ()
    removed: Sequence[Keyword] = ()
    drops_suggestions: bool = False  # Then all keywords that were suggested earlier go too.

    def save(self, workspace: Workspace) -> None:
        file = workspace.files[self.list_name]
        with locked(file):
            # The file is read under the lock, as another command may have edited it meanwhile.
            document = file.open_document()
            self.apply(document, workspace)
            file.save(document)

    def apply(self, document: Document, workspace: Workspace) -> None:
        unwanted = {entry.identity for entry in self.removed}
        staying = set()
        lines_to_remove = set()
        for entry in parse_entries(document.lines, self.list_name, workspace):
            if entry.is_suggested and entry.identity in unwanted:
                # The mark keeps `suggest` from offering it again.
                document.replace(entry.line, f"; {REJECTED_MARK} {entry.written}")
            elif entry.identity in unwanted or (entry.is_suggested and self.drops_suggestions):
                lines_to_remove.add(entry.line)
            else:
                staying.add(entry.identity)
        document.remove(lines_to_remove)
        document.append(_line_of(entry) for entry in self.added if entry.identity not in staying)


def parse_entries(
    lines: Sequence[str], list_name: ListName, workspace: Workspace
) -> Sequence[Keyword]:
    """The keywords or the rules on the lines of one of the workspace's lists."""
    source = workspace.files[list_name].name
    if list_name == "keywords":
        return parse_keyword_list(lines, workspace.settings, source).listed
    return parse_rules(lines, RULE_LABELS[list_name], workspace.settings.rule_match, source)


def _line_of(entry: Keyword) -> str:
    return f"{entry.written} ; {SUGGESTED_MARK}" if entry.is_suggested else entry.written
