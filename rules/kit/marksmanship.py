"""A gunfighter's shot: what they may do, and its accuracy with each part named."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.kit.gunfighter import MOVES, Training
from rules.names import name_key
from rules.refusal import Refusal
from rules.sums import Part, if_any

SAL = 10
MAX_HOUSE_PENALTIES = 12

ONE_HANDED_PISTOL = "One-handed pistol"
ONE_HANDED_RIFLE = "One-handed rifle"
HIP_FIRE = "Hip fire"
NO_SIGHTS = "No sights"
NO_STOCK = "No folding stock"
OFF_HAND = "Off-hand"
POSTURE = "Posture"
# For all but the last two, the highest level is also the penalty.
HIGHEST_QSL = {
    ONE_HANDED_PISTOL: 4,
    ONE_HANDED_RIFLE: 7,
    HIP_FIRE: 6,
    NO_SIGHTS: 4,
    NO_STOCK: 4,
    OFF_HAND: 5,
    POSTURE: 6,
}

POSTURES = {"stand": "Standing", "kneel": "Kneeling", "prone": "Prone"}
_POSTURE_BONUS = {"stand": 0, "kneel": 3, "prone": 6}
_BEST_POSTURE = 6
_BEST_BRACED_POSTURE = 7

_CIRCUMSTANCES = {"one_hand": "One hand only", "folded": "Stock folded", "off_hand": OFF_HAND}
_CHOICES = MOVES | _CIRCUMSTANCES


@dataclass(frozen=True, slots=True)
class Gun:
    name: str
    kind: Literal["pistol", "rifle"]
    aim_table: tuple[int, ...]
    """The modifier for 1 AC of aim, 2 AC, and so on to the weapon's limit."""
    folding_stock: bool = False


@dataclass(frozen=True, slots=True)
class Book:
    """The figures that the GM supplies. One that has not been given is None."""

    off_hand_penalty: int | None = None
    off_hand_time: int = 0
    sling: int | None = None
    moving: int | None = None
    level_costs: tuple[int, ...] = ()
    penalties: tuple[Part, ...] = ()
    """The GM's own, each of a size that QSLs can buy off."""

    @property
    def highest_qsls(self) -> dict[str, int]:
        return HIGHEST_QSL | {it.name: it.value for it in self.penalties}


def with_penalty(book: Book, name: str, size: int) -> Book:
    """Add, change or (with a size of 0) remove one of the GM's own penalties."""
    if name_key(name) in map(name_key, (*HIGHEST_QSL, *_CHOICES, *_CHOICES.values())):
        raise Refusal(f"“{name}” is already part of the rules. Choose another name.")
    others = tuple(it for it in book.penalties if name_key(it.name) != name_key(name))
    if not size and others == book.penalties:
        raise Refusal(f"There is no penalty called “{name}” to remove.")
    if size and len(others) >= MAX_HOUSE_PENALTIES:
        raise Refusal(f"A game can have at most {MAX_HOUSE_PENALTIES} penalties of its own.")
    return replace(book, penalties=(*others, *if_any(name, abs(size))))


@dataclass(frozen=True, slots=True)
class Aiming:
    aim: int = 1
    posture: str = "stand"
    choices: tuple[str, ...] = ()
    range_modifier: int = 0
    other_modifier: int = 0


def aims_for(training: Training, gun: Gun) -> range:
    return range(1, min(training.aim, len(gun.aim_table)) + 1)


def postures_for(training: Training) -> list[str]:
    return [it for it in POSTURES if it == "stand" or it in training.moves or training.under_orders]


def choices_for(training: Training, gun: Gun, book: Book) -> dict[str, str]:
    """By key, the known moves that suit this gun, and what else can affect a shot."""
    unsuited = {*POSTURES, "one_hand" if gun.kind == "pistol" else "two_hands"}
    if not gun.folding_stock:
        unsuited.add("folded")
    keys = [it for it in (*training.moves, *_CIRCUMSTANCES) if it not in unsuited]
    return {key: _CHOICES[key] for key in keys} | {it.name: it.name for it in book.penalties}


def first_aiming(training: Training, gun: Gun, book: Book) -> Aiming:
    """Standing, with every known move that avoids a penalty."""
    usual = Aiming(choices=("two_hands", "stance", "sights"))
    return within_reach(usual, training, gun, book)


def within_reach(aiming: Aiming, training: Training, gun: Gun, book: Book) -> Aiming:
    """The nearest shot that this gunfighter can make with this gun."""
    return replace(
        aiming,
        aim=min(aiming.aim, aims_for(training, gun)[-1]),
        posture=aiming.posture if aiming.posture in postures_for(training) else "stand",
        choices=tuple(it for it in choices_for(training, gun, book) if it in aiming.choices),
    )


def require_known(aiming: Aiming, training: Training, gun: Gun, book: Book) -> None:
    if aiming.aim > len(gun.aim_table):
        raise Refusal(f"{gun.name} can be aimed for at most {len(gun.aim_table)} AC.")
    if aiming.aim > training.aim:
        raise Refusal(f"Aiming for {aiming.aim} AC has not been learned, only {training.aim} AC.")
    if aiming.posture not in postures_for(training):
        move = MOVES[aiming.posture]
        raise Refusal(f"“{move}” has not been learned, so it takes an order that the GM allows.")
    for choice in aiming.choices:
        if choice in MOVES and choice not in training.moves:
            raise Refusal(f"“{MOVES[choice]}” has not been learned.")
        if choice not in choices_for(training, gun, book):
            raise Refusal(f"“{_CHOICES.get(choice, choice)}” does not apply to {gun.name}.")


@dataclass(frozen=True, slots=True)
class Accuracy:
    parts: tuple[Part, ...]
    time: int
    """In action counts."""
    unpriced: tuple[str, ...]
    """The choices for which the GM has given no figure, and which add nothing."""


def accuracy(aiming: Aiming, training: Training, gun: Gun, book: Book) -> Accuracy:
    require_known(aiming, training, gun, book)
    parts = [Part("SAL", SAL), Part(f"Aim {aiming.aim} AC", gun.aim_table[aiming.aim - 1])]
    parts += _posture_parts(aiming, training.qsl(POSTURE).level)
    for name, size in _penalties(aiming, gun, book):
        level = training.qsl(name).level
        cancelled = size if level >= book.highest_qsls[name] else min(level, size)
        parts += [Part(name, -size), *if_any(f"{name} QSL {level}", cancelled)]
    extras = {"sling": book.sling, "moving": book.moving}
    for key, figure in extras.items():
        if key in aiming.choices and figure is not None:
            parts.append(Part(MOVES[key], figure))
    parts += if_any("Range", aiming.range_modifier) + if_any("Other", aiming.other_modifier)

    clumsy = "off_hand" in aiming.choices and training.qsl(OFF_HAND).level < HIGHEST_QSL[OFF_HAND]
    figures = extras | {"off_hand": book.off_hand_penalty if clumsy else 0}
    unpriced = [_CHOICES[it] for it in aiming.choices if figures.get(it, 0) is None]
    return Accuracy(tuple(parts), aiming.aim + book.off_hand_time * clumsy, tuple(unpriced))


def _posture_parts(aiming: Aiming, level: int) -> list[Part]:
    braced = "brace" in aiming.choices
    best = _BEST_BRACED_POSTURE if braced else _BEST_POSTURE
    bonus = best if aiming.posture == "prone" else _POSTURE_BONUS[aiming.posture]
    name = POSTURES[aiming.posture] + (" and braced" if braced else "")
    return [Part(name, bonus), *if_any(f"{POSTURE} QSL {level}", min(level, best - bonus))]


def _penalties(aiming: Aiming, gun: Gun, book: Book) -> list[tuple[str, int]]:
    chosen = aiming.choices
    applies = {
        ONE_HANDED_PISTOL: gun.kind == "pistol" and "two_hands" not in chosen,
        ONE_HANDED_RIFLE: "one_hand" in chosen,
        HIP_FIRE: "stance" not in chosen,
        NO_SIGHTS: "sights" not in chosen,
        NO_STOCK: "folded" in chosen,
    }
    penalties = [(name, HIGHEST_QSL[name]) for name, applied in applies.items() if applied]
    if "off_hand" in chosen and book.off_hand_penalty:
        penalties.append((OFF_HAND, book.off_hand_penalty))
    return penalties + [(it.name, it.value) for it in book.penalties if it.name in chosen]
