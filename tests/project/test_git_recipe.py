"""The manual's recipe for sharing a filter in git loses no correction."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, posix_only, read_lines, write_lines

from keyword_filter import KeywordFilter

RECIPE = (ROOT / "docs/moderating.md").read_text("utf-8").partition("## Share the folder")[2]


def shell(command):
    subprocess.run(command, shell=True, check=True, capture_output=True)


@posix_only
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_merge_keeps_what_both_added_moved_and_removed(small):
    script, attributes, configure = re.findall(r"(?s)```\w*\n(.*?)```", RECIPE)
    Path("merge-lines.sh").write_text(script)
    Path(".gitattributes").write_text(attributes)
    write_lines("block.txt", ["casino", "lottery"])
    shell("git init -b ours && git config user.name A && git config user.email a@example.com")
    shell(configure)
    shell("git add . && git commit -m start && git checkout -b theirs")

    theirs = KeywordFilter.from_files()
    theirs.learn("ham", ["urgent call", "their ham"])
    theirs.add("lunch")
    theirs.remove("lottery", list="block")
    shell("git commit -am theirs && git checkout ours")
    ours = KeywordFilter.from_files()
    ours.learn("spam", ["our spam"])
    ours.forget(["see you"])
    ours.add("call")
    ours.add("poker", list="block")
    shell("git commit -am ours && git merge theirs -m merged")

    assert read_lines("spam.txt") == [
        "win money now",
        "free money",
        "free entry win win",
        "our spam",
    ]
    assert read_lines("ham.txt")[3:] == ["free for lunch", "their ham", "urgent call"]
    assert read_lines("KeyWords.txt")[-2:] == ["call", "lunch"]
    assert read_lines("block.txt") == ["casino", "poker"]
