"""A veteran, who weighs each choice by its exact odds."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rules.autopilot import footwork
from rules.autopilot.novice import open_to_attack, reserves_for, usable
from rules.autopilot.prospects import ANYWHERE, Footing, Known
from rules.autopilot.routes import step_towards
from rules.autopilot.survey import Band, Entry, Survey, quarry
from rules.autopilot.threats import is_shooter
from rules.autopilot.weighing import (
    Assault,
    Balance,
    assault_of,
    worth_of_blows,
    worth_of_condition,
    worth_of_help,
)
from rules.combat import budget, legal, reach
from rules.combat.budget import Moves, Spent
from rules.combat.decisions import Act, Cross
from rules.combat.fight import Fight
from rules.combat.plugins import Conduct
from rules.combat.state import Combatant, Turn
from rules.combat.triggers import is_quarry
from rules.combat.zones import UNLINKED
from rules.rulebooks.compiled import Move, Profile
from rules.rulebooks.model import CONCENTRATING

_UNSEEN: Known = frozenset()
_OVERLAP = 0.3
"""What is left of an attack's worth if only the highest of several counts."""
_ON_THE_WAY, _STANDING_OFF = 0.7, 0.3
_THRIFT = 0.4
"""What is left of a limited use's worth in a fight that is as good as won."""
_KEPT_FOR_BETTER = 0.4
"""A scarce use is not spent on less than this share of the best that it could buy."""


class Stance(NamedTuple):
    conduct: Conduct = ""
    support: float = 1
    """How much healing and helpful conditions count, beside harm."""


@dataclass(frozen=True, slots=True, eq=False)
class _Option:
    moves: Moves
    lead: Move
    by_distance: tuple[Moves, ...]
    """Its hostile actions that reach each number of links."""
    is_plain: bool
    """Whether it only harms one foe, for nothing but the main action."""


class _Pick(NamedTuple):
    worth: float
    option: _Option
    targets: list[Combatant]


@lru_cache(maxsize=4096)
def _options(
    profile: Profile, paid: Spent, made: Spent, uses: str, width: int
) -> tuple[_Option, ...]:
    room = usable(profile, paid, made, uses)
    in_routines = {move for moves in room if len(moves) > 1 for move in moves if not move.has_price}
    found = []
    for moves in (moves for moves in room if len(moves) > 1 or moves[0] not in in_routines):
        hostile = [move for move in moves if move.is_hostile]
        by_distance = tuple(
            tuple(
                move
                for move in hostile
                if move.reaches_anywhere or links * width <= move.action.reach
            )
            for links in range(UNLINKED + 1)
        )
        is_plain = moves[0].budget == (profile.book.main_action,) and all(
            move.is_hostile
            and not (move.has_price or move.is_area or move.does_more or move.action.follow_up)
            for move in moves
        )
        found.append(_Option(moves, (hostile or moves)[0], by_distance, is_plain))
    return tuple(found)


@lru_cache(maxsize=1024)
def _withstood(noticed: tuple[str, ...], kind: str) -> Known:
    return frozenset(
        each.removeprefix(f"{kind}: ") for each in noticed if each.startswith(f"{kind}: ")
    )


def choose(survey: Survey, actor: Combatant, turn: Turn, stance: Stance) -> Act | Cross | None:
    """Return what a veteran does next in its turn, if anything."""
    fight, ground = survey.fight, survey.fight.tracker.ground
    width = ground.width if ground else 0
    options = _options(actor.profile, turn.paid, turn.made, actor.orders.uses, width)
    if turn.has_cast:  # The tracker leaves this rule to the table, so a veteran keeps it itself.
        options = tuple(option for option in options if not option.moves[0].takes_a_slot)
    if not (options or ground):
        return None
    appraisal = _Appraisal(survey, actor, options, stance)
    if ground and not actor.orders.holds:
        step = appraisal.rescue(turn) or footwork.step(
            survey, actor, turn, stance.conduct, appraisal.promise_of
        )
        if step and not appraisal.has_better_than_running(turn):
            return step
    if not (options and (pick := appraisal.best())):
        return None
    moves = pick.option.moves
    if (
        len(moves) > 1 or moves[0].action.darts > 1 or fight.plugins
    ) and pick.option.lead.is_hostile:
        return Act(actor, moves, pick.targets, reserves_for(fight, actor, moves, appraisal.foes))
    return Act(actor, moves, pick.targets)


class _Appraisal:
    """One look at what someone could do next."""

    __slots__ = ("_actor", "_fight", "_is_plain", "_options", "_stance", "_survey", "foes")

    def __init__(
        self, survey: Survey, actor: Combatant, options: tuple[_Option, ...], stance: Stance
    ) -> None:
        self._survey, self._fight, self._actor, self._stance = survey, survey.fight, actor, stance
        self.foes = open_to_attack(survey, actor)
        self._is_plain = all(option.is_plain for option in options)
        self._options = options if self._is_plain else _at_hand(survey.fight, actor, options)

    def promise_of(self, zone: int) -> tuple[float, bool]:
        """Return the best that could be done to a foe from a zone, and whether that is a shot."""
        score, pick = self._best_blow(zone)
        return score, bool(pick and pick.targets[0].zone != zone)

    def rescue(self, turn: Turn) -> Cross | None:
        """Return the link to a fallen ally whom a healer cannot reach from where it stands."""
        actor, tracker = self._actor, self._fight.tracker
        cures = [
            move
            for option in self._options
            if (move := option.lead).heals and move.action.aim != "self" and not move.action.revives
        ]
        if not (cures and self._stance.support) or actor.orders.goes_to:
            return None
        fallen = [
            each
            for each in tracker.combatants.values()
            if each.is_down and each.team == actor.team
            if not (each.is_dead or each.profile.is_gone)
        ]
        if not fallen or any(reach.in_reach(tracker, actor, move, fallen) for move in cures):
            return None
        zones = {each.zone for each in fallen if reach.distance(tracker, actor, each) == 1}
        return step_towards(tracker, actor, turn, zones, may_run=False)

    def has_better_than_running(self, turn: Turn) -> bool:
        """Return whether the next link would cost an action that could heal or bless."""
        actor = self._actor
        if self._is_plain or actor.orders.goes_to or reach.links_left(actor, turn)[0]:
            return False
        pick = self.best()
        return bool(pick and not pick.option.lead.is_hostile)

    def best(self) -> _Pick | None:
        if self._is_plain:
            return self._best_blow(self._actor.zone)[1]
        if not (foes := self._survey.foes(self._actor)):
            return None
        balance = Balance.of(self._actor, self._survey.allies(self._actor), foes)
        picks = [*self._attacks(balance), *self._aid(balance)]
        picks = [pick for pick in _with_thrift(self._actor, picks, balance) if pick.worth > 0]
        best = max(picks, key=_worth, default=None)
        if best and best.option.lead.is_hostile:  # What makes the attack better comes before it.
            takes = set(best.option.moves[0].budget)
            others = max(
                (pick for pick in picks if takes.isdisjoint(pick.option.moves[0].budget)),
                key=_worth,
                default=None,
            )
            if others and others.option.lead.action.gives and not others.option.lead.is_hostile:
                return others
        return best

    def _best_blow(self, zone: int) -> tuple[float, _Pick | None]:
        """Attack where the most threat is ended for the least work."""
        best, found, actor = 0.0, None, self._actor
        for option in self._options:
            for band, assault, weight in self._assaults(option, zone):
                entry, share = self._first_of(band)
                blows = assault.on(actor, entry[2], entry[0])
                score = (blows.score + 0.001 * len(blows.conditions)) * weight * share
                if score > best:
                    best, found = score, (option, entry[2])
        return best, found and _Pick(best, found[0], [found[1]])

    def _assaults(
        self, option: _Option, zone: int, *, with_bystanders: bool = False
    ) -> list[tuple[Band, Assault, float]]:
        """Return each band that an option reaches from a zone, and how much the stance wants it.

        An order to attack someone leaves only them, or `with_bystanders` all who share their zone.
        """
        actor, tracker, foes = self._actor, self._fight.tracker, self.foes
        footing, away = ANYWHERE, tracker.ground.distances[zone] if tracker.ground else None
        if away:
            foes = [band for band in foes if option.by_distance[away[band.zone]]]
            moved = actor.moved or zone != actor.zone
            engaged = option.lead.is_shot and any(band.zone == zone for band in self.foes)
        if actor.orders.attacks and (wanted := quarry(actor, foes)):
            zones = {band.zone for band in wanted} if with_bystanders else ()
            foes = wanted + [band for band in foes if band.zone in zones]
        found = []
        for band in foes:
            links = away[band.zone] if away else 0
            if away:
                footing = _footing(links, moved, engaged)
            known = (
                _withstood(tracker.noticed, band.entries[0][2].kind) if tracker.noticed else _UNSEEN
            )
            if moves := option.by_distance[links]:
                assault = assault_of(moves, actor.profile, band.profile, footing, known)
                weight = self._appeal(option, band) if self._stance.conduct else 1
                if links and weight == 1 and not option.lead.is_area:
                    weight *= self._menace(band)
                found.append((band, assault, weight))
        return found

    def _menace(self, band: Band) -> float:
        """Return the share of their threat that foes in another zone can bring to bear."""
        if is_shooter(band.profile):
            return 1
        for ally in self._survey.allies(self._actor):
            if ally.zone == band.zone:
                return 1
        return _ON_THE_WAY if band.entries[0][2].moved else _STANDING_OFF

    def _appeal(self, option: _Option, band: Band) -> float:
        crowd = sum(len(other.entries) for other in self.foes if other.zone == band.zone)
        match self._stance.conduct:
            case "volleys" if option.lead.is_shot:
                return 10 * crowd**2
            case "snatches":
                return 1 / crowd**2
        return 1

    def _first_of(self, band: Band) -> tuple[Entry, float]:
        """Return a band's weakest, but for those whom attacks made together have reached."""
        if (gathering := self._fight.tracker.gathering) is None:
            return band.entries[0], 1
        fresh = (entry for entry in band.entries if entry[1] not in gathering.blows)
        return (entry, 1) if (entry := next(fresh, None)) else (band.entries[0], _OVERLAP)

    def _attacks(self, balance: Balance) -> list[_Pick]:
        actor, weighed = self._actor, []
        for option in self._options:
            blows = []
            assaults = self._assaults(option, actor.zone, with_bystanders=option.lead.is_area)
            for band, assault, weight in assaults:
                first, share = self._first_of(band)
                entries = (
                    band.entries[: option.lead.action.most_targets or None]
                    if option.lead.is_area
                    else [first]
                )
                blows += [
                    (assault.on(actor, foe, points), foe, points, weight * share)
                    for points, _, foe in entries
                ]
            weighed += [(option, blows)] if blows else []
        most_urgent = max((each[0].urgency for _, blows in weighed for each in blows), default=1)
        picks = []
        for option, blows in weighed:
            if not (option.lead.is_area or any(each[0].conditions for each in blows)):
                blows = [max(blows, key=lambda each: each[0].score * each[3])]
            worths = {
                foe: weight * worth_of_blows(each, actor, foe, points, balance, most_urgent)
                for each, foe, points, weight in blows
            }
            picks.append(self._best_of(option, worths, balance))
        return picks

    def _aid(self, balance: Balance) -> list[_Pick]:
        actor, tracker, picks = self._actor, self._fight.tracker, []
        helping = [option for option in self._options if not option.lead.is_hostile]
        everyone = tracker.combatants.values() if helping else ()
        allies = [
            each
            for each in everyone
            if each.team == actor.team and each.hidden <= actor.hidden
            if each.is_standing or (each.is_down and not each.profile.is_gone)
        ]
        living = [each for each in allies if not each.is_dead]
        for option in helping:
            move = option.lead
            among = [each for each in allies if each.is_dead] if move.action.revives else living
            among = (
                [actor]
                if move.action.aim == "self"
                else reach.in_reach(tracker, actor, move, among)
            )
            if move.heals and not move.does_more:
                among = [each for each in among if each.is_down or each.looks != "unhurt"]
            among = [each for each in among if legal.can_take(self._fight, actor, move, each)]
            worths = {
                each: self._stance.support * worth_of_help(move, actor, each, balance)
                for each in among
            }
            picks += [self._best_of(option, worths, balance)] if worths else []
        return picks

    def _best_of(self, option: _Option, worths: dict[Combatant, float], balance: Balance) -> _Pick:
        """Pick the best target, or for an area the best of the zone that is worth the most."""
        move, ranked = option.lead, sorted(worths, key=worths.__getitem__, reverse=True)
        groups = [ranked[:1]]
        if move.is_area:
            wanted = [each for each in ranked if is_quarry(self._actor, each)]
            others = [each for each in ranked if worths[each] > 0 and each not in wanted]
            ranked = wanted + others or ranked[:1]
            zones = dict.fromkeys(each.zone for each in ranked)
            groups = [
                reach.caught(move, [each for each in ranked if each.zone == zone]) for zone in zones
            ]
        worth, targets = max(
            ((sum(map(worths.__getitem__, group)), group) for group in groups), key=_worth
        )
        if gains := move.action.gains:
            worth += worth_of_condition(gains, move, self._actor, balance, is_own=True)
        return _Pick(worth, option, targets)


def _worth(pick: tuple[float, ...] | tuple[float, object] | _Pick) -> float:
    return pick[0]


@lru_cache(maxsize=64)
def _footing(links: int, moved: bool, engaged: bool) -> Footing:
    return Footing(links, links > 0, moved, engaged)


def _at_hand(fight: Fight, actor: Combatant, options: tuple[_Option, ...]) -> tuple[_Option, ...]:
    """Return what can be paid for. A spell is weighed with only its lowest and highest slots."""
    is_keeping_up = bool(actor.conditions) and _is_keeping_up(fight, actor)
    ways: dict[object, list[_Option]] = {}
    for option in options:
        moves = option.moves
        if not (is_keeping_up and moves[0].action.concentration) and budget.can_afford(
            actor, moves[0]
        ):
            ways.setdefault(moves[0].rule if len(moves) == 1 else moves, []).append(option)
    return tuple(option for slots in ways.values() for option in slots[:: max(len(slots) - 1, 1)])


def _is_keeping_up(fight: Fight, actor: Combatant) -> bool:
    bond = fight.bond_of(actor)
    return any(
        held.bond == bond and held.name != CONCENTRATING.name
        for bearer in fight.afflicted
        if bearer.is_standing
        for held in bearer.conditions
    )


def _with_thrift(actor: Combatant, picks: list[_Pick], balance: Balance) -> list[_Pick]:
    """Keep a limited use for when it counts: in a hard fight, and for the best that it buys."""
    dearest: dict[str, float] = {}
    for pick in picks:
        for name in pick.option.moves[0].action.costs:
            dearest[name] = max(dearest.get(name, 0), pick.worth)
    kept = []
    for pick in picks:
        costs = pick.option.moves[0].action.costs
        scarce = (
            name
            for name in costs
            if (track := actor.tracks.get(name)) and track.current < 2 * balance.rounds
        )
        if all(pick.worth >= _KEPT_FOR_BETTER * dearest[name] for name in scarce):
            is_saved = costs and balance.is_easy and actor.is_player
            share = _THRIFT if is_saved else 0.99**pick.option.lead.action.value if costs else 1
            kept.append(pick._replace(worth=pick.worth * share) if costs else pick)
    return kept
