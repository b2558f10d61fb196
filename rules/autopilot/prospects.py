"""What an action can be expected to do, from the exact odds of all that it rolls."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from rules.dice.formulas import parse_formula
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.compiled import USUAL, Move, Profile, move_of
from rules.rulebooks.linking import Attempt
from rules.rulebooks.model import Outcome
from rules.rulebooks.odds import TOGETHER, Chances, Solver, TooCostly
from rules.rulebooks.rolling import Program, Roller, Tracks
from rules.rulebooks.sheet import Gives, Track
from rules.rulebooks.terms import Graph, Term, inside, limited_depth

_STEPS = 150_000
_SAMPLES = 300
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
        self._move, self._target = move, target
        self._tags = (*move.action.tags, *actor.tags) if move.is_attack else move.action.tags
        self._attempt = Attempt(
            Graph(),
            actor.book,
            move.action,
            actor.sheet,
            target.sheet,
            USUAL,
            kind=move.kind,
            varying=True,
        )
        self._tests = self._attempt.tests()
        self._parts = [self._parts_of(outcome) for outcome in move.kind.outcomes]
        terms = inside(*self._tests, *(term for parts in self._parts for term in parts))
        self._variables = [term for term in terms if term.operation == "variable"]
        self.reads_tracks = any(term.data.owner != "this" for term in self._variables)

    def _parts_of(self, outcome: Outcome) -> list[Term]:
        """Return the healing, the shelter, whether it gives its condition, and then the harm."""
        attempt, gives = self._attempt, self._move.action.gives
        takes = attempt.graph.number(outcome.grade != "miss")
        if gives and gives.test and outcome.grade != "miss":
            takes = attempt.formula(parse_formula(gives.test), written=True)
        harm = attempt.harm(outcome)
        shares = [harm] if self._target.defences.is_empty else [t for t, _ in attempt.shares(harm)]
        return [attempt.amount(outcome.heal), attempt.amount(outcome.temporary), takes, *shares]

    def prospect(self, own: Tracks, theirs: Tracks, footing: Footing, known: Known) -> Prospect:
        reader = Roller(_NO_DICE, own, theirs, _facts(footing))
        return _prospect(self, tuple([reader.read(term.data) for term in self._variables]), known)

    def worked_out(self, values: tuple[int, ...], known: Known) -> Prospect:
        found, outcomes = Prospect(), self._move.kind.outcomes
        happens, takes = [0.0] * len(outcomes), 0.0
        for (index, heal, shelter, is_given, *shares), chance in self._chances(values).items():
            harm = sum(self._taken(shares, known))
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

    def _taken(self, shares: list[int], known: Known) -> Iterator[int]:
        for amount, name in zip(shares, self._attempt.types or [""], strict=False):
            is_known = known is None or name in known
            yield (
                self._target.defences.exposure(name, self._tags).taken(amount)
                if is_known
                else amount
            )

    @limited_depth()
    def _chances(self, values: tuple[int, ...]) -> Chances:
        graph, variables = self._attempt.graph, dict(zip(self._variables, values, strict=True))
        measures = [
            graph.apply(TOGETHER, graph.number(0), graph.number(index), *parts)
            for index, parts in enumerate(self._parts)
        ]
        try:
            return Solver(self._tests, _STEPS, variables).over_outcomes(measures)
        except TooCostly:
            return self._sampled(variables)

    def _sampled(self, variables: dict[Term, int]) -> Chances:
        """Estimate the odds of an action that has too many dice for exact ones."""
        chances: Chances = defaultdict(float)
        program, dice = Program(), RandomDice.seeded(0)
        read: dict[str, Any] = {"this": {}, "actor": {}, "target": {}}
        for term, value in variables.items():
            owner, name = term.data.owner, term.data.name
            read[owner][name] = value if owner == "this" else Track(value, value)
        for _ in range(_SAMPLES):
            roller = Roller(dice, read["actor"], read["target"], read["this"])
            passed = (n for n, test in enumerate(self._tests) if program.value(test, roller))
            index = next(passed, len(self._tests))
            chances[index, *(program.value(term, roller) for term in self._parts[index])] += (
                1 / _SAMPLES
            )
        return chances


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
