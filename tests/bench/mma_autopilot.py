"""How well and how fast the MMA autopilot plays: `python -m tests.bench.mma_autopilot [PART…]`.

The parts are bouts, strengths, brawls, calibration, brawl_calibration and speed; by default, all.
"""

import sys
from collections import Counter
from itertools import pairwise
from math import hypot, sqrt
from random import Random
from statistics import fmean
from time import process_time

from rules.fights.analyst import STRENGTHS
from rules.mma.analyst import MMA_ANALYST
from rules.mma.moves import legal_moves
from rules.mma.ready_made import ALL_ROUNDER, READY_MADE
from rules.mma.setup import DEFAULT_ROUND_LIMIT, Entrant, HouseRules, written_setup
from rules.mma.sheet import Sheet
from rules.mma.system import MMA
from rules.mma.tables import TECHNIQUES
from rules.randomness import RandomDice, pick

BOUT_RULES = HouseRules(round_limit=DEFAULT_ROUND_LIMIT)
BRAWL_SIZES = [(2, 2), (3, 3), (3, 3), (2, 1), (2, 3), (4, 4)]
BRAWLS_A_MATCHUP = 4


def autopilot(strength):
    return lambda fight, dice: MMA_ANALYST.choose(fight, strength, dice)


def at_random(fight, dice):
    return pick(dice, [move for move in legal_moves(fight) if move.move not in ("tap", "flee")])


def preferring(*plan):
    """The first of these moves that is legal; failing all, a way back to where they are."""

    def choose(fight, dice):
        legal = [m for m in legal_moves(fight) if m.force or m.move not in ("lock", "choke")]
        for wanted in (*plan, "force", "escape", "improve", "strike", "kick", "defend"):
            if found := [move for move in legal if move.move == wanted]:
                return found[0]
        return at_random(fight, dice)

    return choose


OPPONENTS = {
    "random": at_random,
    "strike": preferring("strike"),
    "kick": preferring("kick"),
    "dirty": preferring("dirty"),
    "choke": preferring("takedown", "choke", "clinch", "improve"),
    "lock": preferring("takedown", "lock", "clinch", "improve"),
}


def set_up(red, blue, number=0):
    """Teams of sheets, joining turn about. Which side joins first alternates with `number`."""
    teams = [("Red", red), ("Blue", blue)][:: -1 if number % 2 else 1]
    fighters = [
        Entrant.of(team[place], f"{side} {place + 1}", side)
        for place in range(max(len(red), len(blue)))
        for side, team in teams
        if place < len(team)
    ]
    if len(fighters) == 2:
        return written_setup("bout", fighters, BOUT_RULES)
    return written_setup("brawl", fighters, HouseRules(round_limit=100))


def red_score(setup, red, blue, dice, watch=None):
    """1 for a win, a half for a draw."""
    fight, _ = MMA.begin(setup, dice)
    while not fight.over:
        if watch:
            watch(fight)
        MMA.apply(fight, (red if fight.actor.side == "Red" else blue)(fight, dice), dice)
    return {"Red": 1, "Blue": 0, None: 0.5}[fight.winner]


def win_rate(team, red, blue, fights):
    """Red's outright wins in mirror fights: a draw is no win."""
    dice, setups = RandomDice.seeded(1), [set_up(team, team, number) for number in (0, 1)]
    return fmean(red_score(setups[n % 2], red, blue, dice) == 1 for n in range(fights))


def random_build(rng):
    """Fight Club's points, spent at random on a random few techniques."""

    def spend(points, scores):
        for _ in range(points):
            scores[rng.choice([name for name in scores if scores[name] < 10])] += 1
        return scores

    techniques = dict.fromkeys(rng.sample(TECHNIQUES, rng.randint(5, 10)), 0)
    return Sheet(**spend(14, {"body": 1, "ref": 1, "cool": 1}), skills=spend(30, techniques))


def mixed_build(rng):
    return rng.choice(READY_MADE).sheet if rng.random() < 0.5 else random_build(rng)


def margin(fights):
    """A share of this many fights is this close to the true one at least 19 times in 20."""
    return f"±{98 / sqrt(fights):.1f}"


def bouts(fights=500):
    print("Champion's wins in mirror bouts, then the margins of error of a cell and of the mean")
    print(f"{'':18}", *(f"{name:>7}" for name in [*OPPONENTS, "mean"]))
    for fighter in READY_MADE:
        count = fights * 4 if fighter is ALL_ROUNDER else fights
        rates = [
            win_rate([fighter.sheet], autopilot("champion"), opponent, count)
            for opponent in OPPONENTS.values()
        ]
        cells = (f"{rate:7.1%}" for rate in [*rates, fmean(rates)])
        print(f"{fighter.name:18}", *cells, margin(count), margin(count * len(rates)))


def strengths():
    players = {"random": at_random, **{strength: autopilot(strength) for strength in STRENGTHS}}
    for size, fights in ((1, 200), (3, 50)):
        total = fights * len(READY_MADE)
        print(f"{size} a side, {total} mirror fights of the ready-made fighters, {margin(total)}")
        for weaker, stronger in pairwise(players):
            rate = fmean(
                win_rate([fighter.sheet] * size, players[stronger], players[weaker], fights)
                for fighter in READY_MADE
            )
            print(f"  {stronger} beats {weaker} {rate:.1%}")


def brawls(fights=100):
    print(f"Champion's wins in {fights} mirror three-a-side brawls against each, {margin(fights)}")
    rivals = ("random", "strike")
    print(f"{'':18}", *(f"{name:>7}" for name in rivals))
    for fighter in READY_MADE:
        rates = [
            win_rate([fighter.sheet] * 3, autopilot("champion"), OPPONENTS[name], fights)
            for name in rivals
        ]
        print(f"{fighter.name:18}", *(f"{rate:7.1%}" for rate in rates))


def self_play(fights, sizes, fights_a_matchup, seed, note):
    """For each fight between champions: what `note` made of every position, and Red's score."""
    rng, champion = Random(seed), autopilot("champion")
    for number in range(fights):
        if number % fights_a_matchup == 0:
            teams = [[mixed_build(rng) for _ in range(size)] for size in rng.choice(sizes)]
        notes = []

        def watch(fight, notes=notes):
            notes.append(note(fight))

        result = red_score(set_up(*teams, number), champion, champion, RandomDice(rng), watch)
        yield notes, result


def red_chance(fight):
    return MMA_ANALYST.win_chances(fight)["Red"]


def forecasts(fights, sizes, fights_a_matchup, seed=2):
    """For every decision of every self-play fight: (forecast, pre-fight one, result, fight)."""
    played = self_play(fights, sizes, fights_a_matchup, seed, red_chance)
    return [
        (forecast, said[0], result, number)
        for number, (said, result) in enumerate(played)
        for forecast in said
    ]


def tenths(rows):
    """For each tenth of the range: its forecasts, their mean, the mean result and its noise."""
    for tenth in range(10):
        if inside := [row for row in rows if min(9, int(row[0] * 10)) == tenth]:
            said, seen = (fmean(row[column] for row in inside) for column in (0, 2))
            # One fight's forecasts share its result, so their errors are summed before squaring.
            errors = Counter()
            for forecast, _, result, fight in inside:
                errors[fight] += result - forecast - (seen - said)
            yield len(inside), said, seen, 1.96 * hypot(*errors.values()) / len(inside)


def report_calibration(title, rows):
    def worst(rows):
        return f"{max(abs(seen - said) for _, said, seen, _ in tenths(rows)) * 100:.1f}"

    print(title)
    for count, said, seen, noise in tenths(rows):
        print(
            f"  {count:6} of Red's forecasts, of {said:5.1%}, came true {seen:5.1%}: "
            f"gap {(seen - said) * 100:+.1f} ±{noise * 100:.1f}"
        )
    blues = [(1 - said, 1 - before, 1 - result, fight) for said, before, result, fight in rows]
    print(f"  Largest gap {worst(rows)}, or {worst(rows + blues)} with Blue's forecasts too")
    live, before = (fmean((row[column] - row[2]) ** 2 for row in rows) for column in (0, 1))
    print(f"  Range {min(rows)[0]:.1%} to {max(rows)[0]:.1%}")
    print(f"  Brier score {live:.3f}, against {before:.3f} for the pre-fight odds")


def calibration():
    rows = forecasts(8000, [(1, 1)], fights_a_matchup=2)
    for fights in (2000, 8000):
        title = f"Win chance over {fights} self-play bouts between mixed builds"
        report_calibration(title, [row for row in rows if row[3] < fights])


def brawl_calibration(fights=2000):
    title = f"Win chance over {fights} self-play brawls between mixed builds"
    report_calibration(title, forecasts(fights, BRAWL_SIZES, BRAWLS_A_MATCHUP))


def speed():
    rng = Random(3)
    MMA_ANALYST.win_chances(
        MMA.begin(set_up([ALL_ROUNDER.sheet], [ALL_ROUNDER.sheet]), RandomDice(rng))[0]
    )  # pays for imports
    for label, size, fights in (("Bout", 1, 100), ("Brawl of 20", 10, 3)):
        first, thinking, forecasting = [], [], []

        def timed(fight, dice, thinking=thinking, forecasting=forecasting):
            started = process_time()
            decision = MMA_ANALYST.choose(fight, "champion", dice)
            thinking.append(process_time() - started)
            started = process_time()
            MMA_ANALYST.win_chances(fight)
            forecasting.append(process_time() - started)
            return decision

        for _ in range(fights):
            setup = set_up(*([random_build(rng) for _ in range(size)] for _ in range(2)))
            started = process_time()
            MMA_ANALYST.win_chances(MMA.begin(setup, RandomDice(rng))[0])
            first.append(process_time() - started)
            red_score(setup, timed, timed, RandomDice(rng))
        print(
            f"{label}: {fmean(first) * 1000:.0f} ms once a match-up; then "
            f"{fmean(thinking) * 1000:.1f} ms a decision (at most {max(thinking) * 1000:.0f}) "
            f"and {fmean(forecasting) * 1000:.1f} ms a win chance"
        )


PARTS = {
    part.__name__: part
    for part in (bouts, strengths, brawls, calibration, brawl_calibration, speed)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
