"""A typical and a largest example of each picture, for tests and the benchmark."""

import random

from bot.pictures.bracket import Bracket, draw_bracket
from bot.pictures.clashes import draw_clash
from bot.pictures.fights import draw_fight
from bot.pictures.recap import Recap, draw_recap
from bot.pictures.views import FighterView, HeroView, Scoreboard

NAMES = ["Johnny Silverhand", "Rogue", "李小龙", "Фёдор", "محمد علي", "🥊", "Zoë", "Ox"] + [
    f"Arasaka security guard {number}" for number in range(1, 25)
]
LOCATIONS = ["face", "head", "body", "right_arm", "left_arm", "right_leg", "left_leg"]
OPPOSITE = {"clinch": "clinch", "ground": "ground", "top": "bottom", "bottom": "top"}
HOLDS = [None, "neck", "left_arm", "right_leg"]
OUT_STATES = ["stunned", "unconscious", "paralysed", "dead", "tapped", "fled"]


def _hurt(rng):
    wounds = {location: rng.randint(1, 9) for location in rng.sample(LOCATIONS, rng.randint(0, 4))}
    lethal = rng.randint(0, sum(wounds.values()) // 2)
    broken = frozenset(rng.sample(LOCATIONS[3:], rng.random() < 0.3))
    return {
        "wounds": wounds,
        "lethal": lethal,
        "nonlethal": sum(wounds.values()) - lethal,
        "broken": broken,
    }


def _chances(rng, sides):
    weights = {side: rng.random() for side in sides}
    return {side: weight / sum(weights.values()) for side, weight in weights.items()}


def _sides(size, teams):
    return [["Crew", "Arasaka", "Police"][n % teams] if teams else NAMES[n] for n in range(size)]


def fight(seed, size, pairs, teams=0):
    rng, sides, fighters = random.Random(seed), _sides(size, teams), []
    for first in range(0, 2 * pairs, 2):
        position, (a, b) = rng.choice(list(OPPOSITE)), NAMES[first : first + 2]
        fighters += [
            FighterView(a, sides[first], "active", position, b, rng.choice(HOLDS), **_hurt(rng)),
            FighterView(b, sides[first + 1], "active", OPPOSITE[position], a, **_hurt(rng)),
        ]
    for n in range(2 * pairs, size):
        state = rng.choice(["active"] * 12 + ["lightly_stunned"] * 3 + OUT_STATES)
        fighters.append(
            FighterView(NAMES[n], sides[n], state, note=rng.choice(["", "knife"]), **_hurt(rng))
        )
    return draw_fight(Scoreboard(seed + 1, NAMES[1], _chances(rng, sides)), fighters)


def clash(seed, size, teams=0):
    rng, sides = random.Random(seed), _sides(size, teams)
    heroes = [
        HeroView(
            name, side, damage, rng.randint(0, 24), damage == 5, rng.choice(["", "", "pinned"])
        )
        for name, side in zip(NAMES, sides, strict=False)
        for damage in [rng.randint(0, 5)]
    ]
    return draw_clash(Scoreboard(seed + 1, NAMES[0], _chances(rng, sides)), heroes)


def recap(seed, size, moves):
    rng, sides = random.Random(seed), NAMES[:size]
    chances = [_chances(rng, sides)]
    for _ in range(moves - 1):
        weights = {side: share * rng.uniform(0.6, 1.6) for side, share in chances[-1].items()}
        chances.append({side: w / sum(weights.values()) for side, w in weights.items()})
    chances.append({sides[0]: 1.0})
    return draw_recap(Recap(tuple(sides), chances, sides[0], moves * 2 // 3))


def bracket(seed, size, byes, rounds):
    rng = random.Random(seed)
    entrants = [None if n % 2 and n < 2 * byes else NAMES[n] for n in range(size)]
    winners, places = [], list(range(size))
    for _ in range(rounds):
        matches = zip(places[::2], places[1::2], strict=True)
        places = [rng.choice([n for n in match if entrants[n]]) for match in matches]
        winners.append(places)
    return draw_bracket(Bracket("Afterlife Open", tuple(entrants), winners))


SAMPLES = {
    "bout": lambda seed: fight(seed, 2, pairs=seed % 2),
    "brawl of 7": lambda seed: fight(seed, 7, pairs=2, teams=2),
    "brawl of 20": lambda seed: fight(seed, 20, pairs=10 - seed % 8),
    "clash of 2": lambda seed: clash(seed, 2),
    "clash of 20": lambda seed: clash(seed, 20, teams=3),
    "recap of 24 moves": lambda seed: recap(seed, 2, 24),
    "recap of 500 moves": lambda seed: recap(seed, 20, 500),
    "bracket of 6": lambda seed: bracket(seed, 8, byes=2, rounds=3),
    "bracket of 32": lambda seed: bracket(seed, 32, byes=seed % 4, rounds=2),
}
