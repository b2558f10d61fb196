"""What a combatant brings to a tracker, and how people write it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from rules.dice import parse
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from rules.sides import side_name
from rules.typed_numbers import whole_number

MAX_NAME = 60
MAX_TAG = 30
"""For sides, edges, conditions and rolls."""
MAX_NUMBER = 999_999
_NUMBERS = (-MAX_NUMBER, MAX_NUMBER)
MAX_EDGES = 5
MAX_ROLLS = 20
_MAX_FORMULA = 100
_MAX_DICE = 100


@dataclass(frozen=True, slots=True)
class Stats:
    speed: int = 0
    tiebreak: int = 0
    roll: str = ""
    """Initiative dice of its own, in place of the tracker's dice plus speed."""
    hp: str = ""
    """A number, `4/11`, or dice that are rolled for each one that joins."""
    last: bool = False
    side: str = ""
    edges: dict[str, int] = field(default_factory=dict)
    rolls: dict[str, str] = field(default_factory=dict)
    bonus: int | None = None
    """From a sheet: what the rolled modes add in place of the speed."""

    def changed(self, **typed: Any) -> "Stats":
        """With the fields that were given, as people type them. None leaves a field as it is."""
        given = {key: value for key, value in typed.items() if value is not None}
        stats = replace(self, bonus=None) if "speed" in given else self
        return replace(stats, **{key: _READERS[key](value) for key, value in given.items()})

    def with_edge(self, name: str, bonus: int) -> "Stats":
        """A bonus of 0 takes the edge away."""
        name = clean_name(name, limit=MAX_TAG)
        edges = {edge: it for edge, it in self.edges.items() if name_key(edge) != name_key(name)}
        if bonus:
            edges[name] = whole_number(bonus, "the bonus", _NUMBERS)
        elif edges == self.edges:
            raise Refusal(f"There is no edge called “{name}” to take away.")
        if len(edges) > MAX_EDGES:
            raise Refusal(f"A combatant can have at most {MAX_EDGES} edges.")
        return replace(self, edges=edges)


def formula(typed: str) -> str:
    """Dice or a number, small enough to roll for a crowd. Blank and "none" give no formula."""
    if name_key(typed) in ("", "none"):
        return ""
    if len(typed) > _MAX_FORMULA:
        raise Refusal(f"Dice here can have at most {_MAX_FORMULA} characters.")
    expression = parse(typed)
    if expression.dice_count > _MAX_DICE:
        raise Refusal(f"A roll here can have at most {_MAX_DICE} dice.")
    if max(abs(expression.minimum or 0), abs(expression.maximum or 0)) > MAX_NUMBER:
        raise Refusal(f"A number here can be at most {MAX_NUMBER:,}.")
    return " ".join(typed.split())


def fraction_of(typed: str) -> tuple[int, int] | None:
    """Hit points as the tracker prints them: `4/11` is 4 of 11, and never a division."""
    if not (found := re.fullmatch(r"\s*(-?\d+) *(?:/|of) *(\d+) *(?:hp)?\s*", typed, re.I)):
        return None
    most = whole_number(found[2], "the most hit points", (1, MAX_NUMBER))
    return whole_number(found[1], "the hit points left", (0, most)), most


def _hit_points(typed: str) -> str:
    if fraction := fraction_of(typed):
        return "{}/{}".format(*fraction)
    hp = formula(typed)
    if hp and (most := parse(hp).maximum) is not None and most < 1:
        raise Refusal("Hit points must be at least 1. Give “none” to do without them.")
    return hp


def _side(typed: str) -> str:
    return side_name(clean_name(typed, limit=MAX_TAG)) if typed.strip() else ""


def _named_rolls(typed: str) -> dict[str, str]:
    if name_key(typed) in ("", "none"):
        return {}
    parts = [part for part in typed.split(";") if part.strip()]
    if len(parts) > MAX_ROLLS:
        raise Refusal(f"A creature can have at most {MAX_ROLLS} rolls.")
    rolls = {}
    for part in parts:
        name, _, dice = part.partition(":")
        if not (dice := formula(dice)):
            raise Refusal("Write rolls as a name, a colon and dice: Bite: 1d20+4; Damage: 2d4+2")
        rolls[clean_name(name, limit=MAX_TAG)] = dice
    return rolls


_READERS: dict[str, Any] = {
    "speed": lambda typed: whole_number(typed, "the speed", _NUMBERS),
    "tiebreak": lambda typed: whole_number(typed, "the tie-break", _NUMBERS),
    "roll": formula,
    "hp": _hit_points,
    "last": bool,
    "side": _side,
    "rolls": _named_rolls,
}
