"""A choice half made on the board, and the short text in which custom ids carry it.

Fighters, traits and extras go by their place in a list, which holds for one revision of a clash.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

from bot.core.controls import MENU_LIMIT
from rules.clash.contest import KNACK_BONUS, SCENERY_DIE
from rules.clash.decisions import Answer, Declare
from rules.clash.legality import attack_traits
from rules.clash.race import best_effort
from rules.clash.state import Clash, Fighter
from rules.refusal import Refusal

Kind = Literal["knack", "external trait", "power", "purchase", "piece of scenery"]


@dataclass(frozen=True, slots=True)
class Extra:
    """Something that can be added to a roll."""

    kind: Kind
    name: str
    effect: str
    detail: str
    trait: str | None = None
    energy: int = 0


def _effort_extras(fighter: Fighter, traits: Iterable[str | None]) -> list[Extra]:
    hero = fighter.hero
    return [
        Extra("knack", knack, f"+{KNACK_BONUS}", f"A knack of {trait}", trait)
        for trait in traits
        for knack in hero.knacks_of(trait)
    ] + [
        Extra("external trait", name, f"+d{hero.external[name]}", "An external trait")
        for name in fighter.usable_external
    ]


def _attack_extras(clash: Clash, trait: str | None) -> list[Extra]:
    attacker = clash.attacker
    extras = _effort_extras(attacker, [trait])
    extras += [
        Extra("power", power.name, f"+{power.bonus}", f"A power: {power.cost} Energy")
        for power in attacker.hero.powers
        if power.cost <= attacker.energy
    ]
    if clash.house_rules.energy_momentum:
        extras += [
            Extra("purchase", "Buy momentum", f"+{dice}", f"{dice} Energy", energy=dice)
            for dice in sorted({1, 2, 3, attacker.energy})
            if 0 < dice <= attacker.energy
        ]
    extras += [
        Extra("piece of scenery", piece, f"+d{SCENERY_DIE}", "Wreck it, and it is gone")
        for piece in clash.scenery or ()
    ]
    return extras[:MENU_LIMIT]


@dataclass(frozen=True, slots=True)
class Additions:
    """The extras on offer, and a bit for each that is ticked."""

    offered: list[Extra]
    ticks: int

    @classmethod
    def read(cls, offered: list[Extra], text: str) -> Self:
        """Until the player says otherwise, every knack and the best external trait are ticked."""
        if text:
            return cls(offered, int(text, 16))
        external = next((it for it in offered if it.kind == "external trait"), None)
        usual = (place for place, it in enumerate(offered) if it.kind == "knack" or it is external)
        return cls(offered, ticks_at(usual))

    def __str__(self) -> str:
        return f"{self.ticks:x}"

    def ticked(self, place: int) -> bool:
        return bool(self.ticks >> place & 1)

    def one(self, kind: Kind) -> Extra | None:
        ticked = self._all(kind)
        if len(ticked) > 1:
            raise Refusal(f"A roll can have only one {kind}. Untick the others.")
        return ticked[0] if ticked else None

    def effort(self, trait: str | None) -> Answer:
        knacks = sum(knack.trait == trait for knack in self._all("knack"))
        external = self.one("external trait")
        return Answer(trait, knacks, external.name if external else None)

    def _all(self, kind: Kind) -> list[Extra]:
        return [it for at, it in enumerate(self.offered) if it.kind == kind and self.ticked(at)]


def ticks_at(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def answer_additions(defender: Fighter, text: str = "") -> Additions:
    return Additions.read(_effort_extras(defender, defender.usable_traits), text)


@dataclass(frozen=True, slots=True)
class Pick:
    """The attacker's target, trait and extras, written as `target.trait.ticks`."""

    clash: Clash
    target: Fighter
    trait: str | None
    additions: Additions

    @classmethod
    def read(cls, clash: Clash, draft: str, last_target: str | None = None) -> Self:
        target_at, trait_at, ticks = draft.split(".") if draft else ("", "", "")
        foes = clash.opponents(clash.attacker)
        remembered = next((foe for foe in foes if foe.name == last_target), foes[0])
        target = clash.fighters[int(target_at)] if target_at else remembered
        trait = best_effort(clash.attacker, target).trait
        if trait_at:
            trait = attack_traits(clash.attacker)[int(trait_at)]
        return cls(clash, target, trait, Additions.read(_attack_extras(clash, trait), ticks))

    def __str__(self) -> str:
        trait_at = attack_traits(self.clash.attacker).index(self.trait)
        return f"{self.clash.fighters.index(self.target)}.{trait_at}.{self.additions}"

    def using(self, trait: str | None) -> "Pick":
        """The new trait's knacks are ticked, and every other extra stays as it is."""
        if trait == self.trait:
            return self
        offered, old = _attack_extras(self.clash, trait), self.additions
        kept = {extra for place, extra in enumerate(old.offered) if old.ticked(place)}
        places = (at for at, it in enumerate(offered) if it.kind == "knack" or it in kept)
        return replace(self, trait=trait, additions=Additions(offered, ticks_at(places)))

    def declared(self, move: str) -> Declare:
        """`move` is attack, build or unleash."""
        effort = self.additions.effort(self.trait)
        power, purchase = self.additions.one("power"), self.additions.one("purchase")
        scenery = self.additions.one("piece of scenery")
        return Declare(
            "build" if move == "build" else "attack",
            self.target.name,
            effort.trait,
            effort.knacks,
            effort.external,
            scenery=scenery is not None,
            unleash=move == "unleash",
            wrecks=scenery.name if scenery else None,
            power=power.name if power else None,
            buy=purchase.energy if purchase else 0,
        )

    @property
    def pool(self) -> int:
        return self.clash.attacker.momentum + self.declared("attack").buy
