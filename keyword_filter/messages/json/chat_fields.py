"""What a chat message shows beside its text: links, captions, buttons, embeds and forwards.

The names are those of the exports and the bot interfaces of Telegram and Discord.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from keyword_filter.basics.message_fields import field_of
from keyword_filter.messages.tables.cells_and_labels import TEXT_NAMES, comparable

JsonObject = dict[str, Any]

# These fields of a message are shown with it.
ATTACHED_FIELDS = frozenset(
    """
    caption caption_entities checklist components contact contact_information embeds entities
    external_reply forwardedMessage game inline_bot_buttons invoice link_preview_options
    message_snapshots poll quote reply_markup share text_entities todo_list venue
    """.split()  # noqa: SIM905
)
# Inside one of those, these are shown too, or can be clicked.
_SHOWN_FIELDS = ATTACHED_FIELDS.union(
    """
    accessory address answers author content data description explanation fields first_name footer
    href inline_keyboard items label last_name link login_url message name options phone_number
    placeholder poll_media provider question share_text tasks text title url value web_app
    """.split()  # noqa: SIM905
)
_LIKE_A_LINK = re.compile(r"[^\s.]+\.\S+")
_LEADS_IN = re.compile(r"[\w./=?#@-]")
_GOES_ON = re.compile(r"[\w/@-]|\.\w")
# A Telegram bot gets updates, each with its message under one of these names.
_UPDATE_KINDS = (
    "message",
    "edited_message",
    "channel_post",
    "edited_channel_post",
    "business_message",
    "edited_business_message",
)


def is_update(record: JsonObject) -> bool:
    if "update_id" not in record:
        return False
    return not any(isinstance(record.get(name), str) for name in TEXT_NAMES)


def message_of_update(update: JsonObject) -> JsonObject:
    """One record with the fields of both. So `from.id` and `message.from.id` are the same."""
    messages = (update.get(kind) for kind in _UPDATE_KINDS)
    message = next((message for message in messages if isinstance(message, dict)), {})
    return {"text": None, **update, **message, "message": message}


def column_of_update(column: str | int | None) -> str | int:
    """The field of `message_of_update` that holds the text, given the user's choice if any."""
    kind, _, inner_name = str(column).partition(".")
    return (inner_name if kind in _UPDATE_KINDS else column) or "text"


def has_text(record: Any, column: str | None) -> bool:
    """Whether a value is a message itself, and not something around messages."""
    if not isinstance(record, dict):
        return False
    if not TEXT_NAMES.isdisjoint(record) or is_update(record):  # Most records end here.
        return True
    if column and field_of(record, column) is not None:
        return True
    return any(map(is_text_field, record))


def is_text_field(name: str) -> bool:
    return name in ATTACHED_FIELDS or comparable(name) in TEXT_NAMES


def is_plain(record: JsonObject) -> bool:
    """Whether a record has nothing attached to it, and nothing to repair."""
    return ATTACHED_FIELDS.isdisjoint(record) and "timestamp_ms" not in record


def with_attached_text(text: str, text_field: Any, record: JsonObject) -> str:
    """The text of a record, and below it each attached text that it does not have already."""
    attached = [
        value
        for name, value in record.items()
        if name in ATTACHED_FIELDS and not _is_namesake(name, value)
    ]
    if isinstance(text_field, list):  # Its pieces may be links.
        attached.insert(0, text_field)
    if not attached:
        return text
    others = [other for other in dict.fromkeys(_shown_texts(attached)) if not _is_in(other, text)]
    return "\n".join(filter(None, [text, *others]))


def _is_in(other: str, text: str) -> bool:
    """A link to `bank.co` is not spelled out by a text that says `bank.com`."""
    start = text.find(other)
    if start < 0 or not _LIKE_A_LINK.fullmatch(other):
        return start >= 0
    end = start + len(other)
    return not _GOES_ON.match(text, end) and not (start and _LEADS_IN.match(text[start - 1]))


def _is_namesake(name: str, value: Any) -> bool:
    """Other programs also have a `contact` or a `game`. A chat's is an object, and no string."""
    return name != "caption" and isinstance(value, str)


def _shown_texts(value: Any) -> Iterator[str]:
    # JSON can be too deep for recursion.
    stack = [value]
    while stack:
        value = stack.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            stack += reversed(value)
        elif isinstance(value, dict):
            stack += [value[name] for name in reversed(value) if name in _SHOWN_FIELDS]


def with_real_characters(record: JsonObject) -> JsonObject:
    """Messenger's export escapes each byte of UTF-8 as if it were a character."""
    if "sender_name" not in record or "timestamp_ms" not in record:
        return record
    repaired = dict(record)
    for name, value in record.items():
        if isinstance(value, str):
            with suppress(UnicodeError):
                repaired[name] = value.encode("latin-1").decode()
    return repaired
