"""Named keywords, such as `<capitals>`, find what normalizing would throw away."""

import pytest

from keyword_filter import KeywordFilter


@pytest.mark.parametrize(
    ("name", "message", "hits"),
    [
        (
            "<disguised>",
            "𝐰𝐢𝐧 frее b̲o̲n̲u̲s̲ c a s h, not café, 2ª, ٥, мир or a b c",
            ["𝐰𝐢𝐧", "frее", "b̲o̲n̲u̲s̲", "c a s h"],
        ),
        ("<capitals>", "WIN ПРИЗ, not OK, Win, MP3 or 免费领", ["WIN", "ПРИЗ"]),
        ("<emoji>", "💰✅, not 1, # or ©", ["💰", "✅"]),
        ("<Letters and digits>", "150p b0nus, not 150 or p", ["150p", "b0nus"]),
        (r"\<emoji>", "💰 <emoji>", ["<emoji>"]),
        ("<long word>", "congratulation, not international", ["congratulation"]),
        ("<disguised>", "c.a.s.h, not 1 2 3 4 or c  a  s  h", ["c.a.s.h"]),
    ],
)
def test_named_keywords(name, message, hits):
    spam_filter = KeywordFilter([message], ["plain"], [name])

    spans = spam_filter.explain(message).spans
    assert [message[span.start : span.end] for span in spans] == hits

    # The first two messages would be four spaced letters if they ran together.
    counts = spam_filter.counts(["a b", "c d", message])
    assert counts.tolist() == [[0], [0], [len(hits)]]


def test_a_flag_counts_as_emoji():
    counts = KeywordFilter([], [], ["<emoji>"]).counts(["hello 🇺🇸"])
    assert counts.any()


def test_short_styled_words_do_not_join_across_messages():
    spam_filter = KeywordFilter([], [], ["<disguised>"])
    assert spam_filter.counts(["hi 𝐚𝐛", "𝐜 there", "𝐚𝐛 𝐜"]).ravel().tolist() == [0, 0, 2]
