"""Benchmark inputs, made from the public corpora."""

import csv
import json
import random
import re
import shutil
import string
import subprocess
import sys
from collections import Counter
from itertools import chain
from pathlib import Path

CORPORA = Path(__file__).resolve().parents[3] / "shared" / "corpora"
LISTS = CORPORA / "lists"
ENGLISH_CORPORA = ["sms", "youtube", "enron1"]
LABELLED_CORPORA = [*ENGLISH_CORPORA, "judol"]
ENVELOPE = "From a Fri Mar  1 10:00:00 2024\n"

_CYRILLIC = "абцдефгхийклмнопярстувшжыз"
_HAN = "".join(map(chr, range(0x4E00, 0x4E1A)))
# Letter for letter, so that each text keeps its statistics. Chinese loses its spaces.
SCRIPTS = {
    "latin": {},
    "cyrillic": str.maketrans(string.ascii_letters, _CYRILLIC + _CYRILLIC.upper()),
    "chinese": str.maketrans(string.ascii_letters, _HAN * 2, " "),
}


def lines_of(path):
    return path.read_bytes().decode().removesuffix("\n").split("\n")


def classes_of(folder):
    """The spam and the ham in a folder."""
    return lines_of(folder / "spam.txt"), lines_of(folder / "ham.txt")


def write_lines(path, lines):
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def mixed(messages, count):
    """New messages, each the first half of one and the second half of another."""
    rng = random.Random(0)
    for _ in range(count):
        first, second = rng.choices(messages, k=2)
        yield f"{first[: len(first) // 2]} {second[len(second) // 2 :]}"


def english_messages(corpora):
    """All the spam and all the ham of the English corpora."""
    spam = []
    ham = []
    for name in ENGLISH_CORPORA:
        more_spam, more_ham = classes_of(corpora / name)
        spam += more_spam
        ham += more_ham
    return spam, ham


def count_words(messages, least_letters):
    return Counter(re.findall(f"[a-z]{{{least_letters},}}", " ".join(messages).lower()))


def false_block_test(corpora):
    """The 1,000 commonest words of English spam that are in none of its ham; and that ham."""
    spam, ham = english_messages(corpora)
    in_ham = count_words(ham, least_letters=3)
    in_spam = count_words(spam, least_letters=3)
    only_in_spam = [word for word, _ in in_spam.most_common() if word not in in_ham]
    return only_in_spam[:1000], ham


def common_words_test(corpora):
    """The 3,000 commonest English words of five letters or more; and all the English ham."""
    spam, ham = english_messages(corpora)
    counts = count_words(spam + ham, least_letters=5)
    return [word for word, _ in counts.most_common(3000)], ham


def is_readable(keyword):
    """Words, a link, one symbol, a named keyword, a digit shape, or a wildcard on four letters."""
    text = re.sub(r"\\d(\{\d+\})?", "0", keyword)
    if "\\d" in keyword:
        return " " not in text
    if re.fullmatch(r"\*.+|.*[^\\]\*", text):
        return bool(re.fullmatch(r"\*?[^\W\d]{4,}\*?", text))
    link = r"(https?://)?[\w-]*(\.\w{2,})+/?\w*|https?://|www\."
    return bool(re.fullmatch(rf"[\w']+([ -][\w']+)*|\\?[^\ufffd]|<[a-z ]+>|{link}", text))


def as_mail(text):
    return f"From: a@example.com\nSubject: {text[:30]}\n\n{text[30:]}\n"


def as_html_mail(text):
    pieces = [text[start : start + 80] for start in range(0, len(text), 80)]
    rows = "".join(f'<tr><td style="color:#333"><b>{piece}</b>' for piece in pieces)
    return f"Content-Type: text/html\n\n<table>{rows}</table>\n"


def as_json_objects(texts):
    return (json.dumps({"id": number, "text": text}) for number, text in enumerate(texts))


def write_csv(path, texts):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows(enumerate(texts))


def write_json(path, texts):
    # It goes line by line, because a child process would inherit the peak memory of this one.
    records = (record + "," for record in as_json_objects(texts))
    write_lines(path, chain(['{"messages": ['], records, ['{"text": "last"}]}']))


def write_chat(path, texts):
    """JSON Lines in which each message has an author and a link."""
    embeds = [{"title": "Today", "url": "https://shop.example/"}]
    records = (
        {"author": f"user{number % 5000}", "content": text, "embeds": embeds}
        for number, text in enumerate(texts)
    )
    write_lines(path, map(json.dumps, records))


def write_folder(path, texts):
    path.mkdir()
    for number, text in enumerate(texts):
        write_lines(path / f"{number}.eml", [as_mail(text)])


WRITERS = {
    "txt": write_lines,
    "csv": write_csv,
    "json": write_json,
    "jsonl": lambda path, texts: write_lines(path, as_json_objects(texts)),
    "eml": lambda path, texts: write_lines(path, map(as_mail, texts)),
    "mbox": lambda path, texts: write_lines(path, (ENVELOPE + as_mail(text) for text in texts)),
    "html": lambda path, texts: write_lines(
        path, (ENVELOPE + as_html_mail(text) for text in texts)
    ),
    "folder": write_folder,
    "chat": write_chat,
}


class Workloads:
    """Makes each input in a scratch folder, when it is first asked for."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def model(self, corpus="sms", keywords="sms-200", script="latin", scale=1):
        """A folder with the three files."""
        folder = self.folder / f"{corpus}-{keywords}-{script}-{scale}"
        if folder.exists():
            return folder
        folder.mkdir()
        files = {"KeyWords.txt": lines_of(LISTS / f"{keywords}.txt") if keywords else []}
        for name in "spam.txt", "ham.txt":
            samples = lines_of(CORPORA / corpus / name)
            files[name] = samples if scale == 1 else mixed(samples, scale * len(samples))
        for name, lines in files.items():
            write_lines(folder / name, (line.translate(SCRIPTS[script]) for line in lines))
        return folder

    def suggested_model(self):
        """The SMS samples, with 500 suggested keywords."""
        folder = self.folder / "suggested"
        if not folder.exists():
            shutil.copytree(self.model("sms", None), folder)
            suggest = ["keywords", "suggest", "--count", "500", "--write", "--dir", folder]
            command = [sys.executable, "-m", "keyword_filter", *suggest]
            subprocess.run(command, check=True, capture_output=True)
        return folder

    def messages(self, count, corpus="sms", script="latin", kind="txt"):
        """A file or a folder of new messages. `kind` is one of WRITERS."""
        path = self.folder / f"{count}-{corpus}-{script}.{kind}"
        if not path.exists():
            spam, ham = classes_of(CORPORA / corpus)
            samples = [sample.translate(SCRIPTS[script]) for sample in spam + ham]
            WRITERS[kind](path, mixed(samples, count))
        return path
