"""The job of `score --format csv`, in scikit-learn: SPAM HAM KEYWORDS MESSAGES."""

import csv
import os
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB

spam, ham, keywords, messages = (
    Path(path).read_text("utf-8").removesuffix("\n").split("\n") for path in sys.argv[1:]
)
vectorizer = CountVectorizer(vocabulary=keywords, token_pattern=r"\w+")
samples = vectorizer.transform(spam + ham)
is_spam = np.arange(samples.shape[0]) < len(spam)
bayes = BernoulliNB().fit(samples, is_spam)
weights = np.asarray(samples[is_spam].mean(axis=0) - samples[~is_spam].mean(axis=0)).ravel()

counts = vectorizer.transform(messages)
heuristic, probability = counts @ weights, bayes.predict_proba(counts)[:, 1]
with os.fdopen(sys.stdout.fileno(), "w", encoding="utf-8", newline="") as output:
    writer = csv.writer(output)
    writer.writerow(
        ["line", "heuristic", "heuristic_verdict", "probability", "bayes_verdict", "message"]
    )
    writer.writerows(
        zip(
            range(1, len(messages) + 1),
            heuristic.tolist(),
            np.where(heuristic > 0, "spam", "ham").tolist(),
            probability.tolist(),
            np.where(probability > 0.5, "spam", "ham").tolist(),
            messages,
            strict=True,
        )
    )
