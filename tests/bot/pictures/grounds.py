"""Grounds, and views of fights on them."""

import random
from itertools import combinations

from rules.combat.view import CombatantView, View
from rules.combat.zones import Ground, Zone

WORDS = ["Old", "Mill", "Sunken", "Gallery", "Gate", "Weeping", "Stair", "Crypt", "Yard", "Well"]
FEATURES = ["Cover", "High", "Prone", "Restrained"]


def plain_ground(count, links):
    return Ground(tuple(Zone(f"Room {place}") for place in range(count)), tuple(sorted(links)))


def random_ground(seed, count=None):
    dice = random.Random(seed)
    count = count or dice.randint(1, 12)
    zones = tuple(
        Zone(
            " ".join(dice.sample(WORDS, dice.choice([1, 1, 2, 5])))[:30].strip(),
            tuple(dice.sample(FEATURES, dice.choice([0, 0, 0, 1, 1, 4]))),
            dice.choice([0, 0, 0, 2]),
        )
        for _ in range(count)
    )
    density = dice.choice([0, 0.15, 0.25, 0.25, 0.5, 1])
    pairs = combinations(range(count), 2)
    return Ground(zones, tuple(pair for pair in pairs if dice.random() < density))


def npc(label, zone=0, **changes):
    usual = {
        "owner_id": None,
        "standing": "waiting",
        "score": 0,
        "side": "Enemies",
        "last": False,
        "edges": (),
        "hp": None,
        "down": False,
        "conditions": (),
        "kind": label.rstrip("0123456789 "),
    }
    return CombatantView(label, zone=zone, **usual | changes)


def hero(label, zone=0, **changes):
    return npc(label, zone, **{"owner_id": 1, "side": "Party", "hp": (9, 9)} | changes)


def copies(kind, count, zone=0, first=1, **changes):
    return [npc(f"{kind} {number}", zone, **changes) for number in range(first, first + count)]


def random_crowd(seed, count, zones, sides=2, kinds=5):
    dice = random.Random(seed)
    names = [" ".join(dice.sample(WORDS, dice.randint(1, 3))) for _ in range(kinds)]
    lines = [
        npc(
            f"{dice.choice(names)} {number}",
            dice.randrange(zones),
            side=f"Side {dice.randrange(sides)}",
            hp=(dice.randint(1, 9), 9),
            down=dice.random() < 0.15,
            gone=dice.random() < 0.05,
        )
        for number in range(1, count)
    ]
    return [hero("Hilda", standing="acting"), *lines]


def view_on(ground, lines, ended=False):
    return View("speed", "d20", 3, ended, 1, tuple(lines), True, ground)
