"""The rule that makes different spellings of the same text equal."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import regex

# Scripts written without spaces. Their letters need no boundary, so they match as symbols do.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3099\u309a\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
WORD_CHARACTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{UNSPACED}]"
WORD = regex.compile(rf"(?V1){WORD_CHARACTER}+")

LATIN, CYRILLIC, GREEK = (regex.compile(rf"\p{{{name}}}") for name in ("Latn", "Cyrl", "Grek"))
# The everyday letters of each script, which are the ones worth imitating.
_ALPHABETS = {LATIN: "[A-Za-z]", CYRILLIC: "[А-яІіЈј]", GREEK: "[Α-ω]"}
# Pairs that spammers use, and Unicode's list lacks: alike in italics, small capitals or a mirror.
_UNLISTED_LOOK_ALIKES = ("иu", "пn", "ғf", "ηn", "μu", "ωw", "ЯR", "ΛA")

_BLANK = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
# Invisible characters, Arabic stretching, optional vowel marks, and marks that merely decorate:
# those of no script that are also no letter's accent.
_NEEDLESS = regex.compile(
    r"(?V1)[\p{Default_Ignorable_Code_Point}\u0640\u0338\u0653-\u0655"
    r"[\p{M}&&[\p{Arabic}\p{Hebrew}\p{Cyrillic}[\p{Inherited}--\p{NFC_Quick_Check=Maybe}]]]]"
)
_SPELLINGS = dict(zip("‘’‛ʼيىكأإآٱ", "''''ییکاااا", strict=True))
_STYLED_LETTER = re.compile(
    r"(?:(?:NEGATIVE \w+|PARENTHESIZED) LATIN \w+ LETTER|LATIN LETTER SMALL CAPITAL) ."
)
_WHITE_SPACE = re.compile(r"[^\S\n]+")
_GREEK_ACCENTS = regex.compile(r"(?<=\p{Greek})\p{Inherited}+")
# Normalising sorts a run of marks in quadratic time. No language stacks more than thirty.
_EXCESS_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")


class Translation(dict[int, str]):
    """A table for `str.translate` that fills itself from a function."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._convert(chr(code)))


def fold(text: str, case_sensitive: bool = False) -> str:
    """The form in which `--match word` compares text. Line feeds pass through unchanged."""
    if text.isascii():
        return _WHITE_SPACE.sub(" ", text if case_sensitive else text.lower())
    text = _EXCESS_MARKS.sub(r"\1", text.translate(PLAIN_FORMS))
    text = unicodedata.normalize("NFD", text)
    if sum(bool(script.search(text)) for script in _ALPHABETS) > 1:
        text = WORD.sub(lambda word: _in_one_script(word[0]), text)
    text = _GREEK_ACCENTS.sub("", text)
    if not case_sensitive:
        text = text.casefold().translate(PLAIN_FORMS).replace("ı", "i").replace("i\u0307", "i")
    return _WHITE_SPACE.sub(" ", unicodedata.normalize("NFC", text))


def _plain_form(character: str) -> str:
    """A character without its styling, whatever stands beside it."""
    if _BLANK.match(character):
        return " "
    name, normal = unicodedata.name(character, ""), unicodedata.normalize("NFKC", character)
    if _STYLED_LETTER.fullmatch(name):
        return name[-1].lower() if "SMALL" in name else name[-1]
    if (digit := unicodedata.digit(character, None)) is not None:
        return str(digit)
    if unicodedata.category(character) == "So" and re.fullmatch("[A-Za-z]{2,}", normal):
        return character  # Spelled out, ™ would become part of the word before it.
    if normal != character:
        return normal.translate(PLAIN_FORMS)
    return "" if _NEEDLESS.match(character) else _SPELLINGS.get(character, character)


PLAIN_FORMS = Translation(_plain_form)


@lru_cache(maxsize=4096)
def _in_one_script(word: str) -> str:
    """Undo the disguise of a word that mixes Latin, Cyrillic and Greek.

    Its true script is the one that the most letters can be read in. A plain majority would
    take `paбoтa` for Latin, although nothing Latin looks like `б`.
    """
    scripts = [script for script in _ALPHABETS if script.search(word)]
    if len(scripts) < 2:
        return word

    def read_in(script: regex.Pattern[str], find: Callable[[str, str], str]) -> str:
        foreign = {letter for letter in set(word) if letter.isalpha() and not script.match(letter)}
        return word.translate({ord(each): find(each, _ALPHABETS[script]) for each in foreign})

    def fit(script: regex.Pattern[str]) -> list[int]:
        readings = read_in(script, rough_look_alike), read_in(script, look_alike), word
        return [len(re.findall(_ALPHABETS[script], reading)) for reading in readings]

    return read_in(max(scripts, key=fit), rough_look_alike)


@cache
def look_alike(letter: str, alphabet: str) -> str:
    """What a letter passes for in an alphabet, by Unicode's confusables; or else itself."""
    # Slow to import, and plain text never needs it.
    from confusable_homoglyphs.confusables import confusables_data

    # The data pairs each letter with a prototype, and each prototype with all of its letters.
    near = [entry["c"] for entry in confusables_data.get(letter, [])]
    near += [entry["c"] for each in near for entry in confusables_data.get(each, [])]
    same_case = (each for each in near if (letter + each).islower() or (letter + each).isupper())
    return str(next((each for each in same_case if re.fullmatch(alphabet, each)), letter))


def rough_look_alike(letter: str, alphabet: str) -> str:
    """The same, or failing that by its capital, as the Cyrillic `т` passes for `t`."""
    unlisted = [pair.replace(letter, "") for pair in _UNLISTED_LOOK_ALIKES if letter in pair]
    by_capital = look_alike(letter.upper(), alphabet).lower()
    readings = *unlisted, look_alike(letter, alphabet), by_capital
    return next((each for each in readings if re.fullmatch(alphabet, each)), letter)
