"""What CSS hides. Style sheets are not applied, so text that one might show is kept."""

import re
from collections.abc import Mapping
from typing import NamedTuple

Attributes = Mapping[str, str | None]
# The value of each property, in lower case.
Style = dict[str, str]
# The names of the inherited properties that hide text at some place in the page.
Hiding = frozenset[str]
NOT_HIDING: Hiding = frozenset()

_DECLARATION = re.compile(r"(?<![\w-])([\w-]++) ?: ?([^;{}!]*+)(! ?important)?")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*")
# These hide text only until an element further in sets them anew.
_INHERITED = frozenset(["visibility", "font-size", "color"])
_HIDING_WORDS = {"hidden", "collapse", "transparent"}
# Browsers give these elements a size or a colour of their own.
_SET_BY_TAG = {
    "a": ("color",),
    "table": ("font-size",),
    **dict.fromkeys(["font", "button", "input", "select", "textarea"], ("color", "font-size")),
}


class Declaration(NamedTuple):
    """One `property: value` of CSS."""

    name: str
    value: str
    is_important: bool


class Styles:
    """Judges the elements of one page. `sheets` is the text of all its style sheets."""

    def __init__(self, sheets: str) -> None:
        showing = [found for found in _declarations(sheets) if found.value != "none"]
        self._set_by_sheets = {found.name for found in showing}
        self._forced_by_sheets = {found.name for found in showing if found.is_important}

    def of(self, attributes: Attributes) -> Style:
        """An element's own style, without what a style sheet might overrule."""
        style = {}
        if "hidden" in attributes and "display" not in self._set_by_sheets:
            style["display"] = "none"
        if inline := attributes.get("style"):
            # Of two values the later wins, unless only the earlier is important.
            for found in sorted(_declarations(inline), key=lambda found: found.is_important):
                if found.is_important or found.name not in self._forced_by_sheets:
                    style[found.name] = found.value
        return style

    def hiding_inside(self, tag: str, style: Style, outside: Hiding) -> Hiding:
        """What hides the text of an element, given what hides the text around it."""
        hiding = outside.difference(self._set_by_sheets, _SET_BY_TAG.get(tag, ()), style)
        return hiding.union(name for name in _INHERITED.intersection(style) if _hides(style[name]))


def is_removed(style: Style) -> bool:
    """Whether an element is not shown at all, and neither is anything inside it."""
    if style.get("display") == "none" or _is_zero(style.get("opacity")):
        return True
    has_no_height = _is_zero(style.get("height")) or _is_zero(style.get("max-height"))
    return has_no_height and style.get("overflow") == "hidden" and "min-height" not in style


def _declarations(css: str) -> list[Declaration]:
    declarations = []
    for name, value, importance in _DECLARATION.findall(" ".join(css.lower().split())):
        # The shorthand `font: 14px Arial` sets the size too.
        name = "font-size" if name == "font" else name
        declarations.append(Declaration(name, value.strip(), bool(importance)))
    return declarations


def _hides(value: str) -> bool:
    return value in _HIDING_WORDS or _is_zero(value)


def _is_zero(value: str | None) -> bool:
    return bool(value and _ZERO.fullmatch(value))
