"""A side's plan: which tactics answer the party, and what the chosen one does to attacks."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, cast, get_args

from rules.combat.decisions import Act
from rules.combat.fight import Fight
from rules.combat.legal import foes_of
from rules.combat.plugins import Plugin, Swing
from rules.combat.state import Combatant
from rules.dice.formulas import parts_of
from rules.dice.pool import Pool
from rules.kit.playbook import BY_KEY, TACTICS, Tactic
from rules.randomness import pick
from rules.refusal import Refusal
from rules.rulebooks.characters import value_as_dice
from rules.rulebooks.compiled import Move
from rules.rulebooks.linking import ARMS_LENGTH, RANGED
from rules.rulebooks.model import Kind
from rules.rulebooks.sheet import Action, look_up, stat_key
from rules.sides import ENEMIES, PARTY, side_key
from rules.sums import if_any

STALE_AFTER_ROUNDS = 3
CLIMBING = "at a climber"
"""The tag of an attack on someone who is climbing up to the attacker."""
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
    """A side with no plan follows the Enemies', unless its key is one that players are on."""
    by_side, enemies = {side_key(name): it for name, it in plans.items()}, side_key(ENEMIES)
    plan = by_side.get(side := side_key(side))
    if plan is None and side == enemies and len(plans) == 1:
        [plan] = plans.values()
    elif plan is None and side not in played:
        plan = by_side.get(enemies)
    return plan.tactic if plan else None


def is_volley(tactic: Tactic | None, kind: AttackKind) -> bool:
    return tactic is not None and tactic.volley and kind == "shot"


def attack_kind(action: Action) -> AttackKind:
    """An action is a shot if it is tagged as one, has a range, is `ranged` or uses BS."""
    for kind in get_args(AttackKind):
        if kind in action.tags:
            return cast(AttackKind, kind)
    written = look_up(action.values, RANGED)
    is_ranged = action.reach > ARMS_LENGTH if written is None else written != "0"
    uses_bs = stat_key(look_up(action.values, "skill") or "") == "bs"
    return "shot" if is_ranged or uses_bs else "melee"


@lru_cache(maxsize=256)
def largest_die(kind: Kind) -> int:
    formulas = [value.formula for value in kind.rolls.values()]
    formulas += [outcome.when for outcome in kind.outcomes if outcome.when is not None]
    parts = (part for formula in formulas for part in parts_of(formula))
    return max((part.die.faces[-1] for part in parts if isinstance(part, Pool)), default=0)


class Tactics(Plugin):
    """Applies each side's plan. Five points of it are 1 on a d20, and ten are 1 on other dice."""

    def __init__(self, plans: Mapping[str, Plan]) -> None:
        self._plans = plans

    def tactic(self, fight: Fight, who: Combatant) -> Tactic | None:
        if who.owner_id:
            return None
        played = {each.team for each in fight.tracker.combatants.values() if each.owner_id}
        return tactic_for(self._plans, who.team, {*played, side_key(PARTY)})

    def is_at_random(self, fight: Fight, actor: Combatant, move: Move) -> bool:
        tactic = self.tactic(fight, actor)
        return not move.action.area and is_volley(tactic, attack_kind(move.action))

    def aim(self, fight: Fight, act: Act, move: Move, target: Combatant) -> Combatant:
        if not self.is_at_random(fight, act.actor, move):
            return target
        group = [each for each in act.reserves or foes_of(fight, act.actor) if each.is_standing]
        return pick(fight.dice, group or [target])

    def adjust(self, fight: Fight, swing: Swing) -> None:
        move, kind = swing.move, attack_kind(swing.move.action)
        ours, theirs = self.tactic(fight, swing.actor), self.tactic(fight, swing.target)
        if not ((ours or theirs) and move.is_attack and "modifier" in move.kind.uses):
            return
        parts = []
        if ours:
            if is_volley(ours, kind):
                sheet = replace(swing.actor.profile.sheet, tracks=swing.actor.tracks)
                skill = value_as_dice(fight.book, move.action, sheet, "skill", move.kind)
                parts += if_any("packed group", int(skill) if skill.isdecimal() else 0)
            # The table sees these names, and a ruse such as a feigned rout must not be given away.
            name = "tactic" if ours.house else ours.name.lower()
            parts += if_any(name, ours.to_hit * (ours.only in ("", kind)))
            if CLIMBING in move.action.tags:
                parts += if_any("against a climber", ours.against_climbers)
            swing.extras += if_any("boulder", ours.boulder_damage * (kind == "boulder"))
        if theirs and kind != "melee":
            parts += if_any("cover", theirs.cover)
        step = _POINTS_IN_A_STEP.get(largest_die(move.kind), 10)
        for part in parts:
            swing.bonuses += if_any(part.name, int(part.value / step))
