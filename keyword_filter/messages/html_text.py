"""HTML to the text that a browser would show, with the target after each link."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from keyword_filter.errors import FilterError

# These tags do not part words: `fr<b>ee</b>` reads as one.
_INLINE_TAGS = frozenset(
    "a abbr b big code del em font i ins mark s small span strike strong sub sup u wbr".split()  # noqa: SIM905
)
_UNSEEN_TAGS = frozenset(["script", "style", "title", "-comment"])

# These styles hide an element with all that is in it.
_NOT_DISPLAYED = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|opacity\s*:\s*0?\.?0+\s*(?:;|!|$))")
_NO_HEIGHT = re.compile(r"(?=.*overflow\s*:\s*hidden).*(?<![\w-])(?:max-)?height\s*:\s*0(?![.\d])")
# These properties hide text only until an element further in sets them anew.
_INHERITED_PROPERTY = re.compile(r"(?:^|;)\s*(visibility|font-size|color)\s*:\s*([^;!\s]+)")
_HIDING_VALUE = re.compile(r"hidden|collapse|transparent|0*\.?0+[a-z%]*")

# The parser's time grows with the square of the depth, so there is a limit.
_MOST_OPEN_TAGS = 10_000
# Tags that are often left open, such as <br> and <p>, do not nest.
_NESTING_TAG = re.compile(r"<(/?)(?!(?:br|p|img|hr|li|t[dr]|meta|wbr)\b)([a-z]\w*)")

# The names of the inherited properties that hide text at some place in the page.
HidingProperties = frozenset[str]
_NONE: HidingProperties = frozenset()


def html_to_text(html: str) -> str:
    if html.count("<") > _MOST_OPEN_TAGS and _most_open_tags(html) > _MOST_OPEN_TAGS:
        raise FilterError("its HTML is nested too deeply to read; leave it out")
    pieces = []
    # This holds the nodes that are still to be visited, and the text that is to follow a node.
    # Pages can be too deep for recursion.
    stack: list[tuple[LexborNode | str, HidingProperties]] = []
    if root := LexborHTMLParser(html).root:
        stack.append((root, _NONE))
    while stack:
        node, hiding = stack.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.tag == "-text":
            if not hiding:
                pieces.append(node.text_content or "")
        elif not _is_removed(node):
            gap = "" if node.tag in _INLINE_TAGS else " "
            pieces.append(gap)
            stack.append((_link_target(node) or gap, _NONE))
            hiding = _hiding_inside(node, hiding)
            children = [(child, hiding) for child in node.iter(include_text=True)]
            stack += reversed(children)
    return " ".join("".join(pieces).split())


def _is_removed(element: LexborNode) -> bool:
    """Whether an element is not shown at all, and neither is anything inside it."""
    if element.tag in _UNSEEN_TAGS or "hidden" in element.attributes:
        return True
    style = _style_of(element)
    return bool(style and (_NOT_DISPLAYED.search(style) or _NO_HEIGHT.match(style)))


def _hiding_inside(element: LexborNode, outside: HidingProperties) -> HidingProperties:
    hiding = outside
    for name, value in _INHERITED_PROPERTY.findall(_style_of(element)):
        if _HIDING_VALUE.fullmatch(value):
            hiding |= {name}
        else:
            hiding -= {name}
    return hiding


def _style_of(element: LexborNode) -> str:
    style = element.attributes.get("style")
    return " ".join(style.lower().split()) if style else ""


def _link_target(element: LexborNode) -> str:
    target = element.attributes.get("href") if element.tag in ("a", "area") else None
    return f" {target} " if target else ""


def _most_open_tags(html: str) -> int:
    """About how deep the page is, found without parsing it."""
    open_by_name = Counter[str]()
    depth = 0
    deepest = 0
    for slash, name in _NESTING_TAG.findall(html.lower()):
        if not slash:
            open_by_name[name] += 1
            depth += 1
            deepest = max(deepest, depth)
        elif open_by_name[name]:
            open_by_name[name] -= 1
            depth -= 1
    return deepest
