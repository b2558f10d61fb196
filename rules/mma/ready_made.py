"""Fighters, weapons and armour that need no set-up."""

from dataclasses import dataclass

from rules.mma.sheet import Sheet, Weapon
from rules.mma.tables import LOCATIONS, TECHNIQUES, Location, WeaponKind


@dataclass(frozen=True, slots=True)
class ReadyMade:
    name: str
    blurb: str
    sheet: Sheet


def _fighter(name: str, blurb: str, body: int, ref: int, cool: int, **skills: int) -> ReadyMade:
    return ReadyMade(name, blurb, Sheet(body=body, ref=ref, cool=cool, skills=skills))


# fmt: off
ALL_ROUNDER = _fighter(
    "All-rounder", "A little of everything, and at home in any position.",
    6, 7, 4, **dict.fromkeys(TECHNIQUES, 3),
)
# Each wins at least 35% against any other: `python -m tests.bench.builds`.
EVENLY_MATCHED: tuple[ReadyMade, ...] = (
    ALL_ROUNDER,
    _fighter(
        "Thai boxer", "Kicks first, and gets back up when taken down.",
        6, 7, 4, strike=3, kick=5, clinch=3, takedown=2, escape=5, improve=4, lock=1, choke=1,
        dodge=3, counter=3,
    ),
    _fighter(
        "Wrestler", "Ties them up, throws them and stays on top.",
        6, 7, 4, strike=3, clinch=5, takedown=6, escape=2, improve=4, lock=1, choke=2, dodge=4,
        counter=3,
    ),
    _fighter(
        "Judoka", "Hard to hit, and patient until there is an arm or a neck to take.",
        6, 7, 4, clinch=5, takedown=4, improve=4, lock=4, choke=5, dodge=5, counter=3,
    ),
)
ROOKIE = _fighter(
    "Rookie", "Sturdy, slow and barely trained: a first opponent.",
    7, 5, 5, **dict.fromkeys(TECHNIQUES, 1),
)
READY_MADE: tuple[ReadyMade, ...] = (
    *EVENLY_MATCHED,
    _fighter(
        "Grappler", "Closes in, drags the fight down and hunts for the neck.",
        6, 7, 4, clinch=6, takedown=5, improve=3, lock=4, choke=6, dodge=3, counter=3,
    ),
    _fighter(
        "Ground-and-pound", "Throws hard, lands on top and keeps punching.",
        7, 6, 4, strike=6, clinch=6, takedown=8, improve=2, dodge=4, counter=4,
    ),
    _fighter(
        "Striker", "Fast hands, and the takedown defence to keep using them.",
        5, 7, 5, strike=7, kick=4, escape=7, improve=4, dodge=3, counter=5,
    ),
    _fighter(
        "Kicker", "Heavy kicks from long range; a miss leaves the door open.",
        5, 7, 5, strike=4, kick=8, escape=7, improve=5, dodge=3, counter=3,
    ),
    _fighter(
        "Brawler", "Slow, very hard to put down, and not above a low blow.",
        9, 4, 4, strike=8, kick=4, takedown=3, escape=4, dodge=5, counter=6,
    ),
)
# fmt: on


def _weapon(name: str, kind: WeaponKind, damage: str, skill: str) -> Weapon:
    return Weapon(name=name, kind=kind, damage=damage, skill=skill)


WEAPONS: tuple[Weapon, ...] = (
    _weapon("baton", "club", "1d6", "melee"),
    _weapon("crowbar", "club", "1d6+2", "melee"),
    _weapon("sledgehammer", "club", "3d6", "melee"),
    _weapon("pocket knife", "knife", "1d6/2", "melee"),
    _weapon("combat knife", "knife", "1d6", "melee"),
    _weapon("machete", "sword", "1d6+3", "melee"),
    _weapon("sabre", "sword", "2d6+1", "fencing"),
    _weapon("holdout pistol", "pistol", "1d6+1", "handgun"),
    _weapon("heavy pistol", "pistol", "3d6", "handgun"),
    _weapon("hunting rifle", "rifle", "5d6", "rifle"),
)


def trained_with(sheet: Sheet, weapon: Weapon) -> Sheet:
    """Return a ready-made fighter who is as good with this weapon as at their best technique."""
    return sheet.with_score(weapon.skill, max(map(sheet.skill, TECHNIQUES)))


ARMOR: dict[str, dict[Location, int]] = {
    "leather jacket": {"body": 2, "right_arm": 2, "left_arm": 2},
    "ballistic vest": {"body": 10},
    "open helmet": {"head": 6},
    "closed helmet": {"head": 8, "face": 8},
    "riot gear": dict.fromkeys(LOCATIONS, 8),
}
