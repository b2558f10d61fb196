"""A percentile attack as an action of the engine's, and the GM's figures for it."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from rules.combat.fight import Fight
from rules.combat.plugins import Plugin, Swing
from rules.combat.rulings import harm_formula
from rules.combat.state import Combatant
from rules.kit.tactics import CLIMBING, AttackKind, attack_kind
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.model import Kind
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Action, look_up, stat_key

MAX_SKILL = 200
MAX_SOAK = 99
_NAMES = {"shot": "Shot", "melee": "Blow", "boulder": "Boulder"}
LOCATIONS = ("head", "right arm", "left arm", "body", "right leg", "left leg")


@dataclass(frozen=True, slots=True)
class LocationTable:
    tops: tuple[int, ...] = (15, 35, 55, 80, 90, 100)
    """The highest roll for each of `LOCATIONS`."""

    def __post_init__(self) -> None:
        rising = all(low < high for low, high in pairwise((0, *self.tops)))
        if not rising or len(self.tops) != len(LOCATIONS) or self.tops[-1] != 100:
            raise Refusal("Each location must end on a higher roll than the one before, below 100.")


@dataclass(frozen=True, slots=True)
class Figures:
    """The base game's numbers, which a GM can change."""

    long: int = -10
    extreme: int = -20
    toughness_factor: int = 10
    roll_location: bool = False
    """Roll a second d100 for the location, in place of swapping the attack's digits."""
    locations: LocationTable = LocationTable()


def percentile_kind() -> Kind:
    """Return the kind that ray guns and `/tactics attack` use, under any rulebook or none."""
    return shipped("percentile").kinds["attack"]


def percentile_move(
    fight: Fight, name: str, skill: int, damage: str, *tags: str, feet: int = 0
) -> Move:
    """With no `damage`, a hit has only its location."""
    values = {"skill": str(skill), "damage": harm_formula(damage) if damage else "0"}
    kind = percentile_kind() if damage else harmless_kind()
    return move_of(fight.book, Action(name, "attack", values, tags=tags, reach=feet), kind)


@cache
def harmless_kind() -> Kind:
    kind = percentile_kind()
    return replace(kind, outcomes=tuple(replace(each, harm=None) for each in kind.outcomes))


def sheet_attack(
    fight: Fight, actor: Combatant, kind: AttackKind, skill: int, damage: str, climbing: bool
) -> Move:
    """Return a percentile attack. What is not given is that of the actor's first such weapon."""
    book, sheet, stat = fight.book, actor.profile.sheet, "WS" if kind == "melee" else "BS"
    tags = (kind, *[CLIMBING] * climbing)
    fitting = (move for move in actor.profile.build.moves if attack_kind(move.action) == kind)
    weapon = None if skill and damage else next((move for move in fitting if move.kind.harms), None)
    if weapon and {"skill", "damage"} <= weapon.kind.takes.keys():
        typed = {"skill": str(skill or ""), "damage": damage and harm_formula(damage)}
        values = {stat_key(name): text for name, text in weapon.action.values.items()}
        values |= {name: text for name, text in typed.items() if text}
        return move_of(book, replace(weapon.action, values=values, tags=weapon.action.tags + tags))
    if not (skill or has_stat(book, sheet, stat)):
        raise Refusal(f"Give the skill, as there is no sheet with a {stat} to take it from.")
    skill = skill or actor.profile.stat(stat, actor.tracks)
    if weapon and not damage and (written := look_up(weapon.action.values, "damage")):
        action = Action(weapon.name, "attack", {"skill": str(skill), "damage": written})
        return move_of(book, replace(action, tags=weapon.action.tags + tags), percentile_kind())
    return percentile_move(fight, _NAMES[kind], skill, damage, *tags)


class HouseLocations(Plugin):
    """Puts the GM's hit locations in place of those that a kind has under these names."""

    def __init__(self, figures: Figures) -> None:
        names = (f"{location.replace(' ', '_')}_top" for location in LOCATIONS)
        is_changed = figures.locations != LocationTable()
        self._values = dict(zip(names, figures.locations.tops, strict=True)) if is_changed else {}
        if figures.roll_location:
            self._values["roll_location"] = 1

    def adjust(self, fight: Fight, swing: Swing) -> None:
        swing.values |= self._values
