"""Moving between zones: by the rules, by the GM's hand, and when the ground itself changes."""

from dataclasses import replace

from rules.combat import reach
from rules.combat.decisions import Cross, Place, SetGround
from rules.combat.events import Moved
from rules.combat.fight import Fight
from rules.combat.legal import hindrance
from rules.combat.resolving import fire
from rules.combat.state import Combatant
from rules.names import name_key
from rules.refusal import Refusal

NO_ZONES = "This fight has no zones."


def cross(fight: Fight, decision: Cross) -> None:
    """Go link by link, until a parting blow stops that."""
    tracker, who, turn = fight.tracker, decision.actor, fight.tracker.turn
    if (ground := tracker.ground) is None:
        raise Refusal(NO_ZONES)
    if turn is None or turn.number != who.number:
        raise Refusal(f"It is not {who.name}'s turn.")
    if len(decision.path) > sum(reach.links_left(who, turn)):
        raise Refusal(f"{who.name} {hindrance(who) or 'cannot go that far in this turn'}.")
    if reason := reach.obstacle(tracker, who, decision.path):
        raise Refusal(reason)
    fight.veiled = who.hidden
    for zone in decision.path:
        _provoke(fight, who)
        free, can_run = reach.links_left(who, turn)
        if not (free or can_run):
            break
        if free:
            turn.crossed += 1
        else:
            turn.paid, turn.ran = tuple(sorted((*turn.paid, fight.book.main_action))), True
        who.came_from, who.zone, who.moved = who.zone, zone, True
        fight.refresh(who)
        if fight.recording:
            fight.emit(Moved(who, ground.zones[zone].name, "moves" if free else "runs"))
    if not who.hidden:
        tracker.aim = None
        tracker.revision += 1


def place(fight: Fight, decision: Place) -> None:
    if (ground := fight.tracker.ground) is None:
        raise Refusal(NO_ZONES)
    zone = ground.place_of(decision.zone)
    for who in decision.who:
        _put(fight, who, zone)
        fight.emit(Moved(who, ground.zones[zone].name, "is put"))


def set_ground(fight: Fight, decision: SetGround) -> None:
    """Everyone stays in the zone of the same name, or else goes where their side is."""
    tracker, new = fight.tracker, decision.ground
    old, tracker.ground = tracker.ground, new
    places = {name_key(zone.name): place for place, zone in enumerate(new.zones if new else ())}
    now_at = [places.get(name_key(zone.name)) for zone in old.zones] if old else [None]
    if old and new and old.links == new.links and len(old.zones) == len(new.zones):
        # Only names or features have changed.
        now_at = [n if at is None and n not in now_at else at for n, at in enumerate(now_at)]
    moved = zip(old.zones, now_at, strict=True) if old else ()
    renamed = {zone.name: new.zones[at].name for zone, at in moved if new and at is not None}
    placed, lost = list[Combatant](), list[Combatant]()
    for who in tracker.combatants.values():
        zone, came_from = now_at[who.zone], who.came_from
        (lost if zone is None else placed).append(who)
        who.zone, who.came_from = zone or 0, None if came_from is None else now_at[came_from]
        if new is None or who.came_from not in new.neighbours[who.zone]:
            who.came_from = None
        if who.orders.goes_to:
            who.orders = replace(who.orders, goes_to=renamed.get(who.orders.goes_to, ""))
        fight.refresh(who)
    for who in lost:
        _put(fight, who, reach.usual_zone(tracker, who, placed) if new else 0)
        placed.append(who)


def _put(fight: Fight, who: Combatant, zone: int) -> None:
    who.zone, who.came_from, who.moved = zone, None, False
    fight.refresh(who)


def _provoke(fight: Fight, leaver: Combatant) -> None:
    for foe in reach.foes_in(fight.tracker, leaver, leaver.zone):
        if leaver.is_standing and not leaver.hidden and "foe leaves" in foe.profile.triggers:
            fire(fight, foe, "foe leaves", leaver)
