"""What an action is worth to a veteran, in the harm to its own side that it prevents.

Harm to a foe shortens the fight, and so spares the side what the foes would have done in that
time. Healing, and the conditions of either side, can then be counted in the same coin.
"""

from functools import lru_cache
from typing import NamedTuple

from rules.autopilot.prospects import (
    Footing,
    Known,
    Prospect,
    follow_up_of,
    fresh_tracks,
    prospect_of,
    sketch_of,
)
from rules.autopilot.survey import Band
from rules.autopilot.threats import (
    added_on_a_hit,
    dies_when_down,
    effect_of,
    harm_a_round,
    rounds_of,
    threat,
)
from rules.combat.budget import Moves
from rules.combat.state import Combatant
from rules.rulebooks.compiled import Move, Profile
from rules.rulebooks.rolling import Tracks
from rules.rulebooks.sheet import Gives, Track

_MOST_REMEMBERED = 500
_KEPT_UP = 0.8
"""The chance that concentration lasts."""


class Balance(NamedTuple):
    """How the sides stand, as one of them sees it."""

    ours: float
    theirs: float
    """The harm that each does in a round."""
    our_points: float
    their_points: float
    allies: int
    foes: int
    foe: Profile
    """The most dangerous."""

    @classmethod
    def of(cls, actor: Combatant, allies: list[Band], foes: list[Band]) -> "Balance":
        threats = [threat(band.profile, actor.profile) * len(band.entries) for band in foes]
        foe = foes[threats.index(max(threats))].profile
        ours = sum(
            harm_a_round(band.profile, foe, frozenset()) * len(band.entries) for band in allies
        )
        points = [
            sum(band.points + reserve(band.profile) * len(band.entries) for band in bands) + 1
            for bands in (allies, foes)
        ]
        counts = [sum(len(band.entries) for band in bands) or 1 for bands in (allies, foes)]
        return cls(max(ours, 1), sum(threats), points[0], points[1], counts[0], counts[1], foe)

    @property
    def rate(self) -> float:
        """The harm that is prevented by each point of harm done."""
        return self.theirs / self.ours

    @property
    def rounds(self) -> float:
        """How long the fight has to go. Each side weakens as it goes on."""
        return 1.3 * min(self.their_points / self.ours, self.our_points / self.theirs)

    @property
    def is_easy(self) -> bool:
        return self.ours * self.our_points > 12 * self.theirs * self.their_points


class Blows(NamedTuple):
    """What an attack or a routine does to one foe."""

    progress: float
    """The harm that counts, with a bonus for a kill, as nobody need spend another blow on them."""
    urgency: float
    """The foe's threat for each point that it takes to end it."""
    score: float
    conditions: tuple[tuple[Gives, float], ...]


class Assault:
    """Some hostile actions of one profile against another, on one footing."""

    def __init__(
        self, moves: Moves, actor: Profile, target: Profile, footing: Footing, known: Known
    ) -> None:
        self._moves = tuple(dart for move in moves for dart in move.darts)
        self._case = actor, target, footing, known
        sketches = (sketch_of(move, actor, target) for move in moves)
        self._varies = any(sketch and sketch.reads_tracks for sketch in sketches)
        self._reserve, self._known = reserve(target), dict[int, Blows]()

    def on(self, actor: Combatant, target: Combatant, points: int) -> Blows:
        points += target.temporary + self._reserve
        if self._varies:
            return self._worked_out(points, (actor.tracks, target.tracks))
        if (blows := self._known.get(points)) is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            blows = self._known[points] = self._worked_out(points, None)
        return blows

    def _worked_out(self, points: int, tracks: tuple[Tracks, Tracks] | None) -> Blows:
        actor, target, footing, known = self._case
        spare, progress = harm_a_round(actor, target, known) / 3, 0.0
        conditions, left = list[tuple[Gives, float]](), float(max(points, 1))
        for move in self._moves:
            prospect = prospect_of(move, actor, target, footing, known, tracks)
            extra = prospect.lands * added_on_a_hit(move, actor, target, known)
            if left < 1:  # It will go at another foe.
                progress += (prospect.harm + extra) / 2
                continue
            dealt = min(prospect.dealt(round(left)) + extra, left)
            progress += dealt + spare * prospect.downs(round(left))
            conditions += self._conditions(move, prospect)
            left -= dealt
        urgency = threat(target, actor) / (points + spare + 1)
        return Blows(progress, urgency, progress * urgency, tuple(conditions))

    def _conditions(self, move: Move, prospect: Prospect) -> list[tuple[Gives, float]]:
        actor, target, footing, known = self._case
        given = list(prospect.conditions)
        if follow_up := follow_up_of(move, actor):
            later = prospect_of(follow_up, actor, target, footing, known).conditions
            given += [(gives, chance * prospect.lands) for gives, chance in later]
        return [
            (gives, chance * (_KEPT_UP if move.action.concentration else 1))
            for gives, chance in given
            if known is None or actor.book.read_condition(gives.condition).name not in known
        ]


assault_of = lru_cache(maxsize=16384)(Assault)


@lru_cache(maxsize=1024)
def reserve(profile: Profile) -> int:
    """Return about how much more someone can take once their first track is at 0."""
    tracks, first = dict(fresh_tracks(profile)), profile.first_track
    others = [track for name, track in tracks.items() if name != first]
    if first is None or not others or profile.is_down(tracks | {first: Track(0, 1)}):
        return 0
    return others[0].maximum // 3 + 1


def worth_of_blows(
    blows: Blows,
    actor: Combatant,
    target: Combatant,
    points: int,
    balance: Balance,
    most_urgent: float,
) -> float:
    worth = blows.progress * balance.rate * (0.5 + 0.5 * min(blows.urgency / most_urgent, 1))
    for gives, chance in blows.conditions:
        effect = effect_of(gives, target.profile, actor.profile)
        if effect.is_final:
            worth += chance * points * balance.rate
            continue
        life = (points + 0.5 * (balance.their_points - points)) / balance.ours
        rounds = min(rounds_of(gives, chance), life, balance.rounds)
        opened = effect.taken * max(balance.allies - 1, 0.5) * min(rounds, points / balance.ours)
        worth += chance * (
            rounds * (effect.suffered * balance.rate - effect.dealt) + opened * balance.rate
        )
    return worth


def worth_of_help(move: Move, actor: Combatant, ally: Combatant, balance: Balance) -> float:
    tracks = actor.tracks, ally.tracks
    prospect = prospect_of(move, actor.profile, ally.profile, tracks=tracks)
    if ally.is_down:
        return _worth_of_raising(prospect, move, ally, balance)
    points, worth = ally.points_in_force, 0.0
    if points and (prospect.heal or prospect.shelter):
        # Harm past 0 is wasted on someone who can be healed afterwards.
        is_urgent = points.current <= balance.theirs and dies_when_down(ally.profile)
        gained = min(prospect.heal, points.maximum - points.current)
        gained *= gained >= 0.7 * prospect.heal or points.current <= balance.theirs / 2
        worth += (gained + max(prospect.shelter - ally.temporary, 0)) * (1 if is_urgent else 0.6)
    for gives, chance in prospect.conditions:
        worth += chance * worth_of_condition(gives, move, ally, balance, is_own=ally is actor)
    for name in move.action.clears:
        worth += _worth_of_cure(name, ally, balance)
    return worth


def worth_of_condition(
    gives: Gives, move: Move, bearer: Combatant, balance: Balance, *, is_own: bool
) -> float:
    """Return what a condition on one of the veteran's own side is worth."""
    effect = effect_of(gives, bearer.profile, balance.foe)
    # The action that gives it is not there to gain from it.
    is_late = is_own and bearer.profile.book.main_action in move.budget
    rounds = min(rounds_of(gives, 1), max(0.8 * balance.rounds, min(2 * balance.rounds, 1)))
    each_round = -effect.taken * balance.foes / balance.allies - effect.suffered
    worth = effect.dealt * balance.rate * max(rounds - is_late, 0) + each_round * rounds
    return worth * (_KEPT_UP if move.action.concentration else 1)


def _worth_of_raising(prospect: Prospect, move: Move, ally: Combatant, balance: Balance) -> float:
    clears = any(outcome.clears for outcome in move.kind.outcomes)
    if not (prospect.heal or (clears and move.heals)):
        return 0
    standing = ally.profile.without_conditions
    turns = min(1 + prospect.heal * balance.allies / balance.theirs / 2, balance.rounds)
    soaked = prospect.heal + balance.theirs / balance.foes / 2
    return soaked + harm_a_round(standing, balance.foe, frozenset()) * balance.rate * turns


def _worth_of_cure(name: str, ally: Combatant, balance: Balance) -> float:
    if not any(held.name == name for held in ally.conditions):
        return 0
    return (
        -effect_of(Gives(name), ally.profile.without_conditions, balance.foe).dealt * balance.rate
    )
