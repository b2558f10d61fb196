"""A champion, who tries a few stances by simulation as each round comes, and takes the best."""

from dataclasses import replace
from statistics import fmean, stdev

from rules.autopilot.playing import play_on
from rules.autopilot.veteran import Stance
from rules.autopilot.weighing import reserve
from rules.combat import reach
from rules.combat.decisions import Leave
from rules.combat.engine import decide
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.randomness import RandomDice
from rules.rulebooks.sheet import Track

_ROUNDS_AHEAD = 10
_COMBATANTS_TRIED = 160
"""Over the trials of one stance, so that a large fight has fewer."""
_MOST_TRIALS, _FEWEST_TRIALS = 20, 4
_DOUBT = 1.3
"""By how many standard errors a stance must beat the veteran's."""
_ADVANCING, _WAITING = (Stance("rushes"), Stance("flanks")), (Stance("lures"), Stance("climbs"))


def advise(fight: Fight, actor: Combatant) -> Stance | None:
    """Return the stance that does best on dice of its own, against the foes who are in view."""
    model = _as_seen_by(fight, actor)
    allies = [each for each in model.tracker.combatants.values() if each.team == actor.team]
    moves = [move for ally in allies if ally.is_standing for move in ally.profile.build.moves]
    stances: list[Stance | None] = [None]
    if model.tracker.ground:
        stances += _ADVANCING + _WAITING * _may_wait(model, allies)
    stances += [Stance(support=0), Stance(support=2.5)] * any(not move.is_hostile for move in moves)
    trials = min(
        max(_COMBATANTS_TRIED // len(model.tracker.combatants), _FEWEST_TRIALS), _MOST_TRIALS
    )
    usual = [_trial(model, actor.team, Stance(), seed) for seed in range(trials)]
    best: Stance | None = Stance()
    most = 0.0
    for stance in stances:
        gains = [_trial(model, actor.team, stance, seed) - usual[seed] for seed in range(trials)]
        if (gain := fmean(gains) - _DOUBT * stdev(gains) / trials**0.5) > most:
            best, most = stance, gain
    return best


def _may_wait(fight: Fight, allies: list[Combatant]) -> bool:
    """Return False once nothing is happening, or two champions could wait for each other."""
    tracker, standing = fight.tracker, [each for each in allies if each.is_standing]
    foes = [each for each in tracker.seen() if each.team != allies[0].team and each.is_standing]
    if tracker.now.round == 1 or any(foe.moved for foe in foes):
        return True
    return any(
        move.is_hostile and not move.action.costs and reach.in_reach(tracker, ally, move, foes)
        for ally in standing
        for move in ally.profile.build.moves
    )


def _as_seen_by(fight: Fight, actor: Combatant) -> Fight:
    model = fight.copy()
    model.plugins = tuple(plugin for plugin in model.plugins if plugin.is_rehearsed)
    everyone = list(model.tracker.combatants.values())
    decide(
        model,
        Leave([each for each in everyone if each.hidden and each.team != actor.team]),
        RandomDice.seeded(0),
    )
    for each in everyone:
        if each.team == actor.team and each.orders.strength != "novice":
            each.orders = replace(each.orders, strength="champion")
        elif each.team != actor.team:
            each.orders = replace(each.orders, strength="veteran")
    return model


def _trial(model: Fight, team: str, stance: Stance | None, seed: int) -> float:
    """Return the share of its points that a side has left, less the share that its foes have."""
    fight = model.copy()
    last_round = fight.tracker.now.round + _ROUNDS_AHEAD
    ending = play_on(fight, RandomDice.seeded(seed), "veteran", lambda *_: stance, last_round)
    if ending.winner is None and _foes_points(fight, team) == _foes_points(model, team):
        return -1  # Or a side that is losing would rather never fight.
    left, most = [0.0, 0.0], [1.0, 1.0]
    for each in fight.tracker.combatants.values():
        if points := each.points:
            side, more = each.team != team, reserve(each.profile) + points.maximum / 2
            most[side] += points.maximum + more
            left[side] += (points.current + more) * (each.is_standing or each.arrives > last_round)
    return left[0] / most[0] - left[1] / most[1]


def _foes_points(fight: Fight, team: str) -> list[Track | None]:
    return [each.points for each in fight.tracker.combatants.values() if each.team != team]
