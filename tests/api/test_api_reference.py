"""`KeywordFilter` has just the names and the signatures that docs/python.md gives it."""

import inspect
import re

import pytest
from conftest import ROOT

from keyword_filter import KeywordFilter

PAGE = (ROOT / "docs/python.md").read_text("utf-8")

PROPERTIES = {
    "keywords",
    "settings",
    "sample_counts",
    "why_no_model",
    "reload_problems",
    "workspace",
    "scorer",
}
METHODS_WITH_PROGRESS = {
    "compare",
    "evaluate",
    "evaluate_files",
    "add",
    "remove",
    "suggest",
    "audit",
}


def documented_signatures():
    """The calls in the first column of the page's tables, such as {"score": "(message)"}."""
    signatures = {}
    for cell in re.findall(r"(?m)^\| (.*?) \|", PAGE):
        names_and_parameters = re.findall(r"`(?:KeywordFilter\.)?(\w+)(\(.*?\))`", cell)
        signatures.update(names_and_parameters)
    # The page shortens the parameters of `remove`, which are those of `add`.
    if signatures["remove"] == "(...)":
        signatures["remove"] = signatures["add"]
    return signatures


SIGNATURES = documented_signatures()
METHODS = SIGNATURES.keys() - {"KeywordFilter"}


def public_names():
    return {name for name in dir(KeywordFilter) if not name.startswith("_")}


def signature_of(name):
    """The signature that a caller meets, which has no `self`."""
    if name == "KeywordFilter":
        return inspect.signature(KeywordFilter)
    method = getattr(KeywordFilter([], []), name)
    return inspect.signature(method)


def as_the_page_writes_it(signature):
    """The tables leave out types and `progress`, and put strings in double quotes."""
    parameters = [
        parameter.replace(annotation=inspect.Parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "progress"
    ]
    return str(inspect.Signature(parameters)).replace("'", '"')


def test_every_method_is_documented():
    names_on_page = set(re.findall(r"[`.](\w+)[(`]", PAGE))
    assert public_names() <= names_on_page


def test_the_public_names_are_exactly_the_documented_ones():
    assert public_names() == METHODS | PROPERTIES


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature_is_as_documented(name):
    assert as_the_page_writes_it(signature_of(name)) == SIGNATURES[name]


def test_only_the_documented_methods_take_progress():
    taking_progress = {name for name in SIGNATURES if "progress" in signature_of(name).parameters}
    assert taking_progress == METHODS_WITH_PROGRESS


@pytest.mark.parametrize("name", sorted(METHODS_WITH_PROGRESS))
def test_progress_is_optional_and_keyword_only(name):
    progress = signature_of(name).parameters["progress"]
    assert progress.kind == inspect.Parameter.KEYWORD_ONLY
    assert progress.default is not inspect.Parameter.empty


def test_suggest_takes_count_write_and_replace_by_position():
    # Only "prize" tells spam from ham. It is listed, so only a replacement can suggest it.
    ham = [f"note {number}" for number in range(20)]
    spam = [f"{message} prize" for message in ham]
    spam_filter = KeywordFilter(spam, ham, ["prize ; suggested", "zebra ; suggested"])

    edit = spam_filter.suggest(20, False, True)
    assert edit.keywords[0].keyword == "prize"
    assert not edit.written
    assert spam_filter.keywords == ["prize", "zebra"]
