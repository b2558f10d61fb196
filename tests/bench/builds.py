"""How the ready-made fighters match up: `python -m tests.bench.builds [FIGHTS]`.

The strongest autopilot plays both sides of each pairing. A beginner presses moves at random.
"""

import sys
from itertools import combinations
from statistics import fmean

from bot.cogs.clash.fight_type import CLASHES
from bot.cogs.fight.fight_type import FIGHTS
from bot.fight_host.hosted import setup_for
from rules.randomness import RandomDice, pick
from storage.features.seats import Seat
from storage.viewer import Game


def score(fight_type, red, blue, fights):
    """Red's share of the wins. Each side is a ready-made fighter and a strength, or None."""
    system, matchmaker, dice = fight_type.system, fight_type.matchmaker, RandomDice.seeded(1)
    sides = {"Red": red, "Blue": blue}
    seats = [Seat(side, side, matchmaker.ready_made[it[0]].sheet) for side, it in sides.items()]
    terms, scores = matchmaker.terms(Game(0, 0, (), {}), "spar"), []
    for _ in range(fights):
        seats.reverse()
        state, _ = system.begin(setup_for(fight_type, terms, seats), dice)
        while decider := system.standing(state).decider:
            if strength := sides[decider.side][1]:
                decision = fight_type.autopilot.choose(state, strength, dice)
            else:
                decision = pick(dice, [it for it in system.legal(state) if it.move != "tap"])
            system.apply(state, decision, dice)
        scores.append({"Red": 1, "Blue": 0, None: 0.5}[system.standing(state).winner])
    return fmean(scores)


def beginners_score(fight_type, fights):
    opponent = fight_type.matchmaker.beginners_opponent
    return score(fight_type, (fight_type.rivals[0], None), (opponent, "novice"), fights)


def main(fights=400):
    for fight_type in (FIGHTS, CLASHES):
        for red, blue in combinations(fight_type.rivals, 2):
            share = score(fight_type, (red, "champion"), (blue, "champion"), fights)
            print(f"{red} beats {blue} {share:.0%}", flush=True)
        print(f"A beginner wins a first spar {beginners_score(fight_type, fights):.0%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
