"""A novices' fight beside the least that Python needs for it: `python -m tests.bench.battles`.

Four knights meet twelve orcs. It fails if the engine costs more than 15 times the floor.
"""

import sys
from random import Random, random
from statistics import median
from time import process_time

from rules.combat.battle_text import read_battle
from rules.combat.novices import NoviceBattle
from rules.randomness import RandomDice

MOST_TIMES_THE_FLOOR = 15
BATTLE = """Rulebook: d20
Enemies: 12 Orc
Party: 4 Knight

# Orc
AC 13, HP 15, DEX 12
Greataxe: attack, bonus 5, damage 1d12+3 slashing

# Knight
AC 18, HP 52, DEX 11
Greatsword: attack, bonus 5, damage 2d6+3 slashing, twice
"""


def floor():
    """Play the same fight with no rulebook, conditions, events or choices. Return who wins."""
    # Each is: points, AC, bonus, dice, sides, extra, attacks.
    knights = [[52, 18, 5, 2, 6, 3, 2] for _ in range(4)]
    orcs = [[15, 13, 5, 1, 12, 3, 1] for _ in range(12)]
    order = [(orc, knights) for orc in orcs] + [(knight, orcs) for knight in knights]
    while True:
        for (points, _, bonus, dice, sides, extra, attacks), foes in order:
            for _ in range(attacks if points > 0 else 0):
                foe = min(foes)
                die = int(random() * 20) + 1
                if die == 20 or (die > 1 and die + bonus >= foe[1]):
                    thrown = range(dice * (1 + (die == 20)))
                    foe[0] -= extra + sum(int(random() * sides) + 1 for _ in thrown)
                    if foe[0] <= 0:
                        foes.remove(foe)
                        if not foes:
                            return "Party" if foes is orcs else "Enemies"


def timed(fight, times):
    start = process_time()
    winners = [fight() for _ in range(times)]
    return (process_time() - start) / times, winners.count("Party") / times


def main(pairs=15):
    """The two take turns, so that a noisy machine slows both alike."""
    battle, dice = NoviceBattle(read_battle(BATTLE)), RandomDice(Random(1))
    runs = [
        (timed(floor, 2000), timed(lambda: battle.play(dice).winner, 200)) for _ in range(pairs)
    ]
    for name, results in zip(("floor", "engine"), zip(*runs, strict=True), strict=True):
        costs, shares = zip(*results, strict=True)
        print(
            f"{name:<7}{median(costs) * 1e6:6.0f} µs a fight; party wins {sum(shares) / pairs:.1%}"
        )
    ratios = sorted(engine / least for (least, _), (engine, _) in runs)
    print(f"{median(ratios):.1f} times the floor ({ratios[0]:.1f} to {ratios[-1]:.1f})")
    return 0 if median(ratios) <= MOST_TIMES_THE_FLOOR else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
