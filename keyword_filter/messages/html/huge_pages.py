"""Cuts a huge page into pieces that can be parsed quickly.

The parser's time grows with the square of a page's depth, and of the number of attributes in a
tag. Only the parser can tell the depth, but a piece with few tags cannot be deep.
"""

import re

_MOST_TAGS_IN_PIECE = 4000
_MOST_ATTRIBUTES = 500
# A shorter piece cannot hold enough attributes to matter.
_LONG_PIECE = 2**16

_PIECE = re.compile(rf"(?s).[^<]*+(?:<[^<]*+){{0,{_MOST_TAGS_IN_PIECE}}}+")
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_START_TAG = re.compile(
    rf"(?P<kept></?[a-zA-Z][^\s/>]*+(?:{_ATTRIBUTE}){{0,{_MOST_ATTRIBUTES}}}+)(?:{_ATTRIBUTE})*+",
    re.ASCII,
)
_TABLE_CELL = re.compile(r"(?i)(?=<t[dh]\b)")


def pieces_of(html: str) -> list[str]:
    """Nearly every page is a single piece. Text that was hidden across a cut is then kept."""
    pieces = [html]
    if html.count("<") > _MOST_TAGS_IN_PIECE:
        # Cut off from their table, cells would no longer part words.
        first, *others = _PIECE.findall(_TABLE_CELL.sub(" ", html))
        pieces = [first] + ["<body>" + piece for piece in others]
    return list(map(_without_endless_attributes, pieces))


def _without_endless_attributes(piece: str) -> str:
    return _START_TAG.sub(r"\g<kept>", piece) if len(piece) > _LONG_PIECE else piece
