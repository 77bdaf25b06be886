"""Hints for an entry that has been added, but will not do what its author probably means."""

import re

from keyword_filter.analysis.edits.keyword_report import KeywordReport
from keyword_filter.settings import ListName
from keyword_filter.workspace.finding.workspace import Workspace

_MAIL_ADDRESS = re.compile(r"[^\s@/<>]*@[\w-]+(?:\.[\w-]+)+")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_ABOUT_FIELD = re.compile(r"<(?P<name>[\w.-]+)>\s+(?P<value>.+)")


def hints_for(report: KeywordReport, list_name: ListName, workspace: Workspace) -> list[str]:
    entry = report.keyword
    about_field = _ABOUT_FIELD.fullmatch(entry)
    if list_name == "keywords":
        hint = f"As a keyword, {entry} is text. For a rule, give --list block or --list allow."
        return [hint] if about_field else []
    if _MAIL_ADDRESS.fullmatch(entry):
        return [
            f"That rule looks for {entry} in the text of a message. To {list_name} its sender, "
            f"add '<from> {entry}' instead."
        ]
    if not about_field or report.samples:
        return []
    match = workspace.own_rule_file(list_name).match
    if match != "word":
        return [f"This list is read with --rule-match {match}, so {entry} is text, and no sender."]
    return [_hint_for_field_rule(about_field["name"], about_field["value"])]


def _hint_for_field_rule(name: str, value: str) -> str:
    if name.lower() == "from" and _DOMAIN.fullmatch(value):
        return f"For every address at that domain, add '<from> @{value}' instead."
    if "*" in value.removeprefix("*@"):
        return f"In a rule about a field, * is no wildcard. The {name} must be just {value}."
    return "spam.txt and ham.txt keep no senders, so they cannot show what this rule hits."
