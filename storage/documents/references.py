"""Finds and rewrites the ids inside a stored value, by the names of its dataclasses' fields.

A dictionary's keys are never taken for such names, since users type some of them.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

ID_FIELD = re.compile(r"(?:\w+_)?(user|character|piece|fight)_ids?")
NO_ROW = 0
"""Stands for a row that is gone. No row ever has this id."""

RowIds = Mapping[tuple[str, int], int]
"""New ids, by the table and the old id."""


def records_in(value: Any) -> Iterator[Any]:
    """Every dataclass in a value, outermost first."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, str | int):
                yield from records_in(item)
    elif is_dataclass(value):
        yield value
        yield from records_in([getattr(value, field.name) for field in fields(value)])


def ids_of(record: Any) -> Iterator[tuple[str, int]]:
    """What one dataclass refers to, such as `("user", 1234)`."""
    for name, target in id_fields(record.__class__):
        held = getattr(record, name)
        for number in held if isinstance(held, list | tuple) else [held]:
            if number is not None:
                yield target, number


def ids_in(value: Any) -> set[tuple[str, int]]:
    return {found for record in records_in(value) for found in ids_of(record)}


@cache
def id_fields(shape: Any) -> tuple[tuple[str, str], ...]:
    """The names of a dataclass's fields that hold ids, each with what it refers to."""
    matches = (ID_FIELD.fullmatch(field.name) for field in fields(shape))
    return tuple((match[0], match[1]) for match in matches if match)


def rewritten(value: T, change: Callable[[Any], Any]) -> T:
    """A copy in which `change` has had its way with every dataclass, innermost first."""
    copy: Any = value
    if type(copy) is dict:
        copy = {key: rewritten(item, change) for key, item in copy.items()}
    elif type(copy) in (list, tuple):
        copy = type(copy)(rewritten(item, change) for item in copy)
    elif is_dataclass(copy) and not isinstance(copy, type):
        parts = {it.name: rewritten(getattr(copy, it.name), change) for it in fields(copy)}
        copy = change(replace(copy, **parts))
    result: T = copy
    return result


def with_ids(record: Any, new_id: Callable[[str, int], int | None]) -> Any:
    """One dataclass with its ids exchanged. In a list, an id that becomes None is left out."""
    changes: dict[str, Any] = {}
    for name, target in id_fields(record.__class__):
        held = getattr(record, name)
        if isinstance(held, list | tuple):
            exchanged = (new_id(target, number) for number in held)
            changes[name] = type(held)(number for number in exchanged if number is not None)
        elif held is not None:
            changes[name] = new_id(target, held)
    return replace(record, **changes) if changes else record


def relinked(value: T, new_ids: RowIds) -> T:
    """The value in its new home, where it can refer to no row but those that came with it."""

    def new_id(target: str, old_id: int) -> int:
        return old_id if target == "user" else new_ids.get((target, old_id), NO_ROW)

    return rewritten(value, lambda record: with_ids(record, new_id))


def ids_in_text(document: str, target: str) -> set[int]:
    """The ids of one sort, such as "user", in a document that is still JSON text."""
    fields = re.findall(rf'{target}_ids?": ?([0-9]+|\[[0-9, ]*)', document)
    numbers = (int(it) for field in fields for it in re.findall("[0-9]+", field))
    return {number for number in numbers if number < 2**63}
