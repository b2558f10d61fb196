"""Percentile tests."""

from dataclasses import dataclass

from rules.randomness import Dice


@dataclass(frozen=True, slots=True)
class Check:
    """A d100 that passes at or under its chance."""

    roll: int
    chance: int

    @property
    def passed(self) -> bool:
        return self.roll <= self.chance


def check(dice: Dice, chance: int) -> Check:
    return Check(dice.roll(100), chance)
