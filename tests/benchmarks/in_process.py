"""The benchmarks that call Python directly: `api MODEL MESSAGES`, or `errors`."""

import sys
import time
import zlib
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from workloads import CORPORA, lines_of

from keyword_filter import KeywordFilter


def microseconds_each(work, items):
    best = float("inf")
    for _ in range(3):
        start = time.perf_counter()
        work(items)
        best = min(best, time.perf_counter() - start)
    return f"{best / len(items) * 1e6:.1f}"


def api(model, messages):
    texts, ours = lines_of(Path(messages)), KeywordFilter.from_files(model)
    spam, ham = (lines_of(Path(model, name)) for name in ("spam.txt", "ham.txt"))
    vectorizer = CountVectorizer(vocabulary=ours.keywords, token_pattern=r"\w+")
    peer = make_pipeline(vectorizer, BernoulliNB()).fit(
        spam + ham, [1] * len(spam) + [0] * len(ham)
    )
    print(
        microseconds_each(ours.score_many, texts),
        microseconds_each(peer.predict_proba, texts),
        microseconds_each(lambda some: [ours.score(text) for text in some], texts[:10_000]),
        microseconds_each(lambda some: [peer.predict_proba([text]) for text in some], texts[:500]),
    )


def errors():
    peers = [
        make_pipeline(CountVectorizer(), MultinomialNB()),
        make_pipeline(
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True), LinearSVC()
        ),
    ]
    for corpus in "sms", "youtube", "enron1":
        spam, ham = (lines_of(CORPORA / corpus / name) for name in ("spam.txt", "ham.txt"))
        texts, is_spam = spam + ham, np.arange(len(spam + ham)) < len(spam)
        folds = PredefinedSplit([zlib.crc32(text.casefold().encode()) % 5 for text in texts])
        theirs = [sum(cross_val_predict(p, texts, is_spam, cv=folds) != is_spam) for p in peers]
        ours = [KeywordFilter(spam, ham).suggest(n).held_out.bayes[1].errors for n in (200, 500)]
        print(corpus, *theirs, *ours)


if __name__ == "__main__":
    {"api": api, "errors": errors}[sys.argv[1]](*sys.argv[2:])
