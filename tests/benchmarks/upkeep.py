"""Prints the errors of a filter that starts from few samples, and of one that is kept up."""

import random
from typing import NamedTuple

import numpy as np
from peers import PEER_NAMES, count_errors, spam_detector, trained_peers
from tables import print_header, print_row
from workloads import CORPORA, LABELLED_CORPORA, classes_of

from keyword_filter import KeywordFilter

FEW = 30
DRAWS = 10
DAYS = 30
# This is the band of the routine in docs/moderating.md.
DOUBTFUL = (0.1, 0.9)
FALSE_ALARM_RATE = 0.01
TRIAL_DAYS = 5


class Routine(NamedTuple):
    """Which pieces of the advice a moderator follows."""

    reviews_doubtful: bool = True
    learns_mistakes: bool = True
    refreshes: bool = True


ROUTINES = {
    "All the advice": Routine(),
    "No review of doubts": Routine(reviews_doubtful=False),
    "No mistakes learned": Routine(learns_mistakes=False),
    "No refresh": Routine(refreshes=False),
}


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
    errors = [replay(spam, ham, routine) for routine in ROUTINES.values()]
    print_row(corpus, *errors)


def replay(spam, ham, routine):
    spam_filter = started(spam, ham)
    errors = 0
    for todays_spam, todays_ham in days_of(spam, ham):
        errors += count_errors(spam_detector(spam_filter), todays_spam, todays_ham)
        keep_up(spam_filter, todays_spam, todays_ham, routine)
    return errors


def started(spam, ham):
    spam_filter = KeywordFilter([], [])
    spam_filter.learn("spam", spam[:FEW])
    spam_filter.learn("ham", ham[:FEW])
    spam_filter.suggest(write=True)
    return spam_filter


def days_of(spam, ham):
    return list(zip(in_days(spam[FEW:]), in_days(ham[FEW:]), strict=True))


def in_days(messages):
    return [list(part) for part in np.array_split(np.array(messages, object), DAYS)]


def keep_up(spam_filter, spam, ham, routine):
    pairs = to_learn(spam_filter, "spam", spam, routine) + to_learn(
        spam_filter, "ham", ham, routine
    )
    spam_filter.learn_labelled(pairs)
    if routine.refreshes and is_refresh_advised(spam_filter, pairs):
        spam_filter.suggest(write=True, replace=True)


def to_learn(spam_filter, label, messages, routine):
    """The messages that are doubtful, and those that users report for their wrong verdict."""
    scores = spam_filter.score_many(messages)
    low, high = DOUBTFUL
    is_doubtful = (low <= scores.probability) & (scores.probability <= high)
    is_wrong = scores.where("spam") != (label == "spam")
    is_learned = (is_doubtful & routine.reviews_doubtful) | (is_wrong & routine.learns_mistakes)
    return [(label, messages[number]) for number in np.flatnonzero(is_learned)]


def is_refresh_advised(spam_filter, learned):
    """`learn` advises it if the list has fallen behind, or if it still misjudges a new sample."""
    says_spam = spam_detector(spam_filter)([message for _, message in learned])
    is_spam = [label == "spam" for label, _ in learned]
    return bool(spam_filter.advice()) or (says_spam != is_spam).any()


def print_threshold(corpus):
    """Every fifth day, find a threshold on the last day's ham, and try it on the next five days."""
    spam, ham = classes_of(CORPORA / corpus)
    spam_filter = started(spam, ham)
    days = days_of(spam, ham)
    is_false_alarm = []
    is_missed = []
    for day, (todays_spam, todays_ham) in enumerate(days[:-TRIAL_DAYS], 1):
        keep_up(spam_filter, todays_spam, todays_ham, Routine())
        if day % TRIAL_DAYS:
            continue
        test_ham = recent_ham(days[:day])
        threshold = spam_filter.evaluate(test_ham=test_ham).threshold_for(FALSE_ALARM_RATE)
        for next_spam, next_ham in days[day : day + TRIAL_DAYS]:
            is_false_alarm += list(spam_filter.score_many(next_ham).probability > threshold)
            is_missed += list(spam_filter.score_many(next_spam).probability <= threshold)
    print_row(corpus, f"{np.mean(is_false_alarm):.1%}", f"{np.mean(is_missed):.1%}")


def recent_ham(past_days):
    """The last day's ham. In a small corpus, the rate takes more than one day's to measure."""
    ham = []
    for _, days_ham in reversed(past_days):
        if len(ham) * FALSE_ALARM_RATE < 1:
            ham += days_ham
    return ham


if __name__ == "__main__":
    print_header(f"{FEW} samples of each class", *PEER_NAMES, "Suggested keywords")
    for name in LABELLED_CORPORA:
        print_few_samples(name)
    print_header(f"Errors in {DAYS} days", *ROUTINES)
    for name in LABELLED_CORPORA:
        print_replay(name)
    print_header("Threshold for 1%", "False alarms", "Spam missed")
    for name in LABELLED_CORPORA:
        print_threshold(name)
