"""Gunfighters who have no gun skill, and learn moves one at a time."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from rules.kit.percentile import Check, check
from rules.names import name_key
from rules.randomness import Dice
from rules.refusal import Refusal

# The keys are stored, so they never change.
MOVES = {
    "two_hands": "Two-handed pistol",
    "stance": "Firing stance",
    "kneel": "Kneel",
    "prone": "Go prone",
    "brace": "Brace",
    "sling": "Use a sling",
    "sights": "Use sights",
    "cover": "Take cover",
    "moving": "Move and shoot",
}
AIM = "aim"
LEARNABLE = MOVES | {AIM: "Longer aim"}

MAX_INTELLIGENCE = 99
MAX_POINTS = 99_999
MAX_AIM = 20
MAX_AIM_FROM_COMBAT = 2
MAX_ISF_FROM_MOVES = 10
MAX_SKILL_LEVEL = 30

Source = Literal["teacher", "combat", "practice"]


@dataclass(frozen=True, slots=True)
class Gunfighter:
    intelligence: int


@dataclass(frozen=True, slots=True)
class Qsl:
    """A Qualified Skill Level, with all the Learning Points that it has cost."""

    name: str
    level: int
    points: int


@dataclass(frozen=True, slots=True)
class Training:
    """What one game has taught a gunfighter."""

    moves: tuple[str, ...] = ()
    aim: int = 1
    """The longest aim known, in action counts."""
    qsls: tuple[Qsl, ...] = ()
    isf_bonus: int = 0
    """ISF less INT, as of the last night's end."""
    under_orders: bool = False
    """The GM rules that someone has ordered them down, so they may kneel or go prone."""

    @property
    def move_count(self) -> int:
        return len(self.moves) + self.aim - 1

    def qsl(self, name: str) -> Qsl:
        found = (it for it in self.qsls if name_key(it.name) == name_key(name))
        return next(found, Qsl(name, 0, 0))


def knowing(training: Training, moves: Collection[str]) -> Training:
    return replace(training, moves=tuple(move for move in MOVES if move in moves))


def unlearned(training: Training, aim_limit: int) -> list[str]:
    moves = [move for move in MOVES if move not in training.moves]
    return [*moves, AIM] if training.aim < aim_limit else moves


def sources_for(training: Training, move: str) -> list[Source]:
    if move != AIM:
        return ["teacher", "combat"]
    if training.aim < MAX_AIM_FROM_COMBAT:
        return ["teacher", "combat", "practice"]
    return ["teacher", "practice"]


def learn(
    dice: Dice, training: Training, move: str, source: Source, chance: int, aim_limit: int
) -> tuple[Training, Check]:
    """One Learning Chance roll. `aim_limit` is the longest aim of any weapon in the game."""
    if not 1 <= chance <= 100:
        raise Refusal("A Learning Chance is from 1 to 100.")
    if move in training.moves:
        raise Refusal(f"“{MOVES[move]}” is already known.")
    if move == AIM and training.aim >= aim_limit:
        raise Refusal(f"No weapon in this game can be aimed for more than {aim_limit} AC.")
    if source not in sources_for(training, move):
        raise Refusal(
            f"Combat teaches aim no further than {MAX_AIM_FROM_COMBAT} AC. "
            "The rest takes practice or a teacher."
            if move == AIM
            else "Practice only lengthens aim. A new move is taught, or seen in combat."
        )
    rolled = check(dice, chance)
    if not rolled.passed:
        return training, rolled
    if move == AIM:
        return replace(training, aim=training.aim + 1), rolled
    return knowing(training, {*training.moves, move}), rolled


def qualify(training: Training, qsl: Qsl, highest: int) -> Training:
    if not 0 <= qsl.level <= highest:
        raise Refusal(f"The highest QSL in “{qsl.name}” is {highest}.")
    others = tuple(it for it in training.qsls if name_key(it.name) != name_key(qsl.name))
    return replace(training, qsls=(*others, qsl) if qsl.level else others)


def sal_of_level(level: int) -> int:
    return (0, 5, 7, 9)[level] if level <= 3 else level + 6


def isf_bonus(training: Training, level_costs: Collection[int] = ()) -> int:
    """What ISF adds to INT. `level_costs` is the Learning Point table, from level 1 up."""
    points = training.move_count + sum(it.points for it in training.qsls)
    sal = sal_of_level(sum(cost <= points for cost in level_costs))
    return sal if sal > MAX_ISF_FROM_MOVES else min(training.move_count, MAX_ISF_FROM_MOVES)


def end_night(training: Training, level_costs: Collection[int] = ()) -> Training:
    return replace(training, isf_bonus=isf_bonus(training, level_costs), under_orders=False)


def read_numbers(typed: str, what: str, most: int) -> tuple[int, ...]:
    """Whole numbers with commas or spaces between, as copied from a book's table."""
    words = re.split(r"[\s,;]+", typed.replace("−", "-").replace("–", "-").strip(" ,;"))
    for word in words:
        if not re.fullmatch(r"[-+]?[0-9]{1,5}", word):
            raise Refusal(f"{what} takes whole numbers with commas between, not “{word[:20]}”.")
    if len(words) > most:
        raise Refusal(f"{what} can have at most {most} numbers.")
    return tuple(map(int, words))


def read_level_costs(typed: str) -> tuple[int, ...]:
    costs = read_numbers(typed, "The Learning Point table", MAX_SKILL_LEVEL)
    if not all(low < high for low, high in pairwise((0, *costs))):
        raise Refusal("Give the total Learning Points for level 1, 2, 3…, each above the last.")
    return costs
