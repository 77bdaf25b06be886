"""Prints one row of the speed from Python: `python_api.py TITLE MODEL MESSAGES`."""

import sys
import timeit
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from tables import print_row
from workloads import classes_of, lines_of

from keyword_filter import KeywordFilter


def all_at_once(score_many, texts):
    seconds = min(timeit.repeat(lambda: score_many(texts), number=1, repeat=3))
    return f"{seconds / len(texts) * 1e6:.1f}"


def one_by_one(score, texts):
    return all_at_once(lambda some: list(map(score, some)), texts)


title, model, messages = sys.argv[1:]
texts = lines_of(Path(messages))
ours = KeywordFilter.from_files(model)
spam, ham = classes_of(Path(model))
peer = make_pipeline(CountVectorizer(vocabulary=ours.keywords, token_pattern=r"\w+"), BernoulliNB())
peer.fit(spam + ham, [1] * len(spam) + [0] * len(ham))
print_row(
    title,
    all_at_once(ours.score_many, texts),
    all_at_once(peer.predict_proba, texts),
    one_by_one(ours.score, texts[:10_000]),
    one_by_one(lambda text: peer.predict_proba([text]), texts[:500]),
)
