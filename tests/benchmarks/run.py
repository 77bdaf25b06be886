"""Prints the tables of docs/figures.md: run.py [SECTION...]. POSIX only."""

import csv
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from workloads import CORPORA, LISTS, Workloads

HERE = Path(__file__).parent
OURS = [sys.executable, "-m", "keyword_filter"]
# Text on which all word rules agree: ASCII, or Cyrillic with no Latin beside it.
PLAIN = re.compile("[ -~£]*|[ -@£А-я]*")
MILLION = 1_000_000


def measure(command, output=os.devnull, runs=1):
    """The best time in seconds, and the peak MB of the largest process."""
    best = math.inf
    for _ in range(runs):
        with open(output, "wb") as file:
            start = time.perf_counter()
            process = subprocess.Popen(map(str, command), stdout=file, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            best = min(best, time.perf_counter() - start)
        if status:
            sys.exit(f"Failed: {command}")
    return best, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def check_agreement(ours, theirs):
    """Compare the scores of plain messages, and say how many there were."""
    compared = 0
    with open(ours, encoding="utf-8") as one, open(theirs, encoding="utf-8") as other:
        for mine, peer in zip(csv.DictReader(one), csv.DictReader(other), strict=True):
            if PLAIN.fullmatch(mine["message"]):
                compared += 1
                for name in "heuristic", "probability":
                    if not math.isclose(float(mine[name]), float(peer[name]), abs_tol=1e-9):
                        sys.exit(f"Disagreement: {mine} {peer}")
    return compared


def peers(work):
    header("Workload", "Ours", "scikit-learn", "polars", "Rows checked")
    for name, keywords, script, count in [
        ("1,000,000 lines, 200 keywords", "sms-200", "latin", MILLION),
        ("5,000 keywords", "sms-5000", "latin", MILLION),
        ("Cyrillic", "sms-200", "cyrillic", MILLION),
        ("One message, cold start", "sms-200", "latin", 1),
    ]:
        model, messages = work.model("sms", keywords, script), work.messages(count, "sms", script)
        files = [model / each for each in ("spam.txt", "ham.txt", "KeyWords.txt")] + [messages]
        runs, ours, theirs = 3 if count > 1 else 9, work.folder / "ours", work.folder / "theirs"
        command = [*OURS, "score", "--dir", model, "--format", "csv", messages]
        seconds, peak = measure(command, ours, runs)
        cells = [f"{seconds:.2f} s, {peak:.0f} MB"]
        for peer in "with_sklearn.py", "with_polars.py":
            taken, peak = measure([sys.executable, HERE / peer, *files], theirs, runs)
            cells.append(f"{taken / seconds:.1f}× ({taken:.2f} s, {peak:.0f} MB)")
            compared = check_agreement(ours, theirs)
        row(name, *cells, f"{compared:,}")
    row("`--help`", "{:.2f} s, {:.0f} MB".format(*measure([*OURS, "--help"], runs=9)), "", "", "")


@cache
def suggested(work):
    model = shutil.copytree(work.model("sms", None), work.folder / "suggested")
    measure([*OURS, "keywords", "suggest", "--count", 500, "--write", "--dir", model])
    return model


def in_process(*arguments):
    command = [sys.executable, HERE / "in_process.py", *arguments]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [line.split() for line in lines.splitlines()]


def api(work):
    header("µs per message", "`score_many`", "scikit-learn", "`score`", "scikit-learn")
    models = {name: work.model("sms", name) for name in ("typical-40", "sms-200", "sms-5000")}
    for name, model in (models | {"500 suggested": suggested(work)}).items():
        row(name, *in_process("api", model, work.messages(100_000))[0])


def errors(work):
    header(
        "Corpus", "`MultinomialNB`", "`LinearSVC`", "500 suggested", "Readable", "Short ham flagged"
    )
    for cells in in_process("errors"):
        row(*cells)


def rules(work):
    header("Adverts blocked", "Other comments blocked", "English ham blocked")
    row(*(cell.replace("/", " of ") for cell in in_process("rules")[0]))


def edits(work):
    model = shutil.copytree(work.model("enron1", None), work.folder / "edited")

    def seconds(*command, runs=1):
        return measure([*OURS, *command, "--dir", model], runs=runs)[0]

    times = {"suggest --count 500": seconds("keywords", "suggest", "--count", 500, "--write")}
    first = (model / "KeyWords.txt").read_text("utf-8").partition(" ; ")[0]
    for name, arguments in ("add", ["lunch"]), ("remove", [first]), ("audit", []):
        times[name] = seconds("keywords", name, *arguments)
    times["evaluate"], cold = seconds("evaluate"), seconds("score", "--text", "hello", runs=5)
    header("Cold `score`", *(f"`{name}`" for name in times))
    row(f"{cold:.2f} s", *(f"{each / cold:.1f}× ({each:.2f} s)" for each in times.values()))


def breadth(work):
    def score(*options, model=None, count=100_000, output="csv", **kind):
        folder = model or work.model()
        return lambda scale: [
            *("score", work.messages(count * scale, **kind), "--dir", folder),
            *("--format", output, *options),
        ]

    def on_samples(*command, corpus="sms", keywords="sms-200"):
        return lambda scale: [*command, "--dir", work.model(corpus, keywords, scale=scale)]

    def learn(scale):
        folder = shutil.copytree(work.model(), work.folder / f"learn-{scale}")
        return ["learn", "spam", work.messages(10_000 * scale), "--dir", folder]

    blocklist = work.model("sms", "wordpress-blocklist")
    regexes = work.folder / "regexes.txt"
    regexes.write_text("[Ff]ree\n[0-9]{5}\nwww\\.\n£[0-9]+\ncall\nclaim\nprize\n", "utf-8")
    suggest = "keywords", "suggest", "--count", 500
    cases = {
        "`score`, 1,000,000 lines": score(count=MILLION),
        "100,000 lines": score(),
        "5,000 keywords": score(model=work.model("sms", "sms-5000")),
        "500 suggested keywords": score(model=suggested(work)),
        "65,000 substrings": score("--match", "substring", model=blocklist),
        "179 block rules": score("--block", LISTS / "judol-sites.txt"),
        "200 block rules that hit most lines": score("--block", LISTS / "sms-200.txt"),
        "65,000 substring rules": score(
            "--block", LISTS / "wordpress-blocklist.txt", "--rule-match", "substring"
        ),
        "`judol`": score(corpus="judol"),
        "`judol`, 179 block rules": score("--block", LISTS / "judol-sites.txt", corpus="judol"),
        "7 regexes": score("--match", "regex", "--keywords", regexes),
        "`--all-words`": score("--all-words"),
        "Cyrillic": score(model=work.model(script="cyrillic"), script="cyrillic"),
        "Chinese": score(model=work.model(script="chinese"), script="chinese"),
        "10,000 long mails, as lines": score(count=10_000, corpus="enron1"),
        **{f"From {kind}": score(kind=kind) for kind in ("csv", "jsonl", "json")},
        "From csv, with `--keep`": score("--keep", "id", kind="csv"),
        "From mbox, 5,000 mails": score(count=5_000, corpus="enron1", kind="mbox"),
        "The same in HTML": score(count=5_000, corpus="enron1", kind="html"),
        "From a folder, 5,000 mails": score(count=5_000, corpus="enron1", kind="folder"),
        **{f"To {output}": score(output=output) for output in ("jsonl", "table")},
        "To mail: one mail, of 1 or 10 texts": score(
            count=1, corpus="enron1", kind="eml", output="mail"
        ),
        "`explain`": on_samples("explain", "URGENT! Call now to claim your free prize"),
        "`matrix`": on_samples("matrix"),
        "`evaluate`": on_samples("evaluate"),
        "`keywords audit`": on_samples("keywords", "audit"),
        "`keywords add`": on_samples("keywords", "add", "--dry-run", "ok"),
        "`keywords suggest`, 500": on_samples(*suggest, keywords=None),
        "The same on `enron1`": on_samples(*suggest, corpus="enron1", keywords=None),
        "`learn`, 10,000 messages": learn,
    }
    header("Case", "Usual size", "Ten times", "Growth")
    for name, arguments in cases.items():
        results = [measure([*OURS, *arguments(scale)]) for scale in (1, 10)]
        cells = (f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in results)
        row(name, *cells, f"{results[1][0] / results[0][0]:.1f}×")


if __name__ == "__main__":
    if not CORPORA.is_dir():
        sys.exit(f"Skipped: the public corpora are not in {CORPORA}; see docs/figures.md.")
    sections = {
        section.__name__: section for section in (errors, rules, peers, edits, api, breadth)
    }
    with tempfile.TemporaryDirectory() as scratch:
        workloads, os.environ["XDG_CACHE_HOME"] = Workloads(scratch), scratch
        for chosen in sys.argv[1:] or sections:
            sections[chosen](workloads)
