"""HTML to the text that a browser would show, with the target after each link."""

from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from keyword_filter.messages.html.hiding_styles import (
    NOT_HIDING,
    Attributes,
    Hiding,
    Style,
    Styles,
    is_removed,
)
from keyword_filter.messages.html.huge_pages import pieces_of

# These tags part words. No other does, known or not: `fr<b>e</b><x>e</x>` reads as one word.
_PARTING_TAGS = frozenset(
    """
    address area article aside blockquote br button caption center dd details dialog dir div dl dt
    embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr iframe img
    input legend li listing main marquee menu nav object ol optgroup option p plaintext pre q rt
    section select summary svg table td textarea th tr ul video xmp
    """.split()  # noqa: SIM905
)
_UNSEEN_TAGS = frozenset(["script", "style", "title", "link", "-comment"])
# The attribute of a tag that its reader can click, or may be shown, if it is not `href`.
_TEXT_ATTRIBUTE = {"form": "action", "img": "alt", "input": "value"}

# Once the text of one attribute has taken up so many characters, it is not repeated again.
_MOST_REPEATED_CHARACTERS = 5000

# A node that is still to be visited, with what hides the text around it; or else some text.
_Step = tuple[LexborNode | str, Hiding]


def html_to_text(html: str) -> str:
    texts = [text for piece in pieces_of(html) for text in _shown_texts(piece)]
    return " ".join("".join(texts).split())


def _shown_texts(html: str) -> Iterator[str]:
    page = LexborHTMLParser(html)
    styles = Styles(";".join(sheet.text() for sheet in page.tags("style")))
    characters_by_text = Counter[str]()
    # Pages can be too deep for recursion.
    stack: list[_Step] = [(page.root or "", NOT_HIDING)]
    while stack:
        node, hiding = stack.pop()
        if isinstance(node, str):
            yield node if len(node) <= 1 else _unless_overused(node, characters_by_text)
        elif node.tag != "-text":
            stack += reversed(_steps_inside(node, hiding, styles))
        elif not hiding:
            yield node.text_content or ""


def _unless_overused(text: str, characters_by_text: Counter[str]) -> str:
    """A link that is left open is copied into every later paragraph, and its target with it."""
    if characters_by_text[text] >= _MOST_REPEATED_CHARACTERS:
        return " "
    characters_by_text[text] += len(text)
    return text


def _steps_inside(element: LexborNode, hiding: Hiding, styles: Styles) -> list[_Step]:
    """The children of an element that is shown, with the text that goes before and after them."""
    tag = element.tag or ""
    if tag in _UNSEEN_TAGS:
        return []
    attributes = element.attributes
    style = styles.of(attributes)
    if style and is_removed(style):
        return []
    if style or hiding:
        hiding = styles.hiding_inside(tag, style, hiding)

    gap = " " if _parts_words(tag, style) else ""
    children = [(child, hiding) for child in element.iter(include_text=True)]
    ending = _text_in_attribute(tag, attributes) or gap
    return [(gap, NOT_HIDING), *children, (ending, NOT_HIDING)]


def _parts_words(tag: str, style: Style) -> bool:
    if "display" in style and tag not in ("br", "img"):
        return style["display"] != "inline"
    return tag in _PARTING_TAGS


def _text_in_attribute(tag: str, attributes: Attributes) -> str:
    # Whatever else has a target may be clicked too, such as the buttons that Outlook draws.
    text = attributes.get(_TEXT_ATTRIBUTE.get(tag, "href")) or attributes.get("xlink:href")
    if not text:
        return ""
    is_hidden_input = (attributes.get("type") or "").lower() in ("hidden", "checkbox", "radio")
    return f" {text} " if not (tag == "input" and is_hidden_input) else ""
