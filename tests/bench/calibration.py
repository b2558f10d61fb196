"""Whether forecasts come true: `python -m tests.bench.calibration [BATTLES] [FIRST SEED]`.

Each random battle is forecast, and then played once as a table would play it: on a tracker that
records everything, by Play NPCs, with every offer taken. It fails if the wins in any fifth of the
battles, by forecast, are over 2.6 standard errors from what was forecast.
"""

import pickle
import sys
from dataclasses import replace
from math import sqrt
from random import Random

from rules.autopilot import script
from rules.autopilot.forecast import Forecast
from rules.autopilot.playing import Umpire
from rules.combat.battle_text import read_battle
from rules.combat.battles import deploy, staged
from rules.combat.blows import RememberedDice
from rules.combat.decisions import AnswerOffer, EndTurn
from rules.combat.engine import decide
from rules.combat.fight import Fight
from rules.combat.state import Loan, Tracker
from rules.combat.zones import LAYOUTS, read_ground
from rules.fights.simulation import MAX_ROUNDS
from rules.randomness import RandomDice
from rules.rulebooks.reader import shipped
from rules.sides import PARTY

FIGHTS = 60
ORDERS = ("", "", "", "; flees at half", "; hidden", "; from round 2", "; plays novice")
SHEETS = {
    "d20": (
        "AC {4}, HP {2}, DEX {4}\nBlade: attack, bonus {0}, damage 1d8+{1}",
        "AC {4}, HP {2}, DEX {4}\nBow: attack, bonus {0}, damage 1d6+{1}, range 90 ft",
        "AC {4}, HP {2}, Level 3, WIS 16, Slots1 2/2\nHas: Sacred Flame, Healing Word, Shield",
    ),
    "old-school": (
        "AC {4}, HP {2}, Morale 8\nSword: attack, damage 1d6+{1}",
        "AC {4}, HP {2}, Morale 9\nSling: attack, damage 1d6, range 60 ft",
    ),
    "cairn": (
        "HP {0}, STR {4}, DEX {4}, WIL {4}\nSpear: attack, damage d8",
        "HP {0}, STR {4}, DEX {4}, WIL {4}, Armor 1\nBow: attack, damage d6, ranged 1",
    ),
    "percentile": (
        "WS {3}, Toughness 3, Wounds {2}, Initiative {3}\nAxe: attack, damage d6+{0}",
        "BS {3}, Toughness 3, Wounds {2}, Initiative {3}\nBow: attack, skill BS, damage d6+{0}",
    ),
}


def random_battle(random):
    book, layout = random.choice(list(SHEETS)), random.choice(["", "", *LAYOUTS.values()])
    zones = read_ground(enumerate(layout.splitlines()), shipped(book)).zones if layout else ()
    heroes, foes = ["Ada", "Bo", "Cy"][: random.randint(2, 3)], ["Imp", "Ogre"]

    def at():
        return f" at {random.choice(zones).name}" if zones else ""

    def sheet(name):
        ranges = (3, 6), (0, 3), (7, 16), (30, 60), (10, 15)
        return f"# {name}\n" + random.choice(SHEETS[book]).format(
            *(random.randint(*r) for r in ranges)
        )

    lines = [f"Rulebook: {book}", f"Zones: {layout}", f"Party: {', '.join(heroes)}{at()}"]
    lines += [f"Enemies: Ogre{at()}", f"{random.randint(1, 3)} Imp{at()}{random.choice(ORDERS)}"]
    return read_battle("\n".join([*lines, *map(sheet, heroes + foes)]))


def forecast_of(battle, fights, seed):
    fight = staged(battle)
    forecast = Forecast(fight, fight.tracker.combatants, seed)
    for _ in range(fights):
        forecast.play("chance")
    return forecast.chance


def played_at_a_table(battle, seed):
    """Return whether the party wins, with its one player away."""
    dice, [party, *others] = RandomDice.seeded(f"table {seed}"), battle.groups
    heroes = tuple(replace(join, owner_id=1, lasting=True) for join in party.members)
    fight = Fight(Tracker(track=battle.book.first_track, loans=(Loan(1),)), battle.book)
    deploy(fight, replace(battle, groups=(replace(party, members=heroes), *others)), dice)
    tracker, umpire = fight.tracker, Umpire(fight.tracker)
    decide(fight, EndTurn(), dice)
    while not umpire.is_over() and tracker.now.round <= MAX_ROUNDS:
        if tracker.question:
            decide(fight, AnswerOffer(tracker.question.offers[0].label), dice)
            continue
        fight.events, fight.journal = [], []
        thought = script.think(pickle.loads(pickle.dumps(fight)), dice.roll(2**64))
        assert thought.cues, thought.obstacle
        remembered = RememberedDice(thought.faces, dice)
        for cue in thought.cues:
            assert cue.now == tracker.now
            decide(fight, cue.step_in(fight), remembered)
    return umpire.is_over() and umpire.winner == PARTY


def main(count=500, first=1000):
    pairs, worst = [], 0
    for seed in range(first, first + count):
        battle = random_battle(Random(seed))
        pairs.append((forecast_of(battle, FIGHTS, seed), seed, played_at_a_table(battle, seed)))
    pairs.sort()
    for start in range(0, count, count // 5):
        fifth = pairs[start : start + count // 5]
        expected, wins = sum(each[0] for each in fifth), sum(each[2] for each in fifth)
        chances = ((chance * FIGHTS + 0.5) / (FIGHTS + 1) for chance, _, _ in fifth)
        error = sqrt(sum(chance * (1 - chance) for chance in chances) * (1 + 1 / FIGHTS))
        worst = max(worst, abs(wins - expected) / error)
        print(f"forecast {expected:5.1f} ±{error:.1f} wins of {len(fifth)}; won {wins}")
    return int(worst > 2.6)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
