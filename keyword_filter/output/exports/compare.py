"""The disagreements of `compare` as CSV and JSON Lines."""

from keyword_filter.analysis.comparing.disagreements import Disagreement, Disagreements
from keyword_filter.output.exports.csv_by_column import (
    between_commas,
    few_different_cells,
    number_cells,
    row_by_row,
    verdict_pieces,
)
from keyword_filter.output.exports.serializing import csv_text_cells, json_lines
from keyword_filter.scoring.verdicts import VERDICT_NAMES

# The explanation is a sentence for people, and is slow to make.
DISAGREEMENT_FIELDS = tuple(name for name in Disagreement._fields if name != "explanation")


def disagreements_as_csv(found: Disagreements) -> bytes:
    if not len(found):
        return b""
    commas = [b","] * len(found)
    return row_by_row(
        [
            few_different_cells(found.batch.sources),
            between_commas(found.batch.lines),
            few_different_cells(found.batch.labels),
            commas,
            number_cells(found.methods.heuristic),
            verdict_pieces(b",%b,", found.methods.heuristic_verdicts),
            number_cells(found.probabilities),
            verdict_pieces(b',%b,"', found.methods.bayes_verdicts),
            csv_text_cells(found.batch.messages),
            [b'",'] * len(found),
            few_different_cells(found.reasons()),
            commas,
            few_different_cells(found.blamed_keywords()),
            [b"\n"] * len(found),
        ]
    )


def disagreements_as_json_lines(found: Disagreements) -> bytes:
    rows = zip(
        found.batch.sources,
        found.batch.lines,
        found.batch.labels,
        found.methods.heuristic.tolist(),
        VERDICT_NAMES[found.methods.heuristic_verdicts].tolist(),
        found.probabilities.tolist(),
        VERDICT_NAMES[found.methods.bayes_verdicts].tolist(),
        found.batch.messages,
        found.reasons(),
        found.blamed_keywords(),
        strict=True,
    )
    return json_lines(dict(zip(DISAGREEMENT_FIELDS, row, strict=True)) for row in rows)
