"""How well the clash autopilot plays, how well the win chance is calibrated, and what they cost.

Run as `python -m tests.bench.clash_autopilot [costs] [strength] [duels] [melees]`.
"""

import sys
from collections import defaultdict
from random import Random
from statistics import fmean
from time import process_time

from rules.clash.analyst import ClashAnalyst
from rules.clash.decisions import Declare
from rules.clash.ready_made import HEROES, SCENERY
from rules.clash.system import CLASH
from rules.randomness import RandomDice, pick
from tests.rules.clash.builders import NO_DICE, begin, random_setup, setup, sheet

ANALYST = ClashAnalyst()
EVERY_DIE = {f"d{sides}": sides for sides in (6, 8, 10, 12)}
CLASHES_A_MATCH_UP = 4
POWERS = [(1, "2"), (1, "d6"), (2, "2d6")]
PAIRINGS = [
    ("champion", "random"),
    ("champion", "novice"),
    ("champion", "veteran"),
    ("veteran", "novice"),
]


def play_out(given, players, dice):
    """The winning side, and the position at the start of each turn."""
    clash, _ = CLASH.begin({**given, "scenery": list(SCENERY[0])}, dice)
    positions = []
    while clash.phase != "over":
        if clash.phase == "declare":
            positions.append(clash.copy())
        player = players[clash.decider.side]
        if player == "random":
            CLASH.apply(clash, pick(dice, CLASH.legal(clash)), dice)
        else:
            CLASH.apply(clash, ANALYST.choose(clash, player, dice), dice)
    return clash.winner, positions


def mirror_win_rate(hero, a_side, first, second, clashes):
    dice, wins = RandomDice.seeded(1), 0
    for number in range(clashes):
        sides = "XY" if number % 2 else "YX"
        sheets = [
            {**hero, "name": f"{side}{n}", "side": side} for n in range(a_side) for side in sides
        ]
        wins += play_out(setup(*sheets), {"X": first, "Y": second}, dice)[0] == "X"
    return wins / clashes


def report_strength(clashes):
    heroes = [sheet("Bare traits"), *(hero.model_dump() for hero in HEROES)]
    print("\nmirror clash, seats alternated:", *(f"{a} v {b}" for a, b in PAIRINGS), sep=" | ")
    for hero, a_side in [*((hero, 1) for hero in heroes), (heroes[1], 3)]:
        rates = (mirror_win_rate(hero, a_side, *pair, clashes // a_side) for pair in PAIRINGS)
        print(f"{hero['name']}, {a_side} a side", *(f"{rate:.1%}" for rate in rates), sep=" | ")


def mixed_setup(generator, fighters):
    """Random builds and house rules, with Energy, and a power for one fighter in three."""
    given = random_setup(generator, fighters)
    given["house_rules"]["energy_momentum"] = generator.random() < 0.3
    for fighter in given["fighters"]:
        fighter["energy"] = generator.randint(0, 4)
        if generator.random() < 1 / 3:
            cost, bonus = generator.choice(POWERS)
            fighter["powers"] = [{"name": "Power", "cost": cost, "bonus": bonus}]
    return given


def self_play(generator, fighters, clashes):
    """The winner and positions of each clash between champions, on mixed set-ups."""
    players = defaultdict(lambda: "champion")
    for number in range(clashes):
        if number % CLASHES_A_MATCH_UP == 0:
            given = mixed_setup(generator, generator.choice(fighters))
        yield play_out(given, players, RandomDice(generator))


def report_calibration(title, fighters, clashes, positions_each):
    generator, forecasts, opening = Random(4), [], []
    for winner, positions in self_play(generator, fighters, clashes):
        before = ANALYST.win_chances(positions[0])
        for position in generator.sample(positions, min(positions_each, len(positions))):
            for side, chance in ANALYST.win_chances(position).items():
                forecasts.append((chance, side == winner))
                opening.append((before[side], side == winner))
    print(f"\n{title}: {clashes} clashes between random builds and house rules")
    for tenth in range(10):
        found = [pair for pair in forecasts if min(int(pair[0] * 10), 9) == tenth]
        if found:
            said, won = map(fmean, zip(*found, strict=True))
            print(f"  said {said:.1%}, won {won:.1%}, gap {won - said:+.1%} ({len(found)})")
    print(f"  Brier {brier(forecasts):.3f}; pre-fight odds {brier(opening):.3f}")


def brier(forecasts):
    return fmean((chance - won) ** 2 for chance, won in forecasts)


def milliseconds(work, *arguments):
    start = process_time()
    work(*arguments)
    return (process_time() - start) * 1000


def report_costs():
    """Run first, so that each first call finds nothing worked out."""
    generator = Random(3)
    clash = begin(sheet("Ann", traits={"Might": 12}, form="speedy"), sheet("Bo", traits=EVERY_DIE))
    first = milliseconds(ANALYST.chance, clash, Declare("attack", "Bo", "Might"))
    again = milliseconds(ANALYST.chance, clash, Declare("attack", "Bo", "Might", scenery=True))
    print(f"a button's odds: {first:.0f} ms once for a die and form, then {again:.1f} ms")
    for fighters in (2, 6, 20):
        clash, _ = CLASH.begin(mixed_setup(generator, fighters), NO_DICE)
        first = milliseconds(ANALYST.win_chances, clash)
        chances = fmean(milliseconds(ANALYST.win_chances, clash) for _ in range(10))
        choice = fmean(milliseconds(ANALYST.choose, clash, "champion", NO_DICE) for _ in range(10))
        print(
            f"{fighters} fighters: match-up {first:.0f} ms once, "
            f"then win chance {chances:.1f} ms, decision {choice:.1f} ms"
        )
    clash = begin(sheet("Ann", momentum=500), sheet("Bo"))
    unleash = Declare("attack", "Bo", "Might", unleash=True)
    print(f"odds of unleashing 500 dice: {milliseconds(ANALYST.chance, clash, unleash):.0f} ms")


PARTS = {
    "costs": report_costs,
    "strength": lambda: report_strength(1000),
    "duels": lambda: report_calibration("Duels", (2,), 2000, positions_each=100),
    "melees": lambda: report_calibration("Melees of 3 to 6", (3, 4, 5, 6), 200, positions_each=8),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
