"""Benchmark inputs, made from the public corpora."""

import csv
import json
import random
import re
import string
from collections import Counter
from itertools import chain
from pathlib import Path

CORPORA = Path(__file__).resolve().parents[3] / "shared" / "corpora"
LISTS = CORPORA / "lists"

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


def as_html(text):
    cells = (
        f'<tr><td style="color:#333"><b>{text[n : n + 80]}</b>' for n in range(0, len(text), 80)
    )
    return f"Content-Type: text/html\n\n<table>{''.join(cells)}</table>\n"


def false_block_test(corpora):
    """The 1,000 commonest words of English spam that are in none of its ham; and that ham."""
    spam, ham = (
        [line for name in ("sms", "youtube", "enron1") for line in lines_of(corpora / name / file)]
        for file in ("spam.txt", "ham.txt")
    )
    in_spam, in_ham = (
        Counter(re.findall("[a-z]{3,}", " ".join(each).lower())) for each in (spam, ham)
    )
    return [word for word, _ in in_spam.most_common() if word not in in_ham][:1000], ham


def is_readable(keyword):
    """Words, a link, one symbol, a named keyword, a digit shape, or a wildcard on four letters."""
    text = re.sub(r"\\d(\{\d+\})?", "0", keyword)
    if "\\d" in keyword:
        return " " not in text
    if re.fullmatch(r"\*.+|.*[^\\]\*", text):
        return bool(re.fullmatch(r"\*?[^\W\d]{4,}\*?", text))
    link = r"(https?://)?[\w-]*(\.\w{2,})+/?\w*|https?://|www\."
    return bool(re.fullmatch(rf"[\w']+([ -][\w']+)*|\\?[^\ufffd]|<[a-z ]+>|{link}", text))


class Workloads:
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

    def messages(self, count, corpus="sms", script="latin", kind="txt"):
        path = self.folder / f"{count}-{corpus}-{script}.{kind}"
        if path.exists():
            return path
        samples = lines_of(CORPORA / corpus / "spam.txt") + lines_of(CORPORA / corpus / "ham.txt")
        texts = mixed([sample.translate(SCRIPTS[script]) for sample in samples], count)
        mails = (f"From: a@example.com\nSubject: {text[:30]}\n\n{text[30:]}\n" for text in texts)
        if kind == "txt":
            write_lines(path, texts)
        elif kind == "jsonl":
            write_lines(path, (json.dumps({"id": n, "text": text}) for n, text in enumerate(texts)))
        elif kind == "json":
            # Line by line: a child process would inherit the peak memory of this one.
            records = (json.dumps({"id": n, "text": text}) + "," for n, text in enumerate(texts))
            write_lines(path, chain(['{"messages": ['], records, ['{"text": "last"}]}']))
        elif kind == "html":
            write_lines(
                path, (f"From a Fri Mar  1 10:00:00 2024\n{as_html(text)}" for text in texts)
            )
        elif kind == "eml":
            write_lines(path, mails)
        elif kind == "mbox":
            write_lines(path, (f"From a Fri Mar  1 10:00:00 2024\n{mail}" for mail in mails))
        elif kind == "folder":
            path.mkdir()
            for number, mail in enumerate(mails):
                write_lines(path / f"{number}.eml", [mail])
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, delimiter="," if kind == "csv" else "\t")
                writer.writerow(["id", "text"])
                writer.writerows(enumerate(texts))
        return path
