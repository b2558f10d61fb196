"""The interface to a fight's odds and its autopilot."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, Literal

from rules.fights.system import Decision, State, System
from rules.randomness import Dice, pick

Strength = Literal["novice", "veteran", "champion"]
STRENGTHS: tuple[Strength, ...] = ("novice", "veteran", "champion")


@dataclass(frozen=True, slots=True)
class Option(Generic[Decision]):
    """One legal decision as a coach would explain it. The texts are plain."""

    decision: Decision
    title: str
    chance: float
    modifiers: str
    expected_damage: float
    stun_chance: float
    finish_chance: float
    purpose: str = ""
    """What it is for, to someone who has not read the rules."""


class Analyst(ABC, Generic[State, Decision]):
    """Reads a state and never changes it. All but `chance` may be too slow for an event loop."""

    @abstractmethod
    def chance(self, state: State, decision: Decision) -> float:
        """The exact chance that the decision's contest succeeds: 1 if it has none."""

    @abstractmethod
    def options(self, state: State) -> list[Option[Decision]]:
        """Every legal decision, explained."""

    def main_options(self, state: State) -> list[Option[Decision]]:
        """Those worth a coach's breath, where the legal list has many near repeats."""
        return self.options(state)

    @abstractmethod
    def choose(self, state: State, strength: Strength, dice: Dice) -> Decision:
        """The autopilot's decision. `dice` are its own to think with, never the fight's."""

    @abstractmethod
    def win_chances(self, state: State) -> dict[str, float]:
        """Each side's estimated chance of winning from here. They add up to 1."""


class RandomAnalyst(Analyst[State, Decision]):
    """Stands in for a system that has no analyst: it knows no odds, and plays any legal move."""

    def __init__(self, system: System[State, Decision, Any]) -> None:
        self._system = system

    def chance(self, state: State, decision: Decision) -> float:
        return 1

    def options(self, state: State) -> list[Option[Decision]]:
        return []

    def choose(self, state: State, strength: Strength, dice: Dice) -> Decision:
        return pick(dice, self._system.legal(state))

    def win_chances(self, state: State) -> dict[str, float]:
        sides = {fighter.side for fighter in self._system.standing(state).fighters}
        return dict.fromkeys(sides, 1 / len(sides))


AnyAnalyst = Analyst[Any, Any]
