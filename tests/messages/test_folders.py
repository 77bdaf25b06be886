"""A folder or a mailbox gives all of its messages, and nothing else."""

from pathlib import Path

import pytest
from conftest import messages_of, posix_only


def mbox_entry(subject, body=""):
    return f"From a Mon Jan  4 09:00:00 2021\nSubject: {subject}\n\n{body}\n\n"


@posix_only
def test_a_folder_gives_linked_subfolders_and_no_index_files(small):
    Path("box").mkdir()
    Path("box/Junk").write_text(mbox_entry("one"))
    # Mail programs keep indexes, settings and deleted mail under names like these.
    for name in ["Junk.msf", "msgFilterRules.dat", "other.dat", "1:2,ST"]:
        Path("box", name).write_text("index")

    # The two links make a loop, which must be walked only once.
    Path("elsewhere").mkdir()
    Path("elsewhere/a.txt").write_text("two")
    Path("box/link").symlink_to("../elsewhere")
    Path("elsewhere/round").symlink_to("../box")
    assert messages_of(small, "box") == ["one", "two"]

    Path("box/broken").symlink_to("gone")
    assert small("score", "box").refused("broken")


@pytest.mark.parametrize("as_folder", [False, True])
def test_no_mail_is_lost_between_groups(small, as_folder):
    # Mail is read in groups of limited size, and these mails fill several.
    subjects = [str(number) for number in range(100, 200)]
    mails = {subject: mbox_entry(subject, body="x" * 9000) for subject in subjects}
    if as_folder:
        Path("box").mkdir()
        for subject, mail in mails.items():
            Path("box", subject).write_text(mail)
    else:
        Path("box").write_text("".join(mails.values()))

    found_subjects = [message[:3] for message in messages_of(small, "box")]
    assert found_subjects == subjects
