"""Ray guns and space suits as plug-ins of the combat engine."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from rules.combat.blows import Blow
from rules.combat.events import FightEvent
from rules.combat.facts import Situation
from rules.combat.fight import Fight
from rules.combat.plugins import Plugin, Rolled, Swing
from rules.combat.reach import distance
from rules.combat.state import Combatant, Tracker
from rules.combat.zones import COVER, HIGH
from rules.kit import gear
from rules.kit.attacks import Figures, percentile_kind, percentile_move
from rules.kit.gear import EYES, Carried, Copy, Loadout
from rules.kit.percentile import Check
from rules.kit.tactics import CLIMBING, FOOTING
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat
from rules.rulebooks.compiled import Move
from rules.rulebooks.sheet import Sheet, look_up
from rules.sums import if_any

_SUIT_MARK = "suit"
_COVER = -20


@dataclass(slots=True)
class SuitRuined(FightEvent):
    @property
    def is_plain_to_see(self) -> bool:
        return True


@dataclass(slots=True)
class EyesTested(FightEvent):
    tests: tuple[Check, ...]
    """One for each of `EYES`."""

    @property
    def is_plain_to_see(self) -> bool:
        return not all(test.passed for test in self.tests)


@dataclass(slots=True)
class Discharged(FightEvent):
    carried: Carried


class Armoury(Plugin):
    """What everyone carries. A copy has its creature's numbers, its own batteries, and no suit."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        self.loadouts: dict[int, Loadout] = {}
        self.names: dict[int, str] = {}
        """Both by character."""
        self.fired: set[int] = set()
        """Whose guns have been used. Undoing a change of their gear takes back the shot."""

    def bookmark(self) -> Callable[[], None]:
        loadouts, fired = dict(self.loadouts), set(self.fired)

        def go_back() -> None:
            self.loadouts, self.fired = loadouts, fired

        return go_back

    def is_copy(self, who: Combatant) -> bool:
        """Return whether they go by another name than their saved creature, as “Orc 2” does."""
        creature = self.names.get(who.character_id or 0)
        return bool(creature and not who.owner_id and name_key(creature) != name_key(who.name))

    def in_hand(self, fight: Fight, who: Combatant) -> Loadout:
        loadout = self.loadouts.get(who.character_id or 0, Loadout())
        if loadout.weapons and self.is_copy(who):
            return gear.as_carried_by(loadout, Copy(fight.tracker.fight, who.number))
        return loadout

    def with_numbers(self, fight: Fight, who: Combatant) -> Loadout:
        """Return what they carry, with the skill, Toughness and armour that their sheet gives."""
        loadout, sheet = self.in_hand(fight, who), who.profile.sheet
        if who.profile.build.written != Sheet():
            with suppress(Refusal):  # A sheet from another rulebook must not stop a shot.
                return gear.with_sheet(loadout, fight.book, replace(sheet, tracks=who.tracks))
        return loadout

    def gun(
        self, fight: Fight, who: Combatant, carried: Carried, *, climbing: bool = False
    ) -> Move:
        skill, tags = self.with_numbers(fight, who).skill or 0, ("shot", *[CLIMBING] * climbing)
        weapon = carried.weapon
        return percentile_move(
            fight, carried.name, skill, weapon.damage, *tags, feet=3 * weapon.extreme
        )

    def put_in_hand(self, fight: Fight, who: Combatant, in_hand: Loadout, name: str) -> None:
        """Keep the charges that one of their weapons now has."""
        assert who.character_id
        if self.is_copy(who):
            copy = Copy(fight.tracker.fight, who.number)
            in_hand = gear.spent_by(self.loadouts[who.character_id], copy, in_hand.carried(name))
        self.loadouts[who.character_id] = replace(in_hand, seen=in_hand.seen or not fight.veiled)
        self.fired.add(who.character_id)

    def give_back(self, fight: Fight, who: Combatant, name: str, charges: int) -> None:
        in_hand = self.in_hand(fight, who)
        weapons = tuple(
            replace(carried, charges=min(carried.charges + charges, carried.weapon.battery))
            if carried.name == name
            else carried
            for carried in in_hand.weapons
        )
        if weapons != in_hand.weapons:
            self.put_in_hand(fight, who, replace(in_hand, weapons=weapons), name)

    def change(self, who: Combatant, **changes: Any) -> None:
        """Change a character's own loadout, if they have one."""
        if who.character_id in self.loadouts and who.character_id and not self.is_copy(who):
            self.loadouts[who.character_id] = replace(self.loadouts[who.character_id], **changes)

    def moves(self, fight: Fight, actor: Combatant) -> Sequence[Move]:
        return [self.gun(fight, actor, carried) for carried in self.in_hand(fight, actor).weapons]

    def adjust(self, fight: Fight, swing: Swing) -> None:
        """Take Toughness and armour from the sheet, else the loadout, else the rulebook."""
        loadout, sheet = self.in_hand(fight, swing.target), swing.target.profile.sheet
        for stat, number in (("Toughness", loadout.toughness), ("Armour", loadout.armour)):
            is_known = has_stat(fight.book, sheet, stat)
            if look_up(sheet.stats, stat) is None and number and is_known:
                swing.target_stats[stat] = number
            elif not is_known and swing.move.kind is percentile_kind():
                swing.target_stats[stat] = number or 0
        if "ground" in swing.move.kind.rolls and swing.move.kind not in fight.book.kinds.values():
            swing.values |= _ground_elsewhere(fight, swing)

    def landed(self, fight: Fight, target: Combatant, blow: Blow) -> Sequence[str]:
        """Any hit ruins a suit, even one that does no damage."""
        is_hit = blow.is_attack or (blow.grade != "miss" and any(part for part, _ in blow.harm))
        if not is_hit or self.is_copy(target) or self.in_hand(fight, target).suit != "intact":
            return ()
        self.change(target, suit="ruined")
        fight.emit(SuitRuined(target))
        return [_SUIT_MARK]

    def spare(self, fight: Fight, target: Combatant, marks: Sequence[str]) -> None:
        loadout = self.in_hand(fight, target)
        suit = "intact" if _SUIT_MARK in marks and loadout.suit == "ruined" else loadout.suit
        blind_eyes = tuple(eye for eye in loadout.blind_eyes if eye not in marks)
        self.change(target, suit=suit, blind_eyes=blind_eyes)


def _ground_elsewhere(fight: Fight, swing: Swing) -> dict[str, int]:
    """Give a percentile attack its cover under a rulebook that has no such stats."""
    if {FOOTING, "shelter"} <= fight.book.stats.keys():
        return {}
    ground, facts = fight.tracker.ground, Situation(fight, swing.actor, swing.target, swing.facts)
    features = ground.zones[swing.target.zone].features if ground and swing.target.number else ()
    has_cover = (
        swing.move.is_shot and {COVER, HIGH}.intersection(features) and facts.get("apart", 0)
    )
    return {"ground": _COVER if has_cover else 0}


@dataclass
class Shot(Plugin):
    """One pull of a ray gun's trigger. A Toughness or armour given here is for this shot alone."""

    armoury: Armoury
    weapon: str
    distance: int
    charges: int = 1
    toughness: int | None = None
    armour: int | None = None
    target: Combatant | None = None
    """At whom it went, once it has been rolled."""
    eyes_untested: bool = False

    def check(self, fight: Fight, actor: Combatant, move: Move, targets: int) -> None:
        loadout = self.armoury.with_numbers(fight, actor)
        carried = loadout.carried(self.weapon)
        gear.range_parts(carried.weapon, self.distance, self.armoury.figures)
        gear.discharge(loadout, carried, self.charges)
        if loadout.skill is None:
            raise Refusal(f"What is {actor.name}'s shooting skill? Set it once with /gear stats.")

    def adjust(self, fight: Fight, swing: Swing) -> None:
        weapon = self.armoury.in_hand(fight, swing.actor).carried(self.weapon).weapon
        swing.bonuses += gear.range_parts(weapon, self.distance, self.armoury.figures)
        swing.extras += if_any("extra charges", weapon.per_charge * (self.charges - 1))
        typed = {"Toughness": self.toughness, "Armour": self.armour}
        swing.target_stats |= {name: value for name, value in typed.items() if value is not None}

    def judge(self, fight: Fight, swing: Swing, rolled: Rolled) -> None:
        actor, self.target = swing.actor, swing.target
        in_hand = self.armoury.in_hand(fight, actor)
        in_hand = gear.discharge(in_hand, in_hand.carried(self.weapon), self.charges)
        self.armoury.put_in_hand(fight, actor, in_hand, self.weapon)
        if not fight.veiled:
            self.armoury.change(self.target, seen=True)
        carried = in_hand.carried(self.weapon)
        fight.emit(Discharged(actor, carried))
        assert rolled.report
        rolled.report.remarks += (f"range {self.distance}",)
        self.eyes_untested = carried.weapon.laser and rolled.report.detail == "head"

    def landed(self, fight: Fight, target: Combatant, blow: Blow) -> Sequence[str]:
        loadout = self.armoury.with_numbers(fight, target)
        toughness = loadout.toughness if self.toughness is None else self.toughness
        self.eyes_untested &= blow.is_attack  # A maneuver that happens blinds nobody.
        if not self.eyes_untested or toughness is None:
            return ()
        tests, self.eyes_untested = (
            gear.eye_tests(fight.dice, toughness, self.armoury.figures),
            False,
        )
        fight.emit(EyesTested(target, tests))
        blind_eyes = gear.blinded(loadout, tests).blind_eyes
        self.armoury.change(target, blind_eyes=blind_eyes)
        return [eye for eye in EYES if eye in blind_eyes and eye not in loadout.blind_eyes]


def yards_between(tracker: Tracker, shooter: Combatant, target: Combatant) -> int:
    """Return a ray gun's range to someone, by the zones."""
    return distance(tracker, shooter, target) * tracker.ground.width // 3 if tracker.ground else 0
