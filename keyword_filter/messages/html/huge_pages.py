"""Cuts a huge page into pieces that can be parsed quickly.

The parser's time grows with the square of a page's depth, and of the number of attributes in a
tag. Only the parser can tell the depth, but a piece with few tags cannot be deep. The parser also
copies a tag such as `<a>` or `<b>` into each paragraph, for as long as it is left open.
"""

import re

_MOST_TAGS_IN_PIECE = 4000
_MOST_ATTRIBUTES = 500
_MOST_COPIED_BYTES = 2**26
_BYTES_PER_ELEMENT = 200
# A shorter piece cannot hold enough attributes to matter.
_LONG_PIECE = 2**16

_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_START_TAG = re.compile(
    rf"(?P<kept></?[a-zA-Z][^\s/>]*+(?:{_ATTRIBUTE}){{0,{_MOST_ATTRIBUTES}}}+)(?:{_ATTRIBUTE})*+",
    re.ASCII,
)
_COPIED_TAG = re.compile(
    rf"(?i)<(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?![^\s/>])(?:{_ATTRIBUTE})*+"
)
_TABLE_CELL = re.compile(r"(?i)(?=<t[dh]\b)")


def pieces_of(html: str) -> list[str]:
    """Nearly every page is a single piece. Text that was hidden across a cut is then kept."""
    most_tags = _most_tags_for(html)
    pieces = [html]
    if html.count("<") > most_tags:
        # Cut off from their table, cells would no longer part words.
        piece = rf"(?s).[^<]*+(?:<[^<]*+){{0,{most_tags}}}+"
        first, *others = re.findall(piece, _TABLE_CELL.sub(" ", html))
        pieces = [first] + ["<body>" + piece for piece in others]
    return list(map(_without_endless_attributes, pieces))


def _most_tags_for(html: str) -> int:
    """How many tags a piece may have, were each to get a copy of all the tags that may be open."""
    tag_count = html.count("<")
    if tag_count * (len(html) + tag_count * _BYTES_PER_ELEMENT) <= _MOST_COPIED_BYTES:
        return _MOST_TAGS_IN_PIECE
    sizes = [len(tag) + _BYTES_PER_ELEMENT for tag in _COPIED_TAG.findall(html)]
    # A piece cannot hold more of them than it has tags, so the largest are the worst case.
    sizes.sort(reverse=True)
    most_tags = _MOST_TAGS_IN_PIECE
    while most_tags > 1 and min(most_tags, tag_count) * sum(sizes[:most_tags]) > _MOST_COPIED_BYTES:
        most_tags //= 2
    return most_tags


def _without_endless_attributes(piece: str) -> str:
    return _START_TAG.sub(r"\g<kept>", piece) if len(piece) > _LONG_PIECE else piece
