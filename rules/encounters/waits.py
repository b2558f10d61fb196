"""How long until an encounter: an open-ended die, or a published rule rolled all at once."""

import re
from dataclasses import dataclass
from fractions import Fraction

from rules.counts import NUMBER_WORDS
from rules.names import name_key
from rules.randomness import Dice, open_ended
from rules.refusal import Refusal

MAX_SIDES = 1000
MAX_EVERY = 1000
# The usual dice, and then every tenth size for longer waits.
_DICE = (4, 6, 8, 10, 12, *range(20, MAX_SIDES + 1, 10))

_DIE = re.compile(r"(?:1?d)? ?([0-9]{1,9})!?")
_DIE_OF_UNITS = re.compile(rf"(?P<die>{_DIE.pattern})(?: (?P<unit>[^\W\d]+))?")
_NUMBER_WORDS = {"other": 2, **NUMBER_WORDS}
_RULE = re.compile(
    rf"""(?:a\ )?
    (?: (?:1[-–](?=[0-9]))? (?P<chance>[0-9]{{1,9}}) [ –-]? (?:in|/|:|out\ of|on(?:\ an?)?) [ –-]?
        (?:1?d)? (?P<sides>[0-9]{{1,9}})
      | (?P<percent>[0-9]{{1,9}}) \ ?% )
    (?:\ chance)? [,;]?
    (?: \ ?(?:every|each|per|an?)\b (?:\ (?P<every>[0-9]{{1,9}}|{"|".join(_NUMBER_WORDS)})\b)?
        (?:\ (?P<unit>[^\W\d]+(?:\ [^\W\d]+)?))? )?
    \.?""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Wait:
    sides: int
    chance: int | None = None
    """With a chance, the rule is "`chance` in `sides`, checked at `every`"."""
    every: int = 1

    @property
    def mean(self) -> Fraction:
        if self.chance is None:
            return Fraction(self.sides * (self.sides + 1), 2 * (self.sides - 1))
        return Fraction(self.sides * self.every, self.chance)

    def roll(self, dice: Dice) -> int:
        if self.chance is None:
            return sum(open_ended(dice, self.sides))
        checks = 1
        while dice.roll(self.sides) > self.chance:
            checks += 1
        return checks * self.every


def from_die(typed: str) -> Wait:
    die = _DIE.fullmatch(name_key(typed))
    if die is None or not 2 <= int(die[1]) <= MAX_SIDES:
        raise Refusal(
            f"Give one die, from d2 to d{MAX_SIDES}, such as d8. It is rolled open-ended."
        )
    return Wait(int(die[1]))


def from_die_or_rule(typed: str) -> tuple[Wait, str]:
    """Read "d8", "d8 hours" or a rule, and return the wait with any unit that was named."""
    if found := _DIE_OF_UNITS.fullmatch(name_key(typed)):
        return from_die(found["die"]), found["unit"] or ""
    return from_rule(typed)


def from_average(average: float) -> Wait:
    longest = int(Wait(MAX_SIDES).mean)
    if not 1 <= average <= longest:
        raise Refusal(f"The average can be from 1 to {longest}. For longer, use a larger unit.")
    return min(map(Wait, _DICE), key=lambda wait: abs(wait.mean - Fraction(average)))


def from_rule(typed: str) -> tuple[Wait, str]:
    """The wait that matches "1 in 6, every 2 turns", and the unit if the rule names one."""
    rule = _RULE.fullmatch(name_key(typed))
    if rule is None:
        raise Refusal("Write the rule like “1 in 6, every 2 turns” or “15% each hour”.")
    chance, sides = int(rule["chance"] or rule["percent"]), int(rule["sides"] or 100)
    every = _NUMBER_WORDS.get(rule["every"]) or int(rule["every"] or 1)
    if not 1 <= chance <= sides <= MAX_SIDES:
        raise Refusal(f"The chance must be from 1 in {MAX_SIDES:,} up to a certainty.")
    if not 1 <= every <= MAX_EVERY:
        raise Refusal(f"A check can come every 1 to {MAX_EVERY:,} units of time.")
    return Wait(sides, chance, every), rule["unit"] or ""
