"""Prints a result in the format that the user chose."""

from dataclasses import dataclass

from keyword_filter.cli.stdout import USUAL_TABLE_ROWS, OutputFormat, write_stdout
from keyword_filter.output.exports.other_commands import Export
from keyword_filter.output.terminal import Terminal


@dataclass(frozen=True)
class Output:
    """The values of `--format` and `--limit`."""

    format: OutputFormat
    limit: int | None

    @property
    def is_table(self) -> bool:
        return self.format == "table"

    def terminal(self, usual_rows: int = USUAL_TABLE_ROWS) -> Terminal:
        return Terminal(row_limit=usual_rows if self.limit is None else self.limit)

    def write(self, export: Export) -> None:
        limited = Export(export.fields, export.rows[: self.limit])
        write_stdout(limited.as_csv() if self.format == "csv" else limited.as_json_lines())
