"""Prints the errors on a mailbox that is replayed in order of delivery, beside bogofilter's."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from email.parser import BytesHeaderParser
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path

import numpy as np
from tables import print_header, print_row
from workloads import CORPORA

from keyword_filter import KeywordFilter

FIRST_MAILS = 450
PERIODS = 12
# This is the band for mail in docs/moderating.md.
UNSURE = (0.01, 0.9999)


def label_of(path):
    return path.parent.name


def time_of_delivery(path):
    """The last server's time, or else the sender's."""
    headers = BytesHeaderParser().parsebytes(path.read_bytes())
    dates = [str(received).rpartition(";")[2] for received in headers.get_all("received", [])]
    times = filter(None, map(parsedate_tz, [*dates, str(headers["date"])]))
    return next(map(mktime_tz, times), 0)


class Ours:
    """Learns, and refreshes its list, after each period."""

    def __init__(self, **settings):
        self._filter = KeywordFilter([], [], **settings)
        self._reader = KeywordFilter.starter()

    def learn(self, paths):
        pairs = zip(map(label_of, paths), self._texts(paths), strict=True)
        self._filter.learn_labelled((label, text) for label, text in pairs if text)
        self._filter.suggest(write=True, replace=True)

    def verdicts(self, paths):
        return self._filter.score_many(self._texts(paths)).verdict

    def _texts(self, paths):
        return [record.message for record, _ in self._reader.score_files(*paths)]


class Bogofilter:
    def __init__(self, folder):
        self._command = ["bogofilter", "-d", folder]

    def learn(self, paths):
        for label, flag in [("spam", "-s"), ("ham", "-n")]:
            if of_class := [path for path in paths if label_of(path) == label]:
                subprocess.run([*self._command, flag, "-B", *of_class], check=True)

    def verdicts(self, paths):
        # The exit code is the verdict.
        codes = (subprocess.run([*self._command, "-I", path]).returncode for path in paths)
        return [("spam", "ham", "unsure")[code] for code in codes]


def print_replay(title, spam_filter, paths):
    """Mistakes and unsure mail are learned after each period."""
    spam_filter.learn(paths[:FIRST_MAILS])
    outcomes = Counter()
    for period in np.array_split(paths[FIRST_MAILS:], PERIODS):
        verdicts = dict(zip(period, spam_filter.verdicts(period), strict=True))
        outcomes.update((label_of(path), verdict) for path, verdict in verdicts.items())
        spam_filter.learn([path for path in period if verdicts[path] != label_of(path)])
    unsure = outcomes["ham", "unsure"] + outcomes["spam", "unsure"]
    print_row(title, outcomes["ham", "spam"], outcomes["spam", "ham"], unsure)


if not shutil.which("bogofilter"):
    print("Skipped the replay of mail, as bogofilter is not installed.")
    sys.exit()
with tempfile.TemporaryDirectory() as scratch:
    with tarfile.open(CORPORA / "raw-mail.tar.gz") as archive:
        archive.extractall(scratch, filter="data")
    mails = sorted(sorted(Path(scratch).glob("raw-mail/*/*.eml")), key=time_of_delivery)
    print_header(f"{len(mails) - FIRST_MAILS:,} mails", "False alarms", "Missed spam", "Unsure")
    print_replay("Ours, with the defaults", Ours(), mails)
    print_replay(f"Ours, with `unsure = {list(UNSURE)}`", Ours(unsure=UNSURE), mails)
    print_replay("bogofilter, with its defaults", Bogofilter(scratch), mails)
