"""A side's plan: which tactics answer the party, and what the chosen one does to attacks."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, cast, get_args

from rules.combat.decisions import Act
from rules.combat.facts import Situation
from rules.combat.fight import Fight
from rules.combat.legal import foes_of
from rules.combat.plugins import Conduct, Plugin, Swing
from rules.combat.reach import distance
from rules.combat.state import Combatant
from rules.combat.zones import COVER, HIGH
from rules.dice.formulas import parts_of
from rules.dice.pool import Pool
from rules.kit.playbook import BY_KEY, TACTICS, Tactic
from rules.randomness import pick
from rules.refusal import Refusal
from rules.rulebooks.characters import value_as_dice
from rules.rulebooks.compiled import Move, Profile
from rules.rulebooks.model import Kind
from rules.rulebooks.sheet import Action, Track
from rules.sides import ENEMIES, PARTY, side_key
from rules.sums import Part, if_any

STALE_AFTER_ROUNDS = 3
CLIMBING = "at a climber"
"""The tag of an attack on someone who is climbing up to the attacker."""
FOOTING = "footing"
"""The stat by which a rulebook gives its own bonuses for charging and for high ground."""
_POINTS_IN_A_STEP = {100: 1, 20: 5}

AttackKind = Literal["shot", "melee", "boulder"]


@dataclass(frozen=True, slots=True)
class Plan:
    situations: tuple[str, ...] = ()
    assets: tuple[str, ...] = ()
    tactic_key: str = ""
    rounds: int = 0
    """How many rounds have ended since the tactic was chosen."""
    reminded_at: int = 0
    """What `rounds` was when the GM was last urged to change."""

    @property
    def tactic(self) -> Tactic | None:
        return BY_KEY.get(self.tactic_key)

    @property
    def is_stale(self) -> bool:
        return self.rounds >= STALE_AFTER_ROUNDS

    @property
    def reminder_due(self) -> bool:
        return self.rounds - self.reminded_at >= STALE_AFTER_ROUNDS


def offers(plan: Plan) -> list[Tactic]:
    """The tactics that fit, never the one in use. The original ones come first."""

    def answered(tactic: Tactic) -> int:
        return len(set(tactic.answers.split()).intersection(plan.situations))

    def possible(tactic: Tactic) -> bool:
        return not tactic.needs or not set(tactic.needs.split()).isdisjoint(plan.assets)

    fitting = [it for it in TACTICS if answered(it) and possible(it) and it is not plan.tactic]
    return sorted(fitting, key=lambda it: (it.house, not it.needs, -answered(it)))


def choose(plan: Plan, tactic: Tactic) -> Plan:
    if tactic is plan.tactic:
        raise Refusal(f"“{tactic.name}” is already their plan.")
    return replace(plan, tactic_key=tactic.key, rounds=0, reminded_at=0)


def after_round(plan: Plan) -> Plan:
    return replace(plan, rounds=plan.rounds + 1) if plan.tactic else plan


def tactic_for(plans: Mapping[str, Plan], side: str, played: Container[str]) -> Tactic | None:
    return plan.tactic if (plan := plan_of(plans, side, played)) else None


def plan_of(plans: Mapping[str, Plan], side: str, played: Container[str]) -> Plan | None:
    """A side with no plan follows the Enemies', unless its key is one that players are on."""
    by_side, enemies = {side_key(name): it for name, it in plans.items()}, side_key(ENEMIES)
    plan = by_side.get(side := side_key(side))
    if plan is None and side == enemies and len(plans) == 1:
        [plan] = plans.values()
    elif plan is None and side not in played:
        plan = by_side.get(enemies)
    return plan


def is_volley(tactic: Tactic | None, kind: AttackKind) -> bool:
    return tactic is not None and tactic.volley and kind == "shot"


def attack_kind(action: Action) -> AttackKind:
    for kind in get_args(AttackKind):
        if kind in action.tags:
            return cast(AttackKind, kind)
    return "shot" if action.is_shot else "melee"


@lru_cache(maxsize=256)
def largest_die(kind: Kind) -> int:
    formulas = [value.formula for value in kind.rolls.values()]
    formulas += [outcome.when for outcome in kind.outcomes if outcome.when is not None]
    parts = (part for formula in formulas for part in parts_of(formula))
    return max((part.die.faces[-1] for part in parts if isinstance(part, Pool)), default=0)


@lru_cache(maxsize=256)
def _skill(move: Move, profile: Profile, tracks: tuple[tuple[str, int, int], ...]) -> int:
    sheet = replace(profile.sheet, tracks={name: Track(*ends) for name, *ends in tracks})
    skill = value_as_dice(profile.book, move.action, sheet, "skill", move.kind)
    return int(skill) if skill.isdecimal() else 0


class Tactics(Plugin):
    """Applies each side's plan. Five points of it are 1 on a d20, and ten are 1 on other dice."""

    is_rehearsed = True

    def __init__(self, plans: Mapping[str, Plan]) -> None:
        self.plans = plans
        self._known: dict[tuple[str, int], Tactic | None] = {}

    def tactic(self, fight: Fight, who: Combatant) -> Tactic | None:
        if who.is_player:
            return None
        if (key := (who.team, fight.tracker.joined)) not in self._known:
            played = {each.team for each in fight.tracker.combatants.values() if each.owner_id}
            self._known[key] = tactic_for(self.plans, who.team, {*played, side_key(PARTY)})
        return self._known[key]

    def conduct(self, fight: Fight, actor: Combatant) -> Conduct:
        return tactic.conduct if (tactic := self.tactic(fight, actor)) else ""

    def is_at_random(self, fight: Fight, actor: Combatant, move: Move) -> bool:
        tactic = self.tactic(fight, actor)
        return bool(tactic) and not move.action.area and is_volley(tactic, attack_kind(move.action))

    def aim(self, fight: Fight, act: Act, move: Move, target: Combatant) -> Combatant:
        """A volley falls among those in the zone at which it is aimed."""
        if not self.is_at_random(fight, act.actor, move):
            return target
        foes = act.reserves or foes_of(fight, act.actor)
        group = [each for each in foes if each.is_standing and each.zone == target.zone]
        return pick(fight.dice, group or [target])

    def adjust(self, fight: Fight, swing: Swing) -> None:
        ours, theirs = self.tactic(fight, swing.actor), self.tactic(fight, swing.target)
        move = swing.move
        if not ((ours or theirs) and move.is_attack and "modifier" in move.kind.uses):
            return
        parts = self._own_parts(fight, swing, ours) if ours else []
        if theirs and attack_kind(move.action) != "melee":
            is_counted = theirs.against_climbers and _has_cover(fight, swing)
            parts += if_any("cover", theirs.cover * (not is_counted))
        step = _POINTS_IN_A_STEP.get(largest_die(move.kind), 10)
        for part in parts:
            swing.bonuses += if_any(part.name, int(part.value / step))

    def _own_parts(self, fight: Fight, swing: Swing, tactic: Tactic) -> list[Part]:
        """What the ground gives under the rulebook counts once with the same from a tactic."""
        actor, move, kind, parts = swing.actor, swing.move, attack_kind(swing.move.action), []
        ground = fight.tracker.ground if actor.number and swing.target.number else None
        has_footing = ground is not None and FOOTING in fight.book.stats
        if is_volley(tactic, kind):
            tracks = tuple(
                (name, each.current, each.maximum) for name, each in actor.tracks.items()
            )
            parts += if_any("packed group", _skill(move, actor.profile, tracks))
        # The table sees these names, and a ruse such as a feigned rout must not be given away.
        name = "tactic" if tactic.house else tactic.name.lower()
        is_counted = tactic.only == "melee" and has_footing and actor.moved
        parts += if_any(name, tactic.to_hit * (tactic.only in ("", kind) and not is_counted))
        has_climbed = bool(ground and Situation(fight, actor, swing.target).get("climbed", 0))
        if (has_climbed or CLIMBING in move.action.tags) and not (has_climbed and has_footing):
            parts += if_any("against a climber", tactic.against_climbers)
        swing.extras += if_any("boulder", tactic.boulder_damage * (kind == "boulder"))
        if tactic.lobs and ground and HIGH not in ground.zones[swing.target.zone].features:
            swing.facts["apart"] = 0
        return parts


def _has_cover(fight: Fight, swing: Swing) -> bool:
    ground = fight.tracker.ground
    if ground is None or not distance(fight.tracker, swing.actor, swing.target):
        return False
    features = ground.zones[swing.target.zone].features
    return any(fight.book.condition_rule(name) for name in {COVER, HIGH}.intersection(features))
