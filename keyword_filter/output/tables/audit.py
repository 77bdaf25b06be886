"""The table of `keywords audit`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from rich.text import Text

from keyword_filter.analysis.audit.findings import Finding
from keyword_filter.output.tables.cells_and_columns import (
    excerpt,
    new_table,
    number_column,
    text_column,
    word_column,
)
from keyword_filter.output.terminal import Terminal

_FEW_FINDINGS = 10
_KEYWORD_WIDTH = 20
_DETAIL_WIDTH = 200
_WIDTH_BESIDE_EXAMPLE = 47


def show_findings(
    terminal: Terminal, findings: Sequence[Finding], keyword_source: str, list_minor: bool
) -> None:
    """The findings come gravest first. Without `list_minor`, minor ones may only be counted."""
    listed = findings if list_minor else _worth_listing(findings)
    listed = listed[: terminal.row_limit]
    table = new_table(
        number_column("Line"), word_column("Keyword"), word_column("Problem"), text_column("Detail")
    )
    for finding in listed:
        table.add_row(
            str(finding.line),
            excerpt(finding.keyword, _KEYWORD_WIDTH),
            Text(finding.problem, "" if finding.is_minor else "bold red"),
            _detail_cell(finding, keyword_source, terminal.width_beside(_WIDTH_BESIDE_EXAMPLE)),
        )
    if listed:
        terminal.print(table)
    elif all(finding.is_minor for finding in findings):
        terminal.print_line("Nothing is worth acting on.")

    if left_out := Counter(finding.problem for finding in findings[len(listed) :]):
        counts = ", ".join(f"{count:,} {problem}" for problem, count in left_out.items())
        terminal.print_line(f"Not shown: {counts}. --limit N lists them.", "dim")


def _worth_listing(findings: Sequence[Finding]) -> Sequence[Finding]:
    """Marginal findings are noise. The other minor ones are listed only if there are few."""
    listed = [finding for finding in findings if finding.problem != "marginal"]
    if len(listed) <= _FEW_FINDINGS:
        return listed
    return [finding for finding in listed if not finding.is_minor]


def _detail_cell(finding: Finding, keyword_source: str, example_width: int) -> Text:
    detail = finding.detail
    if finding.source != keyword_source:  # It is a rule or a sample.
        detail = f"{PurePath(finding.source).name}: {detail}"
    cell = excerpt(detail, _DETAIL_WIDTH)
    for example in finding.examples:
        cell.append(f"\n{finding.label_of_examples}: ", "dim")
        cell.append(excerpt(example, example_width))
    return cell
