"""A novice, whose choices are fixed so that a battle's figures can be checked."""

from functools import lru_cache

from rules.autopilot.routes import marching_step, may_enter
from rules.autopilot.survey import Band, Survey, members, quarry
from rules.combat import budget, legal, reach
from rules.combat.budget import Moves, Spent
from rules.combat.decisions import Act, Cross
from rules.combat.fight import Fight
from rules.combat.state import Combatant, Turn
from rules.combat.zones import UNLINKED, Ground
from rules.rulebooks.compiled import Move, Profile
from rules.rulebooks.model import REACTION


def choose(survey: Survey, actor: Combatant, turn: Turn) -> Act | Cross | None:
    """Return what a novice does next in its turn, if anything."""
    options = preferences(actor.profile, turn.paid, actor.orders.uses)
    may_step = not turn.paid and survey.fight.tracker.ground and not turn.crossed
    if may_step and (step := _step(survey, actor, turn, options)):
        return step
    for moves in options:
        move = moves[0]
        if move.action.costs and not budget.can_afford(actor, move):
            continue
        if not move.is_hostile:
            if allies := _helped(survey.fight, actor, move):
                return Act(actor, moves, allies)
        elif act := _attack(survey, actor, moves):
            return act
    return None


@lru_cache(maxsize=4096)
def usable(profile: Profile, paid: Spent, made: Spent, uses: str) -> tuple[Moves, ...]:
    """Return the routines and actions that a turn has room for, and that its orders allow."""
    # One that a condition brings for nothing is for a moment that only the GM can judge.
    carried = tuple(move for move in profile.carried if move.budget or move.action.costs)
    return tuple(
        moves
        for moves in budget.within_budget(profile, paid, made, carried)
        if not (moves[0].is_check or REACTION in moves[0].budget)
        if not uses or all(move.name == uses for move in moves)
    )


@lru_cache(maxsize=4096)
def preferences(profile: Profile, paid: Spent, uses: str) -> tuple[Moves, ...]:
    """Return what a turn has room for, in a novice's order: limited uses, routine, the rest."""
    build, room = profile.build, usable(profile, paid, (), uses)
    first = [each for each in build.routines if not uses or {move.name for move in each} == {uses}]
    written = [each for each in first[:1] if each in room and (uses or build.sheet.routines)]
    # An action that is made twice is its own routine, in its own place among the rest.
    singles = [
        repeated if (repeated := moves * moves[0].action.times) in room else moves
        for moves in room
        if len(moves) == 1
    ]
    limited = [moves for moves in singles if moves[0].action.costs]
    return tuple(dict.fromkeys((*limited, *written, *singles)))


def open_to_attack(survey: Survey, actor: Combatant) -> list[Band]:
    """Return someone's foes. On the way to a zone, those are only the ones who bar the way."""
    foes, tracker = survey.foes(actor), survey.fight.tracker
    goal = actor.orders.goes_to
    if goal and tracker.ground and tracker.ground.zones[actor.zone].name != goal:
        is_barred = reach.is_barred(tracker, actor, actor.zone)
        return [band for band in foes if band.zone == actor.zone and is_barred]
    return foes


def reserves_for(fight: Fight, actor: Combatant, moves: Moves, foes: list[Band]) -> list[Combatant]:
    """Return whom a routine moves on to, and among whom a volley falls."""
    reserves = members(foes, None if fight.plugins else _most_targets(moves))
    if actor.orders.attacks:
        return list(dict.fromkeys(members(quarry(actor, foes)) + reserves))
    return reserves


@lru_cache(maxsize=1024)
def _most_targets(moves: Moves) -> int | None:
    return None if any(move.is_area for move in moves) else len(moves) * moves[0].action.darts


def _attack(survey: Survey, actor: Combatant, moves: Moves) -> Act | None:
    fight, ground = survey.fight, survey.fight.tracker.ground
    if ground:
        near = _within(ground, actor, foes := open_to_attack(survey, actor), moves)
    else:
        near = foes = survey.foes(actor)
    if not near:
        return None
    wanted = quarry(actor, near) if actor.orders.attacks else None
    if moves[0].is_area:
        targets = reach.caught(moves[0], list(dict.fromkeys(members(wanted or []) + members(near))))
    elif len(near := wanted or near) == 1:
        targets = [near[0].entries[0][2]]
    else:
        targets = [min([band.entries[0] for band in near])[2]]
    if len(moves) == 1 and moves[0].action.darts == 1 and not fight.plugins:
        return Act(actor, moves, targets)
    return Act(actor, moves, targets, reserves_for(fight, actor, moves, foes))


def _within(ground: Ground, actor: Combatant, foes: list[Band], moves: Moves) -> list[Band]:
    """Return the foes in reach of the first hostile action that reaches any."""
    away = ground.distances[actor.zone]
    for move in moves:
        if move.is_hostile:
            most = reach.links_reached(ground, move)
            if near := [band for band in foes if away[band.zone] <= most]:
                return near
    return []


def _helped(fight: Fight, actor: Combatant, move: Move) -> list[Combatant]:
    allies = (each for each in fight.tracker.combatants.values() if each.team == actor.team)
    if move.heals and move.action.aim != "self":
        down = (
            each for each in allies if each.is_down and not (each.is_dead or each.profile.is_gone)
        )
        return (
            []
            if move.action.revives
            else reach.caught(move, reach.in_reach(fight.tracker, actor, move, down))
        )
    if move.heals or not move.action.gives or legal.has_condition(fight, actor, move):
        return []
    if not legal.can_take(fight, actor, move, actor):
        return []
    return reach.caught(
        move, [actor, *(each for each in allies if each.is_standing and each is not actor)]
    )


def _step(survey: Survey, actor: Combatant, turn: Turn, options: tuple[Moves, ...]) -> Cross | None:
    tracker = survey.fight.tracker
    ground = tracker.ground
    assert ground
    if actor.orders.holds:
        return None
    if actor.orders.goes_to:
        return marching_step(tracker, actor, turn, may_run=False)
    away, zones = ground.distances[actor.zone], {band.zone for band in survey.foes(actor)}
    nearest = min((away[zone] for zone in zones), default=0)
    if nearest in (0, UNLINKED) or any(
        move.is_hostile
        and nearest <= reach.links_reached(ground, move)
        and budget.can_afford(actor, move)
        for moves in options
        for move in moves
    ):
        return None
    ways = (
        each
        for each in ground.neighbours[actor.zone]
        if min(ground.distances[each][zone] for zone in zones) < nearest
    )
    zone = next(ways)
    is_free = reach.links_left(actor, turn)[0] and may_enter(tracker, actor, zone)
    return Cross(actor, (zone,)) if is_free else None
