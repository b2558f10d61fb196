"""Rules of thumb for a fight of three or more, where exact play is out of reach.

Everything is measured in *presence*: 1 for a fresh fighter, less as they are hurt or stunned, and
0 once they are out. The numbers here are chosen by judgement, except the two marked as fitted.
"""

from functools import lru_cache
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from rules.mma.autopilot.foresight import Matchup, Scene, aftermath, sensible_moves
from rules.mma.contests import opponent_in
from rules.mma.decisions import Decision
from rules.mma.odds import Branch, branches, harms, recovery_chance, steadiness, success_chance
from rules.mma.setup import HouseRules
from rules.mma.sheet import Sheet
from rules.mma.state import Fight, Fighter
from rules.mma.tables import POSITIONS, Position
from rules.mma.turns import points_against

_PATIENCE = 0.6
"""What a gain next round is worth beside one now."""
_ROUNDS_AHEAD = 5
_LEAST_THREAT = 0.02
_OPPONENTS_SAMPLED = 3
_GANG = 2
"""How many opponents are expected to use one opening."""
CROWD_EXPONENT = 0.25
# For what a side deals and what it can take. Fitted to self-play: see tests/bench/fit_constants.py.
POWER_EXPONENTS = (1.2, 1.8)
_WRESTLING = frozenset({"clinch", "takedown", "improve", "escape"})

# A move as its gain, and the chance of going on in each position.
_Prospect = tuple[float, list[tuple[float, Position]]]


class _Sizing(NamedTuple):
    """What the first corner of a match-up makes of the second."""

    edge: dict[Position, float]
    """By position, how much more they stand to gain than to lose, the opponent moving next."""
    threat: dict[Position, float]
    """By position, what they could gain each round if the opponent did not fight back."""
    opening: float
    """How much more the opponent gains from a move if left an opening."""


def merit(fight: Fight, decision: Decision) -> float:
    """How good a sensible move looks. Hurting a dangerous opponent counts for more."""
    actor, opponent = fight.actor, opponent_in(fight, decision)
    if decision.weapon:
        return _merit_of_arming(fight, decision)
    if opponent is None or not opponent.in_fight:
        return 0
    sizing = _size_up(Matchup.of(fight, actor, opponent))
    gain, onward = _prospect(fight, decision, actor.seat)
    shift = sum(chance * (sizing.edge[to] - sizing.edge[actor.position]) for chance, to in onward)
    if opponent.state != "active":
        shift = 0  # no position is worth the time while others can still hit back
    if decision.move == "kick" and actor.position == "standing":
        free = [each for each in fight.opponents_of(actor) if each.shown_position == "standing"]
        gain -= (1 - success_chance(fight, decision)) * sizing.opening * min(len(free), _GANG)
    return (gain + shift) * sqrt(_threat(fight, opponent, actor))


def _merit_of_arming(fight: Fight, decision: Decision) -> float:
    success = branches(fight, decision)[-1]
    if success.margin <= 0:
        return 0
    armed = aftermath(fight, decision, success)
    best = max(merit(armed, each) for each in sensible_moves(armed) if not each.weapon)
    return success.chance * _PATIENCE * best


def win_chances(fight: Fight) -> dict[str, float]:
    """After Lanchester: a side's power is what it deals times what it can take."""
    sides: dict[str, list[Fighter]] = {}
    for fighter in fight.fighters:
        if fighter.in_fight:
            sides.setdefault(fighter.side, []).append(fighter)
    steepness = sum(map(len, sides.values())) ** CROWD_EXPONENT  # luck evens out in a crowd
    powers = {side: power_of(fight, sides[side], POWER_EXPONENTS) ** steepness for side in sides}
    chances = {side: power / sum(powers.values()) for side, power in powers.items()}
    return _allowing_for_the_bell(fight, chances)


def power_of(fight: Fight, fighters: list[Fighter], exponents: tuple[float, float]) -> float:
    opponents = fight.opponents_of(fighters[0])
    dealing = taking = 0.0
    for place, fighter in enumerate(fighters):
        first = place % len(opponents)
        sample = (opponents[first:] + opponents[:first])[:_OPPONENTS_SAMPLED]
        stunned = fighter.state != "active"
        presence = _presence(fight.rules, fighter.sheet, fighter.damage, stunned)
        taking += presence
        threat = fmean([_threat(fight, fighter, opponent) for opponent in sample])
        dealing += (presence if stunned else 1) * threat
    return float(dealing ** exponents[0] * taking ** exponents[1])


def _allowing_for_the_bell(fight: Fight, chances: dict[str, float]) -> dict[str, float]:
    """As the round limit nears, the lead on points counts for more."""
    if fight.rules.round_limit is None:
        return chances
    taken = points_against(fight)
    leaders = [side for side in taken if taken[side] == min(taken.values())]
    weight = _PATIENCE ** (fight.rules.round_limit - fight.round + 1)
    return {
        side: (1 - weight) * chance + weight * (side in leaders) / len(leaders)
        for side, chance in chances.items()
    }


def _threat(fight: Fight, attacker: Fighter, victim: Fighter) -> float:
    threat = _size_up(Matchup.of(fight, attacker, victim)).threat[attacker.position]
    return threat + _LEAST_THREAT


def _presence(rules: HouseRules, sheet: Sheet, damage: int, stunned: bool) -> float:
    fresh = steadiness(rules, sheet, 0)
    left = 0.4 + 0.6 * max(0, 1 - damage / (40 * fresh))
    if not stunned:
        return left
    recovery = recovery_chance(rules, sheet, damage)
    return left * 0.8 * recovery / (recovery + 0.25)


def _prospect(fight: Fight, decision: Decision, seat: int) -> _Prospect:
    """The presence that a move takes from its opponent, and where it leaves this seat's fighter."""
    opponent = opponent_in(fight, decision)
    gain, onward = 0.0, []
    for branch in branches(fight, decision):
        gain += branch.chance * _gain(fight.rules, opponent, branch) if opponent else 0
        if not branch.finishes:
            moves_anyone = branch.margin > 0 and decision.move in _WRESTLING
            after = aftermath(fight, decision, branch) if moves_anyone else fight
            onward.append((branch.chance, after.fighters[seat].position))
    return gain, onward


def _gain(rules: HouseRules, victim: Fighter, branch: Branch) -> float:
    sheet, damage, stunned = victim.sheet, victim.damage, victim.state != "active"
    if branch.finishes:
        return _presence(rules, sheet, damage, stunned)
    if branch.blow is None:
        return 0
    return _presence(rules, sheet, damage, stunned) - sum(
        harm.shrugged * _presence(rules, sheet, damage + harm.amount, stunned)
        + harm.stunned * _presence(rules, sheet, damage + harm.amount, True)
        for harm in harms(rules, victim, branch.blow)
    )


@lru_cache(maxsize=2048)
def _size_up(matchup: Matchup) -> _Sizing:
    """Play the pair's few positions out for some rounds, leaving aside how damage builds up."""
    own, theirs = (_prospects(matchup, mover) for mover in (0, 1))
    edge = alone = dict.fromkeys(POSITIONS, 0.0)
    for _ in range(_ROUNDS_AHEAD):
        alone = _best(own, alone, _PATIENCE)
        against = {position: -value for position, value in _best(own, edge, 1).items()}
        edge = {position: -value for position, value in _best(theirs, against, _PATIENCE).items()}
    threat = {position: value * (1 - _PATIENCE) for position, value in alone.items()}
    exposed = _prospects_in(matchup.staged(Scene("standing", ("opening", "ready")), 1))
    opening = max(gain for gain, _ in exposed) - max(gain for gain, _ in theirs["standing"])
    return _Sizing(edge, threat, opening)


def _prospects(matchup: Matchup, mover: int) -> dict[Position, list[_Prospect]]:
    """One corner's moves, by the first corner's position."""
    return {each: _prospects_in(matchup.staged(Scene(each), mover)) for each in POSITIONS}


def _prospects_in(fight: Fight) -> list[_Prospect]:
    return [_prospect(fight, decision, 0) for decision in sensible_moves(fight)]


def _best(
    prospects: dict[Position, list[_Prospect]], later: dict[Position, float], discount: float
) -> dict[Position, float]:
    return {
        position: max(
            gain + discount * sum(chance * later[to] for chance, to in onward)
            for gain, onward in moves
        )
        for position, moves in prospects.items()
    }
