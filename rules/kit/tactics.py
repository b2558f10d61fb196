"""A side's plan: which tactics answer the party, and what the chosen one does to attacks."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from rules.kit.percentile import Part, if_any
from rules.kit.playbook import BY_KEY, TACTICS, Tactic
from rules.refusal import Refusal
from rules.sides import ENEMIES, side_key

STALE_AFTER_ROUNDS = 3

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


def chance_parts(
    skill: int,
    kind: AttackKind,
    attackers: Tactic | None,
    defenders: Tactic | None,
    *,
    climbing: bool = False,
) -> list[Part]:
    """The skill, and what each side's tactic does to it. Doubling comes before any modifier."""
    parts = [Part("skill", skill)]
    if attackers:
        parts += if_any("packed group", skill * is_volley(attackers, kind))
        # The table sees these names, and a ruse such as a feigned rout must not be given away.
        parts += if_any("tactic" if attackers.house else attackers.name.lower(), attackers.to_hit)
        parts += if_any("against a climber", attackers.against_climbers * climbing)
    if defenders and kind != "melee":
        parts += if_any("cover", defenders.cover)
    return parts


def damage_parts(kind: AttackKind, attackers: Tactic | None) -> list[Part]:
    return if_any("boulder", attackers.boulder_damage) if attackers and kind == "boulder" else []
