"""Joshua Macy's combat maneuvers: an ordinary attack, after which the defender chooses."""

from dataclasses import dataclass
from typing import Literal

from rules.dice import Expression, Roll
from rules.dice.pool import Pool
from rules.names import clean_name, name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.model import Grade
from rules.rulebooks.sheet import Gives

STANDARD_MANEUVERS = (
    "disarm",
    "trip",
    "shove",
    "knock down",
    "force back",
    "pull forward",
    "bind a weapon",
    "pin the arms",
    "shield a comrade",
    "switch places",
    "slip past",
    "unhorse",
)
_CONDITIONS = {
    "disarm": "Disarmed",
    "trip": "Prone",
    "knock down": "Prone",
    "bind a weapon": "Weapon bound",
    "pin the arms": "Arms pinned",
    "unhorse": "Unhorsed",
}
MAX_ATTACK_DICE = 30

CriticalRule = Literal["force", "confirm", "never"]


def condition_of(maneuver: str) -> Gives:
    """One that only moves someone is noted for a round."""
    if maneuver in _CONDITIONS:
        return Gives(_CONDITIONS[maneuver])
    return Gives(maneuver[:30].capitalize(), "1" * (maneuver in STANDARD_MANEUVERS))


def read_maneuver(typed: str, *, list_only: bool) -> str:
    name = clean_name(typed)
    if name_key(name) in STANDARD_MANEUVERS:
        return name_key(name)
    if list_only:
        raise Refusal(f"This game allows the standard maneuvers: {', '.join(STANDARD_MANEUVERS)}.")
    return name


@dataclass(frozen=True, slots=True)
class Attack:
    """A game's ordinary attack. Criticals go by its main dice, before any modifier."""

    expression: Expression
    to_hit: int
    critical: int | None = None
    """Where the critical range starts; None for the best that the main dice can show."""
    roll_under: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.expression.dice_count <= MAX_ATTACK_DICE:
            raise Refusal(f"An attack rolls from 1 to {MAX_ATTACK_DICE} dice, such as 1d20+5.")
        low, high = self._main_dice.bounds(False)
        if self.critical is not None and not low <= self.critical <= high:
            raise Refusal(
                f"{self._main_dice} never shows {self.critical}. "
                "Give the critical as it reads on the dice, before modifiers."
            )

    @property
    def _main_dice(self) -> Pool:
        return max(self.expression.pools, key=lambda pool: pool.die.faces[-1] * bool(pool.count))

    @property
    def _best(self) -> int:
        pool = self._main_dice
        face = pool.die.faces[0 if self.roll_under else -1]
        return pool.scoring.total([pool.die.clamped(face)] * pool.count)

    @property
    def critical_from(self) -> int:
        return self._best if self.critical is None else self.critical

    def roll(self, dice: Dice) -> tuple[Roll, Grade]:
        roll = self.expression.roll(dice)
        if not self._hits(roll):
            return roll, "miss"
        return roll, "critical" if self._reaches(self._natural(roll), self.critical_from) else "hit"

    def _hits(self, roll: Roll) -> bool:
        """The best natural roll always hits, as a 20 does in most games."""
        natural = self._natural(roll)
        is_best = self._reaches(natural, self._best) and self._reaches(natural, self.critical_from)
        return is_best or self._reaches(roll.total, self.to_hit)

    def _reaches(self, value: int, goal: int) -> bool:
        return value <= goal if self.roll_under else value >= goal

    def _natural(self, roll: Roll) -> int:
        main = self._main_dice
        return next(value for pool, value in self.expression.naturals(roll) if pool is main)
