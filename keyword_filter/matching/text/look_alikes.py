"""Letters of one script that pass for letters of another, as the Cyrillic `о` does for `o`."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import regex


class Script(NamedTuple):
    """A way of writing. Its everyday letters are the ones that spammers imitate."""

    any_character: regex.Pattern[str]
    everyday_letters: str  # A character class, such as "[A-Z]".


LATIN = Script(regex.compile(r"\p{Latin}"), "[A-Za-z]")
CYRILLIC = Script(regex.compile(r"\p{Cyrillic}"), "[А-яІіЈј]")
GREEK = Script(regex.compile(r"\p{Greek}"), "[Α-ω]")
SCRIPTS = (LATIN, CYRILLIC, GREEK)

# Spammers use these pairs, which Unicode's list lacks. They are alike in italics, as small
# capitals, or in a mirror.
_UNLISTED_PAIRS = ("иu", "пn", "ғf", "ηn", "μu", "ωw", "ЯR", "ΛA")


def scripts_in(text: str) -> list[Script]:
    return [script for script in SCRIPTS if script.any_character.search(text)]


@lru_cache(maxsize=4096)
def in_one_script(word: str) -> str:
    """Undo the disguise of a word that mixes Latin, Cyrillic and Greek.

    Its true script is the one that the most letters can be read in. A plain majority would
    take `paбoтa` for Latin, although nothing Latin looks like `б`.
    """
    scripts = scripts_in(word)
    if len(scripts) < 2:
        return word
    true_script = max(scripts, key=lambda script: _fit(word, script))
    return _rewrite(word, true_script, rough_look_alike)


def rough_look_alike(letter: str, wanted: str) -> str:
    """The letter of the character class `wanted` that this one roughly passes for, or itself.

    A likeness of the capitals is enough: the Cyrillic `т` passes for `t`, as `Т` is like `T`.
    """
    readings = [pair.replace(letter, "") for pair in _UNLISTED_PAIRS if letter in pair]
    readings.append(_exact_look_alike(letter, wanted))
    readings.append(_exact_look_alike(letter.upper(), wanted).lower())
    for reading in readings:
        if re.fullmatch(wanted, reading):
            return reading
    return letter


@cache
def _exact_look_alike(letter: str, wanted: str) -> str:
    """The letter of `wanted`, in the same case, that Unicode lists as confusable; or itself."""
    # The list pairs each letter with a prototype, and each prototype with all of its letters.
    # So a look-alike is either one step away, or two.
    look_alikes = _confusables(letter)
    for prototype in _confusables(letter):
        look_alikes += _confusables(prototype)
    for other in look_alikes:
        pair = letter + other
        has_same_case = pair.islower() or pair.isupper()
        if has_same_case and re.fullmatch(wanted, other):
            return other
    return letter


def _confusables(letter: str) -> list[str]:
    # The list is slow to load, and text in one script never needs it.
    from confusable_homoglyphs.confusables import confusables_data

    return [entry["c"] for entry in confusables_data.get(letter, [])]


def _fit(word: str, script: Script) -> list[int]:
    """How many letters can be read in a script: roughly, then exactly, then as they stand.

    Each count breaks a tie in the one before it.
    """
    readings = [
        _rewrite(word, script, rough_look_alike),
        _rewrite(word, script, _exact_look_alike),
        word,
    ]
    return [len(re.findall(script.everyday_letters, reading)) for reading in readings]


def _rewrite(word: str, script: Script, look_alike: Callable[[str, str], str]) -> str:
    """The word with each letter of another script replaced by its look-alike in this one."""
    replacements = {
        ord(letter): look_alike(letter, script.everyday_letters)
        for letter in set(word)
        if letter.isalpha() and not script.any_character.match(letter)
    }
    return word.translate(replacements)
