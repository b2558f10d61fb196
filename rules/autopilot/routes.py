"""Finding a way across the ground to some zones."""

from collections.abc import Collection

from rules.combat import reach
from rules.combat.decisions import Cross
from rules.combat.state import Combatant, Tracker, Turn
from rules.combat.zones import UNLINKED


def may_enter(tracker: Tracker, who: Combatant, zone: int) -> bool:
    """Return whether the link to a zone is open, and leads no nearer to someone whom they fear."""
    assert tracker.ground
    names, distances = who.profile.shuns_giver, tracker.ground.distances
    for held in who.conditions if names else ():
        giver = tracker.combatants.get(held.giver or 0) if held.name in names else None
        if giver and giver.is_standing and not giver.hidden:
            away = distances[giver.zone]
            if away[zone] < away[who.zone]:
                return False
    return not reach.obstacle(tracker, who, (zone,))


def step_towards(
    tracker: Tracker,
    who: Combatant,
    turn: Turn,
    goals: Collection[int],
    *,
    may_run: bool,
    avoiding: Collection[int] = (),
) -> Cross | None:
    """Return the next link on a shortest way to any of the goals, if the turn can cross it."""
    ground, (free, can_run) = tracker.ground, reach.links_left(who, turn)
    assert ground
    away = ground.distances_from(goals, avoiding)
    if not (free or (can_run and may_run)) or away[who.zone] in (0, UNLINKED):
        return None
    for zone in ground.neighbours[who.zone]:
        is_on_the_way = away[zone] < away[who.zone] and (zone in goals or zone not in avoiding)
        if is_on_the_way and may_enter(tracker, who, zone):
            return Cross(who, (zone,))
    return None


def marching_step(tracker: Tracker, who: Combatant, turn: Turn, *, may_run: bool) -> Cross | None:
    """Return the next link for someone who has orders to go to a zone."""
    assert tracker.ground
    zones = enumerate(tracker.ground.zones)
    goals = [place for place, zone in zones if zone.name == who.orders.goes_to]
    return step_towards(tracker, who, turn, goals, may_run=may_run)
