"""Ray guns, their batteries, and space suits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from rules.kit.attacks import Figures
from rules.kit.percentile import Check, check
from rules.names import find_named, name_key, unused_name
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat, value_of
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Sheet, look_up
from rules.sums import Part

SUIT = "Space suit"
EYES = ("left", "right")
MAX_WEAPONS = 8
SHEET_STATS = {"skill": "BS", "toughness": "Toughness", "armour": "Armour"}
"""What a sheet calls the numbers that a shot needs."""


@dataclass(frozen=True, slots=True)
class Weapon:
    name: str
    short: int
    long: int
    extreme: int
    damage: str = "d6"
    battery: int = 0
    """The charges that it holds; 0 for a weapon that never runs out."""
    most_charges: int = 1
    per_charge: int = 0
    """The damage added by each charge after the first."""
    laser: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.short <= self.long <= self.extreme:
            raise Refusal("The ranges must rise from short to long to extreme.")
        if self.most_charges > max(1, self.battery):
            raise Refusal("A shot cannot use more charges than the battery holds.")
        if self.per_charge and self.most_charges == 1:
            raise Refusal("Damage for extra charges needs a shot that can use more than one.")


def _phaser(name: str, short: int, long: int, extreme: int) -> Weapon:
    return Weapon(name, short, long, extreme, battery=10, most_charges=5, per_charge=5)


WEAPONS = (
    _phaser("Jury-rigged phaser", 8, 16, 25),
    _phaser("Handheld phaser", 16, 32, 50),
    _phaser("Phaser with an electronic sight", 64, 128, 600),
    Weapon("Laser rifle", 64, 128, 600, "d6+5", laser=True),
)


@dataclass(frozen=True, slots=True)
class Carried:
    name: str
    """The weapon's own name, with a number after it if it is a second of its kind."""
    weapon: Weapon
    charges: int
    spent_by_copies: dict[str, int] = field(default_factory=dict)
    """Each copy of an NPC starts a fight with a full battery of its own. See `Copy.key`."""


@dataclass(frozen=True, slots=True)
class Copy:
    """One copy of an NPC, in one of the tracker's fights."""

    fight: int
    number: int

    @property
    def key(self) -> str:
        return f"{self.fight}.{self.number}"


@dataclass(frozen=True, slots=True)
class Loadout:
    """What a character carries in one game, and the numbers that a shot needs."""

    weapons: tuple[Carried, ...] = ()
    """The one last given or fired comes first."""
    suit: Literal["none", "intact", "ruined"] = "none"
    blind_eyes: tuple[str, ...] = ()
    skill: int | None = None
    toughness: int | None = None
    armour: int = 0
    seen: bool = False
    """The table has watched them shoot or be shot at, so an NPC's name is no secret."""

    def carried(self, typed: str = "") -> Carried:
        if not self.weapons:
            raise Refusal("That character carries no weapon. Hand one over with /gear give.")
        if not typed:
            return self.weapons[0]
        return find_named(typed, self.weapons, lambda it: it.name, noun="carried weapon")


def with_sheet(loadout: Loadout, book: Rulebook, sheet: Sheet) -> Loadout:
    """A sheet's own numbers come first, then the loadout's, and then the rulebook's."""
    numbers: dict[str, Any] = {
        name: value_of(book, sheet, stat)
        for name, stat in SHEET_STATS.items()
        if look_up(sheet.stats, stat)
        or (has_stat(book, sheet, stat) and not getattr(loadout, name))
    }
    return replace(loadout, **numbers)


def as_carried_by(loadout: Loadout, copy: Copy) -> Loadout:
    """A creature's loadout, with this copy's own charges."""
    weapons = tuple(
        replace(it, charges=max(it.weapon.battery - it.spent_by_copies.get(copy.key, 0), 0))
        for it in loadout.weapons
    )
    return replace(loadout, weapons=weapons)


def spent_by(loadout: Loadout, copy: Copy, fired: Carried) -> Loadout:
    """A creature's loadout once its copy has `fired`. Earlier fights' copies are forgotten."""
    spent = {
        key: it for key, it in fired.spent_by_copies.items() if key.startswith(f"{copy.fight}.")
    }
    spent[copy.key] = fired.weapon.battery - fired.charges
    weapons = tuple(
        replace(it, spent_by_copies=spent) if it.name == fired.name else it
        for it in loadout.weapons
    )
    return replace(loadout, weapons=weapons)


def give(loadout: Loadout, weapon: Weapon) -> Loadout:
    if len(loadout.weapons) >= MAX_WEAPONS:
        raise Refusal(f"A character can carry at most {MAX_WEAPONS} weapons. Take one away first.")
    name = unused_name(weapon.name, {name_key(it.name) for it in loadout.weapons})
    return replace(loadout, weapons=(Carried(name, weapon, weapon.battery), *loadout.weapons))


def take(loadout: Loadout, name: str) -> Loadout:
    if name == SUIT:
        return replace(loadout, suit="none")
    return replace(loadout, weapons=tuple(it for it in loadout.weapons if it.name != name))


def items_of(loadout: Loadout) -> list[str]:
    return [it.name for it in loadout.weapons] + ([] if loadout.suit == "none" else [SUIT])


def recharge(loadout: Loadout, typed: str = "", charges: int | None = None) -> Loadout:
    """Set one battery, or all, to `charges` or else to full. Any copies' are filled."""
    chosen = [loadout.carried(typed)] if typed else loadout.weapons
    powered = [it for it in chosen if it.weapon.battery]
    if not powered:
        raise Refusal("There is no battery there to recharge.")
    for it in powered:
        if charges is not None and not 0 <= charges <= it.weapon.battery:
            raise Refusal(f"{it.name} holds 0 to {it.weapon.battery} charges.")
    weapons = tuple(
        Carried(it.name, it.weapon, it.weapon.battery if charges is None else charges)
        if it in powered
        else it
        for it in loadout.weapons
    )
    return replace(loadout, weapons=weapons)


def refit(loadout: Loadout, weapon: Weapon) -> Loadout:
    """Bring carried copies up to a weapon's new definition. Spent charges stay spent."""
    weapons = tuple(
        Carried(it.name, weapon, max(0, weapon.battery - (it.weapon.battery - it.charges)))
        if name_key(it.weapon.name) == name_key(weapon.name)
        else it
        for it in loadout.weapons
    )
    return replace(loadout, weapons=weapons)


def range_parts(weapon: Weapon, distance: int, figures: Figures) -> list[Part]:
    if distance > weapon.extreme:
        raise Refusal(
            f"{distance} is beyond extreme range: {weapon.name} reaches {weapon.extreme}."
        )
    if distance > weapon.long:
        return [Part("extreme range", figures.extreme)]
    return [Part("long range", figures.long)] if distance > weapon.short else []


def discharge(loadout: Loadout, carried: Carried, charges: int) -> Loadout:
    """Spend a shot's charges, hit or miss."""
    weapon = carried.weapon
    if not 1 <= charges <= weapon.most_charges:
        allowed = f"1 to {weapon.most_charges} charges" if weapon.most_charges > 1 else "one power"
        raise Refusal(f"{carried.name} fires at {allowed}, not {charges}.")
    if weapon.battery and charges > carried.charges:
        left = f"has only {carried.charges} left" if carried.charges else "is empty"
        raise Refusal(f"The battery of {carried.name} {left}. /gear recharge fills it.")
    fired = replace(carried, charges=carried.charges - charges) if weapon.battery else carried
    return replace(loadout, weapons=(fired, *(it for it in loadout.weapons if it != carried)))


def eye_tests(dice: Dice, toughness: int, figures: Figures) -> tuple[Check, ...]:
    return tuple(check(dice, toughness * figures.toughness_factor) for _ in EYES)


def blinded(loadout: Loadout, tests: Sequence[Check]) -> Loadout:
    failed = {eye for eye, it in zip(EYES, tests, strict=False) if not it.passed}
    lost = failed.union(loadout.blind_eyes)
    return replace(loadout, blind_eyes=tuple(eye for eye in EYES if eye in lost))


def mended(loadout: Loadout) -> Loadout:
    if loadout.suit != "ruined":
        raise Refusal("There is no ruined suit there.")
    return replace(loadout, suit="intact")
