"""Prints what block rules catch, and what they block falsely."""

from collections import Counter

from tables import print_header, print_row
from workloads import CORPORA, LISTS, classes_of, common_words_test, false_block_test, lines_of

from keyword_filter import KeywordFilter


def blocked(rules, messages):
    count = KeywordFilter([], [], block=rules).score_many(messages).where("spam").sum()
    return f"{count:,} of {len(messages):,}"


def disguised_hits(words, messages):
    """Each word that is found in a message in disguise alone, with the text that it hit."""
    as_keywords = KeywordFilter([], [], words)._snapshot.matcher
    as_rules = KeywordFilter([], [], block=words)._snapshot.rules
    hits = Counter()
    for message in messages:
        plain = {span.keyword for span in as_keywords.spans(message)}
        disguised = {span.keyword: span for span in as_rules.spans(message)}
        for number in disguised.keys() - plain:
            span = disguised[number]
            hits[words[number], message[span.start : span.end]] += 1
    return hits


sites = lines_of(LISTS / "judol-sites.txt")
adverts, comments = classes_of(CORPORA / "judol")
spam_words, english_ham = false_block_test(CORPORA)
print_header("Adverts blocked", "Other comments blocked", "English ham blocked")
print_row(blocked(sites, adverts), blocked(sites, comments), blocked(spam_words, english_ham))

hits = disguised_hits(*common_words_test(CORPORA))
print_header("Common word", f"Found in ham as ({hits.total()} hits in all)", "Messages")
for (word, text), count in sorted(hits.items()):
    print_row(word, f"`{text}`", count)
