"""The starter set's samples and keywords, for tests that need more than a handful of messages."""

import random
from pathlib import Path

from conftest import ROOT, read_lines, write_lines

from keyword_filter import KeywordFilter


def read_samples(name):
    lines = read_lines(ROOT / "samples" / name)
    return [line for line in lines if not line.startswith("; ")]


STARTER_SPAM = read_samples("spam.txt")
STARTER_HAM = read_samples("ham.txt")
STARTER_KEYWORDS = read_lines(ROOT / "keywords/KeyWords.txt")

# This is where `init` puts the keyword list.
STARTER_LIST = Path("keywords/KeyWords.txt")


def starter(keywords=STARTER_KEYWORDS, **settings):
    return KeywordFilter(STARTER_SPAM, STARTER_HAM, keywords, **settings)


def shuffled_messages():
    """500 samples, in an order that says nothing about their labels."""
    return random.Random(0).sample(STARTER_SPAM + STARTER_HAM, 500)


def init_with_suggestions(cli):
    """Fill the folder with the starter samples, and a list of "free" and 30 suggestions."""
    cli("init")
    write_lines(STARTER_LIST, ["free"])
    cli("keywords", "suggest", "--count", 30, "--write")


def first_suggestion():
    """The first keyword that `init_with_suggestions` had suggested."""
    return read_lines(STARTER_LIST)[1].removesuffix(" ; suggested")


def bayes_metrics(cli):
    """The record that `evaluate` prints for Bayes. It follows the heuristic's."""
    return cli("evaluate", "--format", "jsonl").records[1]
