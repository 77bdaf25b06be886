"""Prints the tables of docs/figures.md: `run.py [SECTION...]`. It needs POSIX."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import breadth
import mail
import speed
from workloads import CORPORA, Workloads

HERE = Path(__file__).parent


def script(name):
    """A section that runs in a process of its own.

    A child inherits its parent's peak memory, so this process must stay small.
    """

    def run_script(workloads):
        subprocess.run([sys.executable, HERE / name], check=True)

    return run_script


SECTIONS = {
    "errors": script("errors.py"),
    "upkeep": script("upkeep.py"),
    "rules": script("rules.py"),
    "peers": speed.beside_peers,
    "mail": mail.real_mail,
    "mailbox": script("mail_replay.py"),
    "edits": speed.edits,
    "api": speed.python_api,
    "breadth": breadth.every_command,
}

if __name__ == "__main__":
    if not CORPORA.is_dir():
        sys.exit(f"Skipped: the public corpora are not in {CORPORA}; see docs/figures.md.")
    # Users run compiled code, with buffered output.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        workloads = Workloads(scratch)
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section](workloads)
