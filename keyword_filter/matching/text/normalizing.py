"""The rule that makes different spellings of a text equal, such as `WIN`, `ｗｉｎ` and `𝐰𝐢𝐧`."""

import re
import unicodedata

import regex

from keyword_filter.matching.text.characters import WORD, Translation
from keyword_filter.matching.text.look_alikes import in_one_script, scripts_in

# These look like a space, though Unicode counts them as letters or symbols.
_BLANK = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
_NEEDLESS = regex.compile(
    r"""(?V1x)
      \p{Default_Ignorable_Code_Point}                    # Invisible characters.
    | [\u0640\u0653-\u0655]                               # Arabic stretching, madda and hamza.
    | [\p{M}&&[\p{Arabic}\p{Hebrew}\p{Cyrillic}]]         # Optional vowel marks and the like.
    | [\p{M}&&[\p{Inherited}--\p{NFC_Quick_Check=Maybe}]] # Marks that are no letter's accent.
    | \u0338                                              # The slash that strikes a letter out.
    """
)
# Curly apostrophes, and the Arabic letters yeh, kaf and alef, each have several forms.
_USUAL_FORMS = dict(zip("‘’‛ʼيىكأإآٱ", "''''ییکاااا", strict=True))
# These are Unicode's names for the styled letters that its own normalization leaves alone.
_STYLED_LETTER_NAME = re.compile(
    r"(?:(?:NEGATIVE \w+|PARENTHESIZED) LATIN \w+ LETTER|LATIN LETTER SMALL CAPITAL) (?P<letter>.)"
)
_WHITE_SPACE = re.compile(r"[^\S\n]+")
_GREEK_ACCENTS = regex.compile(r"(?<=\p{Greek})\p{Inherited}+")
# Most writers of Russian leave the dots off ё.
_DOTS_OF_YO = re.compile("(?<=[еЕ])\u0308")
# `unicodedata` sorts a run of marks in quadratic time. No language stacks more than thirty.
_EXCESS_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")


def normalize(text: str, case_sensitive: bool = False) -> str:
    """The form in which `--match word` compares text. Line feeds pass through unchanged."""
    if text.isascii():
        return _WHITE_SPACE.sub(" ", text if case_sensitive else text.lower())

    text = without_styling(text)
    text = _EXCESS_MARKS.sub(r"\1", text)
    # Accents are parted from their letters for the next steps, and joined again at the end.
    text = unicodedata.normalize("NFD", text)
    if len(scripts_in(text)) > 1:
        text = WORD.sub(lambda word: in_one_script(word[0]), text)
    text = _GREEK_ACCENTS.sub("", text)
    text = _DOTS_OF_YO.sub("", text)
    if not case_sensitive:
        text = _without_case(text)
    text = unicodedata.normalize("NFC", text)
    return _WHITE_SPACE.sub(" ", text)


def without_styling(text: str) -> str:
    """The text with each character in its plain form. Case and accents stay."""
    return text.translate(_PLAIN_FORMS)


def _without_case(text: str) -> str:
    # The small form of a plain character is not always plain itself.
    text = without_styling(text.casefold())
    # Turkish has an i without a dot, and a capital İ that leaves a loose dot behind.
    return text.replace("ı", "i").replace("i\u0307", "i")


def _plain_form(character: str) -> str:
    """A character without its styling, whatever stands beside it. It may be none, or several."""
    if _BLANK.match(character):
        return " "

    name = unicodedata.name(character, "")
    if styled := _STYLED_LETTER_NAME.fullmatch(name):
        return styled["letter"].lower() if "SMALL" in name else styled["letter"]

    digit = unicodedata.digit(character, None)
    if digit is not None:
        return str(digit)

    compatible = unicodedata.normalize("NFKC", character)
    is_symbol = unicodedata.category(character) == "So"
    if is_symbol and re.fullmatch("[A-Za-z]{2,}", compatible):
        return character  # Spelled out, ™ would become part of the word before it.
    if compatible != character:
        return without_styling(compatible)

    if _NEEDLESS.match(character):
        return ""
    return _USUAL_FORMS.get(character, character)


_PLAIN_FORMS = Translation(_plain_form)
