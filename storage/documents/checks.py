"""Limits on a stored value, which hold on every save and on import alike.

A forged number must not make the bot loop, nor a forged list make every later command slow.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from storage.documents.references import id_fields, ids_of

Limits = Mapping[type, Mapping[str, tuple[int, int]]]
"""By dataclass and field: the least and the most that a number may be, or a list may hold."""

_ANY_NUMBER = (1 - 2**63, 2**63 - 1)
_ANY_LENGTH: dict[type, tuple[int, int]] = dict.fromkeys((list, tuple, dict), (0, 2000))
_ANY_LENGTH[str] = (0, 200_000)
_PLAIN = {str, int, float, bool, type(None)}
_NO_LIMITS: Mapping[str, tuple[int, int]] = {}


def fault_in(limits: Limits, value: Any) -> str:
    """Return what is out of range in a value, or "" if nothing is. Every save runs this."""
    pending = [value]
    while pending:
        record = pending.pop()
        shape = record.__class__
        if shape in _ANY_LENGTH:
            items = () if shape is str else record.values() if shape is dict else record
            pending += [item for item in items if item.__class__ not in _PLAIN]
            continue
        own = limits.get(shape, _NO_LIMITS)
        for name in _field_names(shape):
            size = held = getattr(record, name)
            kind: type = held.__class__
            if kind is int or kind is float:
                usual = _ANY_NUMBER
            elif kind in _ANY_LENGTH:
                size, usual = len(held), _ANY_LENGTH[kind]
                if size and kind is not str:
                    pending.append(held)
            else:
                if kind not in _PLAIN:
                    pending.append(held)
                continue
            least, most = own.get(name, usual)
            if not least <= size <= most:
                return f"{name} is out of range"
        if isinstance(record, tuple):  # A named one.
            pending += [item for item in record if item.__class__ not in _PLAIN]
        elif _holds_ids(shape) and any(to == "user" and id < 1 for to, id in ids_of(record)):
            return "a user's id is out of range"
    return ""


@cache
def _field_names(shape: Any) -> tuple[str, ...]:
    """Those that are stored. A field that is worked out afresh may hold a whole rulebook."""
    if not is_dataclass(shape):
        return ()
    return tuple(field.name for field in fields(shape) if not _is_derived(field.type))


def _is_derived(annotation: Any) -> bool:
    return any(getattr(note, "exclude", None) for note in getattr(annotation, "__metadata__", ()))


@cache
def _holds_ids(shape: Any) -> bool:
    return bool(_field_names(shape) and id_fields(shape))
