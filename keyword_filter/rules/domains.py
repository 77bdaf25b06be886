"""An international domain has two spellings: `bücher.example` and `xn--bcher-kva.example`."""

import re
import unicodedata

_PUNYCODE_LABEL = re.compile(r"(?<![^.@/])xn--([a-z0-9-]{1,59})(?![^./:])")
_FOREIGN_LABEL = re.compile(r"(?<![^.@/])[\w-]*[^\0-\x7f][\w-]*(?![^./:])")


def in_unicode(text: str) -> str:
    """A domain or an address in the one form in which they are compared."""
    text = unicodedata.normalize("NFC", text.lower())
    return _PUNYCODE_LABEL.sub(_decode_label, text) if "xn--" in text else text


def comparable_value(text: str) -> str:
    """The form in which a field, which may hold a domain, is compared with a rule."""
    return " ".join(in_unicode(text).casefold().replace("ё", "е").split())


def in_punycode(text: str) -> str:
    return _FOREIGN_LABEL.sub(_encode_label, in_unicode(text))


def _decode_label(label: re.Match[str]) -> str:
    try:
        decoded = label[1].encode().decode("punycode")
    except UnicodeError:
        return label[0]
    # `xn--good-` would decode to `good`, but is another domain.
    return label[0] if decoded.isascii() else decoded


def _encode_label(label: re.Match[str]) -> str:
    return "xn--" + label[0].encode("punycode").decode()
