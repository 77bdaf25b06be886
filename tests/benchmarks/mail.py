"""The speed on real mail: one message from cold, and many beside bogofilter."""

import mailbox
import shutil
import subprocess
import tarfile

from tables import print_header, print_row
from timing import OURS, race, time_once
from workloads import CORPORA, lines_of, write_lines

COPIES = 10


def real_mail(workloads):
    one_message(workloads)
    if shutil.which("bogofilter"):
        beside_bogofilter(workloads.folder / "mail")
    else:
        print("Skipped the race with bogofilter, which is not installed.")


def one_message(workloads):
    """The same 500 keywords, with few samples and with many."""
    suggested = shutil.copytree(workloads.model("enron1", None), workloads.folder / "cold")
    time_once([*OURS, "keywords", "suggest", "--write", "--dir", suggested])
    tiny = shutil.copytree(suggested, workloads.folder / "cold-tiny")
    huge = shutil.copytree(suggested, workloads.folder / "cold-huge")
    for name in "spam.txt", "ham.txt":
        samples = lines_of(suggested / name)
        write_lines(tiny / name, samples[:4])
        write_lines(huge / name, samples * COPIES)

    score = [*OURS, "score", "--text", "hello", "--format", "csv", "--dir"]
    commands = [[*score, folder] for folder in (tiny, suggested, huge)]
    uncached = time_once(commands[-1])
    few, *others = race(9, commands, [workloads.folder / "output"] * len(commands))
    print_header("8 samples", "`enron1`", "Ten times `enron1`", "The same, before it is cached")
    print_row(few, *(f"{time.seconds / few.seconds:.2f}× ({time})" for time in [*others, uncached]))


def beside_bogofilter(folder):
    with tarfile.open(CORPORA / "raw-mail.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    mails = folder / "raw-mail"
    ours, theirs = train_both(folder, mails)
    copies, mbox = write_copies(folder, mails)

    print_header("Workload", "Ours", "bogofilter")
    for title, path, flags in [("files", copies, "-B"), ("mails in an mbox", mbox, "-MI")]:
        our_command = [*OURS, "score", path, "--format", "csv", "--dir", ours]
        # bogofilter's exit code is its last verdict.
        their_line = f"bogofilter -d '{theirs}' -T {flags} '{path}'; test $? -lt 3"
        commands = [our_command, ["sh", "-c", their_line]]
        our_time, their_time = race(3, commands, [folder / "output"] * 2)
        ratio = their_time.seconds / our_time.seconds
        count = len(list(copies.iterdir()))
        print_row(f"{count:,} {title}", our_time, f"{ratio:.2f}× ({their_time.seconds:.2f} s)")


def train_both(folder, mails):
    ours = folder / "ours"
    theirs = folder / "theirs"
    ours.mkdir()
    theirs.mkdir()
    for label, flag in [("spam", "-s"), ("ham", "-n")]:
        time_once([*OURS, "learn", label, mails / label, "--dir", ours])
        subprocess.run(["bogofilter", "-d", theirs, flag, "-B", mails / label], check=True)
    time_once([*OURS, "keywords", "suggest", "--write", "--dir", ours])
    return ours, theirs


def write_copies(folder, mails):
    """Each mail many times: as files in a folder, and in one mbox."""
    copies = folder / "copies"
    copies.mkdir()
    mbox = mailbox.mbox(folder / "copies.mbox")
    for number, path in enumerate(sorted(mails.glob("*/*.eml")) * COPIES):
        shutil.copy(path, copies / f"{number}.eml")
        mbox.add(path.read_bytes())
    mbox.close()
    return copies, folder / "copies.mbox"
