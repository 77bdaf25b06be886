"""Speed beside the alternatives, the speed of edits, and the speed from Python."""

import csv
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tables import print_header, print_row
from timing import OURS, best_of, race, time_once
from workloads import LISTS

HERE = Path(__file__).parent
MILLION = 1_000_000
PEERS = ["with_sklearn.py", "with_polars.py"]
# All word rules agree on this text: ASCII, or Cyrillic with no Latin beside it.
PLAIN_TEXT = re.compile("[ -~£]*|[ -@£А-я]*")


def beside_peers(workloads):
    print_header("Workload", "Ours", "scikit-learn", "polars", "Rows checked")
    race_peers(workloads, "1,000,000 lines, 200 keywords")
    race_peers(workloads, "5,000 keywords", keywords="sms-5000")
    race_peers(workloads, "Cyrillic", script="cyrillic")
    race_peers(workloads, "One message, cold start", count=1, runs=9)
    print_row("`--help`", best_of(9, [*OURS, "--help"]), "", "", "")


def race_peers(workloads, title, keywords="sms-200", script="latin", count=MILLION, runs=3):
    model = workloads.model("sms", keywords, script)
    messages = workloads.messages(count, "sms", script)
    files = [model / "spam.txt", model / "ham.txt", model / "KeyWords.txt", messages]
    commands = [[*OURS, "score", "--dir", model, "--format", "csv", messages]]
    commands += [[sys.executable, HERE / peer, *files] for peer in PEERS]
    outputs = [workloads.folder / f"output-{number}" for number in range(len(commands))]

    ours, *peers = race(runs, commands, outputs)
    ratios = [f"{peer.seconds / ours.seconds:.2f}× ({peer})" for peer in peers]
    rows_checked = min(check_agreement(outputs[0], output) for output in outputs[1:])
    print_row(title, ours, *ratios, f"{rows_checked:,}")


def check_agreement(our_output, peer_output):
    """Compare the scores of plain messages, and say how many there were."""
    compared = 0
    with open(our_output, encoding="utf-8") as ours, open(peer_output, encoding="utf-8") as peer:
        for our_row, peer_row in zip(csv.DictReader(ours), csv.DictReader(peer), strict=True):
            if not PLAIN_TEXT.fullmatch(our_row["message"]):
                continue
            compared += 1
            for name in ("heuristic", "probability"):
                if not math.isclose(float(our_row[name]), float(peer_row[name]), abs_tol=1e-9):
                    sys.exit(f"Disagreement: {our_row} {peer_row}")
    return compared


def edits(workloads):
    model = shutil.copytree(workloads.model("enron1", None), workloads.folder / "edited")

    def seconds(*arguments):
        return time_once([*OURS, *arguments, "--dir", model]).seconds

    times = {"`suggest`": seconds("keywords", "suggest", "--count", 500, "--write")}
    first_keyword, _, _ = (model / "KeyWords.txt").read_text("utf-8").partition(" ; ")
    times["`add`"] = seconds("keywords", "add", "lunch")
    times["`remove`"] = seconds("keywords", "remove", first_keyword)
    times["`audit`"] = seconds("keywords", "audit")
    times["`evaluate`"] = seconds("evaluate")
    seconds("learn", "spam", "--text", "a new prize for you")
    times["`add` after `learn`"] = seconds("keywords", "add", "dinner")
    times["`evaluate` after `learn`"] = seconds("evaluate")
    cold = min(seconds("score", "--text", "hello") for _ in range(5))

    print_header("Cold `score`", *times)
    print_row(f"{cold:.2f} s", *(f"{time / cold:.1f}× ({time:.2f} s)" for time in times.values()))


def python_api(workloads):
    print_header("µs per message", "`score_many`", "scikit-learn", "`score`", "scikit-learn")
    models = {name: workloads.model("sms", name) for name in ("typical-40", "sms-200", "sms-5000")}
    models["500 suggested"] = workloads.suggested_model()
    with_rules = shutil.copytree(models["sms-200"], workloads.folder / "with-rules")
    shutil.copy(LISTS / "judol-sites.txt", with_rules / "block.txt")
    models["sms-200 and 179 block rules"] = with_rules
    messages = workloads.messages(100_000)
    for title, model in models.items():
        subprocess.run([sys.executable, HERE / "python_api.py", title, model, messages], check=True)
