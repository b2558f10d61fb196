"""Takes values out of an export, in which any of them can be missing or of the wrong type."""

import re

from rules.saved_files import Json

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_LONGEST = 20_000
_MOST = 300


def at(data: object, path: str) -> object:
    """Return the value at a path such as "attributes.hp.max", or None."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_of(value: object) -> str:
    """Return a string or a number as text, and a list of them with commas."""
    if isinstance(value, list):
        return ", ".join(
            filter(None, (text_of(each) for each in value[:_MOST] if not isinstance(each, list)))
        )
    is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
    return str(value)[:_LONGEST].strip() if is_plain else ""


def number_in(value: object) -> int | None:
    """Return the whole number that a value is, or starts with as “15 (leather)” does."""
    found = re.match(
        r"[-+]?[0-9]{1,6}(?![0-9d])", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text_of(value))
    )
    return int(found[0]) if found else None


def list_of(value: object) -> list[object]:
    if isinstance(value, list):
        return value[:_MOST]
    return [] if value in (None, "") else [value]


def pairs_of(value: object) -> Json:
    return dict(list(value.items())[:_MOST]) if isinstance(value, dict) else {}
