"""Each side's chance of winning: worked out for a duel, and played out in brief for a melee."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import inf
from random import Random

from rules.clash import engine, race
from rules.clash.decisions import FullDamage
from rules.clash.race import FULL_POOL, Race, spendable_pool
from rules.clash.state import OUT_AT, Clash, Fighter
from rules.randomness import ScriptedDice

# Play-outs share this many fighters between them, so a crowd costs about what a trio does.
_PLAY_OUT_BUDGET = 1200
_LONGEST_PLAY_OUT = 30
# Fitted to self-play: see tests/bench/fit_constants.py. Other numbers are chosen by judgement.
CONFIDENCE = 0.75


def win_chances(clash: Clash) -> dict[str, float]:
    if clash.phase == "seize":
        clash = clash.copy()
        engine.apply(clash, FullDamage(), ScriptedDice(()))
    chances = dict.fromkeys((fighter.side for fighter in clash.fighters), 0.0)
    if (winner := clash.winner) is not None:
        return chances | {winner: 1.0}
    in_order = clash.fighters[clash.turn :] + clash.fighters[: clash.turn]
    active = [fighter for fighter in in_order if fighter.active]
    if len(active) > 2:
        return chances | _Melee(clash, active).chances()
    mover, other = active
    chance = _hedged(duel_chance(clash, mover, other))
    return chances | {mover.side: chance, other.side: 1 - chance}


def _hedged(chance: float) -> float:
    """A race leaves out seizing control, scenery and pain momentum, and so is too sure."""
    own, theirs = chance**CONFIDENCE, (1 - chance) ** CONFIDENCE
    return float(own / (own + theirs))


def finishing_curve(clash: Clash, attacker: Fighter, target: Fighter) -> tuple[float, ...]:
    contest = race.race(clash, attacker, target)
    return contest.curve(OUT_AT - target.damage, spendable_pool(clash, attacker))


def duel_chance(clash: Clash, mover: Fighter, other: Fighter) -> float:
    """The chance of the fighter on turn, if the two were alone."""
    curves = finishing_curve(clash, mover, other), finishing_curve(clash, other, mover)
    return min(1.0, max(0.0, race.first_to_finish(*curves)))


def urgency(own_turns: float, their_turns: float) -> float:
    """Lowest for the foe to go for: quick to put out, and close to putting someone out."""
    return own_turns * their_turns


@dataclass(frozen=True, slots=True)
class _Tables:
    """A race laid out for quick play: all by [damage still needed][pool], or by [pool]."""

    race: Race
    turns: list[list[float]]
    damage: list[list[float]]
    gains: list[float]


_Foes = list[dict[int, _Tables]]
"""In one round, each fighter's tables against each of their foes."""


@lru_cache(maxsize=512)
def _tables(solved: Race) -> _Tables:
    pools = range(FULL_POOL + 1)
    return _Tables(
        solved,
        [[solved.turns(needed, pool) for pool in pools] for needed in range(OUT_AT + 1)],
        [list(accumulate(chances[:-1])) for chances in solved.prospects.damage],
        list(accumulate(solved.prospects.gains[:-1])),
    )


class _Melee:
    """Three or more fighters, in the order in which they move."""

    def __init__(self, clash: Clash, fighters: list[Fighter]) -> None:
        rules = clash.house_rules
        attacks = [race.offence(clash, fighter) for fighter in fighters]
        defences = [race.defences(fighter) for fighter in fighters]
        self._sides = [fighter.side for fighter in fighters]
        self._needed = [OUT_AT - fighter.damage for fighter in fighters]
        self._pools = [min(FULL_POOL, spendable_pool(clash, fighter)) for fighter in fighters]
        self._pain = rules.pain_momentum
        foes = [
            {
                foe: _tables(race.race_between(rules, attack, defences[foe]))
                for foe, other_side in enumerate(self._sides)
                if other_side != side
            }
            for side, attack in zip(self._sides, attacks, strict=True)
        ]
        self._rounds: list[_Foes] = [foes]
        for _ in range(max(map(len, attacks)) - 1):
            foes = [{foe: _tables(it.race.then) for foe, it in own.items()} for own in foes]
            self._rounds.append(foes)
        self._rounds += [foes] * (_LONGEST_PLAY_OUT - len(self._rounds))

    def chances(self) -> dict[str, float]:
        # The seed is fixed so that one position always gets one estimate.
        generator = Random(0)
        wins = Counter(
            self._play_out(generator) for _ in range(_PLAY_OUT_BUDGET // len(self._sides))
        )
        # Half a win each keeps a side that is still standing off 0%.
        shares = {side: wins[side] + 0.5 for side in self._sides}
        return {side: share / sum(shares.values()) for side, share in shares.items()}

    def _play_out(self, generator: Random) -> str:
        needed, pools = self._needed[:], self._pools[:]
        for foes in self._rounds:
            for mover, side in enumerate(self._sides):
                if needed[mover] and not self._move(foes, mover, needed, pools, generator.random()):
                    return side
        return self._sides[needed.index(max(needed))]

    def _move(
        self, foes: _Foes, mover: int, needed: list[int], pools: list[int], luck: float
    ) -> bool:
        """Take one turn; False if no foe is left."""
        pool = pools[mover]
        target, lowest = -1, inf
        for foe, tables in foes[mover].items():
            if needed[foe]:
                theirs = foes[foe][mover].turns[needed[mover]][pools[foe]]
                if (score := urgency(tables.turns[needed[foe]][pool], theirs)) < lowest:
                    target, lowest = foe, score
        if target < 0:
            return False
        tables = foes[mover][target]
        plan = tables.race.quickest_plan(needed[target], pool)
        if plan == "build":
            pools[mover] = min(FULL_POOL, pool + bisect(tables.gains, luck))
            return True
        spent = pool if plan == "unleash" else 0
        dealt = bisect(tables.damage[spent], luck)
        pools[mover] -= spent
        needed[target] = max(0, needed[target] - dealt)
        if self._pain:
            pools[target] = min(FULL_POOL, pools[target] + dealt)
        return True
