"""Limits on an imported value, where commands would have kept it within them.

A forged number must not make the bot loop, nor a forged list make every later command slow.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from rules.refusal import Refusal
from storage.documents.references import ids_of, records_in

Limits = Mapping[type, Mapping[str, tuple[int, int]]]
"""By dataclass and field: the least and the most that a number may be, or a list may hold."""

_ANY_NUMBER = (1 - 2**63, 2**63 - 1)
_ANY_LENGTH: dict[type, tuple[int, int]] = dict.fromkeys((list, tuple, dict), (0, 2000))
_ANY_LENGTH[str] = (0, 200_000)


def require_within(limits: Limits, value: Any) -> None:
    for record in records_in(value):
        for field in fields(record):
            held = getattr(record, field.name)
            sized = type(held) in _ANY_LENGTH
            usual = _ANY_LENGTH.get(type(held), _ANY_NUMBER)
            least, most = limits.get(type(record), {}).get(field.name, usual)
            size = len(held) if sized else held
            if isinstance(size, int | float) and not least <= size <= most:
                raise Refusal(f"{field.name} is out of range")
        if any(target == "user" and number < 1 for target, number in ids_of(record)):
            raise Refusal("a user's id is out of range")
