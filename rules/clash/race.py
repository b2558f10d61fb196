"""How fast one fighter can put another out, with the best mix of building and unleashing."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import mul
from typing import Literal

from rules.clash import odds
from rules.clash.contest import Bonus, momentum_bonus
from rules.clash.decisions import Declare
from rules.clash.house_rules import HouseRules
from rules.clash.legality import attack_traits, fullest_answer
from rules.clash.odds import Forecast, Side
from rules.clash.powers import Power
from rules.clash.state import OUT_AT, Clash, Fighter

Plan = Literal["attack", "build", "unleash"]

# Sixteen dice fell nearly anyone, so the table treats every larger pool as that.
FULL_POOL = 16
HORIZON = 16
_POOLS = range(FULL_POOL + 1)
_AS_GOOD_AS_DONE = 1 - 1e-5
# Each turn with a power is one more table for every pair of foes, so a crowd counts only one.
_POWERED_TURNS = 3
_CROWD = 6

_Curve = tuple[float, ...]
"""The chance of having finished within 0, 1, 2… turns."""
_Layer = list["array[float]"]
"""The chance of finishing within some number of turns, by [damage still needed][pool]."""


@dataclass(frozen=True, slots=True)
class Prospects:
    """The chance of dealing 0 to 5 damage with each size of pool, and of each gain by building."""

    damage: tuple[tuple[float, ...], ...]
    gains: tuple[float, ...]


class Race:
    """One fighter's attack on one target, solved for every wound and pool by value iteration.

    With `then`, the prospects hold for one turn only, as a power's do, and that race follows.
    """

    def __init__(self, prospects: Prospects, then: "Race | None" = None) -> None:
        self.prospects = prospects
        self.then: Race = then or self
        done, never = (array("d", [chance] * len(_POOLS)) for chance in (1, 0))
        self.within: list[_Layer] = [[done] + [never] * OUT_AT]
        for turns in range(HORIZON):
            later = self.then.within[turns]
            now = [
                done
                if later[needed][0] > _AS_GOOD_AS_DONE
                else array("d", map(max, *self._finishes(later, needed, _POOLS).values()))
                for needed in range(1, OUT_AT + 1)
            ]
            self.within.append([done, *now])
        self._quickest: dict[tuple[int, int], Plan] = {}

    def curve(self, needed: int, pool: int) -> _Curve:
        needed, pool = max(needed, 0), min(pool, FULL_POOL)
        return tuple(layer[needed][pool] for layer in self.within)

    def turns(self, needed: int, pool: int) -> float:
        """How many turns it takes on average, up to the horizon."""
        return HORIZON + 1 - sum(self.curve(needed, pool))

    def best_plan(self, needed: int, pool: int, turns_left: _Curve) -> Plan:
        """`turns_left[n]` is the chance of getting exactly n turns after this one."""
        worth: dict[Plan, float] = {}
        for later, chance in zip(self.then.within, turns_left, strict=False):
            for plan, (finishes,) in self._finishes(later, needed, [min(pool, FULL_POOL)]).items():
                # Haste breaks the ties of a race that is already won or lost.
                worth[plan] = worth.get(plan, 0.0) + (chance + 1e-4) * finishes
        best = max(worth, key=worth.__getitem__)
        return "attack" if best == "unleash" and not pool else best

    def quickest_plan(self, needed: int, pool: int) -> Plan:
        if (needed, pool) not in self._quickest:
            self._quickest[needed, pool] = self.best_plan(needed, pool, (1.0,) * HORIZON)
        return self._quickest[needed, pool]

    def _finishes(
        self, later: _Layer, needed: int, pools: Sequence[int]
    ) -> dict[Plan, list[float]]:
        """For each plan and pool, the chance of finishing with one turn more than `later` has."""
        damage, gains = self.prospects.damage, self.prospects.gains
        hit = list(
            zip(*(later[max(0, needed - dealt)] for dealt in range(OUT_AT + 1)), strict=True)
        )
        built = later[needed] + later[needed][-1:] * FULL_POOL
        return {
            "attack": [sum(map(mul, damage[0], hit[pool])) for pool in pools],
            "unleash": [sum(map(mul, damage[pool], hit[0])) for pool in pools],
            "build": [sum(map(mul, gains, built[pool:])) for pool in pools],
        }


def best_effort(attacker: Fighter, target: Fighter) -> Declare:
    """An attack with the trait, knacks and external trait that roll highest."""
    efforts = [fullest_answer(attacker, trait) for trait in attack_traits(attacker)]
    best = max(efforts, key=lambda effort: odds.mean_roll(odds.answering(attacker.hero, effort)))
    return Declare("attack", target.name, best.trait, best.knacks, best.external)


def best_power(rules: HouseRules, fighter: Fighter) -> Power | None:
    """The strongest that they can pay for, unless its Energy would buy more momentum."""
    worthwhile = (
        power
        for power in fighter.hero.powers
        if power.cost <= fighter.energy
        and _mean_bonus(power) > (power.cost if rules.energy_momentum else 0)
    )
    return max(worthwhile, key=_mean_bonus, default=None)


def _mean_bonus(power: Power) -> float:
    return odds.extras((Bonus("", expression=power.bonus),)).mean


def spendable_pool(clash: Clash, fighter: Fighter) -> int:
    """Their momentum, and what they could buy with the Energy that no power needs."""
    if not clash.house_rules.energy_momentum:
        return fighter.momentum
    power = best_power(clash.house_rules, fighter)
    reserved = power.cost * _powered_turns(clash, fighter, power) if power else 0
    return fighter.momentum + fighter.energy - reserved


def _powered_turns(clash: Clash, fighter: Fighter, power: Power) -> int:
    most = _POWERED_TURNS if len(clash.fighters) <= _CROWD else 1
    return min(most, fighter.energy // power.cost) if power.cost else most


def offence(clash: Clash, attacker: Fighter) -> tuple[Side, ...]:
    """The roll of each turn to come, the last of which goes on for good."""
    effort = best_effort(attacker, attacker)
    plain = odds.attacking(attacker, effort)
    if (power := best_power(clash.house_rules, attacker)) is None:
        return (plain,)
    powered = odds.attacking(attacker, replace(effort, power=power.name))
    if not power.cost:
        return (powered,)
    return (powered,) * _powered_turns(clash, attacker, power) + (plain,)


def defences(target: Fighter) -> tuple[Side, ...]:
    return tuple(odds.strongest_answers(target))


def race(clash: Clash, attacker: Fighter, target: Fighter) -> Race:
    return race_between(clash.house_rules, offence(clash, attacker), defences(target))


def race_between(rules: HouseRules, attacks: tuple[Side, ...], answers: tuple[Side, ...]) -> Race:
    return _solved(rules, tuple((attack, odds.best_defence(attack, answers)) for attack in attacks))


@lru_cache(maxsize=512)
def _solved(rules: HouseRules, exchanges: tuple[tuple[Side, Side], ...]) -> Race:
    then = _solved(rules, exchanges[1:]) if exchanges[1:] else None
    return Race(_prospects(rules, *exchanges[0]), then)


@lru_cache(maxsize=512)
def _prospects(rules: HouseRules, attack: Side, defence: Side) -> Prospects:
    damage = []
    for pool in _POOLS:
        unleashed = attack._replace(bonuses=(*attack.bonuses, momentum_bonus(pool)))
        forecast = Forecast(rules, unleashed, defence)
        at_least = [1.0, *(forecast.deals(dealt) for dealt in range(1, OUT_AT + 1)), 0.0]
        damage.append(tuple(at_least[dealt] - at_least[dealt + 1] for dealt in range(OUT_AT + 1)))
    gains = [0.0] * (FULL_POOL + 1)
    for gained, chance in odds.gains(Forecast(rules, attack, defence)).items():
        gains[min(gained, FULL_POOL)] += chance
    return Prospects(tuple(damage), tuple(gains))


def first_to_finish(mover: _Curve, other: _Curve) -> float:
    """The chance that the fighter on turn wins a duel."""
    wins = sum((mover[n] - mover[n - 1]) * (1 - other[n - 1]) for n in range(1, len(mover)))
    return wins + (1 - mover[-1]) * (1 - other[-1]) / 2
