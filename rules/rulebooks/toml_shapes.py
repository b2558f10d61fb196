"""Checks the shape of a value in a rulebook's TOML. A refusal starts with the value's place."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from rules.dice.formulas import is_name
from rules.names import clean_name
from rules.refusal import Refusal, placed
from rules.rulebooks.model import nearest
from rules.rulebooks.sheet import MAX_LABEL, stat_key

T = TypeVar("T")
Table = dict[str, Any]

_TYPES = {
    dict: "a table",
    list: "a list",
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
}


def typed_as(value: Any, wanted: type[T], place: str) -> T:
    if type(value) is not wanted:
        raise Refusal(f"{place}: this must be {_TYPES[wanted]}.")
    return value


def table_with(
    value: Any, place: str, needed: Iterable[str], optional: Iterable[str] = ()
) -> Table:
    table, known = typed_as(value, dict, place), (*needed, *optional)
    prefix = f"{place}." if place else ""
    for key in table:
        if key not in known:
            raise Refusal(f"{prefix}{key}: there is no such key.{nearest(key, known)}")
    for key in needed:
        if key not in table:
            raise Refusal(f"{prefix}{key}: this key is missing.")
    return table


def label_in(value: Any, place: str, limit: int = MAX_LABEL) -> str:
    text = typed_as(value, str, place)
    with placed(place):
        return clean_name(text, limit=limit)


def labels_in(value: Any, place: str) -> tuple[str, ...]:
    return tuple(label_in(item, place) for item in typed_as(value, list, place))


def entries_in(value: Any, place: str, *, names: bool = True) -> Iterator[tuple[str, Any, str]]:
    """Yield each key with its value and place. With `names`, a key must suit a formula."""
    seen = set()
    for key, item in typed_as(value, dict, place).items():
        here = f"{place}.{key}"
        if names and not is_name(key):
            raise Refusal(
                f"{here}: “{key}” cannot be a name. A name has letters, digits and _, and must "
                "not read as dice, a number, “and”, “or” or “not”."
            )
        if stat_key(key) in seen:
            raise Refusal(f"{here}: this is given twice, as letter case makes no difference.")
        seen.add(stat_key(key))
        yield label_in(key, here), item, here


def flag_in(table: Table, key: str, place: str, usual: bool = False) -> bool:
    return typed_as(table.get(key, usual), bool, f"{place}.{key}")


def one_of(value: Any, known: tuple[str, ...], place: str) -> Any:
    if typed_as(value, str, place) not in known:
        hint = nearest(value, known) or f" Choose from {', '.join(known)}."
        raise Refusal(f"{place}: “{value[:MAX_LABEL]}” is not known.{hint}")
    return value
