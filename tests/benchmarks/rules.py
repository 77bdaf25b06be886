"""Prints what block rules catch, and what they block falsely."""

from tables import print_header, print_row
from workloads import CORPORA, LISTS, classes_of, false_block_test, lines_of

from keyword_filter import KeywordFilter


def blocked(rules, messages):
    count = KeywordFilter([], [], block=rules).score_many(messages).where("spam").sum()
    return f"{count:,} of {len(messages):,}"


sites = lines_of(LISTS / "judol-sites.txt")
adverts, comments = classes_of(CORPORA / "judol")
spam_words, english_ham = false_block_test(CORPORA)
print_header("Adverts blocked", "Other comments blocked", "English ham blocked")
print_row(blocked(sites, adverts), blocked(sites, comments), blocked(spam_words, english_ham))
