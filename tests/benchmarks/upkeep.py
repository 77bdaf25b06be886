"""Prints the errors of a filter that starts from few samples, and of one that is kept up."""

import random

import numpy as np
from peers import PEER_NAMES, count_errors, spam_detector, trained_peers
from tables import print_header, print_row
from workloads import CORPORA, LABELLED_CORPORA, classes_of

from keyword_filter import KeywordFilter

FEW = 30
DRAWS = 10
DAYS = 30
# A moderator looks at the messages in this range, and labels them.
DOUBTFUL = (0.1, 0.9)


def print_few_samples(corpus):
    """The mean of the two error rates on all other messages, over several random draws."""
    spam, ham = classes_of(CORPORA / corpus)
    rates = []
    for seed in range(DRAWS):
        shuffler = random.Random(seed)
        shuffler.shuffle(spam)
        shuffler.shuffle(ham)
        ours = KeywordFilter(spam[:FEW], ham[:FEW])
        ours.suggest(write=True)
        detectors = [peer.predict for peer in trained_peers(spam[:FEW], ham[:FEW])]
        detectors.append(spam_detector(ours))
        rates.append([mean_error_rate(detector, spam[FEW:], ham[FEW:]) for detector in detectors])
    print_row(corpus, *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


def mean_error_rate(says_spam, spam, ham):
    missed = 1 - says_spam(spam).mean()
    false_alarms = says_spam(ham).mean()
    return (missed + false_alarms) / 2


def print_replay(corpus):
    """Replay a corpus in order, a part a day. Every day's errors count before it is learned."""
    spam, ham = classes_of(CORPORA / corpus)
    samples = {"spam": spam[:FEW], "ham": ham[:FEW]}
    kept_up = KeywordFilter(samples["spam"], samples["ham"])
    never_refreshed = KeywordFilter(samples["spam"], samples["ham"])
    kept_up.suggest(write=True)
    never_refreshed.suggest(write=True)

    errors = np.zeros(len(PEER_NAMES) + 2, int)
    refreshes = 0
    for todays_spam, todays_ham in zip(in_days(spam[FEW:]), in_days(ham[FEW:]), strict=True):
        detectors = [peer.predict for peer in trained_peers(samples["spam"], samples["ham"])]
        detectors += [spam_detector(never_refreshed), spam_detector(kept_up)]
        errors += [count_errors(detector, todays_spam, todays_ham) for detector in detectors]

        pairs = to_learn(kept_up, "spam", todays_spam) + to_learn(kept_up, "ham", todays_ham)
        never_refreshed.learn_labelled(pairs)
        for change in kept_up.learn_labelled(pairs):
            if change.outcome == "added":
                samples[change.label].append(change.message)
        if is_refresh_advised(kept_up, pairs):
            refreshes += kept_up.suggest(write=True, replace=True).written
    print_row(corpus, *errors, f"{len(samples['spam']) + len(samples['ham']):,}", refreshes)


def in_days(messages):
    return [list(part) for part in np.array_split(np.array(messages, object), DAYS)]


def to_learn(spam_filter, label, messages):
    """The messages that are doubtful, and those that users report for their wrong verdict."""
    scores = spam_filter.score_many(messages)
    low, high = DOUBTFUL
    is_doubtful = (low <= scores.probability) & (scores.probability <= high)
    is_wrong = scores.where("spam") != (label == "spam")
    return [(label, messages[number]) for number in np.flatnonzero(is_doubtful | is_wrong)]


def is_refresh_advised(spam_filter, learned):
    """`learn` advises it if the list has fallen behind, or if it still misjudges a new sample."""
    has_fallen_behind = bool(spam_filter.advice())
    says_spam = spam_detector(spam_filter)([message for _, message in learned])
    is_spam = [label == "spam" for label, _ in learned]
    return has_fallen_behind or (says_spam != is_spam).any()


print_header(f"{FEW} samples of each class", *PEER_NAMES, "Suggested keywords")
for name in LABELLED_CORPORA:
    print_few_samples(name)
print_header(f"{DAYS} days", *PEER_NAMES, "Never refreshed", "As advised", "Samples", "Refreshes")
for name in LABELLED_CORPORA:
    print_replay(name)
