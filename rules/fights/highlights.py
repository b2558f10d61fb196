"""Reads a fight's log as a commentator would: the swings, the turning point, the luckiest roll."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from rules.fights.analyst import AnyAnalyst
from rules.fights.records import rolling_exactly
from rules.fights.system import AnySystem, Line
from rules.saved_files import Json

_NOTICEABLE = 0.05
_LUCKY = 0.4
"""Anything likelier than this is no stroke of luck."""
_TELLING = ("hit", "miss", "decisive", "showpiece")


@dataclass(slots=True)
class Step:
    round: int
    chance: float
    """That its contest would succeed."""
    chances_before: dict[str, float]
    lines: list[Line] = field(default_factory=list)

    @property
    def likelihood(self) -> float:
        """The chance of what happened: dodging a sure hit is as lucky as landing a long shot."""
        missed = any(line.tone == "miss" for line in self.lines)
        return 1 - self.chance if missed and self.chance < 1 else self.chance

    @property
    def headline(self) -> str:
        telling = [line for line in self.lines if line.tone in _TELLING]
        return next((line.text for line in telling or self.lines if line.text), "")


@dataclass(frozen=True, slots=True)
class Highlights:
    steps: list[Step]
    chances: list[dict[str, float]]
    """Before the first step, then after each."""

    def turning_point(self, side: str) -> int | None:
        """The index of the hit or miss that did most for this side; if it can, not the finish."""
        shares = [chances.get(side, 0) for chances in self.chances]
        gains = [
            after - before if any(line.tone in _TELLING for line in step.lines) else 0
            for step, (before, after) in zip(self.steps, pairwise(shares), strict=True)
        ]
        before_the_end = gains[:-1] if max(gains[:-1], default=0) >= 0.1 else gains
        best = max(before_the_end, default=0)
        return before_the_end.index(best) if best >= _NOTICEABLE else None

    @property
    def luckiest(self) -> Step | None:
        contests = [
            step for step in self.steps if 0 < step.chance < 1 and step.likelihood <= _LUCKY
        ]
        return min(contests, key=lambda step: step.likelihood, default=None)


class Played(NamedTuple):
    """A fight's setup, or one of its decisions, as a record writes it."""

    written: Json
    faces: list[int]
    lines: list[Line]


def highlights_of(system: AnySystem, analyst: AnyAnalyst, played: Sequence[Played]) -> Highlights:
    """Plays the fight again from its setup, and weighs every position."""
    opening, *moves = played
    with rolling_exactly(opening.faces, []) as dice:
        state, _ = system.begin(opening.written, dice)
    steps: list[Step] = []
    for move in moves:
        decision = system.read_decision(state, move.written)
        if system.between_steps(state) or not steps:
            chance = analyst.chance(state, decision)
            steps.append(Step(system.standing(state).round, chance, analyst.win_chances(state)))
        steps[-1].lines += move.lines
        with rolling_exactly(move.faces, []) as dice:
            system.apply(state, decision, dice)
    return Highlights(steps, [*(it.chances_before for it in steps), analyst.win_chances(state)])
