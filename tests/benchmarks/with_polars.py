"""The same job as one polars query, for single words: SPAM HAM KEYWORDS MESSAGES."""

import math
import sys

import polars as pl


def lines(path):
    return pl.scan_csv(
        path, has_header=False, separator="\x1f", quote_char=None, schema={"message": pl.String}
    )


def verdict(is_spam):
    return pl.when(is_spam).then(pl.lit("spam")).otherwise(pl.lit("ham"))


spam, ham, keywords, messages = map(lines, sys.argv[1:])
keywords = keywords.collect()["message"]
words = pl.col("message").str.to_lowercase().str.extract_all(r"\w+")
hits = words.list.eval(pl.element().cast(pl.Enum(keywords), strict=False).to_physical())
hits = hits.list.drop_nulls()


def count_by_keyword(lists_of_hits):
    found, counts = lists_of_hits.explode().drop_nulls().value_counts()
    return pl.int_range(len(keywords), eager=True).replace_strict(found, counts, default=0)


def count(samples):
    """The class's size, and for each keyword its hits per message and smoothed rate."""
    found = samples.select(hits).collect()["message"]
    hit_counts = count_by_keyword(found)
    message_counts = count_by_keyword(found.list.unique())
    return len(found), hit_counts / len(found), (message_counts + 1) / (len(found) + 2)


spam_size, spam_hits, spam_rate = count(spam)
ham_size, ham_hits, ham_rate = count(ham)
absent = ((1 - spam_rate) / (1 - ham_rate)).log()
steps = (spam_rate / ham_rate).log() - absent
bias = math.log(spam_size / ham_size) + absent.sum()


def total(column, weights):
    return column.list.eval(pl.element().replace_strict(range(len(weights)), weights)).list.sum()


log_odds = total(pl.col("hits").list.unique(), steps) + bias
(
    messages.with_row_index("line", 1)
    .with_columns(hits=hits)
    .with_columns(
        heuristic=total(pl.col("hits"), spam_hits - ham_hits),
        probability=1 / (1 + (-log_odds).exp()),
    )
    .select(
        "line",
        "heuristic",
        verdict(pl.col("heuristic") > 0).alias("heuristic_verdict"),
        "probability",
        verdict(pl.col("probability") > 0.5).alias("bayes_verdict"),
        "message",
    )
    .sink_csv(sys.stdout.buffer)
)
