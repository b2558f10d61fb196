"""Where a veteran goes: to its best attack, out of a melee, or round what bars its way."""

from collections.abc import Callable
from functools import lru_cache

from rules.autopilot.routes import marching_step, step_towards
from rules.autopilot.survey import Band, Survey
from rules.autopilot.threats import harm_a_round
from rules.combat import reach
from rules.combat.decisions import Cross
from rules.combat.plugins import Conduct
from rules.combat.state import Combatant, Turn
from rules.combat.zones import COVER, HIGH, UNLINKED, Ground
from rules.rulebooks.compiled import Profile

Promise = Callable[[int], tuple[float, bool]]
"""For a zone: the best that could be done to a foe from there, and whether that is a shot."""

# What each of these leaves of an attack's promise, or adds to it.
_STAYING, _SHELTER, _OUT_OF_A_CHARGE, _IN_A_MELEE, _PARTING_BLOWS = 1.05, 1.3, 1.25, 0.7, 0.5
_MOST_DETOUR = 3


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
    zone, score = field.best_zone(promise, may_leave=bool(free))
    if score:
        return None if zone == actor.zone else Cross(actor, (zone,))
    if actor.zone in field.held or (conduct != "rushes" and field.is_worth_waiting):
        return None
    return field.approach(may_run=may_run)


@lru_cache(maxsize=1024)
def _shoots(profile: Profile) -> bool:
    return any(move.is_hostile and move.is_shot for move in profile.build.moves)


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
        if not (room := self.ground.zones[actor.zone].narrow) or _shoots(actor.profile):
            return False
        coming = self._count(
            [band for band in self._fighters() if not band.entries[0][2].orders.holds]
        )
        own = [band for band in self.survey.allies(actor) if not _shoots(band.profile)]
        return coming > max(room, self._count(own))

    @property
    def is_worth_waiting(self) -> bool:
        """Whether to let advancing foes come within a charge, and so strike first."""
        away = self.ground.distances[self.actor.zone]
        nearest = min(self.foes, key=lambda band: away[band.zone])
        is_coming = nearest.entries[0][2].moved and not _shoots(nearest.profile)
        if not (is_coming and away[nearest.zone] <= 3):
            return False
        ours = self._fire(self.survey.allies(self.actor), nearest.profile)
        return ours >= self._fire(self.foes, self.actor.profile)

    def best_zone(self, promise: Promise, *, may_leave: bool) -> tuple[int, float]:
        actor, here = self.actor, self.actor.zone
        score, is_shot = promise(here)
        is_shooter = _shoots(actor.profile)
        if not may_leave or (here in self.held and not is_shooter and score):
            return here, score
        best = here, score * _STAYING * (self._safety(here) if is_shot else 1)
        provokes = any(
            band.zone == here and "foe leaves" in band.profile.triggers for band in self.foes
        )
        for zone in self.ground.neighbours[here]:
            if not (is_shooter or zone in self.held) or reach.obstacle(
                self.tracker, actor, (zone,)
            ):
                continue
            score, is_shot = promise(zone)
            score *= self._safety(zone) if is_shot else _IN_A_MELEE if is_shooter else 1
            if (score := score * (_PARTING_BLOWS if provokes else 1)) > best[1]:
                best = zone, score
        return best

    def approach(self, *, may_run: bool) -> Cross | None:
        """Make for the nearest foe, by the way round if a gap is full or barred."""
        tracker, actor, ground = self.tracker, self.actor, self.ground
        full = {place for place in self._gaps() if not reach.has_room(tracker, actor, place)}
        goals, closed = self.held - full, full | self.held.intersection(self._gaps())
        direct = min(ground.distances[actor.zone][zone] for zone in self.held)
        has_detour = (
            full and ground.distances_from(goals, closed)[actor.zone] <= direct + _MOST_DETOUR
        )
        if has_detour and (
            found := step_towards(
                tracker, actor, self.turn, goals, may_run=may_run, avoiding=closed
            )
        ):
            return found
        return step_towards(tracker, actor, self.turn, self.held, may_run=may_run)

    def flanking_step(self, promise: Promise) -> Cross | None:
        """Go by a way that passes no foe and no gap that they hold, at those who are behind."""
        actor, ground = self.actor, self.ground
        if actor.zone in self.held or promise(actor.zone)[0]:
            return None
        behind = {band.zone for band in self.foes if _shoots(band.profile)}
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
        paths = ((zone,) for zone in ways if not reach.obstacle(self.tracker, actor, (zone,)))
        return next((Cross(actor, path) for path in paths), None)

    def _safety(self, zone: int) -> float:
        """Return how much better than open ground a zone is to shoot from."""
        features, away = self.ground.zones[zone].features, self.ground.distances[zone]
        nearest = min([away[band.zone] for band in self._fighters()], default=UNLINKED)
        safety = _IN_A_MELEE if not nearest else 1 if nearest == 1 else _OUT_OF_A_CHARGE
        is_sheltered = features and (COVER in features or HIGH in features)
        is_shot_at = is_sheltered and any(_shoots(band.profile) for band in self.foes)
        return safety * (_SHELTER if is_shot_at else 1)

    def _gaps(self) -> list[int]:
        zones = () if reach.flies(self.actor) else self.ground.zones
        return [place for place, zone in enumerate(zones) if zone.narrow]

    def _fighters(self) -> list[Band]:
        return [band for band in self.foes if not _shoots(band.profile)]

    @staticmethod
    def _count(bands: list[Band]) -> int:
        return sum(len(band.entries) for band in bands)

    @staticmethod
    def _fire(bands: list[Band], target: Profile) -> float:
        shooters = (band for band in bands if _shoots(band.profile))
        return sum(harm_a_round(band.profile, target) * len(band.entries) for band in shooters)
