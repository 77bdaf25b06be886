"""Folders from every version of the file format still open.

A folder in tests/versions is a filter, with an expected.json that says what it must give.
"""

import json

import pytest
from conftest import ROOT

from keyword_filter import KeywordFilter

VERSION_FOLDERS = sorted((ROOT / "tests" / "versions").iterdir())


@pytest.mark.parametrize("folder", VERSION_FOLDERS, ids=lambda folder: folder.name)
def test_a_folder_of_every_format_version_opens_whole(folder):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))

    spam_filter = KeywordFilter.from_files(folder)

    hits = {row.keyword: [row.spam_hits, row.ham_hits] for row in spam_filter.matrix()}
    assert hits == expected["hits"]
    verdicts = {text: spam_filter.score(text).verdict for text in expected["verdicts"]}
    assert verdicts == expected["verdicts"]
