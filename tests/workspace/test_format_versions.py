"""Folders from every version of the file format still open.

A folder in tests/versions is a filter, with an expected.json that says what it must give.
"""

import json
import shutil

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


def test_the_fingerprints_of_version_4_still_name_their_samples(tmp_path):
    # Two of its three spam were seen, and both of its ham.
    folder = shutil.copytree(VERSION_FOLDERS[3], tmp_path / "filter")
    spam_filter = KeywordFilter.from_files(folder)
    spam_filter.learn("spam", [f"new {number}" for number in range(10)])
    (advice,) = spam_filter.advice()
    assert "chosen from 2 spam and 2 ham" in str(advice)
