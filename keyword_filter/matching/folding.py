"""The rule that makes different spellings of the same text equal."""

import re
import unicodedata
from functools import lru_cache

import regex

# Scripts written without spaces. Their letters need no boundary, so they match as symbols do.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3099\u309a\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
WORD_CHARACTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{UNSPACED}]"

WORD = regex.compile(rf"(?V1){WORD_CHARACTER}+")
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
LATIN = regex.compile(r"\p{Latin}")
CYRILLIC = regex.compile(r"\p{Cyrillic}")
GREEK = regex.compile(r"\p{Greek}")

_PLAIN_FORMS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ‘’‛ʼ", "abcdefghijklmnopqrstuvwyz''''")
# For each script, the letters of other scripts that pass for its own.
_LOOK_ALIKES = {
    LATIN: str.maketrans(
        "АВЕКМНОРСТУХІЈЅԚԜавекмнопрстухіјѕһԁԛԝӏ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαβγεηικνορτυχω",
        "ABEKMHOPCTYXIJSQWabekmhonpctyxijshdqwl" + "ABEZHIKMNOPTYXabyenikvoptuxw",
    ),
    CYRILLIC: str.maketrans("ABEKMHOPCTYXIËaekopcyxuië", "АВЕКМНОРСТУХІЁаекорсухиіё"),
    GREEK: str.maketrans("ABEZHIKMNOPTYXaikvopuxó", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυχό"),
}
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_WHITE_SPACE = re.compile(r"[^\S\n]+")
# Normalising sorts a run of marks in quadratic time. No language stacks more than thirty.
_EXCESS_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")


def fold(text: str, case_sensitive: bool = False) -> str:
    """The form in which `--match word` compares text. Line feeds pass through unchanged."""
    if text.isascii():
        return _WHITE_SPACE.sub(" ", text if case_sensitive else text.lower())
    text = _EXCESS_MARKS.sub(r"\1", INVISIBLE.sub("", text))
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS)
    text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    if LATIN.search(text) and (CYRILLIC.search(text) or GREEK.search(text)):
        text = WORD.sub(lambda word: _in_one_script(word[0]), text)
    if not case_sensitive:
        text = text.casefold().translate(_PLAIN_FORMS).replace("ı", "i").replace("i\u0307", "i")
    return _WHITE_SPACE.sub(" ", unicodedata.normalize("NFC", text))


@lru_cache(maxsize=4096)
def _in_one_script(word: str) -> str:
    """Undo the disguise of a word that mixes Latin with Cyrillic or Greek.

    Its true script is the one that the most letters can be read in. A plain majority would
    take `paбoтa` for Latin, although nothing Latin looks like `б`.
    """
    scripts = [script for script in _LOOK_ALIKES if script.search(word)]
    if LATIN not in scripts or len(scripts) == 1:
        return word

    def fit(script: regex.Pattern[str]) -> tuple[int, int]:
        return len(script.findall(word.translate(_LOOK_ALIKES[script]))), len(script.findall(word))

    return word.translate(_LOOK_ALIKES[max(scripts, key=fit)])
