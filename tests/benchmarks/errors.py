"""Prints the held-out errors of suggested keywords, beside those of the peers."""

import zlib

import numpy as np
from peers import PEER_NAMES, count_errors, spam_detector, trained_peers
from tables import print_header, print_row
from workloads import CORPORA, LABELLED_CORPORA, classes_of, is_readable

from keyword_filter import KeywordFilter

FOLDS = 5
# The opening of each held-out good message stands for short ham, of which mail has little.
SHORT_HAM_CHARACTERS = 80


def split(messages, fold):
    """The training messages and the test messages, by the product's own rule for folds."""
    training = []
    test = []
    for message in messages:
        is_held_out = zlib.crc32(message.casefold().encode()) % FOLDS == fold
        (test if is_held_out else training).append(message)
    return training, test


def print_errors(corpus):
    spam, ham = classes_of(CORPORA / corpus)
    errors = np.zeros(len(PEER_NAMES) + 1, int)
    readable = []
    short_ham_flagged = 0
    for fold in range(FOLDS):
        training_spam, test_spam = split(spam, fold)
        training_ham, test_ham = split(ham, fold)
        ours = KeywordFilter(training_spam, training_ham)
        ours.suggest(500, write=True)
        detectors = [peer.predict for peer in trained_peers(training_spam, training_ham)]
        detectors.append(spam_detector(ours))
        errors += [count_errors(detector, test_spam, test_ham) for detector in detectors]

        readable += map(is_readable, ours.keywords)
        short_ham = [message[:SHORT_HAM_CHARACTERS] for message in test_ham]
        short_ham_flagged += spam_detector(ours)(short_ham).sum()
    print_row(corpus, *errors, f"{np.mean(readable):.0%}", f"{short_ham_flagged / len(ham):.1%}")


print_header("Corpus", *PEER_NAMES, "500 suggested", "Readable", "Short ham flagged")
for name in LABELLED_CORPORA:
    print_errors(name)
