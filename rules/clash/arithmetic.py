"""Rolls written out so that anyone can check them."""

from collections import Counter
from collections.abc import Sequence

from rules.clash.contest import Bonus, RolledBonus, RollOff, TraitRoll

_LARGEST_HANDFUL = 500
_MOST_TILES = 40


def counted_noun(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def dice_count(count: int) -> str:
    return counted_noun(count, "die", "dice")


def bonus_text(bonus: Bonus) -> str:
    """As in “Relic +d6”."""
    dice = f"{bonus.count if bonus.count > 1 else ''}d{bonus.sides}"
    return f"{bonus.label} +{bonus.expression or bonus.flat or dice}"


def roll_text(roll: TraitRoll, total: int | None = None, untrained: str = "no trait") -> str:
    """As in “Boxing d10 rolled 10+3 and 4, keeps 13 + Relic 2 = 15”.

    `total` is given if a form may change it.
    """
    total = roll.total if total is None else total
    chains = " and ".join("+".join(map(str, chain)) for chain in roll.chains)
    kept = "keeps" if total == roll.total else "a brute adds both for"
    text = f"{roll.trait or untrained} d{roll.sides} rolled {chains}, {kept} {total - roll.extra}"
    text += "".join(f" + {_extra_text(rolled)}" for rolled in roll.bonuses)
    return f"{text} = {total}" if roll.bonuses else text


def _extra_text(rolled: RolledBonus) -> str:
    bonus = rolled.bonus
    working = f" {bonus.expression} [{_faces(rolled.faces)}]"
    return f"{bonus.label}{working if bonus.expression and rolled.faces else ''} {rolled.total}"


def roll_off_text(roll: RollOff, resistance: str) -> str:
    return f"{roll_text(roll.effort)}\nagainst {roll_text(roll.resistance, untrained=resistance)}"


def handful_text(momentum: RolledBonus) -> str:
    return f"{len(momentum.faces)}d6 [{_faces(momentum.faces)}] = {momentum.total}"


def handful_tiles(momentum: RolledBonus) -> str:
    """The dice as keycap emoji, highest first; nothing if they would fill the screen."""
    faces = sorted(momentum.faces, reverse=True) if len(momentum.faces) <= _MOST_TILES else []
    return " ".join(f"{face}\ufe0f\u20e3" for face in faces)


def _faces(faces: Sequence[int]) -> str:
    """Every die, or a tally once there are too many for a message."""
    if len(faces) <= _LARGEST_HANDFUL:
        return " ".join(map(str, faces))
    tally = sorted(Counter(faces).items(), reverse=True)
    return ", ".join(f"{count} × {face}" for face, count in tally)
