"""What a character resists, is immune to and is vulnerable to."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rules.rulebooks.model import ConditionRule, Rulebook
from rules.rulebooks.sheet import Sheet, condition_key

ALL_TYPES = "all"

_WAIVED = re.compile(r"(\w+) unless (.+)")
_MUNDANE = re.compile(r"non-?magical (\w+)|(\w+) from non-?magical (?:attacks|weapons)")


class Defence(NamedTuple):
    against: str
    unless: frozenset[str] = frozenset()
    """The tags, any of which waives it."""


class Exposure(NamedTuple):
    """How one type of harm is taken."""

    immune: bool
    resists: bool
    vulnerable: bool

    def taken(self, harm: int) -> int:
        return 0 if self.immune else harm // (1 + self.resists) * (1 + self.vulnerable)


def read_defence(text: str) -> Defence:
    """Read “fire”, “slashing unless magical or silvered” or “nonmagical slashing”."""
    if waived := _WAIVED.fullmatch(text):
        return Defence(waived[1], frozenset(waived[2].split(" or ")))
    if mundane := _MUNDANE.fullmatch(text):
        return Defence(mundane[1] or mundane[2], frozenset(["magical"]))
    return Defence(text)


def is_understood(text: str, book: Rulebook) -> bool:
    """Return whether a defence names a type or a condition, with only the rulebook's tags."""
    defence = read_defence(text)
    is_named = " " not in defence.against or book.condition_rule(defence.against) is not None
    return is_named and defence.unless <= set(book.tags)


class Defences:
    """A sheet's own, and those that its traits and conditions give."""

    def __init__(self, sheet: Sheet, rules: Iterable[ConditionRule]) -> None:
        sources: list[Sheet | ConditionRule] = [sheet, *rules]
        self._lists = [
            [read_defence(text) for source in sources for text in getattr(source, field)]
            for field in Exposure._fields
        ]
        self.is_empty = not any(self._lists)
        self._conditions = {condition_key(defence.against) for defence in self._lists[0]}

    def exposure(self, damage_type: str, tags: Collection[str]) -> Exposure:
        def holds(defence: Defence) -> bool:
            return defence.against in (damage_type, ALL_TYPES) and defence.unless.isdisjoint(tags)

        return Exposure(*(any(map(holds, defences)) for defences in self._lists))

    def stops(self, condition: str) -> bool:
        return condition_key(condition) in self._conditions
