"""The benchmarks that call Python directly: `api MODEL MESSAGES`, `errors` or `rules`."""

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
from workloads import CORPORA, LISTS, false_block_test, is_readable, lines_of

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
    for corpus in "sms", "youtube", "enron1", "judol":
        spam, ham = (lines_of(CORPORA / corpus / name) for name in ("spam.txt", "ham.txt"))
        texts, is_spam = spam + ham, np.arange(len(spam + ham)) < len(spam)
        folds = PredefinedSplit([zlib.crc32(text.casefold().encode()) % 5 for text in texts])
        theirs = [sum(cross_val_predict(p, texts, is_spam, cv=folds) != is_spam) for p in peers]
        errors = short_flagged = readable = 0
        for train, test in folds.split():
            ours = KeywordFilter(
                *([texts[n] for n in train if is_spam[n] == side] for side in (1, 0))
            )
            ours.suggest(500, write=True)
            errors += sum(ours.score_many(texts[n] for n in test).where("spam") != is_spam[test])
            short_flagged += sum(
                ours.score_many(texts[n][:80] for n in test if not is_spam[n]).where("spam")
            )
            readable += np.mean(list(map(is_readable, ours.keywords))) / 5
        print(corpus, *theirs, errors, f"{readable:.0%}", f"{short_flagged / len(ham):.1%}")


def rules():
    def blocked(entries, messages):
        count = KeywordFilter([], [], block=entries).score_many(messages).where("spam").sum()
        return f"{count:,}/{len(messages):,}"

    sites = lines_of(LISTS / "judol-sites.txt")
    judol = (blocked(sites, lines_of(CORPORA / "judol" / name)) for name in ("spam.txt", "ham.txt"))
    print(*judol, blocked(*false_block_test(CORPORA)))


if __name__ == "__main__":
    {"api": api, "errors": errors, "rules": rules}[sys.argv[1]](*sys.argv[2:])
