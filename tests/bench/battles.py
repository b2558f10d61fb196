"""A novices' fight beside the least that Python needs for it: `python -m tests.bench.battles`.

Four knights meet twelve orcs. It fails if the engine costs more than 15 times the floor, or if
the odds of an action in the library take more than 5 ms once warm. As the Party, the knights also
make death saves, which the floor does not, so that figure is only printed.
"""

import sys
from dataclasses import replace
from functools import partial
from math import inf
from random import Random, random
from statistics import median
from time import process_time

from rules.autopilot.rehearsal import Rehearsal
from rules.combat.battle_text import read_battle
from rules.combat.decisions import Act
from rules.combat.odds import chance_to_land
from rules.randomness import RandomDice
from tests.rules.combat.arena import D20, Arena

MOST_TIMES_THE_FLOOR = 15
MOST_MS_FOR_ODDS = 5
CASTER = "HP 30, Level 17, INT 18, " + ", ".join(f"Slots{slot} 1/1" for slot in range(1, 10))
CONDITIONS = [
    ("Deafened", "Deafened"),
    ("Blessed, Poisoned", "Restrained, Blessed"),
    ("Blessed, Invisible, Exhaustion 2", "Paralyzed, Blessed, Exhaustion 1"),
]
"""The actor's, and the target's."""
BATTLE = """Rulebook: d20
Order: speed
Enemies: 12 Orc
{side}: 4 Knight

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
    return (process_time() - start) / times, 1 - winners.count("Enemies") / times


def times_the_floor(side, pairs):
    """The two take turns, so that a noisy machine slows both alike."""
    battle, dice = (
        Rehearsal.of(read_battle(BATTLE.format(side=side)), "novice"),
        RandomDice(Random(1)),
    )
    runs = [
        (timed(floor, 2000), timed(lambda: battle.play(dice).winner, 200)) for _ in range(pairs)
    ]
    for name, results in zip(("floor", "engine"), zip(*runs, strict=True), strict=True):
        costs, shares = zip(*results, strict=True)
        print(
            f"{name:<7}{median(costs) * 1e6:6.0f} µs a fight; knights win {sum(shares) / pairs:.1%}"
        )
    ratios = sorted(engine / least for (least, _), (engine, _) in runs)
    print(f"As {side}: {median(ratios):.1f} times the floor ({ratios[0]:.1f} to {ratios[-1]:.1f})")
    return median(ratios)


def odds_costs():
    """Yield the milliseconds that each entry's odds take at first and once warm, and its name."""
    for entry, _ in D20.library.values():
        for own, theirs in CONDITIONS:
            arena = Arena()
            actor = arena.player("Ada", f"{CASTER}\nConditions: {own}")
            sheet = replace(actor.profile.build.written, traits=(entry,))
            arena.fight.dress(actor, arena.fight.build(sheet, is_player=True))
            target = arena.npc("Orc", f"HP 30, AC 15\nConditions: {theirs}")
            for move in actor.profile.build.moves:
                act = Act(actor, (move,), [target])
                odds = partial(chance_to_land, arena.fight, act, target)
                first, *warm = (timed(odds, 1)[0] * 1e3 for _ in range(4))
                can_miss = any(outcome.grade == "miss" for outcome in move.kind.outcomes)
                is_missing = can_miss and not move.action.always_hits and odds() is None
                yield median(warm), first, is_missing, move.label


def slowest_odds():
    costs = list(odds_costs())
    warm, _, _, name = max(costs)
    missing = sorted({name for _, _, is_missing, name in costs if is_missing})
    print(f"{len(costs)} odds: at most {warm:.2f} ms once warm ({name}); none given for {missing}")
    firsts = [first for _, first, _, _ in costs]
    print(f"The first time, {median(firsts):.1f} ms at the median and {max(firsts):.1f} at most")
    return inf if missing else warm


def main(pairs=15):
    ratio = times_the_floor("Knights", pairs)
    times_the_floor("Party", pairs)
    slowest = slowest_odds()
    return 0 if ratio <= MOST_TIMES_THE_FLOOR and slowest <= MOST_MS_FOR_ODDS else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
