"""Times every command at two sizes. A case is a function from a scale to the arguments."""

import shutil

from tables import print_header, print_row
from timing import OURS, time_once
from workloads import LISTS, write_lines

REGEXES = ["[Ff]ree", "[0-9]{5}", r"www\.", "£[0-9]+", "call", "claim", "prize"]
SITES = LISTS / "judol-sites.txt"


def every_command(workloads):
    print_header("Case", "Usual size", "Ten times", "Growth")
    cases = scoring_cases(workloads) | format_cases(workloads) | other_cases(workloads)
    for title, arguments_at in cases.items():
        usual = time_once([*OURS, *arguments_at(1)])
        tenfold = time_once([*OURS, *arguments_at(10)])
        print_row(title, usual, tenfold, f"{tenfold.seconds / usual.seconds:.1f}×")


def scoring(workloads, *options, model=None, count=100_000, output="csv", **kind_of_messages):
    def arguments_at(scale):
        messages = workloads.messages(count * scale, **kind_of_messages)
        folder = model or workloads.model()
        return ["score", messages, "--dir", folder, "--format", output, *options]

    return arguments_at


def scoring_cases(workloads):
    def score(*options, **choices):
        return scoring(workloads, *options, **choices)

    def in_script(script):
        return score(model=workloads.model(script=script), script=script)

    substrings = workloads.model("sms", "wordpress-blocklist")
    substring_rules = ["--block", LISTS / "wordpress-blocklist.txt", "--rule-match", "substring"]
    regexes = write_lines(workloads.folder / "regexes.txt", REGEXES)
    return {
        "`score`, 1,000,000 lines": score(count=1_000_000),
        "100,000 lines": score(),
        "5,000 keywords": score(model=workloads.model("sms", "sms-5000")),
        "500 suggested keywords": score(model=workloads.suggested_model()),
        "65,000 substrings": score("--match", "substring", model=substrings),
        "179 block rules": score("--block", SITES),
        "200 block rules that hit most lines": score("--block", LISTS / "sms-200.txt"),
        "65,000 substring rules": score(*substring_rules),
        "`judol`": score(corpus="judol"),
        "`judol`, 179 block rules": score("--block", SITES, corpus="judol"),
        "`judol`, 179 allow rules": score("--allow", SITES, corpus="judol"),
        "7 regexes": score("--match", "regex", "--keywords", regexes),
        "`--all-words`": score("--all-words"),
        "Cyrillic": in_script("cyrillic"),
        "Chinese": in_script("chinese"),
        "10,000 long mails, as lines": score(count=10_000, corpus="enron1"),
    }


def format_cases(workloads):
    def score(*options, **choices):
        return scoring(workloads, *options, **choices)

    senders = (f"<author> user{number}" for number in range(1000))
    sender_rules = write_lines(workloads.folder / "senders.txt", senders)
    return {
        "From csv": score(kind="csv"),
        "From jsonl": score(kind="jsonl"),
        "From json": score(kind="json"),
        "From a chat with embeds": score(kind="chat"),
        "The same, with 1,000 sender rules": score("--block", sender_rules, kind="chat"),
        "From csv, with `--keep`": score("--keep", "id", kind="csv"),
        "From mbox, 5,000 mails": score(count=5_000, corpus="enron1", kind="mbox"),
        "The same in HTML": score(count=5_000, corpus="enron1", kind="html"),
        "From a folder, 5,000 mails": score(count=5_000, corpus="enron1", kind="folder"),
        "To jsonl": score(output="jsonl"),
        "To table": score(output="table"),
        "To mail: one mail, of 1 or 10 texts": score(
            count=1, corpus="enron1", kind="eml", output="mail"
        ),
    }


def other_cases(workloads):
    """For these it is the samples that grow, unless the command is given messages."""

    def on_samples(*command, corpus="sms", keywords="sms-200"):
        return lambda scale: [*command, "--dir", workloads.model(corpus, keywords, scale=scale)]

    def compare_lines(output):
        options = ["--dir", workloads.model(), "--format", output]
        return lambda scale: ["compare", workloads.messages(100_000 * scale), *options]

    def learn(scale):
        folder = shutil.copytree(workloads.model(), workloads.folder / f"learn-{scale}")
        return ["learn", "spam", workloads.messages(10_000 * scale), "--dir", folder]

    def after_learning(scale):
        folder = shutil.copytree(workloads.suggested_model(), workloads.folder / f"grown-{scale}")
        time_once([*OURS, "learn", "ham", workloads.messages(10_000 * scale), "--dir", folder])
        return ["evaluate", "--dir", folder]

    suggest = ["keywords", "suggest", "--count", 500]
    return {
        "`compare`, 100,000 lines": compare_lines("table"),
        "The same, to CSV": compare_lines("csv"),
        "`compare` on the samples": on_samples("compare"),
        "`explain`": on_samples("explain", "URGENT! Call now to claim your free prize"),
        "`matrix`": on_samples("matrix"),
        "`evaluate`": on_samples("evaluate"),
        "`keywords audit`": on_samples("keywords", "audit"),
        "`keywords add`": on_samples("keywords", "add", "--dry-run", "ok"),
        "`keywords suggest`, 500": on_samples(*suggest, keywords=None),
        "The same on `enron1`": on_samples(*suggest, corpus="enron1", keywords=None),
        "`learn`, 10,000 messages": learn,
        "`evaluate` of a suggested list after that": after_learning,
    }
