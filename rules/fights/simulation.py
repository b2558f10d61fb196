"""Plays a match-up many times on autopilot, to see how it is balanced."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, median
from typing import NamedTuple, Protocol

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
    falls: Counter[str] = field(default_factory=Counter)
    """By combatant: the fights in which they went down at least once."""

    def count(self, ending: "Ending") -> None:
        self.fights += 1
        if ending.round is None:
            self.unfinished += 1
        else:
            self.lengths[ending.round] += 1
            if ending.winner is None:
                self.draws += 1
            else:
                self.wins[ending.winner] += 1
        self.deaths.update(ending.dead)
        self.falls.update(ending.fallen)
        self.fatal_fights += bool(ending.dead)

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


class Ending(NamedTuple):
    round: int | None
    """None if the fight was given up as unfinished."""
    winner: str | None
    dead: Iterable[str] = ()
    fallen: Iterable[str] = ()


class Contest(Protocol):
    """A set-up that plays itself out, afresh each time."""

    def blank_tally(self, dice: Dice) -> Tally:
        """Return a tally of no fights, refusing a bad set-up."""

    def play(self, dice: Dice) -> Ending: ...


@dataclass(frozen=True, slots=True)
class HostedContest:
    """A bout or a clash. With `shuffle`, each draws its own joining order, as a coin would."""

    system: AnySystem
    analyst: AnyAnalyst
    setup: Json
    strength: Strength = "champion"
    shuffle: bool = False

    def blank_tally(self, dice: Dice) -> Tally:
        state, _ = self.system.begin(self.setup, dice)
        wins = {fighter.side: 0 for fighter in self.system.standing(state).fighters}
        return Tally(wins, self.system.can_kill)

    def play(self, dice: Dice) -> Ending:
        system, setup = self.system, self.setup
        if self.shuffle:
            setup = {**setup, "fighters": shuffled(dice, setup["fighters"])}
        state, _ = system.begin(setup, dice)
        while not (standing := system.standing(state)).over and standing.round <= MAX_ROUNDS:
            system.apply(state, self.analyst.choose(state, self.strength, dice), dice)
        fighters = system.summary(state)["fighters"] if system.can_kill else {}
        dead = [name for name, fighter in fighters.items() if fighter["state"] == "dead"]
        return Ending(standing.round if standing.over else None, standing.winner, dead)


class Simulation:
    """Call `play` as often as needed, showing `tally` in between."""

    def __init__(self, contest: Contest, dice: Dice) -> None:
        self._contest, self._dice = contest, dice
        self.tally = contest.blank_tally(dice)

    def play(self, fights: int) -> Tally:
        """Play this many more. The tally covers every fight so far."""
        for _ in range(fights):
            self.tally.count(self._contest.play(self._dice))
        return self.tally
