"""Plays a match-up many times on autopilot, to see how it is balanced."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, median
from typing import Any

from rules.fights.analyst import AnyAnalyst, Strength
from rules.fights.system import AnySystem
from rules.randomness import Dice, shuffled
from rules.saved_files import Json

MAX_ROUNDS = 100
"""A fight that is still going after this many is given up as unfinished."""


@dataclass(slots=True)
class Tally:
    wins: dict[str, int]
    """By side, in the order that the set-up gives."""
    can_kill: bool
    fights: int = 0
    draws: int = 0
    unfinished: int = 0
    lengths: Counter[int] = field(default_factory=Counter)
    """How many of the finished fights ended in each round."""
    fatal_fights: int = 0
    deaths: Counter[str] = field(default_factory=Counter)
    """By fighter."""

    def share(self, count: int) -> float:
        return count / self.fights if self.fights else 0

    @property
    def median_rounds(self) -> float | None:
        return median(self.lengths.elements()) if self.lengths else None

    @property
    def mean_rounds(self) -> float | None:
        return fmean(self.lengths.elements()) if self.lengths else None

    @property
    def margin_of_error(self) -> float:
        """Any share here is this close to the true one at least 19 times in 20."""
        return min(1, 0.98 / sqrt(self.fights)) if self.fights else 1


class Simulation:
    """Call `play` as often as needed, showing `tally` in between. A bad set-up is refused at once.

    With `shuffle`, each fight draws its own joining order, as a bout's coin does.
    """

    def __init__(
        self,
        system: AnySystem,
        analyst: AnyAnalyst,
        setup: Json,
        dice: Dice,
        *,
        strength: Strength = "champion",
        shuffle: bool = False,
    ) -> None:
        self._system, self._analyst, self._setup = system, analyst, setup
        self._dice, self._strength, self._shuffle = dice, strength, shuffle
        state, _ = system.begin(setup, dice)
        wins = {fighter.side: 0 for fighter in system.standing(state).fighters}
        self.tally = Tally(wins, system.can_kill)

    def play(self, fights: int) -> Tally:
        """Play this many more. The tally covers every fight so far."""
        for _ in range(fights):
            self._count(self._fight())
        return self.tally

    def _fight(self) -> Any:
        system, dice, setup = self._system, self._dice, self._setup
        if self._shuffle:
            setup = {**setup, "fighters": shuffled(dice, setup["fighters"])}
        state, _ = system.begin(setup, dice)
        while not (standing := system.standing(state)).over and standing.round <= MAX_ROUNDS:
            system.apply(state, self._analyst.choose(state, self._strength, dice), dice)
        return state

    def _count(self, state: Any) -> None:
        tally, standing = self.tally, self._system.standing(state)
        tally.fights += 1
        if not standing.over:
            tally.unfinished += 1
        else:
            tally.lengths[standing.round] += 1
            if standing.winner is None:
                tally.draws += 1
            else:
                tally.wins[standing.winner] += 1
        fighters = self._system.summary(state)["fighters"] if tally.can_kill else {}
        dead = [name for name, fighter in fighters.items() if fighter["state"] == "dead"]
        tally.deaths.update(dead)
        tally.fatal_fights += bool(dead)
