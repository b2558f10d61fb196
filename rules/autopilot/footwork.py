"""Where a veteran goes: to its best attack, out of a melee, or round what bars its way."""

from collections.abc import Callable

from rules.autopilot.routes import marching_step, may_enter, step_towards
from rules.autopilot.survey import Band, Survey, members
from rules.autopilot.threats import firepower, gains_by_numbers, harm_a_round, is_shooter
from rules.combat import reach
from rules.combat.decisions import Cross
from rules.combat.legal import reads_movement
from rules.combat.plugins import Conduct
from rules.combat.state import Combatant, Turn
from rules.combat.zones import COVER, HIGH, UNLINKED, Ground

Promise = Callable[[int], tuple[float, bool]]
"""For a zone: the best that could be done to a foe from there, and whether that is a shot."""

# What each of these leaves of an attack's promise, or adds to it.
_STAYING, _SHELTER, _OUT_OF_A_CHARGE, _IN_A_MELEE, _PARTING_BLOWS = 1.05, 1.3, 1.25, 0.7, 0.5
_MOST_DETOUR = 3
_BEARABLE, _BEARABLE_AT_LENGTH = 0.2, 0.05
"""The harm from shots that a side waits under, as a share of what the foes do hand to hand."""


def step(
    survey: Survey, actor: Combatant, turn: Turn, conduct: Conduct, promise: Promise
) -> Cross | None:
    """Return the next link to cross, if it is better than acting from here."""
    tracker = survey.fight.tracker
    may_run = conduct != "creeps"
    if actor.orders.goes_to:
        return marching_step(tracker, actor, turn, may_run=may_run)
    free, can_run = reach.links_left(actor, turn)
    if not ((free or can_run) and (foes := survey.foes(actor))):
        return None
    field = _Field(survey, actor, turn, foes)
    if tracker.ground and survey.fight.book.main_action in turn.paid and not turn.made:
        return field.withdrawal(conduct) if free else None
    if conduct == "climbs" and (heights := field.heights):
        return step_towards(tracker, actor, turn, heights, may_run=not promise(actor.zone)[0])
    if conduct == "lures" or (conduct == "waits" and field.is_help_coming):
        return None
    if conduct == "flanks" and (way_round := field.flanking_step(promise)):
        return way_round
    if conduct != "rushes" and field.holds_a_gap:
        return None
    zone, score, is_shot = field.best_zone(promise, may_leave=bool(free))
    if not score or (is_shot and not is_shooter(actor.profile)):
        # One who fights best hand to hand walks on, and throws what it has on the way.
        found = None if actor.zone in field.held else field.approach(may_run=may_run and not score)
    else:
        found = None if zone == actor.zone else Cross(actor, (zone,))
    if found and conduct != "rushes" and field.is_rash(found.path[0], is_run=not free):
        return None
    return found


class _Field:
    """The ground as one combatant sees it."""

    ground: Ground

    def __init__(self, survey: Survey, actor: Combatant, turn: Turn, foes: list[Band]) -> None:
        self.survey, self.actor, self.turn, self.foes = survey, actor, turn, foes
        self.tracker = survey.fight.tracker
        assert self.tracker.ground
        self.ground = self.tracker.ground
        self.held = {band.zone for band in foes}

    @property
    def heights(self) -> list[int]:
        return [place for place, zone in enumerate(self.ground.zones) if HIGH in zone.features]

    @property
    def is_help_coming(self) -> bool:
        now, team = self.tracker.now.round, self.actor.team
        return any(
            each.arrives > now and each.team == team for each in self.tracker.combatants.values()
        )

    @property
    def holds_a_gap(self) -> bool:
        """Whether they stand where a greater number must come at them a few at a time."""
        actor = self.actor
        if not (room := self.ground.zones[actor.zone].narrow) or is_shooter(actor.profile):
            return False
        free = [band for band in _fighters(self.foes) if not band.entries[0][2].orders.holds]
        is_outnumbered = _count(free) > max(room, _count(_fighters(self.survey.allies(actor))))
        return is_outnumbered and (actor.zone in self.held or self._can_afford_to_wait(long=True))

    def is_rash(self, zone: int, *, is_run: bool) -> bool:
        """Return whether going into a zone gives up the first blow, or the weight of numbers."""
        actor, ground, fighters = self.actor, self.ground, _fighters(self.foes)
        nearest = min([ground.distances[zone][band.zone] for band in fighters], default=UNLINKED)
        if is_run and not nearest:
            # They would be there as soon by walking next turn, unless that blocks a gap.
            return actor.zone not in self._gaps()
        room = ground.zones[zone].narrow * (not reach.flies(actor))
        if actor.zone in self.held or not (room or (nearest == 1 and zone not in self.held)):
            return False
        gaps = self._gaps()
        is_trickle = bool(room) or any(band.zone in gaps for band in fighters)
        allies = self.survey.allies(actor)
        if any(band.zone in self.held for band in allies):
            return False
        if room and _count(_fighters(allies)) <= room:
            return False
        if is_trickle and not gains_by_numbers(actor.profile):
            return False
        return self._are_coming(fighters) and self._can_afford_to_wait(long=is_trickle)

    def best_zone(self, promise: Promise, *, may_leave: bool) -> tuple[int, float, bool]:
        """Return the best zone to attack from, its promise, and whether the attack is a shot."""
        actor, here = self.actor, self.actor.zone
        score, is_shot = promise(here)
        shoots = is_shooter(actor.profile)
        if not may_leave or (here in self.held and not shoots and score):
            return here, score, is_shot
        is_wary = shoots and (is_shot or not self._would_be_charged())
        best = here, score * _STAYING * (self._safety(here) if is_wary else 1), is_shot
        provokes = any(
            band.zone == here and "foe leaves" in band.profile.triggers for band in self.foes
        )
        for zone in self.ground.neighbours[here]:
            if not ((shoots or zone in self.held) and may_enter(self.tracker, actor, zone)):
                continue
            if shoots and zone in self.held and best[1] and here not in self.held:
                continue
            score, is_shot = promise(zone)
            score *= self._safety(zone) if is_shot else _IN_A_MELEE if shoots else 1
            if (score := score * (_PARTING_BLOWS if provokes else 1)) > best[1]:
                best = zone, score, is_shot
        return best

    def approach(self, *, may_run: bool) -> Cross | None:
        """Make for the nearest foe: by an open way if that is as short, and round a full gap."""
        tracker, actor, ground, gaps = self.tracker, self.actor, self.ground, set(self._gaps())
        full = {place for place in gaps if not reach.has_room(tracker, actor, place)}
        goals = self.held - full
        direct = min(ground.distances[actor.zone][zone] for zone in self.held)
        for closed, detour in ((gaps, 0), (full and full | (gaps & self.held), _MOST_DETOUR)):
            if closed and ground.distances_from(goals, closed)[actor.zone] <= direct + detour:
                step = step_towards(
                    tracker, actor, self.turn, goals, may_run=may_run, avoiding=closed
                )
                if step:
                    return step
        return step_towards(tracker, actor, self.turn, self.held, may_run=may_run)

    def flanking_step(self, promise: Promise) -> Cross | None:
        """Go by a way that passes no foe and no gap that they hold, at those who are behind."""
        actor, ground = self.actor, self.ground
        if actor.zone in self.held or promise(actor.zone)[0]:
            return None
        behind = {band.zone for band in self.foes if is_shooter(band.profile)}
        goals = behind or self.held.difference(self._gaps())
        closed = self.held | {
            place for place in self._gaps() if self.held.intersection(ground.neighbours[place])
        }
        for avoiding in (closed, self.held):
            if (away := ground.distances_from(goals, avoiding)[actor.zone]) < UNLINKED:
                return step_towards(
                    self.tracker, actor, self.turn, goals, may_run=away > 0, avoiding=avoiding
                )
        return None

    def withdrawal(self, conduct: Conduct) -> Cross | None:
        """Step back after a blow: to skirmish, or to let someone fresher into a gap."""
        actor, ground = self.actor, self.ground
        if conduct not in ("skirmishes", "relays") or actor.zone not in self.held:
            return None
        ways = [zone for zone in ground.neighbours[actor.zone] if zone not in self.held]
        if conduct == "relays":
            is_spent = actor.looks not in ("unhurt", "hurt") and ground.zones[actor.zone].narrow
            fresh = (
                band for band in self.survey.allies(actor) if band.entries[-1][2].looks == "unhurt"
            )
            ways = [band.zone for band in fresh if band.zone in ways and is_spent]
        paths = ((zone,) for zone in ways if may_enter(self.tracker, actor, zone))
        return next((Cross(actor, path) for path in paths), None)

    def _safety(self, zone: int) -> float:
        """Return how much better than open ground a zone is to shoot from."""
        features, away = self.ground.zones[zone].features, self.ground.distances[zone]
        nearest = min([away[band.zone] for band in _fighters(self.foes)], default=UNLINKED)
        safety = _IN_A_MELEE if not nearest else 1 if nearest == 1 else _OUT_OF_A_CHARGE
        is_sheltered = features and (COVER in features or HIGH in features)
        is_shot_at = is_sheltered and any(is_shooter(band.profile) for band in self.foes)
        return safety * (_SHELTER if is_shot_at else 1)

    def _gaps(self) -> list[int]:
        zones = () if reach.flies(self.actor) else self.ground.zones
        return [place for place, zone in enumerate(zones) if zone.narrow]

    def _would_be_charged(self) -> bool:
        """Return whether foes would follow someone out of a melee, and gain by the run."""
        here = self.actor.zone
        if _count([band for band in self.survey.allies(self.actor) if band.zone == here]) > 1:
            return False
        return any(band.zone == here and reads_movement(band.entries[0][2]) for band in self.foes)

    def _are_coming(self, fighters: list[Band]) -> bool:
        """Return whether any has just come nearer, or has yet to show whether it will.

        Nobody waits for a foe who stands still, so two veterans never wait for each other long.
        """
        away, now = self.ground.distances[self.actor.zone], self.tracker.now
        for band in fighters:
            for _, _, foe in band.entries:
                if foe.moved and foe.came_from is not None and away[foe.came_from] > away[foe.zone]:
                    return True
        if now.round > 1:
            return False
        later = {turn.number for turn in self.tracker.round.turns if turn.place > now.place}
        return any(foe.number in later and not foe.orders.holds for foe in members(fighters))

    def _can_afford_to_wait(self, *, long: bool) -> bool:
        """Return whether the foes' shots matter little beside their blows and the side's shots."""
        allies, own = self.survey.allies(self.actor), self.actor.profile
        if not (suffered := self._fire(self.foes, allies)):
            return True
        fighters = _fighters(self.foes)
        blows = sum(harm_a_round(band.profile, own) * len(band.entries) for band in fighters)
        if long:  # The first foes who get through will stop its own shots.
            return suffered <= _BEARABLE_AT_LENGTH * blows
        return suffered - self._fire(allies, self.foes) <= _BEARABLE * blows

    def _fire(self, shooters: list[Band], targets: list[Band]) -> float:
        total, ground = 0.0, self.ground
        for band in shooters if targets else ():
            away = ground.distances[band.zone]
            target = min(targets, key=lambda other: away[other.zone])
            feet = max(away[target.zone], 1) * ground.width
            usual = band.profile.without_conditions, target.profile.without_conditions
            total += firepower(*usual, feet) * len(band.entries)
        return total


def _fighters(bands: list[Band]) -> list[Band]:
    return [band for band in bands if not is_shooter(band.profile)]


def _count(bands: list[Band]) -> int:
    return sum(len(band.entries) for band in bands)
