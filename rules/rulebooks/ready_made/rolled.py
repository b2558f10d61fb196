"""New characters rolled by their games' own procedures, as the text of a sheet."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from rules.randomness import Dice

T = TypeVar("T")

# Each is the highest face of a d20 that gives the result.
_CAIRN_ARMOR = ((3, ("", 0)), (14, ("brigandine", 1)), (19, ("chainmail", 2)), (20, ("plate", 3)))
_CAIRN_GUARDS = ((13, ()), (16, ("helmet",)), (19, ("shield",)), (20, ("helmet", "shield")))
_CAIRN_WEAPONS = (
    (5, ("Dagger", "Cudgel", "Staff")),
    (14, ("Sword", "Mace", "Axe")),
    (19, ("Bow", "Crossbow", "Sling")),
    (20, ("Halberd", "War Hammer", "Battleaxe")),
)
_CAIRN_MOST_ARMOR = 3
_CAIRN_KIT = (
    ("rope", "grappling hook", "fire oil", "tinderbox", "lockpicks", "pole"),
    ("crowbar", "chalk", "shovel", "saw", "net", "hammer"),
    ("mirror", "whistle", "soap", "twine", "lens", "horn"),
)
"""Something for an expedition, a tool and a trinket."""


class _Class(NamedTuple):
    name: str
    prime_requisite: str
    hit_die: int
    saves: tuple[int, ...]
    outfits: tuple[tuple[int, int, str, str], ...]
    """Each has its price, AC, weapon and other things. The dearest comes first."""
    more: str = ""


_CLASSES = (
    _Class(
        "fighter",
        "STR",
        8,
        (12, 13, 14, 15, 16),
        (
            (80, 17, "Sword", "plate mail, shield"),
            (60, 15, "Sword", "chainmail, shield"),
            (23, 12, "Spear", "leather armor"),
        ),
    ),
    _Class(
        "cleric",
        "WIS",
        6,
        (11, 12, 14, 16, 15),
        (
            (100, 17, "Mace", "plate mail, shield, holy symbol"),
            (50, 12, "Mace", "leather armor, holy symbol"),
            (30, 10, "Mace", "holy symbol"),
        ),
    ),
    _Class(
        "thief",
        "DEX",
        4,
        (13, 14, 13, 16, 15),
        (
            (52, 12, "Short Sword", "leather armor, thieves' tools"),
            (28, 10, "Dagger", "thieves' tools"),
        ),
    ),
    _Class(
        "magic-user",
        "INT",
        4,
        (13, 14, 13, 16, 15),
        ((3, 10, "Dagger", "spell book"),),
        "Magic Missile: attack, always hits, damage d6 + 1, magical, range 150 ft, 1 per day",
    ),
)
_SAVES = ("death", "wands", "paralysis", "breath", "spells")


def _cairn(dice: Dice) -> str:
    scores = ", ".join(f"{name} {_three_d6(dice)}" for name in ("STR", "DEX", "WIL"))
    hit_protection, gold = dice.roll(6), _three_d6(dice)
    (suit, armor), guards = _on_d20(_CAIRN_ARMOR, dice), _on_d20(_CAIRN_GUARDS, dice)
    weapon = _one_of(_on_d20(_CAIRN_WEAPONS, dice), dice)
    things = [suit, *guards, "3 rations", "torch", *(_one_of(kit, dice) for kit in _CAIRN_KIT)]
    return (
        f"HP {hit_protection}, {scores}, Armor {min(armor + len(guards), _CAIRN_MOST_ARMOR)}\n"
        f"Has: {weapon}\n"
        f"Items: {', '.join(filter(None, things))}, {gold} gold\n"
        "Notes: You may swap two of STR, DEX and WIL, and roll a bonus item with the GM."
    )


def _old_school(dice: Dice) -> str:
    """The class is the one whose prime requisite came out highest."""
    scores = {name: _three_d6(dice) for name in ("STR", "DEX", "CON", "INT", "WIS", "CHA")}
    taken = max(_CLASSES, key=lambda each: scores[each.prime_requisite])
    hit_points = max(dice.roll(taken.hit_die) + _modifier(scores["CON"]), 1)
    gold = 10 * _three_d6(dice)
    price, armor, weapon, things = next(outfit for outfit in taken.outfits if outfit[0] <= gold)
    saves = (f"{name} {number}" for name, number in zip(_SAVES, taken.saves, strict=True))
    return (
        f"Level 1, XP 0, next_level = {taken.name.replace('-', '_')}_levels\n"
        f"AC {armor + _modifier(scores['DEX'])}, HP {hit_points}, attack 0\n"
        f"{', '.join(f'{name} {score}' for name, score in scores.items())}\n"
        f"Saves: {', '.join(saves)}\n"
        f"Has: {weapon}\n{taken.more}\n"
        f"Items: {things}{f', {gold - price} gold' * (gold > price)}\n"
        f"Notes: A {taken.name}. The GM referees the class's other abilities."
    )


def _three_d6(dice: Dice) -> int:
    return sum(dice.roll(6) for _ in range(3))


def _modifier(score: int) -> int:
    return sum(score >= least for least in (4, 6, 9, 13, 16, 18)) - 3


def _on_d20(table: Sequence[tuple[int, T]], dice: Dice) -> T:
    face = dice.roll(20)
    return next(result for highest, result in table if face <= highest)


def _one_of(things: Sequence[str], dice: Dice) -> str:
    return things[dice.roll(len(things)) - 1]


ROLLED: dict[str, Callable[[Dice], str]] = {"cairn": _cairn, "old-school": _old_school}
