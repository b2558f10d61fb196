"""Reads “2d4 Wolves, Goon x3”, wherever several of a creature can be asked for."""

from collections.abc import Iterable

from rules.initiative.stats import group_of
from rules.names import name_key
from rules.randomness import Dice
from rules.tables.creatures import plurals


def read_group(
    typed: str, dice: Dice, known: Iterable[str], count: int | None = None
) -> tuple[int, str]:
    """How many, and of what. A plural of a `known` name gives that name."""
    names = {name_key(name): name for name in known}
    if count is None:
        count, typed = group_of(typed, dice, names)
    names = {plural: name for key, name in names.items() for plural in plurals(key)} | names
    return count, names.get(name_key(typed), typed)


def split_list(typed: str, known: Iterable[str]) -> list[str]:
    """The parts between commas, unless the whole is a `known` name."""
    if name_key(typed) in map(name_key, known):
        return [typed]
    return [part.strip() for part in typed.split(",") if part.strip()]
