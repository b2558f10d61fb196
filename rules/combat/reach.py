"""Who can reach whom, and who may go where. With no zones, everyone reaches everyone."""

from collections import Counter
from collections.abc import Iterable

from rules.combat.state import Combatant, Tracker, Turn
from rules.combat.zones import HIGH, UNLINKED, Ground
from rules.rulebooks.compiled import Move
from rules.rulebooks.model import EXTRA_LINKS, FLIES, IMMOBILE
from rules.sides import PARTY, side_key

Path = tuple[int, ...]
"""The zones that someone goes into, one link at a time."""


def distance(tracker: Tracker, one: Combatant, other: Combatant) -> int:
    ground = tracker.ground
    return ground.distances[one.zone][other.zone] if ground and one.number and other.number else 0


def links_reached(ground: Ground, move: Move) -> int:
    return UNLINKED if move.reaches_anywhere else move.action.reach // ground.width


def reaches(tracker: Tracker, actor: Combatant, move: Move, target: Combatant) -> bool:
    ground = tracker.ground
    return ground is None or distance(tracker, actor, target) <= links_reached(ground, move)


def in_reach(
    tracker: Tracker, actor: Combatant, move: Move, among: Iterable[Combatant]
) -> list[Combatant]:
    if (ground := tracker.ground) is None or not actor.number:
        return list(among)
    away, most = ground.distances[actor.zone], links_reached(ground, move)
    return [other for other in among if away[other.zone] <= most]


def caught(move: Move, targets: list[Combatant]) -> list[Combatant]:
    """Return the first of some targets, and for an area as many more in that zone as it takes."""
    if not (move.is_area and targets):
        return targets[:1]
    zone = targets[0].zone
    return [each for each in targets if each.zone == zone][: move.action.most_targets or None]


def flies(who: Combatant) -> bool:
    return who.profile.optional_stat(FLIES, who.tracks) > 0


def foes_in(tracker: Tracker, who: Combatant, zone: int) -> list[Combatant]:
    """Return the standing foes in a zone. Hidden ones never count, as that would show."""
    return [
        other
        for other in tracker.combatants.values()
        if other.zone == zone and other.team != who.team and other.is_standing and not other.hidden
    ]


def has_climbed_in(ground: Ground, who: Combatant) -> bool:
    if not who.moved or who.came_from is None or flies(who):
        return False
    return (
        HIGH in ground.zones[who.zone].features and HIGH not in ground.zones[who.came_from].features
    )


def has_room(tracker: Tracker, who: Combatant, zone: int) -> bool:
    assert tracker.ground
    if not (room := tracker.ground.zones[zone].narrow) or flies(who):
        return True
    for other in tracker.combatants.values():
        if other.zone == zone and other.team == who.team and other.is_standing and other is not who:
            room -= not (flies(other) or other.hidden > who.hidden)
    return room > 0


def is_barred(tracker: Tracker, who: Combatant, zone: int) -> bool:
    """Return whether a standing foe keeps someone from getting through a zone."""
    assert tracker.ground
    is_narrow = tracker.ground.zones[zone].narrow and not flies(who)
    return bool(is_narrow and foes_in(tracker, who, zone))


def _is_behind(tracker: Tracker, who: Combatant, zone: int) -> bool:
    """For one who was put in a narrow zone: return whether a neighbour is on the foes' side."""
    came_from = (foe.came_from for foe in foes_in(tracker, who, who.zone))
    return zone in came_from or bool(foes_in(tracker, who, zone))


def obstacle(tracker: Tracker, who: Combatant, path: Path) -> str:
    """Return why someone cannot take a path, whatever their turn has left, or "" if they can."""
    assert tracker.ground
    ground, before, here = tracker.ground, who.came_from, who.zone
    for zone in path:
        if zone not in ground.neighbours[here]:
            return f"No link leads from {ground.zones[here].name} to {ground.zones[zone].name}."
        if (
            before != zone
            and is_barred(tracker, who, here)
            and (before is not None or _is_behind(tracker, who, zone))
        ):
            return f"A foe bars the way through {ground.zones[here].name}."
        if not has_room(tracker, who, zone):
            return f"{ground.zones[zone].name} has no room for another of that side."
        before, here = here, zone
    return ""


def links_left(who: Combatant, turn: Turn) -> tuple[int, bool]:
    """Return how many links a turn can still cross for nothing, and whether its action buys one."""
    profile = who.profile
    if not who.can_act or profile.optional_stat(IMMOBILE, who.tracks) > 0:
        return 0, False
    action = profile.book.main_action
    free = 1 + max(profile.optional_stat(EXTRA_LINKS, who.tracks), 0) - turn.crossed
    return max(free, 0), turn.paid.count(action) < profile.budget[action] and not turn.ran


def paths(tracker: Tracker, who: Combatant, turn: Turn) -> dict[int, Path]:
    """Return a shortest way to each zone that someone can get to in what is left of their turn."""
    assert tracker.ground
    found: dict[int, Path] = {who.zone: ()}
    for _ in range(min(sum(links_left(who, turn)), UNLINKED)):
        for zone, path in list(found.items()):
            for other in tracker.ground.neighbours[zone]:
                if other not in found and not obstacle(tracker, who, (*path, other)):
                    found[other] = (*path, other)
    return {zone: path for zone, path in found.items() if path}


def usual_zone(tracker: Tracker, who: Combatant, placed: Iterable[Combatant]) -> int:
    """Put someone with their side. The party starts in the first zone, and others furthest off."""
    assert tracker.ground
    ground = tracker.ground
    side = [each for each in placed if each.team == who.team and each.hidden <= who.hidden]
    allies = [each.zone for each in side]
    away = [0 if links == UNLINKED else links for links in ground.distances[0]]
    start = 0 if who.team == side_key(PARTY) else away.index(max(away))
    wanted = max(allies, key=allies.count, default=start)
    standing = Counter(each.zone for each in side if each.is_standing and not flies(each))
    nearest = sorted(range(len(away)), key=ground.distances[wanted].__getitem__)
    roomy = (zone for zone in nearest if not 0 < ground.zones[zone].narrow <= standing[zone])
    return next(roomy, wanted)


def zone_with_room(tracker: Tracker, who: Combatant) -> int:
    """Return someone's zone, or if that is full the nearest that is not, away from any foes."""
    assert tracker.ground
    away = tracker.ground.distances[who.zone]
    roomy = (
        zone for zone, links in enumerate(away) if links < UNLINKED and has_room(tracker, who, zone)
    )
    return min(
        roomy, key=lambda zone: (away[zone], bool(foes_in(tracker, who, zone))), default=who.zone
    )
