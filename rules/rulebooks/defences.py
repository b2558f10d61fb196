"""What a character resists, is immune to and is vulnerable to."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rules.rulebooks.model import ConditionRule, Rulebook
from rules.rulebooks.sheet import Sheet, condition_key

ALL_TYPES = "all"
MAGICAL = "magical"
"""The tag that a spell has, in a rulebook that lists it."""

_QUALIFIED = re.compile(r"(\w+)(?: ([0-9]{1,4}))?(?: unless (.+))?")
_MUNDANE = re.compile(r"non-?magical (\w+)|(\w+) from non-?magical (?:attacks|weapons)")


class Defence(NamedTuple):
    against: str
    unless: frozenset[str] = frozenset()
    """The tags, any of which waives it."""
    points: int = 0
    """What it takes off or adds, in place of halving or doubling."""


class Exposure(NamedTuple):
    """How one type of harm is taken."""

    immune: bool
    resists: bool
    vulnerable: bool
    points: int = 0

    def taken(self, harm: int) -> int:
        if self.immune or not harm:
            return 0
        return max(harm // (1 + self.resists) * (1 + self.vulnerable) + self.points, 0)


def read_defence(text: str) -> Defence:
    """Read “fire”, “fire 5”, “slashing unless magical or silvered” or “nonmagical slashing”."""
    if found := _QUALIFIED.fullmatch(text):
        unless = frozenset(found[3].split(" or ") if found[3] else ())
        return Defence(found[1], unless, int(found[2] or 0))
    if mundane := _MUNDANE.fullmatch(text):
        return Defence(mundane[1] or mundane[2], frozenset([MAGICAL]))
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
            for field in ("immune", "resists", "vulnerable")
        ]
        self.is_empty = not any(self._lists)
        self._conditions = {condition_key(defence.against) for defence in self._lists[0]}
        self._known: dict[tuple[str, tuple[str, ...]], Exposure] = {}

    def exposure(self, damage_type: str, tags: tuple[str, ...]) -> Exposure:
        def holds(defence: Defence) -> bool:
            return defence.against in (damage_type, ALL_TYPES) and defence.unless.isdisjoint(tags)

        if (key := (damage_type, tags)) not in self._known:
            immune, resists, vulnerable = (
                {each.points for each in defences if holds(each)} for defences in self._lists
            )
            points = max(vulnerable, default=0) - max(resists, default=0)
            self._known[key] = Exposure(bool(immune), 0 in resists, 0 in vulnerable, points)
        return self._known[key]

    def stops(self, condition: str) -> bool:
        return condition_key(condition.rstrip("0123456789 ")) in self._conditions
