"""Names the keywords that are in no sample, and guesses what their author meant."""

import re
from collections.abc import Sequence

from keyword_filter.matching.keyword_syntax import Keyword
from keyword_filter.notices import Notice, notice, option_term
from keyword_filter.settings import Settings

_LIKE_A_REGEX = re.compile(
    r"""(?x)
      \.[*+?]. | .\.[*+]             # A repeated dot, as in a.*b
    | \[.+-.+\]                      # A range, as in [a-z]
    | \[\w+\]\w | \w\[\w+\]        # A set inside a word, as in [Ww]in
    | \\[bwsDWS.] | \\d[+?]          # An escape that only a regex has
    | \{\d*,\d*\}                    # A repeat, as in {2,5}
    | \w\|\w                         # A choice, as in a|b
    | ^\^\w | [^\W\d]\$$             # An anchor, as in ^win or win$
    """
)
_LIKE_A_LIST = re.compile(r"[^\W\d] ?[,\t] ?\w|(?:\S+ ){4}")
_MOST_NAMED = 5
_MOST_CHARACTERS = 40


def seems_meant_as_regex(keyword: Keyword, settings: Settings) -> bool:
    if settings.match == "regex" or keyword.is_suggested:
        return False
    return bool(_LIKE_A_REGEX.search(keyword.written))


def notices_for_unseen(unseen: Sequence[Keyword], settings: Settings) -> list[Notice]:
    """What to say of the keywords that no sample contains."""
    if not unseen:
        return []
    names = ", ".join(map(_quoted, unseen[:_MOST_NAMED]))
    if len(unseen) > _MOST_NAMED:
        names += f" and {len(unseen) - _MOST_NAMED:,} more"
    return [
        notice("In no sample, and so of no weight: {names}.", names=names),
        *remedies_for_unseen(unseen, settings),
    ]


def remedies_for_unseen(unseen: Sequence[Keyword], settings: Settings) -> list[Notice]:
    """The remedies for a list that was written for R, or all on one line."""
    if settings.match == "substring":  # Any text may be meant there.
        return []
    remedies = []
    expressions = [keyword for keyword in unseen if seems_meant_as_regex(keyword, settings)]
    if expressions:
        remedy = notice(
            "{keyword} looks like a regular expression, as the R script takes them. To read the "
            'list that way, give {by_regex}, or put match = "regex" in keyword-filter.toml.',
            keyword=_quoted(expressions[0]),
            by_regex=option_term("match", "regex"),
        )
        remedies.append(remedy)
    lists = [keyword for keyword in unseen if _LIKE_A_LIST.search(keyword.written)]
    if lists:
        remedy = notice(
            "{keyword} is read as one phrase. Put each keyword on a line of its own.",
            keyword=_quoted(lists[0]),
        )
        remedies.append(remedy)
    return remedies


def _quoted(keyword: Keyword) -> str:
    is_long = len(keyword.written) > _MOST_CHARACTERS
    return f"`{keyword.written[:_MOST_CHARACTERS]}{'…' if is_long else ''}`"
