"""The two classifiers that our errors are set beside."""

from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

PEER_NAMES = ["`MultinomialNB`", "`LinearSVC`"]


def trained_peers(spam, ham):
    """Each has a `predict`, which gives True for spam."""
    character_grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    peers = [
        make_pipeline(CountVectorizer(), MultinomialNB()),
        make_pipeline(character_grams, LinearSVC(random_state=0)),
    ]
    is_spam = [True] * len(spam) + [False] * len(ham)
    return [peer.fit(spam + ham, is_spam) for peer in peers]


def count_errors(says_spam, spam, ham):
    """`says_spam` takes some messages, and gives an array with True for those that it flags."""
    return int((~says_spam(spam)).sum() + says_spam(ham).sum())


def spam_detector(spam_filter):
    """One of our filters, as a `says_spam`."""
    return lambda messages: spam_filter.score_many(messages).where("spam")
