"""What an action can be expected to do, from the exact odds of all that it rolls."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules.autopilot.reckoning import Reckoning, chances_of, shared
from rules.dice.formulas import parse_formula
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.compiled import USUAL, Move, Profile, move_of
from rules.rulebooks.linking import Attempt
from rules.rulebooks.model import Outcome
from rules.rulebooks.rolling import Roller, Tracks
from rules.rulebooks.sheet import Gives, Track
from rules.rulebooks.terms import Graph, Term, limited_depth

_NO_DICE = RandomDice.seeded(0)

Known = frozenset[str] | None
"""The types of harm and the conditions that a target has been seen to withstand. None is all."""


class Footing(NamedTuple):
    """The facts of the ground under which an action is weighed."""

    distance: int = 0
    apart: bool = True
    moved: bool = False
    engaged: bool = False


ANYWHERE = Footing()


@dataclass(slots=True)
class Prospect:
    harms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The chance of each amount, after the defences that are known."""
    harm: float = 0
    heal: float = 0
    shelter: float = 0
    lands: float = 0
    """The chance that it does not miss."""
    conditions: list[tuple[Gives, float]] = field(default_factory=list)
    """Each with its chance."""

    def dealt(self, points: int) -> float:
        return sum(min(harm, points) * chance for harm, chance in self.harms.items())

    def downs(self, points: int) -> float:
        return sum(chance for harm, chance in self.harms.items() if harm >= points)


class Sketch:
    """One action between two profiles, as the terms whose odds say what it does."""

    @limited_depth()
    def __init__(self, move: Move, actor: Profile, target: Profile) -> None:
        self._move = move
        tags = actor.tags_of(move)
        attempt = Attempt(
            Graph(),
            actor.book,
            move.action,
            actor.sheet,
            target.sheet,
            USUAL,
            kind=move.kind,
            varying=True,
        )
        exposures = {name: target.defences.exposure(name, tags) for name in attempt.types or [""]}
        self._exposures = exposures if any(map(any, exposures.values())) else {}
        """How each type of its harm is taken. It is empty if no defence meets any of them."""
        tests = attempt.tests()
        parts = [self._parts_of(attempt, outcome) for outcome in move.kind.outcomes]
        self._reckoning = shared(Reckoning(attempt.graph, tests, parts))
        self.reads_tracks = any(term.data.owner != "this" for term in self._reckoning.variables)

    def _parts_of(self, attempt: Attempt, outcome: Outcome) -> list[Term]:
        """Return the healing, the shelter, whether it gives its condition, and then the harm."""
        gives, takes = self._move.action.gives, attempt.graph.number(outcome.grade != "miss")
        if gives and gives.test and outcome.grade != "miss":
            takes = attempt.formula(parse_formula(gives.test), written=True)
        harm = attempt.harm(outcome)
        shares = [share for share, _ in attempt.shares(harm)] if self._exposures else [harm]
        return [attempt.amount(outcome.heal), attempt.amount(outcome.temporary), takes, *shares]

    def prospect(self, own: Tracks, theirs: Tracks, footing: Footing, known: Known) -> Prospect:
        reader = Roller(_NO_DICE, own, theirs, _facts(footing))
        values = tuple([reader.read(term.data) for term in self._reckoning.variables])
        return _prospect(self, values, known if self._exposures else None)

    def worked_out(self, values: tuple[int, ...], known: Known) -> Prospect:
        found, outcomes = Prospect(), self._move.kind.outcomes
        happens, takes = [0.0] * len(outcomes), 0.0
        chances = chances_of(self._reckoning, values)
        met = [
            (place, exposure)
            for place, (name, exposure) in enumerate(self._exposures.items())
            if any(exposure) and (known is None or name in known)
        ]
        for (index, heal, shelter, is_given, *shares), chance in chances.items():
            for place, exposure in met:
                shares[place] = exposure.taken(shares[place])
            harm = sum(shares)
            found.harms[harm] += chance
            found.harm += chance * harm
            found.heal += chance * heal
            found.shelter += chance * shelter
            happens[index] += chance
            takes += chance * bool(is_given)
        for outcome, chance in zip(outcomes, happens, strict=True):
            found.lands += chance * (outcome.grade != "miss")
            found.conditions += [(Gives(name), chance) for name in outcome.conditions]
        found.conditions += [(gives, takes)] if (gives := self._move.action.gives) else []
        return found


@lru_cache(maxsize=4096)
def sketch_of(move: Move, actor: Profile, target: Profile) -> Sketch | None:
    """Return None for an action that the rulebook cannot work out, which is never chosen."""
    try:
        return Sketch(move, actor, target)
    except Refusal:
        return None


@lru_cache(maxsize=8192)
def _prospect(sketch: Sketch, values: tuple[int, ...], known: Known) -> Prospect:
    try:
        return sketch.worked_out(values, known)
    except Refusal:
        return Prospect()


def prospect_of(
    move: Move,
    actor: Profile,
    target: Profile,
    footing: Footing = ANYWHERE,
    known: Known = None,
    tracks: tuple[Tracks, Tracks] | None = None,
) -> Prospect:
    """Without the actor's and the target's `tracks`, both are taken to be fresh."""
    own, theirs = tracks or (fresh_tracks(actor), fresh_tracks(target))
    sketch = sketch_of(move, actor, target)
    return sketch.prospect(own, theirs, footing, known) if sketch else Prospect()


def follow_up_of(move: Move, profile: Profile) -> Move | None:
    return move_of(profile.book, move.action.follow_up) if move.action.follow_up else None


@lru_cache(maxsize=1024)
def fresh_tracks(profile: Profile) -> Tracks:
    tracks = dict.fromkeys(profile.track_names, Track(1, 1))
    try:
        return tracks | profile.build.fresh_tracks(RandomDice.seeded(0))
    except Refusal:
        return tracks


@lru_cache(maxsize=256)
def _facts(footing: Footing) -> dict[str, int]:
    return {"my_turn": 1, "foe": 1, **footing._asdict()}
